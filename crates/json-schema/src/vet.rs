//! Whether a schema is valid, and cheap enough to use.

use std::collections::HashSet;

use agent_descriptor_json::{Node, Pointer};
use serde_json::json;

use crate::{
    engine::{self, MAX_PATTERN_BYTES},
    fault::{Cause, Fault},
    lookahead,
    schema::{Key, Schema},
};

/// A pattern is tried at each of these sizes in turn, and counts as the first that it fits in.
const PATTERN_SIZES: [usize; 3] = [16 << 10, 128 << 10, MAX_PATTERN_BYTES];

/// The most that the different patterns of one document may count as, together.
const MAX_BYTES_OF_PATTERNS: usize = 32 << 20;

/// Judges the schemas of one document. They share one allowance for compiling patterns.
#[derive(Debug, Default)]
pub struct Vetter {
    compiled: HashSet<String>,
    spent_bytes: usize,
}

impl Vetter {
    /// The schema, or its first fault.
    pub fn vet<'n>(&mut self, root: &'n Node<'n>) -> Result<Schema<'n>, Fault> {
        let schema = Schema::new(root)?;
        jsonschema::draft202012::meta::validate(&engine::value_of(root)).map_err(|error| {
            let pointer = error.instance_path().as_str().parse().unwrap_or_default();
            Cause::Invalid(
                advice(&pointer, root)
                    .map_or_else(|| error.masked_with("the value").to_string(), str::to_owned),
            )
            .at(pointer)
        })?;
        for (index, part) in schema.parts.iter().enumerate() {
            if let ("patternProperties", Key::Name(pattern)) = (part.keyword, part.key) {
                self.compile(pattern).map_err(|cause| cause.at(schema.pointer(index)))?;
            }
            let Some(pattern) = part.node.text("pattern") else { continue };
            for (_, piece) in lookahead::split(pattern).unwrap_or(vec![(true, pattern.into())]) {
                self.compile(&piece)
                    .map_err(|cause| cause.at(schema.pointer(index).child("pattern")))?;
            }
        }
        Ok(schema)
    }

    fn compile(&mut self, pattern: &str) -> Result<(), Cause> {
        if self.compiled.contains(pattern) {
            return Ok(());
        }
        if self.spent_bytes >= MAX_BYTES_OF_PATTERNS {
            return Err(Cause::TooManyPatterns);
        }
        let alone = json!({ "pattern": pattern });
        let size =
            PATTERN_SIZES.into_iter().find(|size| engine::options(*size).build(&alone).is_ok());
        self.spent_bytes += size.unwrap_or(MAX_PATTERN_BYTES);
        size.ok_or(Cause::Pattern)?;
        self.compiled.insert(pattern.into());
        Ok(())
    }
}

/// Plain words for the common mistakes, most of which come from earlier drafts.
fn advice(pointer: &Pointer, root: &Node<'_>) -> Option<&'static str> {
    let value = root.resolve(pointer)?;
    Some(match &*pointer.steps().last()? {
        "type" => {
            "the types are `string`, `number`, `integer`, `boolean`, `array`, `object` and `null`"
        }
        "items" if value.as_array().is_some() => "a list of schemas belongs in `prefixItems`",
        "required" if value.as_bool().is_some() => {
            "`required` is a list of names, on the object that has the members"
        }
        "exclusiveMinimum" | "exclusiveMaximum" if value.as_bool().is_some() => {
            "write the bound itself here, as a number"
        }
        _ => return None,
    })
}
