//! The names that the format fixes.

pub(super) const SCHEMA: &str =
    "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";

/// The one member of `_meta` that the registry keeps.
pub(super) const PUBLISHERS: &str = "io.modelcontextprotocol.registry/publisher-provided";
