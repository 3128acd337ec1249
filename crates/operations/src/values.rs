//! The types of the arguments that several operations take. No error of theirs repeats a value.

use std::{borrow::Cow, marker::PhantomData};

use agent_descriptor_checker::{
    Edition, json::Pointer, kinds::MediaType, model::Timestamp, signing::SecretKey,
};
use agent_descriptor_projections::DocumentKind;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};
use zeroize::Zeroizing;

/// Stands in the schema for a document, in a request or an answer.
pub(crate) struct Bytes;

impl JsonSchema for Bytes {
    fn schema_name() -> Cow<'static, str> {
        "Bytes".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A document's exact bytes. They travel beside the JSON, under the member's name.",
            "type": "string",
        })
    }
}

/// A value that is written as a string.
pub(crate) trait Spelling: Sized {
    /// The value, or why the text is none.
    fn read(text: &str) -> Result<Self, String>;

    fn schema() -> Schema {
        json_schema!({"type": "string"})
    }
}

impl<T: Spelling> Spelling for Option<T> {
    fn read(text: &str) -> Result<Self, String> {
        T::read(text).map(Some)
    }
}

/// Reads an argument that is a string in the syntax of `T`.
pub(crate) fn spelled<'de, D: Deserializer<'de>, T: Spelling>(given: D) -> Result<T, D::Error> {
    T::read(&Zeroizing::new(String::deserialize(given)?)).map_err(de::Error::custom)
}

/// Reads a list of such strings.
pub(crate) fn each_spelled<'de, D: Deserializer<'de>, T: Spelling>(
    given: D,
) -> Result<Vec<T>, D::Error> {
    let texts = Vec::<String>::deserialize(given)?;
    texts.iter().map(|text| T::read(text).map_err(de::Error::custom)).collect()
}

/// Stands in the schema for the words that spell a `T`.
pub(crate) struct SchemaOf<T>(PhantomData<T>);

impl<T: Spelling> JsonSchema for SchemaOf<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        std::any::type_name::<T>().into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        T::schema()
    }
}

impl Spelling for Edition {
    fn read(text: &str) -> Result<Self, String> {
        let edition = if text == "latest" { Some(Self::LATEST) } else { Self::from_word(text) };
        edition.ok_or_else(|| format!("expected {} or latest", Self::WORDS.join(", ")))
    }

    fn schema() -> Schema {
        json_schema!({"type": "string", "enum": ([Self::WORDS, &["latest"]].concat())})
    }
}

/// Spelled, a kind must be that of a projection.
impl Spelling for DocumentKind {
    fn read(text: &str) -> Result<Self, String> {
        let kind = Self::from_word(text).filter(|kind| kind.is_projection());
        let words = || Self::projections().map(Self::as_str).collect::<Vec<_>>();
        kind.ok_or_else(|| format!("expected one of {}", words().join(", ")))
    }

    fn schema() -> Schema {
        json_schema!({"type": "string", "enum": (Self::projections().collect::<Vec<_>>())})
    }
}

impl Spelling for Timestamp {
    fn read(text: &str) -> Result<Self, String> {
        text.parse()
            .map_err(|_| "expected a time with its offset, such as 2030-01-31T12:00:00Z".into())
    }
}

impl Spelling for SecretKey {
    fn read(text: &str) -> Result<Self, String> {
        Self::from_seed(text).map_err(|error| error.to_string())
    }
}

impl Spelling for Pointer {
    fn read(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| "expected a JSON Pointer, such as /offerings/0/inputs".into())
    }
}

impl Spelling for MediaType {
    fn read(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| "expected a media type, such as application/pdf".into())
    }
}
