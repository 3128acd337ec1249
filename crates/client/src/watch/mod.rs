//! Learns of replacements: from a registry's events, or else by comparing digests (6.7).

mod memory;
mod position;
mod replacement;
mod subscription;

use std::{ops::ControlFlow, thread, time::Duration};

use agent_descriptor_checker::{Conforming, Latest, json::Digest};
pub use replacement::Replacement;
use subscription::Subscription;
use url::Url;

use crate::{Client, Error, Registry, Wanted, fetch::descriptor_url, http::Chosen};

/// What to watch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Watched {
    /// A registry's events. One that has none is polled, which needs a subject.
    Registry {
        /// The registry.
        registry: Registry,
        /// The id of the last event that was seen. Without it, only what happens from now on.
        after: Option<String>,
    },
    /// A Descriptor's URL, or an origin, which is polled. It must go on describing the same agent.
    Url(Url),
}

impl Client {
    /// Calls `on_change` for each replacement until it breaks.
    ///
    /// Each version must be what is `wanted`, whose subject also chooses one agent of a registry. A rollback is
    /// refused, unless the policy [allows it](crate::Policy::allow_rollback). When one agent is watched, a
    /// rollback also ends the watch, except while a restored registry tells its history again.
    ///
    /// Only a failure at the start is returned. A later one goes to `on_change`, and is then retried from
    /// where it happened. What cannot be retried is told and passed over: an event that cannot be read
    /// as [`Error::Missed`], and a version that a working registry keeps failing to give as its
    /// [`Replacement::descriptor`].
    pub fn watch(
        &self,
        watched: Watched,
        wanted: &Wanted,
        poll_every: Duration,
        mut on_change: impl FnMut(Result<Replacement, Error>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (url, chosen, current) = match watched {
            Watched::Url(url) => (descriptor_url(&url), Chosen::ByTheUser, None),
            Watched::Registry { registry, after } => {
                // Asked before the stream opens, so that every event comes after it.
                let current = wanted.pins.subject.filter(|_| after.is_none()).and_then(|key| {
                    self.fetch_as(&registry.current(key), Chosen::AsRegistry, wanted).ok()
                });
                let mut subscription =
                    Subscription::new(self, &registry, *wanted, after, &mut on_change);
                if let Some(current) = &current {
                    subscription.memory.start_at(current);
                }
                match (subscription.follow(), wanted.pins.subject) {
                    (Err(Error::Status { status: 404 | 405 | 501, .. }), Some(key)) => {
                        (registry.current(key), Chosen::AsRegistry, current)
                    }
                    (followed, _) => return followed,
                }
            }
        };
        let first = current.map_or_else(|| self.fetch_as(&url, chosen, wanted), Ok)?;
        self.poll((&url, chosen), &first, *wanted, poll_every, &mut on_change);
        Ok(())
    }

    fn poll(
        &self,
        (url, chosen): (&Url, Chosen),
        first: &Conforming,
        mut wanted: Wanted,
        every: Duration,
        on_change: &mut impl FnMut(Result<Replacement, Error>) -> ControlFlow<()>,
    ) {
        wanted.pins.subject = first.subject_key();
        let (mut served, mut latest) = (first.digest(), Latest::new(first, []));
        let mut pause = every;
        loop {
            thread::sleep(pause);
            let change = self.download(url, chosen).map(|(bytes, announced)| {
                let digest = Digest::of(&bytes);
                (std::mem::replace(&mut served, digest) != digest).then(|| {
                    let descriptor = self.accept(url, bytes, announced, &wanted).and_then(|new| {
                        if !self.policy.allow_rollback {
                            latest.advance(&new)?;
                        }
                        Ok(new)
                    });
                    let subject = wanted.pins.subject;
                    Replacement { event_id: None, subject, digest, descriptor }
                })
            });
            pause = change.as_ref().map_or_else(|error| error.pause(every), |_| every);
            let Some(change) = change.transpose() else { continue };
            let is_a_rollback = change.as_ref().is_ok_and(Replacement::is_a_rollback);
            if on_change(change).is_break() || is_a_rollback {
                return;
            }
        }
    }
}
