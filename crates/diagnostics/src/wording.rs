//! A document's own text inside a message: short, and without credentials.

use std::borrow::Cow;

use agent_descriptor_json::Node;
use agent_descriptor_scan::{may_be_secret, redact};

/// How many characters of a value, and of each name in a list, a message shows.
const LONGEST_VALUE: usize = 200;
const LONGEST_NAME: usize = 80;

/// A document's text as a message may show it: in quotes, without credentials, and not too long.
pub fn quoted(text: &str) -> String {
    Node::from(safely_shortened(text, LONGEST_VALUE)).to_canonical()
}

/// Any value as a message may show it. `name` is that of the member which holds it.
pub fn shown(name: &str, value: &Node<'_>) -> String {
    if may_be_secret(name, value) {
        return "[redacted]".into();
    }
    value.as_str().map_or_else(|| safely_shortened(&value.to_canonical(), LONGEST_VALUE), quoted)
}

/// The start of the text. The scan looks well past the cut, so that no credential is cut before it
/// is recognised.
fn safely_shortened(text: &str, characters: usize) -> String {
    const SCANNED_BYTES: usize = 2048;
    let scanned = &text[..text.floor_char_boundary(SCANNED_BYTES)];
    let ending = if scanned.len() < text.len() { "…" } else { "" };
    shortened(&format!("{}{ending}", redact(scanned)), characters).into_owned()
}

/// The first `characters` of a text, and `…` if there are more.
pub fn shortened(text: &str, characters: usize) -> Cow<'_, str> {
    let cut = text.char_indices().nth(characters);
    cut.map_or(text.into(), |(cut, _)| format!("{}…", &text[..cut]).into())
}

/// Names for a message, each in backticks: "`a`, `b`", or "none".
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 20;
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names
        .by_ref()
        .take(MOST)
        .map(|name| format!("`{}`", safely_shortened(name.as_ref(), LONGEST_NAME)))
        .collect();
    if names.next().is_some() {
        shown.push("and more".into());
    }
    if shown.is_empty() { "none".into() } else { shown.join(", ") }
}
