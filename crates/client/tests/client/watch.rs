//! A watch tells of whatever holds it up, and gets past what it can.

use std::{
    ops::ControlFlow,
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver},
    },
    thread,
    time::Duration,
};

use agent_descriptor_checker::json::Digest;
use agent_descriptor_client::{Change, Error, Replacement, Wanted, Watched};
use serde_json::json;
use testkit::{
    database::Database,
    documents::{key, version},
    mock::{Mock, Reply},
    replica::Replica,
};

use crate::{client_with, registry_at};

const MAX_BYTES: usize = 4000;

fn digest(number: u32) -> Digest {
    Digest::of(&version(&key(1), number))
}

fn event(id: &str, number: u32) -> String {
    let data =
        json!({"agent_id": key(1).public_key().to_string(), "digest": digest(number).to_hex()});
    format!("event: descriptor_updated\ndata: {data}\nid: {id}\n\n")
}

fn stream(text: impl Into<Vec<u8>>) -> Reply {
    Reply::With(200, "content-type: text/event-stream\r\n".into(), text.into())
}

fn stored(path: &str) -> Reply {
    let number = (1..=3).find(|number| path.ends_with(&digest(*number).to_hex()));
    number.map_or(Reply::text(404, ""), |number| Reply::text(200, version(&key(1), number)))
}

/// A registry with versions 1 to 3. `events` gets the id that the client resumes from.
fn registry(events: impl Fn(Option<&str>) -> Reply + Send + Sync + 'static) -> Mock {
    Mock::start(move |request, _| match request.target() {
        "/v1/events" => events(request.headers.get("last-event-id").map(String::as_str)),
        path => stored(path),
    })
}

/// A watch on its own thread, so that one that sticks fails its test.
struct Watch(Receiver<Result<Replacement, Error>>);

impl Watch {
    fn start(origin: &str) -> Self {
        let (sender, receiver) = mpsc::channel();
        let watched = Watched::Registry { registry: registry_at(origin), after: None };
        thread::spawn(move || {
            let client = client_with(|policy| {
                policy.timeout = Duration::from_secs(4);
                policy.options.max_bytes = MAX_BYTES;
            });
            let version = |change| match change {
                Change::Version(replacement) => replacement,
                other => panic!("{other:?}"),
            };
            let tell = |change: Result<_, _>| match sender.send(change.map(version)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            };
            if let Err(error) =
                client.watch(watched, &Wanted::default(), Duration::from_secs(1), tell)
            {
                sender.send(Err(error)).unwrap();
            }
        });
        Self(receiver)
    }

    #[track_caller]
    fn next(&self) -> Result<Replacement, Error> {
        self.0.recv_timeout(Duration::from_mins(1)).expect("the watch is stuck in silence")
    }

    #[track_caller]
    fn says(&self, words: &str) -> Error {
        let error = self.next().unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        error
    }

    #[track_caller]
    fn gives(&self, number: u32) {
        assert_eq!(self.next().unwrap().descriptor.unwrap().digest(), digest(number));
    }
}

#[test]
fn a_dripping_error_body_is_not_waited_for() {
    let at_the_start = Watch::start(&registry(|_| Reply::Dripping(500, "{")).origin);
    let refusals = AtomicUsize::new(0);
    let later = registry(move |after| match after {
        None => stream(event("1", 1)),
        _ if refusals.fetch_add(1, Ordering::SeqCst) < 2 => Reply::Dripping(503, "{"),
        _ => stream(event("2", 2)),
    });
    let watch = Watch::start(&later.origin);
    watch.gives(1);
    watch.says("answered 503");
    watch.says("answered 503");
    watch.gives(2);
    at_the_start.says("answered 500");

    let prompt = registry(|_| Reply::json(403, &json!({"error": "members only"})));
    Watch::start(&prompt.origin).says("members only");
}

#[test]
fn a_stream_that_brings_nothing_is_told_of() {
    let dripping = Watch::start(&registry(|_| Reply::Dripping(200, "data: {")).origin);
    let endless = Watch::start(&registry(|_| Reply::Endless("text/event-stream", "x")).origin);
    let empty = Watch::start(&registry(|_| stream("id: 4\n\n")).origin);
    dripping.says("did not end within 4s");
    endless.says("larger than 4000 bytes");
    empty.says("keeps ending with nothing new");
}

