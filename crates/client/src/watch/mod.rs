//! Learns of changes: from a registry's events, or else by comparing digests (6.7).

mod change;
mod listings;
mod memory;
mod poll;
mod position;
mod subscription;

use std::{ops::ControlFlow, time::Duration};

pub use change::{Change, Relisting, Replacement};
use poll::Poll;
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
    /// Calls `on_change` for each new version, listing and revocation, until it breaks.
    ///
    /// Each version must be what is `wanted`, whose subject also chooses one agent of a registry. A rollback is
    /// refused, unless the policy [allows it](crate::Policy::allow_rollback). When one agent is watched, a
    /// rollback also ends the watch, except while a restored registry tells its history again. So does a
    /// revocation, and a key that is revoked already is refused at the start.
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
        mut on_change: impl FnMut(Result<Change, Error>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (polled, current) = match watched {
            Watched::Url(url) => ((descriptor_url(&url), Chosen::ByTheUser), None),
            Watched::Registry { registry, after } => {
                // Asked before the stream opens, so that every event comes after it.
                let current = wanted.pins.subject.filter(|_| after.is_none()).and_then(|key| {
                    self.fetch_as(&registry.current(key), Chosen::AsRegistry, wanted).ok()
                });
                let subscription =
                    Subscription::new(self, &registry, *wanted, after, &mut on_change);
                match (subscription.follow(current.as_ref()), wanted.pins.subject) {
                    (Err(Error::Status { status: 404 | 405 | 501, .. }), Some(key)) => {
                        ((registry.current(key), Chosen::AsRegistry), current)
                    }
                    (followed, _) => return followed,
                }
            }
        };
        Poll::start(self, polled, current, *wanted)?.follow(poll_every, &mut on_change);
        Ok(())
    }
}
