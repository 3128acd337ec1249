//! What a watch reports.

use agent_descriptor_checker::{Trusted, json::Digest, refusal::ROLLBACK, signing::PublicKey};
use agent_descriptor_projections::{Revocation, Standing};

use crate::Error;

/// One thing that happened to an agent.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "one is made at a time, and handed on")]
pub enum Change {
    /// It has a new version.
    Version(Replacement),
    /// It is reached in another way, or its status has changed.
    Listing(Relisting),
    /// Its key is revoked. A watch of this one agent ends here.
    Revoked {
        /// The event's id, to resume from. A poll has none.
        event_id: Option<String>,
        /// The statement, which has been verified.
        revocation: Revocation,
    },
}

/// A new version.
#[derive(Debug)]
#[non_exhaustive]
pub struct Replacement {
    /// The event's id, to resume from. A poll has none.
    pub event_id: Option<String>,
    /// The agent, if it is known.
    pub subject: Option<PublicKey>,
    /// The new version's digest.
    pub digest: Digest,
    /// The new version, or why it is not to be trusted.
    pub descriptor: Result<Trusted, Error>,
}

/// A new listing. One that only names a new version is not reported.
#[derive(Debug)]
#[non_exhaustive]
pub struct Relisting {
    /// The event's id, to resume from. A poll has none.
    pub event_id: Option<String>,
    /// The agent.
    pub subject: PublicKey,
    /// What it says, with a warning for each break, or why it is not to be trusted.
    pub standing: Result<Standing, Error>,
}

impl Change {
    /// Whether it was refused as earlier than the version or the listing before it.
    pub fn is_a_rollback(&self) -> bool {
        let error = match self {
            Self::Version(replacement) => replacement.descriptor.as_ref().err(),
            Self::Listing(relisting) => relisting.standing.as_ref().err(),
            Self::Revoked { .. } => None,
        };
        matches!(error, Some(Error::Refused(report)) if report.find(&ROLLBACK).is_some())
    }
}
