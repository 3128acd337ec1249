//! Every rule and every schema of the toolkit.
//!
//! It is public for the workspace's `xtask` alone.

use std::sync::LazyLock;

use agent_descriptor_caller::{Layers, Request, Requirements};
use agent_descriptor_checker::{Edition, Report, model::Descriptor};
use agent_descriptor_conformance::index_schema;
pub use agent_descriptor_diagnostics::rules;
use agent_descriptor_projections::{
    DocumentKind,
    schema::{self, Schema},
};

use crate::project_file;

/// The version that every crate of the toolkit shares.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Every schema that `schema` prints and `schemas/` holds. The first is the Descriptor's.
pub static SCHEMAS: LazyLock<Vec<Schema>> = LazyLock::new(|| {
    let of_formats = DocumentKind::projections().filter_map(DocumentKind::schema);
    OWN_SCHEMAS.iter().copied().chain(of_formats).collect()
});

const OWN_SCHEMAS: &[Schema] = &[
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
