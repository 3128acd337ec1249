//! A subscriber learns that the store was restored from a backup, and catches up.

use std::{
    io::{BufRead, BufReader},
    net::TcpStream,
};

use agent_descriptor_checker::json::Digest;
use testkit::{
    database::Database,
    documents::{key, version},
    replica::Replica,
};

use crate::store::{export, import};

/// Does what any client of server-sent events does, and knows nothing of cursors.
pub(crate) struct Subscriber {
    stream: BufReader<TcpStream>,
    last_id: String,
}

impl Subscriber {
    pub(crate) fn after(registry: &Replica, id: &str) -> Self {
        let stream = registry.subscribe_at("/v1/events?cursors=true", &[("last-event-id", id)]);
        Self { stream, last_id: id.into() }
    }

    /// The rest of the next line that starts so.
    fn field(&mut self, start: &str) -> String {
        // The comments that keep a stream open would keep a failing test waiting too.
        for line in (&mut self.stream).lines().map(Result::unwrap).take(40) {
            if let Some(id) = line.strip_prefix("id: ") {
                self.last_id = id.into();
            }
            if let Some(value) = line.strip_prefix(start) {
                return value.into();
            }
        }
        panic!("no {start:?} came");
    }

    /// The next event's name and data.
    pub(crate) fn next(&mut self) -> (String, String) {
        (self.field("event: "), self.field("data: "))
    }

    #[track_caller]
    pub(crate) fn hears_of(&mut self, byte: u8, number: u64) {
        let (name, data) = self.next();
        assert_eq!(name, "descriptor_updated");
        assert!(data.contains(&Digest::of(&version(&key(byte), number)).to_hex()), "{data}");
        self.field("id: ");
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
    let mut subscriber = Subscriber::after(&original, "2");
    subscriber.field("id: 2-");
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
fn a_subscriber_that_asks_for_no_cursors_gets_only_event_numbers() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish(&registry, &[(1, 1), (1, 2), (2, 1), (1, 3)]);
    let lines = registry.subscribe(&[("last-event-id", "0")]).lines().map(Result::unwrap);
    let ids: Vec<_> = lines.filter(|line| line.starts_with("id: ")).take(3).collect();
    assert_eq!(ids, ["id: 0", "id: 2", "id: 4"]);
    assert_eq!(registry.get_with("/v1/events", "last-event-id", "5").target(), "400");
}
