//! Copies a part of a tool's schema into a JSON Schema 2020-12 that stands alone and holds no address.
//!
//! Where a constraint cannot be kept, the copy accepts more than the original, and never less.
//! Such a copy is marked with [`ValueSchema::PARTIAL`].

use std::collections::{HashMap, HashSet, VecDeque};

use agent_descriptor_checker::{
    Finding, Report,
    json::{Digest, Node, Number, Object, Span, Value},
    refusal::JSON_LIMIT,
};
use agent_descriptor_diagnostics::{Findings, render::is_hidden};
use agent_descriptor_json_schema::Vetter;
use agent_descriptor_model::ValueSchema;
use agent_descriptor_scan::{Class, Context, Name};

use super::references::{MAPS, REFERENCES, References, Target};
use crate::adopt::{
    importer::{DIFFERENCE, Importer, can_name_something},
    source::members,
};

const ONE_SCHEMA: [&str; 12] = [
    "items",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "contentSchema",
    "not",
    "if",
    "then",
    "else",
];
const LISTS: [&str; 4] = ["allOf", "anyOf", "oneOf", "prefixItems"];
const PROSE: [&str; 3] = ["title", "description", "$comment"];

/// The keywords that only serve references, which the copy has resolved.
pub(super) const STRUCTURE: [&str; 9] = [
    "$schema",
    "$id",
    "$anchor",
    "$dynamicAnchor",
    "$recursiveAnchor",
    "$vocabulary",
    "$defs",
    "definitions",
    "id",
];

/// The keywords that say nothing about which values are valid.
pub(super) const ANNOTATIONS: [&str; 8] = [
    "title",
    "description",
    "$comment",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
];

/// The keywords that draft-07 does not know, and so ignores.
const NEWER: [&str; 7] = [
    "prefixItems",
    "unevaluatedItems",
    "unevaluatedProperties",
    "dependentRequired",
    "dependentSchemas",
    "minContains",
    "maxContains",
];

/// The keywords that can refuse more when a schema inside or beside them accepts more.
const CONTRARY: [&str; 7] =
    ["not", "if", "then", "else", "maxContains", "unevaluatedItems", "unevaluatedProperties"];

/// What all the copies for one server share.
pub(super) struct Copier<'d> {
    pub(super) importer: Importer<'d>,
    pub(super) left_out: Findings<'d>,
    max_bytes: usize,
    /// Each argument gets its own copy of a shared definition, so a small list can make a huge draft.
    copied_bytes: usize,
}

/// One copy in the making.
struct Copying<'c, 'd, 'n> {
    copier: &'c mut Copier<'d>,
    references: &'c References<'n>,
    /// The name under `$defs` of each schema that is referred to, by its place.
    names: HashMap<Span, String>,
    taken: HashSet<String>,
    waiting: VecDeque<(String, &'n Node<'n>)>,
    has_lost_a_constraint: bool,
    /// Set for a second try, which leaves out what a lost constraint could turn against a valid value.
    is_loose: bool,
}

impl<'d> Copier<'d> {
    pub(super) fn new(importer: Importer<'d>, max_bytes: usize) -> Self {
        let left_out = Findings::new(importer.findings.document());
        Self { importer, left_out, max_bytes, copied_bytes: 0 }
    }

    /// `name` is that of the argument, which tells the scan what its default is.
    pub(super) fn standalone(
        &mut self,
        references: &References<'_>,
        name: &str,
        schema: &Node<'_>,
    ) -> Result<Node<'static>, Report> {
        let mut is_loose = false;
        loop {
            let mut copy = Copying {
                copier: self,
                references,
                names: HashMap::new(),
                taken: HashSet::new(),
                waiting: VecDeque::new(),
                has_lost_a_constraint: false,
                is_loose,
            };
            let mut whole = copy.whole(name, schema)?;
            if let Some(object) = whole.as_object_mut().filter(|_| is_loose) {
                let digest = Constraints::digest(references, schema);
                object.insert(ValueSchema::PARTIAL, digest.to_string());
            }
            if is_loose || !copy.has_lost_a_constraint {
                self.copied_bytes += whole.to_canonical().len();
                return if self.copied_bytes > self.max_bytes {
                    Err(self.too_large())
                } else {
                    Ok(whole)
                };
            }
            is_loose = true;
        }
    }

    pub(super) fn too_large(&self) -> Report {
        let document = self.importer.findings.document();
        let message = format!(
            "the Descriptor for these {} tools would be larger than the limit of {} bytes",
            document.root().items("tools").len(),
            self.max_bytes
        );
        vec![Finding::new(&JSON_LIMIT, document.place("/tools"), message)].into()
    }
}

