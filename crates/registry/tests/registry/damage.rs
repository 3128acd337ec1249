//! A damaged row is named, and spoils nothing else.

use agent_descriptor_checker::json::Digest;
use agent_descriptor_registry::{Store, StoreError};
use testkit::{
    database::Database,
    documents::{key, version},
    replica::Replica,
};

use crate::{
    rewind::Subscriber,
    store::{block_on, export, import},
};

/// Two versions of the first subject, then two of the second, damaged while no registry runs.
fn damaged(statement: &str) -> Database {
    let database = Database::empty();
    let registry = Replica::start(&database);
    for (byte, number) in [(1, 1), (1, 2), (2, 1), (2, 2)] {
        registry.publish(&key(byte), &version(&key(byte), number));
    }
    registry.stop();
    database.execute(
        &statement.replace("HEX", &hex()).replace("KEY", &key(1).public_key().to_string()),
    );
    database
}

/// The digest of the first subject's current version.
fn hex() -> String {
    Digest::of(&version(&key(1), 2)).to_hex()
}

const BAD_BYTES: &str = "UPDATE registry_descriptors SET bytes = 'junk' WHERE digest = 'HEX'";

/// What was written, and the error's text.
fn failed_export(database: &Database) -> (String, String) {
    let mut out = Vec::new();
    let exported =
        block_on(async { Store::open_read_only(&database.location).await?.export(&mut out).await });
    assert!(matches!(exported, Err(StoreError::Incomplete { count: 1..=4, .. })), "{exported:?}");
    (String::from_utf8(out).unwrap(), exported.unwrap_err().to_string())
}

#[test]
fn its_subject_can_publish_again() {
    for statement in [
        BAD_BYTES,
        "UPDATE registry_history SET stored_at = 'junk' WHERE subject = 'KEY'",
        "UPDATE registry_history SET subject = 'junk' WHERE event = 2",
        "DELETE FROM registry_history WHERE event = 2",
        "UPDATE registry_subjects SET digest = 'junk' WHERE subject = 'KEY'",
        "UPDATE registry_subjects SET sequence = -1 WHERE subject = 'KEY'",
        "DELETE FROM registry_subjects WHERE subject = 'KEY'",
    ] {
        let (database, key) = (damaged(statement), key(1));
        let registry = Replica::start(&database);
        assert_eq!(registry.get("/v1/agents").target(), "200", "{statement}");
        assert_eq!(registry.length(&key), 2, "{statement}");
        assert_eq!(registry.put(&key, &version(&key, 3), 3).target(), "200", "{statement}");
        let current = registry.get(&format!("/v1/agents/{}/descriptor", key.public_key()));
        assert_eq!(current.body, version(&key, 3));
    }
}

#[test]
fn damaged_bytes_are_named_and_mended_by_publishing_them_again() {
    for is_a_rollback in [false, true] {
        let (database, key) = (damaged(BAD_BYTES), key(1));
        let registry = Replica::start(&database);
        let answer = registry.by_digest(&version(&key, 2));
        assert_eq!(answer.target(), "503");
        assert!(answer.json()["error"].as_str().unwrap().contains(&hex()));
        if is_a_rollback {
            registry.publish(&key, &version(&key, 3));
        }
        registry.publish(&key, &version(&key, 2));
        assert_eq!(registry.by_digest(&version(&key, 2)).body, version(&key, 2));
        export(&database);
    }
}

#[test]
fn lists_and_events_name_a_damaged_entry_and_go_on() {
    let database = damaged("UPDATE registry_history SET stored_at = 'junk' WHERE event = 2");
    let registry = Replica::start(&database);
    let history = registry.get(&format!("/v1/agents/{}/history", key(1).public_key())).json();
    assert_eq!(history["damaged"][0], "event 2 in registry_history");
    assert_eq!(history["versions"].as_array().unwrap().len(), 1);
    let mut subscriber = Subscriber::after(&registry, "0");
    assert_eq!(subscriber.next().0, "entry_damaged");
    subscriber.hears_of(2, 2);
}

