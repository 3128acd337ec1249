use agent_descriptor_json::Span;
use agent_descriptor_kinds::KindError;

use crate::{Edition, table::BadValue};

/// A value together with everything that stood in the way of reading it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading<T> {
    /// The value, unless nothing of it could be read.
    pub value: Option<T>,
    /// The problems, in the order of the model's members.
    pub problems: Vec<Problem>,
    #[doc(hidden)]
    pub has_unknown_members: bool,
}

/// The JSON types in [`Fault::WrongType`] that a fix can convert to.
#[expect(missing_docs, reason = "each is its type, in words")]
pub mod expected {
    pub const STRING: &str = "a string";
    pub const NUMBER: &str = "a number";
    pub const FLAG: &str = "`true` or `false`";
    pub const LIST: &str = "a list";
}

/// One thing that could not be read as written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The value at fault; for a missing member, the object that lacks it.
    pub span: Span,
    /// What the enclosing object is, in the chapter's word: `offering`, `input`.
    pub record: &'static str,
    /// The member of that object which was being read.
    pub member: &'static str,
    /// The enclosing declaration that is dropped whole because of this, if any.
    pub drops: Option<&'static str>,
    /// What is wrong.
    pub fault: Fault,
    /// The edition that brought the member.
    pub edition: Edition,
    #[doc(hidden)]
    pub rule: BadValue,
}

/// The ways in which a member can be unreadable or suspect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The object cannot be understood without this member.
    Missing {
        /// What its value looks like, such as `[…]`.
        shape: &'static str,
    },
    /// The text is empty, or only white space.
    Blank,
    /// The value has another JSON type.
    WrongType {
        /// The type that belongs here, in words.
        expected: &'static str,
        /// The type that is there, in words.
        found: &'static str,
    },
    /// Something other than an object stands where a record belongs.
    NotARecord {
        /// The record that belongs here.
        record: &'static str,
        /// The type that is there, in words.
        found: &'static str,
    },
    /// The word is not in the member's closed vocabulary.
    OutsideVocabulary {
        /// The vocabulary.
        words: &'static [&'static str],
        /// The word most like the one given.
        nearest: Option<&'static str>,
    },
    /// The word is not in the member's open vocabulary. It is kept.
    Unfamiliar {
        /// The words that are defined.
        words: &'static [&'static str],
        /// The word most like the one given.
        nearest: Option<&'static str>,
    },
    /// A media type's first half is not one that IANA registers. It is kept.
    UnregisteredType {
        /// The registered type most like the one given.
        nearest: Option<&'static str>,
    },
    /// The text is not a kind, or not a media type.
    Kind(KindError),
    /// The value has the right type and the wrong form.
    Invalid {
        /// What belongs here, in words.
        expected: &'static str,
    },
    /// An unknown member is one slip from a known member that is absent. It is ignored.
    Misspelt {
        /// The known member.
        known: &'static str,
    },
    /// An unknown member, in a format that allows none.
    Unknown {
        /// The members that the object may have.
        known: &'static [&'static str],
    },
}

impl Fault {
    /// Whether something that the author wrote is lost because of it.
    pub(crate) fn loses_a_value(&self) -> bool {
        !matches!(
            self,
            Self::Unfamiliar { .. } | Self::UnregisteredType { .. } | Self::Misspelt { .. }
        )
    }
}
