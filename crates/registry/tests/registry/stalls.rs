//! A store that cannot be written says so, and is still read.

use std::{collections::BTreeSet, time::Duration};

use testkit::{
    database::Database,
    documents::{key, version},
    endpoint::exceeded,
    eventually,
    http::Message,
    replica::Replica,
};

#[test]
fn writers_that_wait_for_a_lock_hold_up_no_read() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| {
        config.limits.store_timeout = Duration::from_mins(5);
        config.limits.request_timeout = Duration::from_mins(5);
    });
    registry.publish(&key(1), &version(&key(1), 1));
    let held = database.lock();
    let write = |byte| registry.begin_put(&key(byte), &version(&key(byte), 1), 1);
    let waiting: Vec<_> = (2..20).map(write).collect();

    assert_eq!(exceeded(&registry.get("/healthz")), "503 health-timeout");
    assert_eq!((registry.length(&key(1)), registry.metric("versions")), (1, 1));
    drop(held);
    for mut connection in waiting {
        assert_eq!(Message::read(&mut connection).unwrap().target(), "200");
    }
    eventually(|| registry.get("/healthz").target() == "200");
}

#[test]
fn a_write_that_times_out_is_not_stored_or_is_said_to_be_uncertain() {
    let (database, key) = (Database::empty(), key(1));
    let gives_up = Replica::configured(&database, |config| {
        (config.limits.store_timeout, config.no_index) = (Duration::from_secs(4), true);
    });
    let waits = Replica::configured(&database, |config| {
        config.limits.store_timeout = Duration::from_mins(5);
        config.limits.request_timeout = Duration::from_secs(4);
        // Otherwise the index's first write could be the one that waits for the lock.
        config.no_index = true;
    });
    let held = database.lock();
    let mut begun = waits.begin_put(&key, &version(&key, 2), 1);
    let refused = gives_up.put(&key, &version(&key, 1), 1);
    assert_eq!((&*exceeded(&refused), refused.json().get("uncertain")), ("503 store-lock", None));
    let uncertain = Message::read(&mut begun).unwrap();
    assert_eq!((uncertain.target(), &uncertain.json()["uncertain"]), ("408", &true.into()));

    drop(held);
    eventually(|| waits.by_digest(&version(&key, 2)).target() == "200");
    assert_eq!(waits.by_digest(&version(&key, 1)).target(), "404");
    assert_eq!(gives_up.metric(r#"timed_out_total{limit="store-lock"}"#), 1);
}

#[test]
fn writers_wait_only_so_long_for_a_connection() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| {
        config.limits.store_timeout = Duration::from_secs(3);
    });
    let _held = database.lock();
    let write = |byte| registry.begin_put(&key(byte), &version(&key(byte), 1), 1);
    let waiting: Vec<_> = (1..=12).map(write).collect();
    let refusal = |mut connection| exceeded(&Message::read(&mut connection).unwrap());
    let mut refusals: BTreeSet<_> = waiting.into_iter().map(refusal).collect();
    // On PostgreSQL, a writer that waits behind another waits for two locks in one statement.
    refusals.remove("503 store-statement");
    assert!(refusals.iter().eq(["503 store-lock", "503 store-pool"]), "{refusals:?}");
}

#[test]
fn health_follows_whether_a_write_would_work() {
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::start(&database);
    database.execute("ALTER TABLE registry_history RENAME TO away");
    assert_eq!(registry.get("/healthz").target(), "503");
    database.execute("ALTER TABLE away RENAME TO registry_history");

    // A failed write is followed by a probe that commits, which must leave no trace.
    database.execute("CREATE UNIQUE INDEX only_one ON registry_history (subject)");
    registry.publish(&key, &version(&key, 1));
    assert_eq!(registry.put(&key, &version(&key, 2), 2).target(), "503");
    database.execute("DROP INDEX only_one");
    eventually(|| registry.get("/healthz").target() == "200");
    assert_eq!(registry.metric("versions"), 1);
}
