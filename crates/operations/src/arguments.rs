//! Reads one typed request from JSON arguments and the raw documents beside them.

use std::{fmt, vec};

use agent_descriptor_checker::redact;
use serde::de::{
    self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, Visitor,
    value::{self, SeqDeserializer, StrDeserializer},
};
use serde_json::{Map, Value};

use crate::error::{ARGUMENTS, Error};

/// A `null` for one of these is most likely a variable that was never set, and must not mean "any".
const PINS: [&str; 2] = ["subject", "digest"];

/// All that a call was given, by name.
pub(crate) struct Arguments {
    given: Vec<(String, Given)>,
    ignores_unknown: bool,
}

enum Given {
    Json(Value),
    Documents(Documents),
}

impl Arguments {
    pub(crate) fn new(
        json: &[u8],
        documents: Vec<(String, Vec<u8>)>,
        ignores_unknown: bool,
    ) -> Result<Self, Error> {
        let members: Map<_, _> = match json {
            [] => Map::new(),
            json => serde_json::from_slice(json)
                .map_err(|error| Error::invalid(ARGUMENTS, without_the_value(&error)))?,
        };
        let mut given: Vec<_> =
            members.into_iter().map(|(name, value)| (name, Given::Json(value))).collect();
        for (name, bytes) in documents {
            match given.iter_mut().find(|(earlier, _)| *earlier == name) {
                None => given.push((name, Given::Documents(Documents(vec![bytes])))),
                Some((_, Given::Documents(earlier))) => earlier.0.push(bytes),
                Some(_) => return Err(Error::invalid(&redact(&name), "it is given twice")),
            }
        }
        Ok(Self { given, ignores_unknown })
    }

    /// Takes out the arguments that have these names.
    pub(crate) fn split_off(&mut self, names: &[&str]) -> Self {
        let given = self.given.extract_if(.., |(name, _)| names.contains(&&**name)).collect();
        Self { given, ignores_unknown: self.ignores_unknown }
    }
}

impl<'de> Deserializer<'de> for Arguments {
    type Error = Error;

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let is_known = |name: &str| fields.contains(&name);
        let unknown = self.given.iter().find(|(name, _)| !is_known(name));
        if let Some((name, _)) = unknown.filter(|_| !self.ignores_unknown) {
            return Err(Error::Unknown(redact(name).into_owned()));
        }
        let is_null = |given: &Given| matches!(given, Given::Json(Value::Null));
        self.given.retain(|(name, _)| is_known(name));
        if let Some((name, _)) =
            self.given.iter().find(|(name, given)| PINS.contains(&&**name) && is_null(given))
        {
            return Err(Error::EmptyPin(name.clone()));
        }
        self.given.retain(|(_, given)| !is_null(given));
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(Members { rest: self.given.into_iter(), current: None })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// Knows whose value is being read, so that an error can name it.
struct Members {
    rest: vec::IntoIter<(String, Given)>,
    current: Option<(String, Given)>,
}

impl<'de> MapAccess<'de> for Members {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        key: K,
    ) -> Result<Option<K::Value>, Error> {
        self.current = self.rest.next();
        self.current
            .as_ref()
            .map(|(name, _)| key.deserialize(StrDeserializer::new(name)))
            .transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, value: V) -> Result<V::Value, Error> {
        let (name, given) = self.current.take().ok_or_else(|| Error::missing(ARGUMENTS))?;
        let read = match given {
            Given::Json(json) => value.deserialize(json).map_err(|error| without_the_value(&error)),
            Given::Documents(documents) => {
                value.deserialize(documents).map_err(|error| without_the_value(&error))
            }
        };
        read.map_err(|reason| Error::invalid(&name, reason))
    }
}

/// serde says what it found and then what it expected. What it found may be a secret.
fn without_the_value(error: &impl fmt::Display) -> String {
    let message = error.to_string();
    match message.rsplit_once(", expected ") {
        Some((_, expected)) => format!("expected {expected}"),
        None => message,
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::invalid(ARGUMENTS, without_the_value(&message))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::missing(name)
    }
}

/// The documents of one name. They are read as a list, or as bytes if there is one.
struct Documents(Vec<Vec<u8>>);

impl<'de> Deserializer<'de> for Documents {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        match <[_; 1]>::try_from(self.0) {
            Ok([only]) => visitor.visit_byte_buf(only),
            Err(_) => Err(de::Error::custom("it is given twice")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_seq(SeqDeserializer::new(self.0.into_iter().map(|bytes| Self(vec![bytes]))))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_> for Documents {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
