//! Follows a registry's events. Whatever holds it up or is passed over, the caller is told.

use std::{
    io::{self, BufRead},
    ops::ControlFlow::{self, Continue},
    sync::mpsc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use agent_descriptor_checker::{
    Pins, Trusted,
    json::{self, Digest},
    signing::PublicKey,
};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_projections::{Revocation, Unchecked};
use url::Url;

use super::{
    change::{Change, Relisting, Replacement},
    listings::Listings,
    memory::Memory,
    position::{Position, can_resume_from},
};
use crate::{
    Client, Error, Registry, Wanted,
    error::public_part,
    event_stream::{Event, EventStream},
    home::Home,
    http::{Chosen, Request, Response},
};

const RETRY_AFTER: Duration = Duration::from_secs(1);

/// How often a registry that is otherwise working may fail to give one version.
const VERSION_ATTEMPTS: u32 = 5;

/// How many streams in a row may end early with nothing new before the caller is told.
const FRUITLESS_STREAMS: u32 = 3;

const REWOUND: &str = "its history was rewound, as by a restore, or the id to resume from is a bare \
    number, which cannot show a restore; all the versions that it now holds follow in order";

type OnChange<'a> = &'a mut dyn FnMut(Result<Change, Error>) -> ControlFlow<()>;

pub(super) struct Subscription<'a> {
    client: &'a Client,
    registry: &'a Registry,
    url: Url,
    wanted: Wanted,
    position: Position,
    memory: Memory<'a>,
    listings: Listings<'a>,
    /// Whether the registry has said that it tells its history again.
    was_rewound: bool,
    on_change: OnChange<'a>,
    /// The thread that read the last refusal's body, or is still reading it.
    refusal_reader: Option<JoinHandle<()>>,
    /// The streams that have ended early since the last new event.
    fruitless_streams: u32,
}

impl<'a> Subscription<'a> {
    pub(super) fn new(
        client: &'a Client,
        registry: &'a Registry,
        wanted: Wanted,
        after: Option<String>,
        on_change: OnChange<'a>,
    ) -> Self {
        let mut url = registry.route("events");
        url.set_query(wanted.pins.subject.map(|subject| format!("subject={subject}")).as_deref());
        let memory = Memory::new(client, registry, after.as_deref() == Some("0"));
        Self {
            client,
            registry,
            url,
            wanted,
            position: Position::new(after),
            memory,
            listings: Listings::new(client, wanted.pins.subject.is_some()),
            was_rewound: false,
            on_change,
            refusal_reader: None,
            fruitless_streams: 0,
        }
    }

    /// Returns when the caller breaks, or if the first connection fails.
    pub(super) fn follow(mut self, current: Option<&Trusted>) -> Result<(), Error> {
        if let Some(subject) = self.wanted.pins.subject {
            let home = Home::at(self.registry, subject);
            self.client.refuse_if_revoked(&home, subject)?;
            if let Some(current) = current {
                self.memory.start_at(current);
                self.listings.start_at(&home, subject)?;
            }
        }
        let first = self.client.send(self.resuming_request())?;
        let mut response = self.stream_of(first)?;
        while self.read(response.events()).is_continue() {
            let Continue(next) = self.reopen() else { break };
            response = next;
        }
        Ok(())
    }

    fn request(&self) -> Request {
        Request { is_endless: true, ..Request::document(self.url.clone(), Chosen::AsRegistry) }
            .header("accept", "text/event-stream")
    }

    fn resuming_request(&self) -> Request {
        match self.position.id() {
            Some(id) => self.request().header("last-event-id", id),
            None => self.request(),
        }
    }

    fn stream_of(&mut self, response: Response) -> Result<Response, Error> {
        match response {
            response if response.status() != 200 => Err(self.refusal(response)),
            response if response.is_event_stream() => Ok(response),
            _ => Err(Error::unreachable(&self.url, "its answer is not an event stream")),
        }
    }