impl Copying<'_, '_, '_> {
    fn whole(&mut self, name: &str, schema: &Node<'_>) -> Result<Node<'static>, Report> {
        let mut whole = self.inlined(name, schema)?;
        let mut definitions = Vec::new();
        while let Some((name, target)) = self.waiting.pop_front() {
            let definition = self.schema(&name, target)?;
            definitions.push((name, definition));
        }
        if let Some(object) = whole.as_object_mut().filter(|_| !definitions.is_empty()) {
            object.insert("$defs", definitions.into_iter().collect::<Object<'_>>());
        }
        Ok(whole)
    }

    /// A schema that is only a reference, with perhaps a description, is replaced by what it refers to.
    fn inlined(&mut self, name: &str, schema: &Node<'_>) -> Result<Node<'static>, Report> {
        let only_describes =
            |name: &str| name == "$ref" || ANNOTATIONS.contains(&name) || STRUCTURE.contains(&name);
        let is_bare = self.references.is_old_draft
            || members(schema).all(|member| only_describes(member.name()));
        let target = self.references.followed(schema).filter(|_| is_bare);
        let Some(mut merged) = target.and_then(Node::as_object).cloned() else {
            return self.schema(name, schema);
        };
        for member in members(schema).filter(|member| ANNOTATIONS.contains(&member.name())) {
            merged.insert(member.name().to_owned(), member.value().clone().into_owned());
        }
        self.schema(name, &merged.into())
    }

    /// A value that is no schema is copied as it is, and the check of the draft refuses it.
    fn schema(&mut self, name: &str, schema: &Node<'_>) -> Result<Node<'static>, Report> {
        if schema.as_object().is_none() {
            return Ok(with_signable_numbers(schema));
        }
        let is_a_tuple = schema.get("items").is_some_and(|items| items.as_array().is_some());
        let mut kept = Vec::new();
        for member in members(schema) {
            let (keyword, value) = (member.name(), member.value());
            let is_ignored = !self.references.counts_beside_a_ref(schema)
                && keyword != "$ref"
                && !ANNOTATIONS.contains(&keyword)
                || self.references.is_old_draft && NEWER.contains(&keyword)
                || keyword == "additionalItems" && !is_a_tuple;
            let renamed = match keyword {
                _ if is_ignored || STRUCTURE.contains(&keyword) => continue,
                _ if self.is_loose && CONTRARY.contains(&keyword) => continue,
                "oneOf" if self.is_loose && schema.get("anyOf").is_some() => continue,
                "oneOf" if self.is_loose => "anyOf",
                "items" if is_a_tuple => "prefixItems",
                "additionalItems" => "items",
                _ if REFERENCES.contains(&keyword) => "$ref",
                _ => keyword,
            };
            kept.extend(self.value(name, renamed, value)?.map(|copy| (renamed.to_owned(), copy)));
        }
        let mut copy: Object<'_> = kept.into_iter().collect();
        // Without one of these, `additionalProperties` would apply to more members.
        let has_lost = |keyword| schema.get(keyword).is_some() && copy.get(keyword).is_none();
        if has_lost("properties") || has_lost("patternProperties") {
            copy.remove("additionalProperties");
        }
        modernise(&mut copy);
        Ok(copy.into())
    }

    /// The copy of one keyword's value, or `None` if it is left out.
    fn value(
        &mut self,
        name: &str,
        keyword: &str,
        value: &Node<'_>,
    ) -> Result<Option<Node<'static>>, Report> {
        Ok(match value.value() {
            _ if keyword == "$ref" => self.reference(value)?,
            Value::String(_) if PROSE.contains(&keyword) => {
                self.copier.importer.prose(Some(value)).map(Node::from)
            }
            Value::String(pattern) if keyword == "pattern" && looks_around(pattern) => {
                let message = "this `pattern` cannot be matched in linear time and is left out, so more values are taken";
                self.copier.left_out.report(&DIFFERENCE, value, message);
                self.has_lost_a_constraint = true;
                None
            }
            _ if matches!(keyword, "const" | "enum") && with_exact_numbers(value) != *value => {
                let message = format!(
                    "`{keyword}` holds an integer past 2^53 and is left out, so more values are taken"
                );
                self.copier.left_out.report(&DIFFERENCE, value, message);
                self.has_lost_a_constraint = true;
                None
            }
            // Some generators write `"description": null`.
            Value::Null if PROSE.contains(&keyword) => None,
            _ if ONE_SCHEMA.contains(&keyword) => Some(self.schema(name, value)?),
            Value::Array(entries) if keyword == "prefixItems" && entries.is_empty() => None,
            Value::Array(entries) if LISTS.contains(&keyword) => {
                let copies = entries.iter().map(|entry| self.schema(name, entry));
                Some(copies.collect::<Result<Vec<_>, _>>()?.into())
            }
            Value::Object(map) if MAPS.contains(&keyword) => {
                if map.members().iter().any(|entry| !is_fit(&entry.name().into(), Context::NONE)) {
                    return Ok(self.lose(keyword, value));
                }
                let copies = map.members().iter().map(|entry| {
                    Ok((entry.name().to_owned(), self.schema(entry.name(), entry.value())?))
                });
                Some(copies.collect::<Result<Object<'_>, Report>>()?.into())
            }
            _ => {
                if can_name_something(keyword)
                    && is_fit(&in_an_input(name, keyword, value), Context::NONE)
                {
                    Some(with_signable_numbers(value))
                } else {
                    self.lose(keyword, value)
                }
            }
        })
    }

    fn reference(&mut self, reference: &Node<'_>) -> Result<Option<Node<'static>>, Report> {
        let target = match self.references.target(reference) {
            Target::Inside(target) => target,
            Target::Outside => {
                let message =
                    "a `$ref` to another document is not fetched, so any value is taken there";
                self.copier.left_out.report(&DIFFERENCE, reference, message);
                self.has_lost_a_constraint = true;
                return Ok(None);
            }
            Target::Missing => {
                let problem = "this `$ref` points at nothing in the tool's schema";
                return Err(self.copier.importer.invalid(reference, problem));
            }
        };
        if !self.names.contains_key(&target.span()) {
            let name = self.unused_name(reference.as_str().unwrap_or_default());
            self.names.insert(target.span(), name.clone());
            self.waiting.push_back((name, target));
        }
        Ok(self.names.get(&target.span()).map(|name| format!("#/$defs/{name}").into()))
    }

    /// The last step of the reference, if it needs no escape.
    fn unused_name(&mut self, reference: &str) -> String {
        let last = reference.rsplit(['/', '#']).next().unwrap_or_default();
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
        let stem =
            if last.chars().all(is_plain) && can_name_something(last) { last } else { "schema" };
        let mut name = stem.to_owned();
        while !self.taken.insert(name.clone()) {
            name = format!("{name}-{}", self.taken.len());
        }
        name
    }

    fn lose(&mut self, keyword: &str, value: &Node<'_>) -> Option<Node<'static>> {
        let is_a_constraint = ["const", "enum", "pattern", "required", "dependentRequired"]
            .contains(&keyword)
            || MAPS.contains(&keyword);
        let message = if is_a_constraint {
            format!(
                "`{keyword}` holds an address or a secret and is left out, so more values are taken"
            )
        } else {
            "a default, an example or a note holds an address or a secret, and is left out".into()
        };
        self.copier.left_out.report(&DIFFERENCE, value, message);
        self.has_lost_a_constraint |= is_a_constraint;
        None
    }
}

/// A schema without its annotations, and with each reference replaced by a number.
struct Constraints<'r, 'n> {
    references: &'r References<'n>,
    numbers: HashMap<Span, usize>,
    targets: Vec<&'n Node<'n>>,
}

impl<'r, 'n> Constraints<'r, 'n> {
    /// It covers the kept constraints too, since what a lost one refuses depends on them: in an `anyOf`, a
    /// branch that now takes anything would hide the removal of another.
    fn digest(references: &'r References<'n>, schema: &Node<'_>) -> Digest {
        let mut walk = Self { references, numbers: HashMap::new(), targets: Vec::new() };
        let mut all = vec![walk.schema(schema)];
        while let Some(&target) = walk.targets.get(all.len() - 1) {
            all.push(walk.schema(target));
        }
        Digest::of(Node::from(all).to_canonical().as_bytes())
    }

    fn schema(&mut self, schema: &Node<'_>) -> Node<'static> {
        match schema.value() {
            Value::Array(list) => {
                list.iter().map(|one| self.schema(one)).collect::<Vec<_>>().into()
            }
            Value::Object(_) => members(schema)
                .filter(|one| {
                    !ANNOTATIONS.contains(&one.name()) && !STRUCTURE.contains(&one.name())
                })
                .map(|one| (one.name().to_owned(), self.value(one.name(), one.value())))
                .collect::<Object<'_>>()
                .into(),
            _ => with_exact_numbers(schema),
        }
    }

    fn value(&mut self, keyword: &str, value: &Node<'_>) -> Node<'static> {
        if REFERENCES.contains(&keyword)
            && let Target::Inside(target) = self.references.target(value)
        {
            let number = self.numbers.entry(target.span()).or_insert_with(|| {
                self.targets.push(target);
                self.targets.len()
            });
            number.to_string().into()
        } else if MAPS.contains(&keyword) {
            let each = members(value).map(|one| (one.name().to_owned(), self.schema(one.value())));
            each.collect::<Object<'_>>().into()
        } else if ONE_SCHEMA.contains(&keyword) || LISTS.contains(&keyword) {
            self.schema(value)
        } else {
            with_exact_numbers(value)
        }
    }
}

/// Whether a pattern has a lookahead or a lookbehind that a Descriptor may not hold. Schema libraries write
/// these for everyday formats, such as a duration, so one must not keep a whole server from being adopted.
fn looks_around(pattern: &str) -> bool {
    ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|opening| pattern.contains(opening))
        && Vetter::default().vet(&Object::new().with("pattern", pattern).into()).is_err()
}

/// Rewrites the keywords that later drafts replaced.
fn modernise(schema: &mut Object<'static>) {
    for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(is_exclusive) = schema.get(exclusive).and_then(Node::as_bool) {
            schema.remove(exclusive);
            if let Some(limit) = is_exclusive.then(|| schema.remove(bound)).flatten() {
                schema.insert(exclusive, limit);
            }
        }
    }
    let Some(dependencies) = schema.remove("dependencies") else { return };
    for (keyword, holds_lists) in [("dependentRequired", true), ("dependentSchemas", false)] {
        let entries = members(&dependencies)
            .filter(|entry| entry.value().as_array().is_some() == holds_lists)
            .map(|entry| (entry.name().to_owned(), entry.value().clone().into_owned()));
        let entries: Object<'_> = entries.collect();
        if !entries.members().is_empty() && schema.get(keyword).is_none() {
            schema.insert(keyword, entries);
        }
    }
}

/// A keyword as the scan will meet it. What a `default` is depends on the name of the input.
fn in_an_input<'n>(name: &'n str, keyword: &'n str, value: &Node<'n>) -> Node<'n> {
    let schema = Object::new().with(keyword, value.clone());
    Object::new().with("json_schema", schema).with("name", name).into()
}

/// Whether a Descriptor may hold a value exactly as it is.
fn is_fit(value: &Node<'_>, context: Context) -> bool {
    match value.value() {
        Value::String(text) => {
            let is_refused = |class| matches!(class, Class::Credential | Class::Address);
            !text.contains(|letter| is_hidden(letter) && letter != '\r')
                && !context.hits(text).iter().any(|hit| is_refused(hit.class))
        }
        Value::Number(_) => context.name() != Name::Account,
        Value::Array(entries) => entries.iter().all(|entry| is_fit(entry, context.entry())),
        Value::Object(object) => object.members().iter().all(|member| {
            is_fit(&member.name().into(), Context::NONE)
                && is_fit(member.value(), context.member(value, member))
        }),
        Value::Null | Value::Bool(_) => true,
    }
}

/// A signature covers a number as a double, so an integer such as the largest `int64` is written as that double.
fn with_signable_numbers(value: &Node<'_>) -> Node<'static> {
    replacing_rounded(value, |number| {
        Number::from_f64(number.as_f64()).map_or_else(|| Value::Null.into(), Node::from)
    })
}

/// Each integer that the canonical form would round becomes a string of its digits.
fn with_exact_numbers(value: &Node<'_>) -> Node<'static> {
    replacing_rounded(value, |number| number.literal().to_owned().into())
}

fn replacing_rounded(value: &Node<'_>, with: fn(&Number<'_>) -> Node<'static>) -> Node<'static> {
    match value.value() {
        Value::Number(number) if number.is_rounded() => with(number),
        Value::Array(entries) => {
            entries.iter().map(|entry| replacing_rounded(entry, with)).collect::<Vec<_>>().into()
        }
        Value::Object(_) => members(value)
            .map(|member| (member.name().to_owned(), replacing_rounded(member.value(), with)))
            .collect::<Object<'_>>()
            .into(),
        _ => value.clone().into_owned(),
    }
}
