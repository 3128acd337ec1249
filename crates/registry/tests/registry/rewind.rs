//! A subscriber learns that the store was restored from a backup, and catches up.

use std::{
    io::{BufRead, BufReader},
    iter,
    net::TcpStream,
};

use agent_descriptor_checker::json::Digest;
use testkit::{
    database::Database,
    documents::{key, version},
    replica::Replica,
};

use crate::store::{export, import};

/// Does what the strictest client of server-sent events does: it takes an id only from a block with data.
pub(crate) struct Subscriber {
    stream: BufReader<TcpStream>,
    pub(crate) last_id: String,
}

impl Subscriber {
    pub(crate) fn from_now(registry: &Replica) -> Self {
        Self { stream: registry.subscribe(&[]), last_id: String::new() }
    }

    pub(crate) fn after(registry: &Replica, id: &str) -> Self {
        Self { stream: registry.subscribe(&[("last-event-id", id)]), last_id: id.into() }
    }

    /// The next event's name and data.
    pub(crate) fn next_of_any_name(&mut self) -> (String, String) {
        let (mut id, mut name) = (None, String::new());
        // The comments that keep a stream open would keep a failing test waiting too.
        for line in (&mut self.stream).lines().map(Result::unwrap).take(40) {
            match line.split_once(": ") {
                Some(("id", value)) => id = Some(value.to_owned()),
                Some(("event", value)) => name = value.into(),
                Some(("data", data)) => {
                    self.last_id = id.expect("every event has an id");
                    return (name, data.into());
                }
                _ if line.is_empty() => id = None,
                _ => {}
            }
        }
        panic!("no event came");
    }

    /// The same, for the next that has news.
    pub(crate) fn next(&mut self) -> (String, String) {
        iter::repeat_with(|| self.next_of_any_name()).find(|(name, _)| name != "position").unwrap()
    }

    #[track_caller]
    pub(crate) fn hears_of(&mut self, byte: u8, number: u64) {
        let (name, data) = self.next();
        assert_eq!(name, "descriptor_updated");
        assert!(data.contains(&Digest::of(&version(&key(byte), number)).to_hex()), "{data}");
    }
}

fn publish(registry: &Replica, versions: &[(u8, u64)]) {
    for (byte, number) in versions {
        registry.publish(&key(*byte), &version(&key(*byte), number));
    }
}

#[test]
fn a_subscriber_that_comes_back_to_a_restored_store_catches_up() {
    let (database, restored) = (Database::empty(), Database::empty());
    let original = Replica::start(&database);
    publish(&original, &[(1, 1), (2, 1)]);
    let backup = export(&database);
    let mut subscriber = Subscriber::from_now(&original);
    assert_eq!(subscriber.next_of_any_name().0, "position");
    let at_the_backup = subscriber.last_id.clone();
    publish(&original, &[(1, 2), (2, 2)]);
    subscriber.hears_of(1, 2);
    subscriber.hears_of(2, 2);

    // Event 4 is the very same version in both histories.
    import(&restored, &backup).unwrap();
    let registry = Replica::start(&restored);
    publish(&registry, &[(3, 1), (2, 2), (2, 3)]);
    let mut subscriber = Subscriber::after(&registry, &subscriber.last_id);
    assert_eq!(subscriber.next().0, "history_rewound");
    // It may be cut off anywhere, and still hears that the first subject is back at its first version.
    for (byte, number) in [(1, 1), (2, 1), (3, 1), (2, 2), (2, 3)] {
        subscriber = Subscriber::after(&registry, &subscriber.last_id);
        subscriber.hears_of(byte, number);
    }
    publish(&registry, &[(4, 1), (4, 2)]);
    subscriber.hears_of(4, 2);

    Subscriber::after(&registry, &at_the_backup).hears_of(2, 2);
    assert_eq!(Subscriber::after(&registry, "99").next().0, "history_rewound");
    assert_eq!(registry.get_with("/v1/events", "last-event-id", "4-junk").target(), "400");
}

#[test]
fn an_open_stream_hears_of_a_restore_beneath_it() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish(&registry, &[(1, 1), (1, 2)]);
    let mut subscriber = Subscriber::after(&registry, "0");
    subscriber.hears_of(1, 2);
    database.rewind(1);
    assert_eq!(subscriber.next().0, "history_rewound");
    subscriber.hears_of(1, 1);
    publish(&registry, &[(1, 3)]);
    subscriber.hears_of(1, 3);
}

#[test]
fn a_bare_number_proves_no_place_and_so_nothing_is_missed() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish(&registry, &[(1, 1), (1, 2), (1, 3)]);
    database.rewind(1);
    publish(&registry, &[(1, 4), (1, 5), (1, 6)]);
    for number in ["1", "3", "4", "5"] {
        let mut subscriber = Subscriber::after(&registry, number);
        assert_eq!(subscriber.next_of_any_name().0, "history_rewound");
        for number in [1, 4, 5, 6] {
            subscriber.hears_of(1, number);
        }
    }
    Subscriber::after(&registry, "0").hears_of(1, 4);
}

#[test]
fn a_subscriber_that_has_had_no_news_still_resumes_from_where_it_began() {
    for before in [&[][..], &[(1, 1), (1, 2)]] {
        let database = Database::empty();
        let registry = Replica::start(&database);
        publish(&registry, before);
        let mut subscriber = Subscriber::from_now(&registry);
        assert_eq!(subscriber.next_of_any_name().0, "position");
        publish(&registry, &[(2, 1), (2, 2)]);
        Subscriber::after(&registry, &subscriber.last_id).hears_of(2, 2);
    }
}
