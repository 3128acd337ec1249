//! A public key in serde's data model: its nkey.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::PublicKey;

impl Serialize for PublicKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The error never repeats the text, which may be a seed.
impl<'de> Deserialize<'de> for PublicKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(Nkey)
    }
}

struct Nkey;

impl de::Visitor<'_> for Nkey {
    type Value = PublicKey;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a public key as a user nkey")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<PublicKey, E> {
        text.parse().map_err(|error| E::custom(format_args!("not a public key: {error}")))
    }
}
