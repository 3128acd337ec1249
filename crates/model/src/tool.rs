//! The members that describe an offering as a tool. They are ours: no edition of the standard has them.

use std::borrow::Cow;

use agent_descriptor_json::{Node, Value};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use crate::{
    Stated,
    macros::record,
    reader::{Read, Reader},
    table::Form,
};

/// A JSON Schema (2020-12) as it is written. The checker judges whether it is a valid one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct ValueSchema(Node<'static>);

impl ValueSchema {
    /// The keyword at the top of a schema that lacks some constraints of the one that it was copied from.
    /// Its value is a digest of all the original's constraints.
    pub const PARTIAL: &'static str = "x-partial-digest";

    /// `None` unless the value is an object, `true` or `false`.
    pub fn new(schema: Node<'_>) -> Option<Self> {
        matches!(schema.value(), Value::Object(_) | Value::Bool(_))
            .then(|| Self(schema.into_owned()))
    }

    /// The schema.
    pub fn as_node(&self) -> &Node<'static> {
        &self.0
    }

    /// The value of [`Self::PARTIAL`], if the schema takes more values than its original.
    pub fn partial_digest(&self) -> Option<&str> {
        self.0.text(Self::PARTIAL)
    }
}

impl Read for ValueSchema {
    const FORM: Form = Form::Schema;

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        reader.expect(node, Self::new(node.clone()), "an object")
    }
}

impl JsonSchema for ValueSchema {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "ValueSchema".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": "object" }, { "type": "boolean" }] })
    }
}

record! {
    /// What a task does to the things that it works on. A member that is left out promises nothing.
    #[derive(Default)]
    pub struct Effects as "`effects`" {
        optional {
            /// Whether it changes nothing.
            read_only: bool {
                diff: Weakens(TurnedOff),
                shown: detail("{}").styled(Style::Flag("only reads", "can make changes")),
            },
            /// Whether it can delete or overwrite.
            destructive: bool {
                diff: Weakens(Admitted),
                shown: detail("{}").styled(Style::Flag(
                    "can delete or overwrite",
                    "deletes and overwrites nothing",
                )),
            },
            /// Whether the same request, made again, changes nothing more.
            idempotent: bool {
                diff: Weakens(TurnedOff),
                shown: detail("{}").styled(Style::Flag("safe to repeat", "not safe to repeat")),
            },
            /// Whether it can reach things outside its own system, such as the web.
            open_world: bool {
                diff: Weakens(Widened),
                shown: detail("{}").styled(Style::Flag(
                    "can reach outside its own system",
                    "stays inside its own system",
                )),
            },
        }
    }
}

impl Effects {
    /// Each effect's name, and what is stated of it.
    pub fn each(&self) -> [(&'static str, &Stated<bool>); 4] {
        [
            ("read_only", &self.read_only),
            ("destructive", &self.destructive),
            ("idempotent", &self.idempotent),
            ("open_world", &self.open_world),
        ]
    }
}
