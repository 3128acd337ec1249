//! A document that is given to an operation.

use std::{borrow::Cow, fmt};

use agent_descriptor_checker::{Conforming, Options, Origin, Report, Trusted, Wanted};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, de};

use crate::values::Bytes;

/// A document's exact bytes, and where they came from.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The path or URL by which findings refer to it. It may be empty.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
    /// Whether it came over the network. A decision takes no draft from there.
    pub origin: Origin,
}

impl Input {
    /// Bytes that the program itself hands over, under no name.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), ..Self::default() }
    }

    /// Where a request has several documents, a report must say which one it is about.
    pub(crate) fn or_named(mut self, role: &str) -> Self {
        if self.name.is_empty() {
            self.name = role.into();
        }
        self
    }

    pub(crate) fn name(&self) -> Option<&str> {
        Some(&*self.name).filter(|name| !name.is_empty())
    }

    /// `report`, under this document's name if it has one.
    pub(crate) fn about(&self, report: Report) -> Report {
        match self.name() {
            Some(name) => report.with_path(name),
            None => report,
        }
    }

    /// The Descriptor, for an operation that describes it and does not rely on it.
    pub(crate) fn conforming(&self, options: &Options) -> Result<Conforming, Report> {
        let checked =
            Conforming::check(&*self.bytes, options).map_err(|report| self.about(report))?;
        Ok(match self.name() {
            Some(name) => checked.named(name),
            None => checked,
        })
    }

    /// The Descriptor, for a decision.
    pub(crate) fn trusted(&self, wanted: &Wanted, options: &Options) -> Result<Trusted, Report> {
        wanted.open(self.name(), &*self.bytes, self.origin, options)
    }

    /// Reads it with one of the libraries' `parse` functions. Without a name, a refusal goes by `role`.
    pub(crate) fn parse<T>(
        &self,
        role: &str,
        parse: impl FnOnce(Option<&str>, &[u8], &Options) -> Result<T, Report>,
        options: &Options,
    ) -> Result<T, Report> {
        let name = self.name().unwrap_or(role);
        parse(Some(name), &self.bytes, options).map_err(|report| report.with_path(name))
    }
}

/// [`Input::parse`], for a document that may be left out.
pub(crate) fn parse_optional<T>(
    input: Option<&Input>,
    role: &str,
    parse: impl FnOnce(Option<&str>, &[u8], &Options) -> Result<T, Report>,
    options: &Options,
) -> Result<Option<T>, Report> {
    input.map(|input| input.parse(role, parse, options)).transpose()
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Input;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a document's bytes or text")
            }

            fn visit_byte_buf<E>(self, bytes: Vec<u8>) -> Result<Input, E> {
                Ok(Input::new(bytes))
            }

            fn visit_str<E>(self, text: &str) -> Result<Input, E> {
                Ok(Input::new(text))
            }
        }

        deserializer.deserialize_byte_buf(Visitor)
    }
}

impl JsonSchema for Input {
    fn schema_name() -> Cow<'static, str> {
        Bytes::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Bytes::json_schema(generator)
    }
}
