//! The types of the arguments that several operations take. No error of theirs repeats a value.

use std::{borrow::Cow, fmt, ops::Deref};

use agent_descriptor_checker::{
    Edition, Options, Report,
    json::{Digest, Pointer},
    kinds::MediaType,
    model::Timestamp,
    signing::{PublicKey, SecretKey},
};
use agent_descriptor_projections::DocumentKind;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};
use zeroize::Zeroizing;

/// A document's exact bytes.
#[derive(Debug)]
pub(crate) struct Bytes(pub(crate) Vec<u8>);

impl Bytes {
    /// Reads them with one of the libraries' `parse` functions. A refusal goes by `name`.
    pub(crate) fn parse<T>(
        &self,
        name: &str,
        parse: impl FnOnce(Option<&str>, &[u8], &Options) -> Result<T, Report>,
        options: &Options,
    ) -> Result<T, Report> {
        parse(Some(name), self, options).map_err(|report| report.with_path(name))
    }
}

/// [`Bytes::parse`], for a document that may be left out.
pub(crate) fn parse_optional<T>(
    bytes: Option<&Bytes>,
    name: &str,
    parse: impl FnOnce(Option<&str>, &[u8], &Options) -> Result<T, Report>,
    options: &Options,
) -> Result<Option<T>, Report> {
    bytes.map(|bytes| bytes.parse(name, parse, options)).transpose()
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Bytes;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a document's bytes or text")
            }

            fn visit_byte_buf<E>(self, bytes: Vec<u8>) -> Result<Bytes, E> {
                Ok(Bytes(bytes))
            }

            fn visit_str<E>(self, text: &str) -> Result<Bytes, E> {
                Ok(Bytes(text.into()))
            }
        }

        deserializer.deserialize_byte_buf(Visitor)
    }
}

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

/// An argument that is a string in the syntax of `T`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelled<T>(pub(crate) T);

impl<'de, T: Spelling> Deserialize<'de> for Spelled<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Zeroizing::new(String::deserialize(deserializer)?);
        T::read(&text).map(Self).map_err(de::Error::custom)
    }
}

impl<T: Spelling> JsonSchema for Spelled<T> {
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

impl Spelling for Digest {
    fn read(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| "expected 64 hexadecimal digits, with or without `sha256:`".into())
    }
}

impl Spelling for PublicKey {
    fn read(text: &str) -> Result<Self, String> {
        text.parse::<Self>().map_err(|error| error.to_string())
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
