//! Why a schema is refused, and the limits that it must keep to.

use agent_descriptor_json::Pointer;

/// How deep lists and objects may nest in a schema. The documents around it need the rest of the parser's 64 levels.
pub(crate) const MAX_NESTING: usize = 48;

/// The most subschemas in a schema, and the most that may apply to one value.
pub(crate) const MAX_PARTS: usize = 10_000;

/// The most references and combinators that may follow each other on one value.
pub(crate) const MAX_CHAIN: usize = 32;

/// A schema that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct Fault {
    /// The place inside the schema.
    pub pointer: Pointer,
    /// What is wrong there.
    pub cause: Cause,
}

/// What is wrong with a schema. No message repeats any of its text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The meta-schema refuses a value.
    #[error("this is not valid JSON Schema 2020-12: {0}")]
    Invalid(String),
    /// A keyword gives the schema an address or a dialect, or makes references depend on one.
    #[error("the schema must stand alone, so it may not have `{0}`")]
    NotAlone(&'static str),
    /// A reference does not start with `#`.
    #[error("the reference leads outside the schema, and is never fetched")]
    OutsideReference,
    /// A reference names nothing, or something that is no subschema.
    #[error("the reference names no part of this schema")]
    DanglingReference,
    /// Two subschemas have one `$anchor`.
    #[error("this `$anchor` is used twice")]
    RepeatedAnchor,
    /// References lead in a circle without going into a member or an entry.
    #[error("the references lead in a circle on one value, so matching would never end")]
    Circle,
    /// A pattern is no regular expression, or needs an engine that backtracks.
    #[error("the pattern is invalid, or cannot be matched in linear time and 1 MB")]
    Pattern,
    /// The patterns so far have used up what one document may spend on them.
    #[error("the document has too many different patterns to compile them quickly")]
    TooManyPatterns,
    /// Lists and objects nest too deeply.
    #[error("the schema is nested too deeply: the limit is {MAX_NESTING} levels")]
    TooDeep,
    /// Too many references and combinators follow each other.
    #[error("too many references and combinators follow each other: the limit is {MAX_CHAIN}")]
    ChainTooLong,
    /// There are too many subschemas, counting a reference as a copy of its target.
    #[error("the schema is too costly to match: the limit is {MAX_PARTS} subschemas")]
    TooLarge,
}

impl Cause {
    pub(crate) fn at(self, pointer: Pointer) -> Fault {
        Fault { pointer, cause: self }
    }
}
