//! The rows of the log.

use agent_descriptor_checker::{json::Digest, signing::PublicKey};
use jiff::Timestamp;

use serde::{Deserialize, Serialize, de::IntoDeserializer};

use super::statement::Row;

/// What an entry of the log records. All but a version are called notices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    #[default]
    Version,
    Listing,
    Revocation,
    Takedown,
    /// The end of a takedown.
    Lift,
}

impl Kind {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Version => "version",
            Self::Listing => "listing",
            Self::Revocation => "revocation",
            Self::Takedown => "takedown",
            Self::Lift => "lift",
        }
    }
}

impl std::str::FromStr for Kind {
    type Err = serde::de::value::Error;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        Self::deserialize(word.into_deserializer())
    }
}

/// One entry of the log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) kind: Kind,
    pub(crate) subject: PublicKey,
    /// A version's place in its subject's history, from 1, or a listing's own sequence. Otherwise 0.
    pub(crate) sequence: u64,
    pub(crate) digest: Digest,
    pub(crate) stored_at: Timestamp,
}

impl Entry {
    pub(super) fn read(row: &mut Row) -> Option<Self> {
        Some(Self {
            kind: row.text()?,
            subject: row.text()?,
            sequence: row.number()?,
            digest: row.text()?,
            stored_at: row.text()?,
        })
    }
}

/// An entry in the log of all histories.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Logged {
    /// Its number in that log, from 1.
    pub(crate) event: u64,
    /// `None` if its row is damaged.
    pub(crate) entry: Option<Entry>,
}

impl Logged {
    pub(super) fn read(mut row: Row) -> Option<Self> {
        Some(Self { event: row.number()?, entry: Entry::read(&mut row) })
    }
}

/// The last entry of a subject's history.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub(crate) subject: PublicKey,
    pub(crate) sequence: u64,
    /// `None` if it is damaged.
    pub(crate) digest: Option<Digest>,
}

impl Head {
    pub(super) fn read(subject: PublicKey, row: &mut Row) -> Option<Self> {
        let (sequence, digest) = (row.number(), row.text());
        Some(Self { subject, sequence: sequence?, digest })
    }

    /// One head from the subject's own row and from its highest entry in the log.
    ///
    /// If their sequences differ, that entry may be an old one with a wrong number, or the last one may be
    /// lost. No number is given out twice either way.
    pub(super) fn reconciled(recorded: Self, logged: Self) -> Self {
        let digest = if recorded.sequence == logged.sequence {
            logged.digest.or(recorded.digest)
        } else {
            recorded.digest.or(logged.digest.filter(|_| logged.sequence > recorded.sequence))
        };
        Self { sequence: recorded.sequence.max(logged.sequence), digest, ..recorded }
    }
}

pub(super) fn version_hash(agent_version: &str) -> String {
    Digest::of(agent_version.as_bytes()).to_hex()
}

pub(crate) const MARK_DIGITS: usize = 16;

/// Tells an entry from the one that a restored store has under the same number.
pub(crate) fn mark(entry: Option<&Entry>) -> String {
    let text = entry.map(|Entry { subject, sequence, digest, stored_at, .. }| {
        format!("{subject} {sequence} {digest} {stored_at}")
    });
    let mut mark = Digest::of(text.unwrap_or_default().as_bytes()).to_hex();
    mark.truncate(MARK_DIGITS);
    mark
}