#[test]
fn the_rest_is_exported_and_imported_under_the_same_numbers() {
    for (statement, named) in [
        (BAD_BYTES, &*hex()),
        ("UPDATE registry_history SET stored_at = 'junk' WHERE event = 1", "event 1 "),
        ("DELETE FROM registry_history WHERE event = 2", "event 2 "),
        ("DELETE FROM registry_history WHERE event = 4", "event 4 "),
    ] {
        let (exported, error) = failed_export(&damaged(statement));
        assert!(error.contains(named), "{error}");
        assert_eq!(exported.matches(r#""descriptor":"#).count(), 3);

        let copy = Database::empty();
        for _again in 0..2 {
            assert!(import(&copy, &exported).unwrap_err().contains("damaged (1): line "));
        }
        assert_eq!(failed_export(&copy).0, exported);
    }
}

#[test]
fn a_wrong_number_is_named_and_the_export_still_gives_each_current_version() {
    for (statement, named) in [
        ("UPDATE registry_history SET sequence = 7 WHERE event = 1", "event 1 "),
        ("UPDATE registry_history SET sequence = 0 WHERE event = 2", "event 2 "),
        ("UPDATE registry_history SET event = 5000000000 WHERE event = 1", "event 5000000000 "),
        ("UPDATE registry_history SET event = 5000000000 WHERE event = 2", "event 5000000000 "),
        ("UPDATE registry_history SET event = 6 WHERE event = 1", "event 6 "),
        ("UPDATE registry_totals SET events = 5000000000", "registry_totals"),
        (
            "UPDATE registry_history SET digest = (SELECT digest FROM registry_history WHERE event = 3) \
             WHERE event = 1",
            "event 1 ",
        ),
    ] {
        let (database, copy, sound) = (damaged(statement), Database::empty(), Database::empty());
        let (exported, error) = failed_export(&database);
        assert!(error.contains(named) && exported.lines().count() <= 7, "{statement}: {error}");
        if let Err(error) = import(&copy, &exported) {
            assert!(error.starts_with("all is copied"), "{statement}: {error}");
        }
        let repair = async {
            Store::open(&sound.location).await?.import_without_gaps(exported.as_bytes()).await
        };
        assert_eq!(block_on(repair).unwrap() + 1, export(&sound).lines().count() as u64);
        for store in [database, copy, sound] {
            let registry = Replica::start(&store);
            for key in [key(1), key(2)] {
                let current = registry.get(&format!("/v1/agents/{}/descriptor", key.public_key()));
                assert_eq!(current.body, version(&key, 2), "{statement}");
            }
        }
    }
}

#[test]
fn a_write_after_an_event_whose_number_is_too_high_is_still_announced_and_found() {
    let database = damaged("UPDATE registry_history SET event = 1000000 WHERE event = 1");
    let registry = Replica::start(&database);
    let mut subscriber = Subscriber::from_now(&registry);
    assert_eq!(registry.search("", None).len(), 2);
    registry.publish(&key(2), &version(&key(2), 3));
    subscriber.hears_of(2, 3);
    assert!(registry.search("q=mail", None).iter().any(|result| result["agent_version"] == "3"));
}

#[test]
fn a_wrong_count_stops_no_write() {
    for statement in [
        "UPDATE registry_totals SET events = 1",
        "UPDATE registry_totals SET events = -9",
        "UPDATE registry_subjects SET sequence = 50000",
    ] {
        let (database, key) = (damaged(statement), key(1));
        let registry = Replica::start(&database);
        registry.publish(&key, &version(&key, 3));
        assert_eq!(registry.metric("versions"), 5, "{statement}");
    }
}

#[test]
fn a_wrong_count_of_bytes_is_corrected_and_refuses_no_write() {
    let database = damaged("");
    let registry = Replica::start(&database);
    let size = version(&key(1), 1).len() as u64;
    for (number, statement) in (3..).zip([
        "UPDATE registry_totals SET bytes = 99000000000",
        "UPDATE registry_totals SET bytes = 9223372036854775807",
        "UPDATE registry_subjects SET bytes = 9223372036854775807",
        "UPDATE registry_totals SET bytes = -99000",
    ]) {
        database.execute(statement);
        assert_eq!(registry.get("/healthz").target(), "200", "{statement}");
        registry.publish(&key(1), &version(&key(1), number));
        assert_eq!(registry.metric("store_bytes"), (number + 2) * size, "{statement}");
    }
    database.execute("DELETE FROM registry_totals");
    assert_eq!(registry.put(&key(3), &version(&key(3), 1), 1).target(), "503");
}

#[test]
fn importing_a_sound_backup_mends_damaged_bytes() {
    let database = damaged("");
    let backup = export(&database);
    database.execute(&BAD_BYTES.replace("HEX", &hex()));
    let copy = Database::empty();
    import(&copy, &failed_export(&database).0).unwrap_err();
    for store in [database, copy] {
        assert_eq!(import(&store, &backup), Ok(0));
        assert_eq!(export(&store), backup);
    }
}
