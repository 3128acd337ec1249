//! The latest listing of each agent that a watch has met.

use std::collections::HashMap;

use agent_descriptor_checker::{model::Timestamp, signing::PublicKey};
use agent_descriptor_projections::{Listing, Standing, Unchecked};

use crate::{error::Error, home::Home, http::Client, registry::Registry};

pub(super) struct Listings<'a> {
    client: &'a Client,
    latest: HashMap<PublicKey, Listing>,
    /// Whether an agent's first listing is news. Among all the agents of a registry it is not, just as a
    /// first version is not.
    tells_of_the_first: bool,
}

impl<'a> Listings<'a> {
    pub(super) fn new(client: &'a Client, tells_of_the_first: bool) -> Self {
        Self { client, latest: HashMap::new(), tells_of_the_first }
    }

    pub(super) fn open(&self, found: &Unchecked, subject: PublicKey) -> Result<Listing, Error> {
        Ok(Listing::open(&found.name, &found.bytes, Some(subject), &self.client.policy.options)?)
    }

    /// Remembers what `home` serves now, without reporting it.
    pub(super) fn start_at(&mut self, home: &Home, subject: PublicKey) -> Result<(), Error> {
        if let Some(found) = self.client.listing_at(home)? {
            self.latest.insert(subject, self.open(&found, subject)?);
        }
        Ok(())
    }

    pub(super) fn latest(&self, subject: PublicKey) -> Option<&Listing> {
        self.latest.get(&subject)
    }

    /// Takes `new` as the agent's latest listing, or refuses it as a rollback. `None` if it is no news.
    pub(super) fn advance(&mut self, new: Listing) -> Result<Option<Standing>, Error> {
        let (policy, now) = (&self.client.policy, Timestamp::now());
        if let Some(old) = self.latest(new.subject()).filter(|_| !policy.allow_rollback) {
            new.may_follow(old)?;
        }
        let old = self.latest.insert(new.subject(), new.clone());
        let is_the_same = old.as_ref().is_some_and(|old| new.reaches_like(old, now));
        let version = new.descriptor();
        let mut standing = Standing::of_listing(new, version, policy.allow_private, now);
        let Some(old) = old else {
            return Ok((self.tells_of_the_first || standing.reach.is_retired()).then_some(standing));
        };
        standing.note_breaks_since(&old, now);
        Ok((!is_the_same).then_some(standing))
    }

    /// As [`Self::advance`], for the listing that a registry announced. While a restored registry tells its
    /// history again, it passes through earlier listings on its way to the current one.
    pub(super) fn advance_to(
        &mut self,
        registry: &Registry,
        (subject, sequence): (PublicKey, u64),
        is_retold: bool,
    ) -> Result<Option<Standing>, Error> {
        let up_to = |sequence: u64| {
            let mut home = Home::at(registry, subject);
            let query = format!("up_to={sequence}");
            home.listing.iter_mut().for_each(|url| url.set_query(Some(&query)));
            home
        };
        // The registry withholds it once the key is revoked, and that event is still to come.
        let Some(found) = self.client.listing_at(&up_to(sequence))? else { return Ok(None) };
        let new = self.open(&found, subject)?;
        if self.latest(subject).is_none() {
            self.start_at(&up_to(sequence.saturating_sub(1)), subject)?;
        }
        if is_retold && self.latest(subject).is_some_and(|old| new.may_follow(old).is_err()) {
            let current = self.client.listing_at(&Home::at(registry, subject))?;
            if current.is_none_or(|current| current.bytes != found.bytes) {
                return Ok(None);
            }
        }
        self.advance(new)
    }
}
