//! Learns of replacements: from a registry's events, or else by comparing digests (6.7).

use std::{ops::ControlFlow, thread, time::Duration};

use agent_descriptor_checker::{
    Conforming, Pins,
    json::{self, Digest},
    signing::PublicKey,
};
use url::Url;

use crate::{
    Client, Error, Registry, Wanted,
    fetch::descriptor_url,
    http::{Chosen, Request},
};

const RECONNECT_AFTER: Duration = Duration::from_secs(1);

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
        /// The id of the last event that was seen. Without it, only what happens from now on.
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
    /// The new version, or why it is not to be trusted. It may be unsigned.
    pub descriptor: Result<Conforming, Error>,
}

impl Client {
    /// Calls `on_change` for each replacement until it breaks.
    ///
    /// Only a failure at the start is returned. A later one goes to `on_change`, and is then retried from
    /// where it happened, so no event is lost.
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
                match (self.follow_events(&registry, subject, after, &mut on_change), subject) {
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

    fn follow_events(
        &self,
        registry: &Registry,
        wanted: Option<PublicKey>,
        mut after: Option<String>,
        on_change: &mut impl FnMut(Result<Replacement, Error>) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut url = registry.route("events");
        url.set_query(wanted.map(|subject| format!("subject={subject}")).as_deref());
        let open = |after: Option<&str>| {
            let request =
                Request { is_endless: true, ..Request::document(url.clone(), Chosen::AsRegistry) }
                    .header("accept", "text/event-stream");
            let response = self
                .send(
                    after
                        .into_iter()
                        .fold(request, |request, id| request.header("last-event-id", id)),
                )?
                .ok()?;
            if response.is_event_stream() {
                Ok(response.events())
            } else {
                Err(Error::unreachable(&url, "its answer is not an event stream"))
            }
        };
        let mut stream = open(after.as_deref())?;
        loop {
            for event in stream.map_while(Result::ok) {
                let data = json::parse(event.data.as_bytes())
                    .ok()
                    .filter(|_| event.name == "descriptor_updated");
                let named = data.and_then(|data| {
                    Some((
                        data.text("agent_id")?.parse::<PublicKey>().ok()?,
                        data.text("digest")?.parse().ok()?,
                    ))
                });
                if let Some((subject, digest)) =
                    named.filter(|(subject, _)| wanted.is_none_or(|wanted| wanted == *subject))
                {
                    let descriptor = self.fetch_stored(
                        registry,
                        &Wanted {
                            pins: Pins::new(Some(digest), Some(subject)),
                            allow_unsigned: true,
                        },
                    );
                    // The registry has gone away. The event comes again once it is back.
                    let descriptor = match descriptor {
                        Err(
                            error @ (Error::Unreachable { .. }
                            | Error::Status { status: 429 | 500.., .. }),
                        ) => match on_change(Err(error)) {
                            ControlFlow::Break(()) => return Ok(()),
                            ControlFlow::Continue(()) => break,
                        },
                        descriptor => descriptor,
                    };
                    if on_change(Ok(Replacement {
                        event_id: event.id.clone(),
                        subject: Some(subject),
                        digest,
                        descriptor,
                    }))
                    .is_break()
                    {
                        return Ok(());
                    }
                }
                after = event.id.or(after);
            }
            stream = loop {
                thread::sleep(RECONNECT_AFTER);
                match open(after.as_deref()).map_err(|error| on_change(Err(error))) {
                    Ok(stream) => break stream,
                    Err(ControlFlow::Break(())) => return Ok(()),
                    Err(ControlFlow::Continue(())) => {}
                }
            };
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
