//! MCP's revisions and error codes.

use crate::reply::Reply;

/// The first revision without a handshake.
pub(crate) const FIRST_STATELESS: &str = "2026-07-28";

/// Every revision that opens with `initialize`, oldest first.
pub(crate) const HANDSHAKE_REVISIONS: [&str; 4] =
    ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];

const UNSUPPORTED_VERSION: i32 = -32022;
pub(super) const METHOD_NOT_FOUND: i32 = -32601;

/// Revisions are dates, so they order as text.
pub(crate) fn is_stateless(revision: &str) -> bool {
    revision >= FIRST_STATELESS
}

/// Whether a text can be sent as a revision.
pub(crate) fn is_revision(text: &str) -> bool {
    (1..=32).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// Whether the answer to an opening request refuses the revision, or does not know its method.
pub(crate) fn refuses_the_revision(reply: &Reply) -> bool {
    let by_code = matches!(reply.error_code(), Some(UNSUPPORTED_VERSION | METHOD_NOT_FOUND));
    !matches!(reply.status, 401 | 403) && (by_code || !offered_instead(reply).is_empty())
}

/// The revisions that an error names as the supported ones.
pub(super) fn offered_instead(reply: &Reply) -> Vec<String> {
    let root = reply.json();
    let data = root.get("error").and_then(|error| error.get("data"));
    let supported = data.map(|data| data.items("supported")).unwrap_or_default();
    supported.iter().filter_map(|revision| Some(revision.as_str()?.to_owned())).collect()
}
