use agent_descriptor_checker::{Trusted, json::Digest, refusal::ROLLBACK, signing::PublicKey};

use crate::Error;

/// One replacement.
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

impl Replacement {
    /// Whether it was refused as an earlier version than the one before it.
    pub fn is_a_rollback(&self) -> bool {
        matches!(&self.descriptor, Err(Error::Refused(report)) if report.find(&ROLLBACK).is_some())
    }
}
