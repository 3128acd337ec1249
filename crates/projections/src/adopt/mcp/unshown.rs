//! Digests of the text in each tool that its offering does not show as it is, so that `sync` can report a
//! change there.

use std::collections::HashSet;

use agent_descriptor_checker::json::{Digest, Node, Object, Value};

use crate::adopt::source::members;

/// For each member of the tool that has such text, the digest of that text.
pub(super) fn digests(tool: &Node<'_>, offering: &Node<'_>) -> Node<'static> {
    // Every tool's arguments are an `object`, which the offering need not say.
    let mut shown = vec!["object"];
    collect_texts(offering, &mut shown);
    let shown: HashSet<_> = shown.into_iter().collect();
    let parts = members(tool).filter(|part| part.name() != "_meta").filter_map(|part| {
        let mut texts = Vec::new();
        collect_texts(part.value(), &mut texts);
        texts.retain(|text| !shown.contains(text));
        let texts: Vec<_> = texts.into_iter().map(Node::from).collect();
        let digest = (!texts.is_empty()).then(|| Node::from(texts).to_canonical());
        Some((part.name().to_owned(), Node::from(Digest::of(digest?.as_bytes()).to_string())))
    });
    parts.collect::<Object<'_>>().into()
}

/// Every string but a reference within the schema, and every name that is more than a keyword could be.
fn collect_texts<'n>(node: &'n Node<'n>, texts: &mut Vec<&'n str>) {
    let is_plain =
        |text: &str| text.chars().all(|it| it.is_ascii_alphanumeric() || "$#/".contains(it));
    match node.value() {
        Value::Array(entries) => entries.iter().for_each(|entry| collect_texts(entry, texts)),
        Value::Object(_) => {
            for member in members(node) {
                let (name, value) = (member.name(), member.value());
                texts.extend(Some(name).filter(|name| !is_plain(name)));
                if name != "$ref" || !value.as_str().is_some_and(is_plain) {
                    collect_texts(value, texts);
                }
            }
        }
        _ => texts.extend(node.as_str()),
    }
}
