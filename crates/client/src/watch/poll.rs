//! Follows one agent by asking for its files again and again.

use std::{ops::ControlFlow, thread, time::Duration};

use agent_descriptor_checker::{Latest, Trusted, Wanted, json::Digest, signing::PublicKey};
use agent_descriptor_projections::{Revocation, Unchecked};
use url::Url;

use super::{
    change::{Change, Relisting, Replacement},
    listings::Listings,
};
use crate::{
    error::{Error, public_part},
    home::Home,
    http::{Chosen, Client},
};

pub(super) struct Poll<'a> {
    client: &'a Client,
    url: Url,
    chosen: Chosen,
    home: Home,
    wanted: Wanted,
    latest: Latest,
    listings: Listings<'a>,
    /// The digests of what was served the last time, so that a fault is reported once.
    served_version: Digest,
    served_listing: Option<Digest>,
    served_revocation: Option<Digest>,
}

impl<'a> Poll<'a> {
    /// Reads what is served now. It fails unless all of that can be trusted.
    pub(super) fn start(
        client: &'a Client,
        (url, chosen): (Url, Chosen),
        current: Option<Trusted>,
        mut wanted: Wanted,
    ) -> Result<Self, Error> {
        let (home, mut listings) = (Home::beside(&url, chosen), Listings::new(client, true));
        let first = current.map_or_else(|| client.fetch_as(&url, chosen, &wanted), Ok);
        let first = first.map_err(|error| client.why_gone(error, &home, wanted.pins.subject))?;
        wanted.pins.subject = first.subject_key();
        if let Some(subject) = wanted.pins.subject {
            client.refuse_if_revoked(&home, subject)?;
            listings.start_at(&home, subject)?;
        }
        let listing = wanted.pins.subject.and_then(|subject| listings.latest(subject));
        Ok(Self {
            served_version: first.digest(),
            served_listing: listing.map(|listing| Digest::of(listing.bytes())),
            served_revocation: None,
            latest: Latest::new(&first, []),
            client,
            url,
            chosen,
            home,
            wanted,
            listings,
        })
    }

    pub(super) fn follow(
        mut self,
        every: Duration,
        on_change: &mut impl FnMut(Result<Change, Error>) -> ControlFlow<()>,
    ) {
        let mut pause = every;
        loop {
            thread::sleep(pause);
            pause = every;
            for ask in [Self::revocation, Self::version, Self::listing, Self::retirement] {
                let Some(change) = ask(&mut self).transpose() else { continue };
                let has_failed = change.is_err() && !matches!(change, Err(Error::Missed { .. }));
                pause = change.as_ref().map_or_else(|error| error.pause(every), |_| every);
                let is_the_end = change.as_ref().is_ok_and(|change| {
                    change.is_a_rollback() || matches!(change, Change::Revoked { .. })
                });
                if on_change(change).is_break() || is_the_end {
                    return;
                }
                if has_failed {
                    break;
                }
            }
        }
    }

    fn subject(&self) -> Option<PublicKey> {
        self.wanted.pins.subject
    }

    fn revocation(&mut self) -> Result<Option<Change>, Error> {
        let Some(subject) = self.subject() else { return Ok(None) };
        let found = self.client.revocation_at(&self.home)?;
        let is_new = has_changed(&mut self.served_revocation, found.as_ref());
        let Some(Unchecked { name, bytes }) = found.filter(|_| is_new) else { return Ok(None) };
        match Revocation::open(&name, &bytes, Some(subject), &self.client.policy.options) {
            Ok(revocation) => Ok(Some(Change::Revoked { event_id: None, revocation })),
            Err(fault) => {
                let reason = format!("this revocation is passed over: {fault}");
                Err(Error::Missed { url: name, reason })
            }
        }
    }

    fn version(&mut self) -> Result<Option<Change>, Error> {
        let (bytes, announced) = self.client.download(&self.url, self.chosen)?;
        let digest = Digest::of(&bytes);
        if std::mem::replace(&mut self.served_version, digest) == digest {
            return Ok(None);
        }
        let descriptor = self.client.accept(&self.url, bytes, announced, &self.wanted);
        let descriptor = descriptor.and_then(|new| {
            if !self.client.policy.allow_rollback {
                self.latest.advance(&new)?;
            }
            Ok(new)
        });
        let subject = self.subject();
        Ok(Some(Change::Version(Replacement { event_id: None, subject, digest, descriptor })))
    }

    fn listing(&mut self) -> Result<Option<Change>, Error> {
        let Some(subject) = self.subject() else { return Ok(None) };
        let found = self.client.listing_at(&self.home)?;
        if !has_changed(&mut self.served_listing, found.as_ref()) {
            return Ok(None);
        }
        let Some(found) = found else {
            let reason = "the listing beside it is no longer served".into();
            return Err(Error::Missed { url: public_part(&self.url), reason });
        };
        let standing =
            self.listings.open(&found, subject).and_then(|new| self.listings.advance(new));
        let change = |standing| Change::Listing(Relisting { event_id: None, subject, standing });
        Ok(standing.transpose().map(change))
    }

    #[expect(clippy::unnecessary_wraps, reason = "it is one of the questions that `follow` asks")]
    fn retirement(&mut self) -> Result<Option<Change>, Error> {
        Ok(self.listings.newly_retired().pop())
    }
}

fn has_changed(served: &mut Option<Digest>, found: Option<&Unchecked>) -> bool {
    let digest = found.map(|found| Digest::of(&found.bytes));
    std::mem::replace(served, digest) != digest
}
