//! Finds what each `$ref` in one tool's schema points at. Nothing is ever fetched.

use std::collections::HashMap;

use agent_descriptor_checker::json::{Node, Pointer, Span};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::adopt::source::members;

/// The keywords whose value is a reference.
pub(super) const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];

/// The keywords whose value maps the author's own names to schemas.
pub(super) const MAPS: [&str; 6] =
    ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];

/// The keywords whose value is data, however much it looks like a schema.
const DATA: [&str; 4] = ["const", "enum", "default", "examples"];

/// Where a reference leads.
#[derive(Clone, Copy)]
pub(super) enum Target<'n> {
    Inside(&'n Node<'n>),
    /// Another document.
    Outside,
    /// A place in this schema that does not exist.
    Missing,
}

pub(super) struct References<'n> {
    /// Whether the schema says that it follows draft-07 or an earlier draft.
    pub(super) is_old_draft: bool,
    /// The absolute URL of each reference, by where it is written.
    written: HashMap<Span, Url>,
    /// The schema itself, and each part that has an `$id` or an anchor.
    named: HashMap<Url, &'n Node<'n>>,
}

impl<'n> References<'n> {
    pub(super) fn of(root: &'n Node<'n>) -> Self {
        let is_old_draft = root.text("$schema").is_some_and(|draft| draft.contains("/draft-0"));
        let mut references = Self { is_old_draft, written: HashMap::new(), named: HashMap::new() };
        if let Ok(base) = Url::parse("schema:/tool") {
            references.named.insert(base.clone(), root);
            references.index(root, &base);
        }
        references
    }

    fn index(&mut self, node: &'n Node<'n>, outer: &Url) {
        let id = node.text("$id").and_then(|id| outer.join(id).ok());
        if let Some(mut id) = id.clone() {
            if id.fragment() == Some("") {
                id.set_fragment(None);
            }
            self.named.insert(id, node);
        }
        let base = id.as_ref().unwrap_or(outer);
        node.as_array().into_iter().flatten().for_each(|entry| self.index(entry, base));
        for member in members(node) {
            let (name, value) = (member.name(), member.value());
            match value.as_str() {
                Some(text) if REFERENCES.contains(&name) => {
                    self.written.extend(base.join(text).ok().map(|url| (value.span(), url)));
                }
                Some(anchor) if matches!(name, "$anchor" | "$dynamicAnchor") => {
                    self.named.extend(base.join(&format!("#{anchor}")).ok().map(|url| (url, node)));
                }
                _ if DATA.contains(&name) => {}
                _ if MAPS.contains(&name) => {
                    members(value).for_each(|entry| self.index(entry.value(), base));
                }
                _ => self.index(value, base),
            }
        }
    }

    /// `reference` is the value of one of [`REFERENCES`].
    pub(super) fn target(&self, reference: &Node<'_>) -> Target<'n> {
        let Some(url) = self.written.get(&reference.span()) else { return Target::Missing };
        let mut document = url.clone();
        document.set_fragment(None);
        let Some(document) = self.named.get(&document) else { return Target::Outside };
        let fragment = percent_decode_str(url.fragment().unwrap_or_default()).decode_utf8_lossy();
        let found = match fragment.parse::<Pointer>() {
            Ok(pointer) => document.resolve(&pointer),
            Err(_) => self.named.get(url).copied(),
        };
        found.map_or(Target::Missing, Target::Inside)
    }

    /// What the `$ref` of a schema leads to, if that is in this document.
    pub(super) fn followed(&self, schema: &Node<'_>) -> Option<&'n Node<'n>> {
        match self.target(schema.get("$ref")?) {
            Target::Inside(target) => Some(target),
            Target::Outside | Target::Missing => None,
        }
    }

    /// Whether the keywords beside a `$ref` count. Before draft 2019-09 they did not.
    pub(super) fn counts_beside_a_ref(&self, schema: &Node<'_>) -> bool {
        !self.is_old_draft || schema.get("$ref").is_none()
    }
}