#[test]
fn a_version_that_always_fails_is_told_as_failed_and_the_next_still_comes() {
    let mock = Mock::start(|request, _| match request.target() {
        "/v1/events" => stream(event("1", 1) + &event("2", 2)),
        path if path.ends_with(&digest(1).to_hex()) => Reply::text(500, ""),
        path => stored(path),
    });
    let watch = Watch::start(&mock.origin);
    (0..4).for_each(|_| drop(watch.says("answered 500")));
    let failed = watch.next().unwrap();
    assert_eq!(failed.digest, digest(1));
    assert!(matches!(failed.descriptor, Err(Error::Status { status: 500, .. })));
    watch.gives(2);
}

#[test]
fn an_outage_is_waited_out_even_for_an_event_without_an_id() {
    let fetches = AtomicUsize::new(0);
    let mock = Mock::start(move |request, _| match request.target() {
        "/v1/events" if fetches.load(Ordering::SeqCst) == 0 => {
            stream(event("1", 1).replace("id: 1\n", ""))
        }
        "/v1/events" => Reply::text(502, ""),
        _ if fetches.fetch_add(1, Ordering::SeqCst) < 6 => Reply::text(502, ""),
        path => stored(path),
    });
    let watch = Watch::start(&mock.origin);
    (0..6).for_each(|_| drop(watch.says("answered 502")));
    watch.gives(1);
}

#[test]
fn an_event_that_cannot_be_read_is_told_and_skipped() {
    let mock = registry(|after| match after {
        None => stream(format!("data: {}\nid: 1\n\n", "x".repeat(3 * MAX_BYTES))),
        Some("1") => stream("event: descriptor_updated\ndata: {}\n\n".to_owned() + &event("3", 3)),
        _ => Reply::Silence,
    });
    let watch = Watch::start(&mock.origin);
    assert!(matches!(watch.says("larger than 4000 bytes"), Error::Missed { .. }));
    watch.says("names no agent's key");
    watch.gives(3);
}

#[test]
fn an_id_that_cannot_be_sent_back_loses_and_repeats_nothing() {
    let ids = ["", "a\0b", "\u{1b}[2J", "é", "2 ", &"9".repeat(2000)].map(str::to_owned);
    let watches = ids.map(|odd| {
        let mock = registry(move |after| match after {
            None => stream(event("1", 1) + &event(&odd, 2)),
            Some("1") => stream(event(&odd, 2) + &event("3", 3)),
            _ => Reply::Silence,
        });
        Watch::start(&mock.origin)
    });
    for watch in watches {
        watch.gives(1);
        watch.gives(2);
        watch.says("cannot be sent back");
        watch.gives(3);
    }
}

#[test]
fn an_id_that_the_registry_refuses_is_given_up() {
    let mock = registry(|after| match after {
        None => stream(event("odd", 1)),
        Some("0") => stream(event("2", 2)),
        _ => Reply::text(400, ""),
    });
    let watch = Watch::start(&mock.origin);
    watch.gives(1);
    watch.says("starting again from its first event");
    watch.gives(2);
}

#[test]
fn after_a_restore_the_watch_is_told_and_catches_up() {
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::start(&database);
    let watch = Watch::start(&registry.origin);
    // A watch hears only of what follows its start.
    for number in 1..=2 {
        registry.publish(&key, &version(&key, number));
    }
    (3..60)
        .find(|number| {
            registry.publish(&key, &version(&key, number));
            let heard = std::iter::from_fn(|| watch.0.recv_timeout(Duration::from_secs(1)).ok());
            heard.count() > 0
        })
        .unwrap();

    database.rewind(2);
    while !matches!(watch.next(), Err(Error::Missed { .. })) {}
    watch.gives(1);
    assert!(
        Change::Version(watch.next().unwrap()).is_a_rollback(),
        "the restore put 2 in a later version's place"
    );
    registry.publish(&key, &version(&key, 99));
    watch.gives(99);
}
