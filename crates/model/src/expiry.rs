use std::fmt;

use agent_descriptor_json::Node;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::{
    reader::{Read, Reader},
    table::Form,
};

/// A date such as `2030-06-30`, which lasts to the end of that day in UTC, or an RFC 3339 time.
#[derive(Clone, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String", extend("pattern" = "^[0-9]{4}-[0-9]{2}-[0-9]{2}"))]
pub struct Expiry {
    text: String,
    last_moment: Timestamp,
}

impl Expiry {
    /// `None` unless the text is a date or a time with an offset.
    pub fn new(text: &str) -> Option<Self> {
        let last_moment = match text.as_bytes() {
            // The day after is beyond what a timestamp holds, and people write this for "never".
            [b'9', b'9', b'9', b'9', b'-', b'1', b'2', b'-', b'3', b'0' | b'1', ..] => {
                Timestamp::MAX
            }
            [_, _, _, _, b'-', _, _, b'-', _, _] => {
                format!("{text}T23:59:59.999999999Z").parse().ok()?
            }
            [_, _, _, _, b'-', _, _, b'-', ..] => text.parse().ok()?,
            _ => return None,
        };
        Some(Self { text: text.to_owned(), last_moment })
    }

    /// The last moment at which it has not passed.
    pub fn last_moment(&self) -> Timestamp {
        self.last_moment
    }

    /// Whether `now` is later.
    pub fn has_passed(&self, now: Timestamp) -> bool {
        now > self.last_moment
    }
}

impl AsRef<str> for Expiry {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Expiry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for Expiry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl Read for Expiry {
    const FORM: Form = Form::Time;

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let text = reader.text(node)?;
        reader.valid(node, Self::new(text), "a date such as `2030-06-30`, or an RFC 3339 time")
    }
}
