//! What the `jsonschema` crate is given: its settings, and a schema reduced to what it asserts.

use std::{collections::HashMap, ptr};

use agent_descriptor_json::{Node, Pointer};
use jsonschema::{Draft, PatternOptions, Regex, ValidationOptions, Validator};
use serde_json::{Map, Value, json};

use crate::{
    fault::{Cause, Fault},
    lookahead,
    schema::{Key, Part, Schema, members},
};

/// The most memory that one compiled pattern may take.
pub(crate) const MAX_PATTERN_BYTES: usize = 1 << 20;

/// The keywords that assert something and hold no subschema. `format` asserts only on request.
pub(crate) const ASSERTIONS: [&str; 21] = [
    "type",
    "const",
    "enum",
    "minimum",
    "exclusiveMinimum",
    "maximum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "pattern",
    "format",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minContains",
    "maxContains",
    "required",
    "dependentRequired",
    "minProperties",
    "maxProperties",
];

/// The keywords whose subschemas apply only where a reference names them, or never.
pub(crate) const INERT: [&str; 3] = ["$defs", "definitions", "contentSchema"];

pub(crate) fn patterns(most_bytes: usize) -> PatternOptions<Regex> {
    PatternOptions::regex().size_limit(most_bytes)
}

pub(crate) fn options(most_pattern_bytes: usize) -> ValidationOptions<'static> {
    jsonschema::options()
        .with_draft(Draft::Draft202012)
        .with_pattern_options(patterns(most_pattern_bytes))
        .offline()
}

pub(crate) fn compile(document: &Value) -> Result<Validator, Fault> {
    (options(MAX_PATTERN_BYTES).build(document))
        .map_err(|error| Cause::Invalid(error.masked().to_string()).at(Pointer::root()))
}

pub(crate) fn value_of(node: &Node<'_>) -> Value {
    // Writing a tree cannot fail.
    serde_json::to_value(node).unwrap_or_default()
}

/// Writes parts of schemas into one document. Descriptions and unused definitions are left out, and
/// definitions are numbered as they are met, so two schemas that differ only in those are written alike.
#[derive(Default)]
pub(crate) struct Writer<'s> {
    numbers: HashMap<*const Part<'s>, usize>,
    definitions: Vec<(&'s Schema<'s>, usize)>,
    /// Whether every subschema is written as a definition, so that each can be asked about.
    pub(crate) defines_every_part: bool,
}

impl<'s> Writer<'s> {
    /// One part, as a document of its own.
    pub(crate) fn alone(schema: &'s Schema<'s>, index: usize) -> Value {
        let mut writer = Self::default();
        let root = writer.part(schema, index);
        writer.finish(root)
    }

    /// The text of a `$ref` to a part.
    pub(crate) fn reference(&mut self, schema: &'s Schema<'s>, index: usize) -> String {
        let number = self.numbers.entry(ptr::from_ref(&schema.parts[index])).or_insert_with(|| {
            self.definitions.push((schema, index));
            self.definitions.len() - 1
        });
        format!("#/$defs/{number}")
    }

    pub(crate) fn part(&mut self, schema: &'s Schema<'s>, index: usize) -> Value {
        let part = &schema.parts[index];
        if let Some(flag) = part.node.as_bool() {
            return flag.into();
        }
        let asserted = members(part.node).iter().filter(|one| ASSERTIONS.contains(&one.name()));
        let mut written = Value::Object(
            asserted.map(|one| (one.name().to_owned(), value_of(one.value()))).collect(),
        );
        // The lists of names in `dependencies` are no parts, and are carried as they are.
        if let Some(dependencies) = part.node.get("dependencies") {
            written["dependencies"] = value_of(dependencies);
        }
        if let Some(target) = part.target {
            written["$ref"] = self.reference(schema, target).into();
        }
        for &child in &part.children {
            let Part { keyword, key, .. } = schema.parts[child];
            if INERT.contains(&keyword) {
                continue;
            }
            let inner = if self.defines_every_part {
                json!({ "$ref": self.reference(schema, child) })
            } else {
                self.part(schema, child)
            };
            match key {
                Key::Only => written[keyword] = inner,
                Key::Index(_) => push(&mut written[keyword], inner),
                Key::Name(name) => written[keyword][name] = inner,
            }
        }
        if let Some(pieces) = part.node.text("pattern").and_then(lookahead::split) {
            written["pattern"] = "".into();
            for (must_match, pattern) in pieces {
                let piece = if must_match {
                    json!({ "pattern": pattern })
                } else {
                    json!({ "not": { "type": "string", "pattern": pattern } })
                };
                push(&mut written["allOf"], piece);
            }
        }
        written
    }

    /// The document whose root is `root`.
    pub(crate) fn finish(mut self, mut root: Value) -> Value {
        let mut written = Map::new();
        while let Some(&(schema, index)) = self.definitions.get(written.len()) {
            written.insert(written.len().to_string(), self.part(schema, index));
        }
        if !written.is_empty() {
            root["$defs"] = written.into();
        }
        root
    }
}

fn push(list: &mut Value, entry: Value) {
    match list {
        Value::Array(entries) => entries.push(entry),
        absent => *absent = vec![entry].into(),
    }
}
