//! Every rule and every schema of the toolkit, joined from the crates that declare them.
//!
//! It is public for the workspace's `xtask` alone.

use agent_descriptor_checker::{Report, Rule, model::Descriptor};

/// A JSON Schema that `schema` prints and `schemas/` holds.
#[derive(Debug)]
pub struct Schema {
    /// The argument to `schema`.
    pub name: &'static str,
    /// The file's name under `schemas/`.
    pub file: &'static str,
    /// Writes it.
    pub text: fn() -> String,
}

/// Every schema. The first is the Descriptor's.
pub const SCHEMAS: &[Schema] = &[
    Schema {
        name: "descriptor",
        file: "agent-descriptor-v1.schema.json",
        text: Descriptor::schema,
    },
    Schema { name: "report", file: "report.schema.json", text: Report::schema },
];

/// Every rule, in the order of the rules page.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    agent_descriptor_checker::rules()
}
