//! How a binding gives the inputs of a `preflight` request.

use std::collections::BTreeMap;

use agent_descriptor_caller::Payload;
use agent_descriptor_checker::kinds::MediaType;
use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error as _},
};

use crate::values::spelled;

pub(super) fn by_name<'de, D: Deserializer<'de>>(
    given: D,
) -> Result<Vec<(String, Payload)>, D::Error> {
    let inputs = BTreeMap::<String, Given>::deserialize(given)?;
    Ok(inputs.into_iter().map(|(name, input)| (name, input.into())).collect())
}

/// What a request has for one input: a value, a file or a grant.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[serde(expecting = "each input is a string, a file's `size` and valid `media_type`, or a `grant`")]
#[schemars(rename = "Input")]
pub(super) enum Given {
    Value(String),
    #[serde(deserialize_with = "from_an_object")]
    File(FileInput),
    #[serde(deserialize_with = "from_an_object")]
    Grant(GrantInput),
}

/// serde would also read a struct from a list of its fields.
fn from_an_object<'de, D: Deserializer<'de>, T: DeserializeOwned>(given: D) -> Result<T, D::Error> {
    T::deserialize(serde_json::Value::Object(Deserialize::deserialize(given)?))
        .map_err(D::Error::custom)
}

/// A file, known by its size and type alone.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct FileInput {
    /// Its size in bytes.
    size: u64,
    /// Its media type.
    #[serde(default, deserialize_with = "spelled")]
    #[schemars(with = "String")]
    media_type: Option<MediaType>,
}

/// Something that the agent is given access to.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GrantInput {
    /// The mechanism, such as `oauth`, or `identity` or `key`.
    #[serde(alias = "via")]
    grant: String,
}

impl From<Given> for Payload {
    fn from(input: Given) -> Self {
        match input {
            Given::Value(text) => Self::Value(text),
            Given::File(FileInput { size, media_type }) => Self::File { size, media_type },
            Given::Grant(GrantInput { grant }) => Self::Grant(grant),
        }
    }
}
