use std::fmt;

use agent_descriptor_json::Node;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::reader::{Read, Reader};

const PATTERN: &str = "^[0-9]{4}-[0-9]{2}-[0-9]{2}\
    ([Tt][0-9]{2}:[0-9]{2}:[0-9]{2}(\\.[0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2}))?$";

/// A date such as `2030-06-30`, which lasts to the end of that day in UTC, or an RFC 3339 time.
#[derive(Clone, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String", extend("pattern" = PATTERN))]
pub struct Expiry {
    text: String,
    last_moment: Timestamp,
}

impl Expiry {
    /// `None` unless the text is an RFC 3339 date, or an RFC 3339 time.
    pub fn new(text: &str) -> Option<Self> {
        let (date, time) = text.split_once(['T', 't']).unwrap_or((text, "23:59:59.999999999Z"));
        let time = readable_time(time).filter(|_| has_form(date, "0000-00-00"))?;
        let on = |date: &str| format!("{date}T{time}").parse::<Timestamp>().ok();
        let last_moment = match date {
            // The day after is beyond what a timestamp holds, and people write this for "never".
            "9999-12-30" | "9999-12-31" => on("2000-01-01").map(|_| Timestamp::MAX)?,
            _ => on(date)?,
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

/// Whether the text is `form`, with any digit for each `0`.
fn has_form(text: &str, form: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| byte == wanted || wanted == b'0' && byte.is_ascii_digit();
    text.len() == form.len() && text.bytes().zip(form.bytes()).all(fits)
}

/// An RFC 3339 time of day, cut to nanoseconds. `jiff` reads no more digits, and many other forms.
fn readable_time(text: &str) -> Option<String> {
    let (clock, offset) = text.split_at(text.find(['Z', 'z', '+', '-'])?);
    let (seconds, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
    let is_numeric =
        (has_form(offset, "+00:00") || has_form(offset, "-00:00")) && &offset[1..] < "24";
    let is_valid = has_form(seconds, "00:00:00")
        && !fraction.is_empty()
        && fraction.bytes().all(|byte| byte.is_ascii_digit())
        && (is_numeric || offset.eq_ignore_ascii_case("Z"));
    is_valid.then(|| format!("{seconds}.{fraction:.9}{offset}"))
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
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let text = reader.text(node)?;
        reader.valid(node, Self::new(text), "a date such as `2030-06-30`, or an RFC 3339 time")
    }
}
