//! An MCP server's description of itself, which the server card and `server.json` share.

pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod remotes;
pub(crate) mod write;

use agent_descriptor_checker::json::Node;

use crate::format::has_any;

/// The most characters in a `description` or a `title`.
const LONGEST_TEXT: usize = 100;
const LONGEST_NAME: usize = 200;
const LONGEST_VERSION: usize = 255;

/// Ours: the member of `_meta` that points at the Descriptor.
pub(crate) const POINTER: &str = "agent-descriptor/pointer";

/// An A2A card may carry these formats' members as extras.
pub(crate) fn is_an_a2a_card(root: &Node<'_>) -> bool {
    has_any(root, &["skills", "supportedInterfaces", "defaultInputModes"])
}

/// Whether the text is a namespace, a slash and a name.
pub(crate) fn is_a_name(text: &str) -> bool {
    let is_made_of = |part: &str, marks: &str| {
        !part.is_empty() && part.chars().all(|it| it.is_ascii_alphanumeric() || marks.contains(it))
    };
    text.len() <= LONGEST_NAME
        && text.split_once('/').is_some_and(|(a, b)| is_made_of(a, ".-") && is_made_of(b, "._-"))
}
