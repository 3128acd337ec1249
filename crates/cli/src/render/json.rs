//! One JSON object a line.

use std::borrow::Cow;

use agent_descriptor_checker::__private::{escape, is_hidden};
use serde::Serialize;

pub(crate) fn line(value: &impl Serialize) -> String {
    // Reports hold only strings, numbers and lists, which always serialize.
    let json = serde_json::to_string(value).unwrap_or_default();
    escape_hidden(&json).into_owned() + "\n"
}

/// The same JSON, with the invisible characters that JSON lets stand raw written as escapes.
pub(crate) fn escape_hidden(json: &str) -> Cow<'_, str> {
    escape(json, |character| character != '\r' && is_hidden(character))
}
