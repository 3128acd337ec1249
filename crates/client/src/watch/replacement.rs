use agent_descriptor_checker::{Conforming, json::Digest, signing::PublicKey};

use crate::Error;

/// One replacement.
#[derive(Debug)]
#[non_exhaustive]
pub struct Replacement {
    /// The event's id, to resume from. A poll has none.
    pub event_id: Option<String>,
    /// A better id to resume from, if the registry gives one: it also shows if the history was rewound.
    pub cursor: Option<String>,
    /// The agent, if it is known.
    pub subject: Option<PublicKey>,
    /// The new version's digest.
    pub digest: Digest,
    /// The new version, or why it is not to be trusted. It may be unsigned.
    pub descriptor: Result<Conforming, Error>,
}
