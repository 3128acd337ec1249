//! How a binding gives the inputs of a `preflight` request.

use std::collections::BTreeMap;

use agent_descriptor_caller::Payload;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

pub(super) fn by_name<'de, D: Deserializer<'de>>(
    given: D,
) -> Result<Vec<(String, Payload)>, D::Error> {
    let inputs = BTreeMap::<String, Value>::deserialize(given)?;
    Ok(inputs.into_iter().map(|(name, value)| (name, payload(value))).collect())
}

/// Python's `bytes` arrive as `{"$bytes": size}`. As `{"size": size}`, an input with a schema would
/// take them for that object.
fn payload(value: Value) -> Payload {
    let size = value.as_object().filter(|object| object.len() == 1).and_then(|it| it.get("$bytes"));
    match size.and_then(Value::as_u64) {
        Some(size) => Payload::File { size, media_type: None },
        None => value.into(),
    }
}

/// What a request has for one input: a string, a file or a grant. An input that has a `json_schema`
/// takes any JSON value.
#[derive(JsonSchema)]
#[schemars(untagged, rename = "Input")]
#[expect(dead_code, reason = "it gives the bindings their types, and `caller` reads the value")]
pub(super) enum Given {
    Text(String),
    File(FileInput),
    Grant(GrantInput),
    Number(f64),
    Flag(bool),
    Null(()),
    List(Vec<Value>),
    Object(Map<String, Value>),
}

/// A file, known by its size and type alone.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "it gives the bindings a type")]
pub(super) struct FileInput {
    /// Its size in bytes.
    size: u64,
    /// Its media type.
    #[schemars(default, with = "String", skip_serializing_if = "Option::is_none")]
    media_type: Option<String>,
}

/// Something that the agent is given access to.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "it gives the bindings a type")]
pub(super) struct GrantInput {
    /// The mechanism, such as `oauth`, or `identity` or `key`.
    grant: String,
}
