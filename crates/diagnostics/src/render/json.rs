//! One JSON object a line.

use std::borrow::Cow;

use serde::Serialize;

use super::escape::{escape, is_hidden};

/// A report, or any other value, as one line of JSON that is safe to print.
pub fn json_line(value: &impl Serialize) -> String {
    // Reports hold only strings, numbers and lists, which always serialize.
    let json = serde_json::to_string(value).unwrap_or_default();
    printable_json(&json).into_owned() + "\n"
}

/// The same JSON, with the invisible characters that JSON lets stand raw written as escapes.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    escape(json, |character| character != '\r' && is_hidden(character))
}
