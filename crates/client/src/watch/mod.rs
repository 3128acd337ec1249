//! Learns of replacements: from a registry's events, or else by comparing digests (6.7).

mod position;
mod replacement;
mod subscription;

use std::{ops::ControlFlow, thread, time::Duration};

use agent_descriptor_checker::{Pins, json::Digest, signing::PublicKey};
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
        /// One agent, or all.
        subject: Option<PublicKey>,
        /// The id or cursor of the last event that was seen. Without it, only what happens from now on.
        after: Option<String>,
    },
    /// A Descriptor's URL, or an origin, which is polled.
    Url {
        /// The address.
        url: Url,
        /// The agent that it must describe. Without it, the one that it describes at the start.
        subject: Option<PublicKey>,
    },
}

impl Client {
    /// Calls `on_change` for each replacement until it breaks.
    ///
    /// Only a failure at the start is returned. A later one goes to `on_change`, and is then retried from
    /// where it happened. What cannot be retried is told and passed over: an event that cannot be read
    /// as [`Error::Missed`], and a version that a working registry keeps failing to give as its
    /// [`Replacement::descriptor`].
    pub fn watch(
        &self,
        watched: Watched,
        poll_every: Duration,
        mut on_change: impl FnMut(Result<Replacement, Error>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        match watched {
            Watched::Url { url, subject } => self.poll(
                &descriptor_url(&url),
                Chosen::ByTheUser,
                subject,
                poll_every,
                &mut on_change,
            ),
            Watched::Registry { registry, subject, after } => {
                let subscription =
                    Subscription::new(self, &registry, subject, after, &mut on_change);
                match (subscription.follow(), subject) {
                    (Err(Error::Status { status: 404 | 405 | 501, .. }), Some(key)) => self.poll(
                        &registry.current(key),
                        Chosen::AsRegistry,
                        subject,
                        poll_every,
                        &mut on_change,
                    ),
                    (followed, _) => followed,
                }
            }
        }
    }

    fn poll(
        &self,
        url: &Url,
        chosen: Chosen,
        subject: Option<PublicKey>,
        every: Duration,
        on_change: &mut impl FnMut(Result<Replacement, Error>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let first = self.fetch_as(
            url,
            chosen,
            &Wanted { pins: Pins::new(None, subject), allow_unsigned: true },
        )?;
        let subject = first.descriptor().subject.get().and_then(|subject| subject.id.parse().ok());
        let (mut last, wanted) =
            (first.digest(), Wanted { pins: Pins::new(None, subject), allow_unsigned: true });
        loop {
            thread::sleep(every);
            let change = self.download(url, chosen).map(|(bytes, announced)| {
                let digest = Digest::of(&bytes);
                (std::mem::replace(&mut last, digest) != digest).then(|| Replacement {
                    event_id: None,
                    cursor: None,
                    subject,
                    digest,
                    descriptor: self.accept(url, bytes, announced, &wanted),
                })
            });
            if change.transpose().is_some_and(|change| on_change(change).is_break()) {
                return Ok(());
            }
        }
    }
}
