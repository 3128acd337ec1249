//! The latest listing of each agent that a watch has met.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use agent_descriptor_checker::{model::Timestamp, signing::PublicKey};
use agent_descriptor_projections::{Listing, ListingStatus, Reach, Standing, Unchecked};

use super::change::{Change, Relisting};
use crate::{error::Error, home::Home, http::Client, registry::Registry};

/// How often the listings are looked through for a last day that has passed.
const REVIEW_EVERY: Duration = Duration::from_secs(1);

struct Known {
    listing: Listing,
    /// Whether the watch has told of the agent's retirement.
    is_told_retired: bool,
}

impl Known {
    /// What the watch's reader believes.
    fn believed(&self, now: Timestamp) -> Reach {
        let mut reach = self.listing.reach(self.listing.descriptor(), now);
        if !self.is_told_retired {
            reach.status = Some(ListingStatus::Active);
        }
        reach
    }
}

pub(super) struct Listings<'a> {
    client: &'a Client,
    latest: HashMap<PublicKey, Known>,
    reviewed: Option<Instant>,
    /// Whether an agent's first listing is news. Among all the agents of a registry it is not, just as a
    /// first version is not.
    tells_of_the_first: bool,
}

impl<'a> Listings<'a> {
    pub(super) fn new(client: &'a Client, tells_of_the_first: bool) -> Self {
        Self { client, latest: HashMap::new(), reviewed: None, tells_of_the_first }
    }

    pub(super) fn open(&self, found: &Unchecked, subject: PublicKey) -> Result<Listing, Error> {
        Ok(Listing::open(&found.name, &found.bytes, Some(subject), &self.client.policy.options)?)
    }

    /// Remembers what `home` serves now, without reporting it.
    pub(super) fn start_at(&mut self, home: &Home, subject: PublicKey) -> Result<(), Error> {
        if let Some(found) = self.client.listing_at(home)? {
            let listing = self.open(&found, subject)?;
            self.latest.insert(subject, Known { listing, is_told_retired: false });
        }
        Ok(())
    }

    pub(super) fn latest(&self, subject: PublicKey) -> Option<&Listing> {
        self.latest.get(&subject).map(|known| &known.listing)
    }

    /// Takes `new` as the agent's latest listing, or refuses it as a rollback. `None` if it is no news.
    pub(super) fn advance(&mut self, new: Listing) -> Result<Option<Standing>, Error> {
        let (policy, now) = (&self.client.policy, Timestamp::now());
        if let Some(old) = self.latest(new.subject()).filter(|_| !policy.allow_rollback) {
            new.may_follow(old)?;
        }
        let (subject, version) = (new.subject(), new.descriptor());
        let reach = new.reach(version, now);
        let known = Known { listing: new.clone(), is_told_retired: reach.is_retired() };
        let mut standing = Standing::of_listing(new, version, policy.allow_private, now);
        let Some(old) = self.latest.insert(subject, known) else {
            return Ok((self.tells_of_the_first || reach.is_retired()).then_some(standing));
        };
        let mut believed = old.believed(now);
        believed.listing_sequence = reach.listing_sequence;
        let name = standing.listing.as_ref().map(Listing::name);
        standing.findings.extend(reach.breaks_since(&believed, name));
        Ok((reach != believed).then_some(standing))
    }

    /// The agents that have retired untold. A last day passes with no new listing.
    pub(super) fn newly_retired(&mut self) -> Vec<Change> {
        if self.reviewed.is_some_and(|reviewed| reviewed.elapsed() < REVIEW_EVERY) {
            return Vec::new();
        }
        self.reviewed = Some(Instant::now());
        let now = Timestamp::now();
        let untold = self.latest.values().filter(|known| !known.is_told_retired);
        let retired: Vec<_> = (untold.map(|known| &known.listing))
            .filter(|listing| listing.reach(listing.descriptor(), now).is_retired())
            .cloned()
            .collect();
        let change = |listing: Listing| {
            let (subject, standing) = (listing.subject(), self.advance(listing).transpose()?);
            Some(Change::Listing(Relisting { event_id: None, subject, standing }))
        };
        retired.into_iter().filter_map(change).collect()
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
