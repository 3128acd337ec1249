//! Whether a member may change while `agent_version` stays the same.

/// What a change to a member means within one `agent_version`.
///
/// A member of edition 0.26 that may not change breaks `version-reused`, and a later one `behaviour-changed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// It may change, and so may all that is inside it.
    Free,
    /// It may not change. The members inside it have their own decisions, and a list's order is free.
    Fixed,
    /// As `Fixed`, for a list whose order matters.
    InOrder,
    /// It may be stated for the first time, and is `Fixed` after that.
    OnceStated,
    /// It and its entries may come and go. Only the members inside them count.
    Inside,
    /// It is a ceiling, which may be lowered and not raised.
    NeverRaised,
    /// It is `Free` if its `diff` is `Wording` or `Identity`, and otherwise `Fixed`.
    ByDiff,
}