    /// A request for a stream has no time limit on its body, so a refusal's is read on another thread.
    /// While that thread is held up, later refusals go without the server's words.
    fn refusal(&mut self, response: Response) -> Error {
        let wordless = Error::status(&self.url, response.status(), response.retry_after(), &[]);
        let (sender, receiver) = mpsc::channel();
        let read = move || drop(sender.send(response.into_error()));
        if self.refusal_reader.as_ref().is_none_or(JoinHandle::is_finished) {
            self.refusal_reader = thread::Builder::new().spawn(read).ok();
        } else {
            drop(read);
        }
        receiver.recv_timeout(self.client.policy.timeout).unwrap_or(wordless)
    }

    fn reopen(&mut self) -> ControlFlow<(), Response> {
        let mut pause = RETRY_AFTER;
        loop {
            thread::sleep(pause);
            let answer = self.client.send_once(self.resuming_request(), Instant::now());
            match answer.and_then(|response| self.stream_of(response)) {
                Ok(response) => return Continue(response),
                Err(Error::Status { status: status @ (400 | 409 | 410 | 422 | 431), .. })
                    if self.position.id().is_some() =>
                {
                    let outcome = self.position.fall_back();
                    self.missed(format!("it answered {status} to the last event's id; {outcome}"))?;
                }
                Err(error) => {
                    pause = error.pause(RETRY_AFTER);
                    (self.on_change)(Err(error))?;
                }
            }
        }
    }

