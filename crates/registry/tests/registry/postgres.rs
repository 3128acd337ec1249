//! What can go wrong only with PostgreSQL. `cargo xtask interop postgres` runs these.

use std::{net::TcpListener, thread, time::Duration};

use agent_descriptor_registry::Store;
use testkit::{
    database::Database,
    documents::{key, padded, version},
    endpoint::exceeded,
    eventually,
    http::Message,
    relay::Relay,
    replica::Replica,
};

use crate::store::{block_on, export};

/// Sets something for the database's later connections.
fn alter(database: &Database, setting: &str) {
    let name = database.location.rsplit('/').next().unwrap();
    database.execute(&format!("ALTER DATABASE {name} SET {setting}"));
}

/// The URL of a new role that has only these rights on the tables.
fn role(database: &Database, rights: &str) -> String {
    let name = format!("{}_{}", database.location.rsplit('/').next().unwrap(), rights.len());
    database.execute(&format!(
        "CREATE ROLE {name} LOGIN;
         REVOKE CREATE ON SCHEMA public FROM PUBLIC;
         GRANT {rights} ON ALL TABLES IN SCHEMA public TO {name}"
    ));
    format!("{}?user={name}", database.location)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_role_needs_no_more_rights_than_its_work() {
    let (database, key) = (Database::postgres(), key(1));
    block_on(Store::open(&database.location)).unwrap();
    let writer = Replica::at(&role(&database, "SELECT, INSERT, UPDATE"), |_| {});
    writer.publish(&key, &version(&key, 1));
    eventually(|| writer.get("/healthz").target() == "200");

    let (reader, mut out) = (role(&database, "SELECT"), Vec::new());
    block_on(async { Store::open_read_only(&reader).await?.export(&mut out).await }).unwrap();
    assert_eq!(out, export(&database).as_bytes());
    let mirror = Replica::at(&reader, |_| {});
    assert_eq!((mirror.length(&key), mirror.get("/healthz").target()), (1, "503"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_role_from_before_an_upgrade_can_write_and_search() {
    let database = Database::postgres();
    block_on(Store::open(&database.location)).unwrap();
    database.back_to_layout_1();
    let location = role(&database, "SELECT, INSERT, UPDATE") + "&target_session_attrs=primary";
    block_on(Store::open(&database.location)).unwrap();
    let registry = Replica::at(&location, |_| {});
    registry.publish(&key(1), &version(&key(1), 1));
    eventually(|| registry.search("q=mail", None)[0]["handle_shared"] == false);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_read_only_database_is_exported_and_is_not_healthy() {
    let database = Database::postgres();
    Replica::start(&database).publish(&key(1), &version(&key(1), 1));
    alter(&database, "default_transaction_read_only = on");
    assert_eq!(export(&database).lines().count(), 2);
    assert_eq!(Replica::start(&database).get("/healthz").target(), "503");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_default_isolation_fails_no_start_and_no_write() {
    for level in ["repeatable read", "serializable"] {
        let database = Database::postgres();
        alter(&database, &format!("default_transaction_isolation = '{level}'"));
        thread::scope(|scope| {
            for byte in 1..=6 {
                let (database, key) = (&database, key(byte));
                scope.spawn(move || {
                    let registry = Replica::start(database);
                    (1..=4).for_each(|number| registry.publish(&key, &version(&key, number)));
                });
            }
        });
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_read_waits_only_so_long_for_a_lock_or_a_statement() {
    let database = Database::postgres();
    let registry = Replica::start(&database);
    let held = database.hold("BEGIN; LOCK registry_subjects");
    assert_eq!(exceeded(&registry.get("/v1/agents")), "503 store-lock");
    drop(held);
    database.execute(
        "ALTER TABLE registry_subjects RENAME TO away;
         CREATE VIEW registry_subjects AS SELECT pg_sleep(60)::text AS subject, 1 AS sequence, '' AS digest",
    );
    assert_eq!(exceeded(&registry.get("/v1/agents")), "503 store-statement");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn connections_that_have_gone_silent_are_replaced() {
    let (database, key) = (Database::postgres(), key(1));
    let relay = Relay::to(&database);
    let registry = Replica::at(&relay.location, |_| {});
    registry.publish(&key, &version(&key, 1));
    relay.silence_all();
    assert_eq!(registry.length(&key), 1);
    registry.publish(&key, &version(&key, 2));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_commit_that_is_not_confirmed_is_said_to_be_uncertain() {
    let (database, key) = (Database::postgres(), key(1));
    let relay = Relay::to(&database);
    let registry = Replica::at(&relay.location, |_| {});
    relay.silence_after(&["INSERT INTO registry_history", "COMMIT"]);
    let answer = registry.put(&key, &version(&key, 1), 1);
    assert_eq!(
        (&*exceeded(&answer), &answer.json()["uncertain"]),
        ("503 store-silence", &true.into())
    );
    assert_eq!(registry.length(&key), 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_that_is_cut_off_within_a_write_stops_no_other() {
    // Within the Descriptor's bytes, and once it has the writers' lock.
    for place in ["Sorts mail.", "INSERT INTO registry_history"] {
        let database = Database::postgres();
        let relay = Relay::to(&database);
        let cut_off = Replica::at(&relay.location, |_| {});
        let other = Replica::configured(&database, |config| {
            config.limits.store_timeout = Duration::from_secs(25);
        });
        relay.silence_after(&[place]);
        let _begun = cut_off.begin_put(&key(1), &padded(&key(1), 1, 500_000), 1);
        eventually(|| relay.has_triggered());
        other.publish(&key(2), &version(&key(2), 1));
        assert_eq!(other.length(&key(1)), 0);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_host_that_accepts_and_never_answers_is_passed_over_once() {
    let (database, hung) = (Database::postgres(), TcpListener::bind("127.0.0.1:0").unwrap());
    let both = database.location.replace('@', &format!("@{},", hung.local_addr().unwrap()));
    let registry = Replica::at(&format!("{both}?connect_timeout=3&sslmode=disable"), |_| {});
    registry.publish(&key(1), &version(&key(1), 1));
    hung.set_nonblocking(true).unwrap();
    assert_eq!(hung.incoming().map_while(Result::ok).count(), 1);
}

/// Each that waited there would hold the lock for a time limit of its own, if the replica then stalled.
#[test]
#[ignore = "needs PostgreSQL"]
fn only_one_write_of_a_replica_waits_for_the_lock() {
    let database = Database::postgres();
    let registry = Replica::configured(&database, |config| {
        config.limits.store_timeout = Duration::from_mins(5);
        config.limits.request_timeout = Duration::from_mins(5);
    });
    let held = database.lock();
    let begun = [1, 2, 3].map(|byte| registry.begin_put(&key(byte), &version(&key(byte), 1), 1));
    let waiting = || {
        database.count(
            "SELECT count(*) FROM pg_stat_activity
             WHERE datname = current_database() AND wait_event_type = 'Lock'",
        )
    };
    eventually(|| waiting() > 0);
    assert_eq!((&*exceeded(&registry.get("/healthz")), waiting()), ("503 health-timeout", 1));
    drop(held);
    for mut connection in begun {
        assert_eq!(Message::read(&mut connection).unwrap().target(), "200");
    }
}
