//! What an input or an output may hold, by its kind and its schema together.

use std::sync::LazyLock;

use agent_descriptor_checker::{
    json::{Node, Object},
    kinds::Kind,
};
use agent_descriptor_model::{Input, Output, Stated, ValueSchema};

pub(super) static ANYTHING: LazyLock<Node<'static>> = LazyLock::new(|| true.into());
pub(super) static NOTHING: LazyLock<Node<'static>> = LazyLock::new(|| false.into());
static ANY_STRING: LazyLock<Node<'static>> =
    LazyLock::new(|| Object::new().with("type", "string").into());

/// An input or an output in one version.
#[derive(Clone, Copy)]
pub(super) struct Slot<'d> {
    kind: &'d Kind,
    pub(super) schema: &'d Stated<ValueSchema>,
}

impl<'d> From<&'d Input> for Slot<'d> {
    fn from(input: &'d Input) -> Self {
        Self { kind: &input.kind, schema: &input.json_schema }
    }
}

impl<'d> From<&'d Output> for Slot<'d> {
    fn from(output: &'d Output) -> Self {
        Self { kind: &output.kind, schema: &output.json_schema }
    }
}

impl<'d> Slot<'d> {
    /// Its schema, or else what its kind implies.
    pub(super) fn node(self) -> &'d Node<'static> {
        let implied = if self.kind.is_file() { &*ANYTHING } else { &*ANY_STRING };
        self.schema.get().map_or(implied, ValueSchema::as_node)
    }

    /// Whether it is a JSON value of which the kind says no more than `node` does.
    fn is_only_its_schema(self) -> bool {
        let is_json = matches!(self.kind, Kind::File(file) if file.essence() == "application/json");
        *self.kind == Kind::Text || is_json && !self.schema.is_silent()
    }
}

/// Whether the schemas say all about what `outer` takes of `inner`, so that their kinds need no
/// comparing. A string that may now be null changes its kind from `text` to `application/json`, and breaks nobody.
pub(super) fn settles_the_kinds(outer: Slot<'_>, inner: Slot<'_>) -> bool {
    let has_a_schema = !outer.schema.is_silent() || !inner.schema.is_silent();
    has_a_schema
        && outer.is_only_its_schema()
        && (inner.is_only_its_schema() || !inner.kind.is_file())
}
