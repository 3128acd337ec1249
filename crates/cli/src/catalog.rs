//! Every rule and every schema of the toolkit.
//!
//! It is public for the workspace's `xtask` alone.

use agent_descriptor_caller::{Layers, Request, Requirements};
use agent_descriptor_checker::{Edition, Report, model::Descriptor};
use agent_descriptor_conformance::index_schema;
pub use agent_descriptor_diagnostics::rules;
use agent_descriptor_projections::schema;

use crate::project_file;

/// The version that every crate of the toolkit shares.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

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
    Schema {
        name: "descriptor-0.42",
        file: "agent-descriptor-v1-0.42.schema.json",
        text: || Descriptor::schema_under(Edition::V0_42),
    },
    Schema { name: "report", file: "report.schema.json", text: Report::schema },
    Schema { name: "project", file: "project.schema.json", text: project_file::schema },
    Schema { name: "deployment", file: "deployment.schema.json", text: schema::deployment },
    Schema {
        name: "sow-reference",
        file: "sow-reference.schema.json",
        text: schema::sow_reference,
    },
    Schema { name: "registration", file: "registration.schema.json", text: schema::registration },
    Schema { name: "manifest", file: "capability-manifest.schema.json", text: schema::manifest },
    Schema { name: "requirements", file: "requirements.schema.json", text: Requirements::schema },
    Schema { name: "request", file: "request.schema.json", text: Request::schema },
    Schema { name: "layers", file: "layers.schema.json", text: Layers::schema },
    Schema {
        name: "operations",
        file: "operations.schema.json",
        text: agent_descriptor_operations::schema,
    },
    Schema { name: "conformance-index", file: "conformance-index.schema.json", text: index_schema },
    Schema {
        name: "openapi",
        file: "registry.openapi.json",
        text: agent_descriptor_registry::openapi,
    },
];