    /// Reads one stream to its end.
    fn read(&mut self, stream: EventStream<impl BufRead>) -> ControlFlow<()> {
        let (opened, time_limit) = (Instant::now(), self.client.policy.timeout);
        let mut oversized = None;
        self.tell_of_retirements()?;
        for event in stream.with_time_limit(time_limit) {
            match event {
                Ok(event) => {
                    self.take(&event, oversized.take())?;
                    self.tell_of_retirements()?;
                }
                Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                    oversized = Some(error);
                }
                Err(error) => return self.interrupted(oversized.unwrap_or(error)),
            }
        }
        if let Some(error) = oversized {
            return self.interrupted(error);
        }
        if opened.elapsed() < time_limit {
            self.fruitless_streams += 1;
        }
        if self.fruitless_streams < FRUITLESS_STREAMS {
            return Continue(());
        }
        self.fruitless_streams = 0;
        self.interrupted("its event stream keeps ending with nothing new")
    }

    /// A registry's keep-alive comments are events too, so a quiet stream also comes here.
    fn tell_of_retirements(&mut self) -> ControlFlow<()> {
        self.listings.newly_retired().into_iter().try_for_each(|it| (self.on_change)(Ok(it)))
    }

    fn take(&mut self, event: &Event, oversized: Option<io::Error>) -> ControlFlow<()> {
        if self.position.has_passed(event) {
            return Continue(());
        }
        match (oversized, &*event.name) {
            (Some(error), _) => self.missed(format!("{error}, and was skipped"))?,
            (_, "descriptor_updated" | "listing_updated" | "key_revoked" | "taken_down") => {
                self.announce(event)?;
            }
            (_, "history_rewound") => {
                (self.was_rewound, self.memory.is_from_the_start) = (true, true);
                self.missed(REWOUND.into())?;
            }
            (_, "entry_damaged") => {
                let id = quoted(event.id.as_deref().unwrap_or_default());
                self.missed(format!("event {id} is damaged in the registry's store"))?;
            }
            _ => {}
        }
        if event.id.as_deref().is_some_and(|id| !can_resume_from(id)) {
            self.missed("an event's id cannot be sent back, so the one before it stands".into())?;
        }
        self.position.pass(event);
        Continue(())
    }

    fn announce(&mut self, event: &Event) -> ControlFlow<()> {
        self.fruitless_streams = 0;
        let data = json::parse(event.data.as_bytes()).unwrap_or_else(|_| json::Value::Null.into());
        let subject = data.text("agent_id").and_then(|key| key.parse::<PublicKey>().ok());
        let named = subject.zip(data.text("digest").and_then(|digest| digest.parse().ok()));
        let Some((subject, digest)) = named else {
            return self.missed("an event names no agent's key and digest, and was skipped".into());
        };
        if self.wanted.pins.subject.is_some_and(|wanted| wanted != subject) {
            return Continue(());
        }
        let event_id = event.id.clone();
        let change = match &*event.name {
            "taken_down" => {
                return self
                    .missed(format!("its host has taken down {subject}, or a version of it"));
            }
            "listing_updated" => {
                let sequence =
                    data.get("sequence").and_then(|it| it.as_number()?.literal().parse().ok());
                let (registry, announced) =
                    (self.registry, (subject, sequence.unwrap_or(u64::MAX)));
                let fetched = self
                    .patiently(|it| it.listings.advance_to(registry, announced, it.was_rewound))?;
                let Some(standing) = fetched.transpose() else { return Continue(()) };
                Change::Listing(Relisting { event_id, subject, standing })
            }
            "key_revoked" => match self.patiently(|it| it.revocation(subject))? {
                Ok(revocation) => Change::Revoked { event_id, revocation },
                Err(fault) => {
                    return self
                        .missed(format!("the revocation of {subject} is passed over: {fault}"));
                }
            },
            _ => {
                let descriptor = self.patiently(|it| it.version(subject, digest))?;
                Change::Version(Replacement {
                    event_id,
                    subject: Some(subject),
                    digest,
                    descriptor,
                })
            }
        };
        let is_final =
            matches!(change, Change::Revoked { .. }) || change.is_a_rollback() && !self.was_rewound;
        (self.on_change)(Ok(change))?;
        // One agent's end must not end a watch of all the others.
        if is_final && self.wanted.pins.subject.is_some() {
            ControlFlow::Break(())
        } else {
            Continue(())
        }
    }

    fn revocation(&self, subject: PublicKey) -> Result<Revocation, Error> {
        let found = self.client.revocation_at(&Home::at(self.registry, subject))?;
        let url = public_part(&self.registry.revocation(subject));
        let Unchecked { name, bytes } =
            found.ok_or(Error::Missed { url, reason: "there is none".into() })?;
        Ok(Revocation::open(&name, &bytes, Some(subject), &self.client.policy.options)?)
    }

    /// Waits out an outage however long it lasts, but not a fault in this one document.
    fn patiently<T>(
        &mut self,
        fetch: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> ControlFlow<(), Result<T, Error>> {
        let mut attempts = 0;
        loop {
            let error = match fetch(self) {
                Err(
                    error @ (Error::Unreachable { .. }
                    | Error::Status { status: 408 | 429 | 500.., .. }),
                ) => error,
                settled => return Continue(settled),
            };
            attempts = if self.registry_is_working() { attempts + 1 } else { 0 };
            if attempts == VERSION_ATTEMPTS {
                return Continue(Err(error));
            }
            let pause = error.pause(RETRY_AFTER);
            (self.on_change)(Err(error))?;
            thread::sleep(pause);
        }
    }

    /// The event's digest is only the registry's word, so it stands in for no signature.
    fn version(&mut self, subject: PublicKey, digest: Digest) -> Result<Trusted, Error> {
        let (url, pins) = (self.registry.by_digest(digest), Pins::new(Some(digest), Some(subject)));
        let new = self.client.fetch_pointed(&url, Chosen::AsRegistry, pins, &self.wanted)?;
        if !self.client.policy.allow_rollback {
            match self.memory.advance(subject, &new) {
                // A history that is told again passes through earlier versions on its way to the current one.
                Err(Error::Refused(_))
                    if self.was_rewound && !self.is_current(subject, digest)? => {}
                advanced => advanced?,
            }
        }
        Ok(new)
    }

    fn is_current(&self, subject: PublicKey, digest: Digest) -> Result<bool, Error> {
        let (bytes, _) =
            self.client.download(&self.registry.current(subject), Chosen::AsRegistry)?;
        Ok(Digest::of(&bytes) == digest)
    }

    /// A 429 counts, since this watch may itself hold the last place for a subscriber.
    fn registry_is_working(&self) -> bool {
        let answer = self.client.send_once(self.request(), Instant::now());
        answer.is_ok_and(|answer| matches!(answer.status(), 200 | 429))
    }

    fn interrupted(&mut self, reason: impl std::fmt::Display) -> ControlFlow<()> {
        (self.on_change)(Err(Error::unreachable(&self.url, reason)))
    }

    fn missed(&mut self, reason: String) -> ControlFlow<()> {
        (self.on_change)(Err(Error::Missed { url: public_part(&self.url), reason }))
    }
}
