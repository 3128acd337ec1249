//! The latest version of each agent that a watch has met.

use std::collections::HashMap;

use agent_descriptor_checker::{Conforming, Latest, signing::PublicKey};

use crate::{error::Error, http::Client, registry::Registry};

pub(super) struct Memory<'a> {
    client: &'a Client,
    registry: &'a Registry,
    agents: HashMap<PublicKey, Latest>,
    /// Whether the events come from the start of the registry's history.
    pub(super) is_from_the_start: bool,
}

impl<'a> Memory<'a> {
    pub(super) fn new(client: &'a Client, registry: &'a Registry, is_from_the_start: bool) -> Self {
        Self { client, registry, agents: HashMap::new(), is_from_the_start }
    }

    /// Remembers an agent's current version. For any other agent, the history is asked when an event comes.
    pub(super) fn start_at(&mut self, current: &Conforming) {
        self.agents.extend(current.subject_key().map(|key| (key, Latest::new(current, []))));
    }

    /// Takes `new` as the agent's latest version, or refuses it as a rollback.
    pub(super) fn advance(&mut self, subject: PublicKey, new: &Conforming) -> Result<(), Error> {
        if let Some(latest) = self.agents.get_mut(&subject) {
            return Ok(latest.advance(new)?);
        }
        let latest = self.before(subject, new)?.unwrap_or_else(|| Latest::new(new, []));
        Ok(self.agents.entry(subject).or_insert(latest).advance(new)?)
    }

    /// What `new` replaced, by the registry's history. The same bytes may stand there more than once.
    fn before(&self, subject: PublicKey, new: &Conforming) -> Result<Option<Latest>, Error> {
        let history = self.client.history(self.registry, subject)?;
        let mut places = (0..history.len()).filter(|place| history[*place] == new.digest());
        let place = if self.is_from_the_start { places.next() } else { places.next_back() };
        self.client.latest_of(self.registry, subject, &history[..place.unwrap_or_default()])
    }
}
