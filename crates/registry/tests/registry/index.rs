//! The index is derived: whatever happens to it, a search gives the same results.

use std::{fs, path::Path};

use agent_descriptor_checker::json::Digest;
use serde_json::{Value, json};
use testkit::{
    database::Database,
    documents::{crowded, key, listed, listing, padded, signed, version},
    eventually,
    replica::Replica,
};

use crate::{
    search::{EVERYONE, brief, publish_catalog},
    store::export,
};

fn with_the_catalog() -> Database {
    let database = Database::empty();
    publish_catalog(&Replica::configured(&database, |config| config.no_index = true));
    database
}

fn indexed_in(database: &Database, folder: &Path) -> Replica {
    Replica::configured(database, |config| config.index = Some(folder.into()))
}

#[track_caller]
fn has_the_catalog(registry: &Replica) {
    assert_eq!(brief(&registry.search("", None)), EVERYONE);
    assert_eq!(brief(&registry.search("q=contract", None)), "1:review");
}

#[test]
fn a_store_of_the_first_release_is_indexed_and_exports_as_before() {
    let database = with_the_catalog();
    database.back_to_layout_1();
    let exported = export(&database);
    has_the_catalog(&Replica::start(&database));
    assert_eq!(export(&database), exported);
}

fn damage(database: &Database, bytes: &[u8]) {
    let hex = Digest::of(bytes).to_hex();
    database
        .execute(&format!("UPDATE registry_descriptors SET bytes = 'junk' WHERE digest = '{hex}'"));
}

#[test]
fn an_index_in_a_folder_is_kept_until_it_is_to_be_built_again() {
    let (database, folder) = (Database::empty(), tempfile::tempdir().unwrap());
    let first = indexed_in(&database, folder.path());
    first.publish(&key(1), &signed(1, "Stamps"));
    assert_eq!(brief(&first.search("q=stamps", None)), "1:");
    first.stop();

    // Only an index that reads the version again can notice this.
    damage(&database, &signed(1, "Stamps"));
    Replica::configured(&database, |config| config.no_index = true)
        .publish(&key(2), &signed(2, "Stamps"));
    let second = indexed_in(&database, folder.path());
    assert_eq!(brief(&second.search("q=stamps", None)), "1: 2:");
    second.stop();
    let again = Replica::configured(&database, |config| {
        (config.index, config.reindex) = (Some(folder.path().into()), true);
    });
    assert_eq!(brief(&again.search("q=stamps", None)), "2:");
}

#[test]
fn a_damaged_index_is_built_again_and_no_other_file_is_touched() {
    let (database, folder) = (with_the_catalog(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("notes"), "mine").unwrap();
    let nothing: fn(&Path) = |_| {};
    let spoilers = [
        ("nothing", nothing),
        (".idx", |file| fs::remove_file(file).unwrap()),
        (".store", |file| fs::write(file, "").unwrap()),
        (".term", |file| {
            let mut bytes = fs::read(file).unwrap();
            bytes[40] ^= 1;
            fs::write(file, bytes).unwrap();
        }),
        ("meta.json", |file| fs::write(file, "{").unwrap()),
    ];
    for (ending, spoil) in spoilers {
        let files = fs::read_dir(folder.path().join("registry-index")).into_iter().flatten();
        let files = files.map(|file| file.unwrap().path());
        let files: Vec<_> = files.filter(|file| file.to_str().unwrap().ends_with(ending)).collect();
        assert_eq!(files.is_empty(), ending == "nothing");
        for file in &files {
            spoil(file);
        }
        let registry = indexed_in(&database, folder.path());
        has_the_catalog(&registry);
        registry.stop();
    }
    assert_eq!(fs::read(folder.path().join("notes")).unwrap(), b"mine");
}

#[test]
fn a_folder_that_cannot_be_used_or_goes_away_stops_no_search() {
    let (database, folder) = (with_the_catalog(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("file"), "").unwrap();
    has_the_catalog(&indexed_in(&database, &folder.path().join("file")));

    let registry = indexed_in(&database, &folder.path().join("index"));
    has_the_catalog(&registry);
    fs::remove_dir_all(folder.path().join("index")).unwrap();
    registry.publish(&key(6), &signed(6, "Stamps"));
    assert_eq!(brief(&registry.search("", None)), format!("{EVERYONE} 6:"));
}

#[test]
fn each_replica_finds_what_the_other_has_just_stored() {
    let database = Database::empty();
    let replicas = [Replica::start(&database), Replica::start(&database)];
    for number in 1..=6 {
        let (writer, reader) =
            (&replicas[usize::from(number % 2)], &replicas[usize::from(1 - number % 2)]);
        writer.publish(&key(number), &signed(number, &format!("Verb{number}")));
        assert_eq!(brief(&reader.search(&format!("q=verb{number}"), None)), format!("{number}:"));
    }
}

#[test]
fn a_log_that_is_rewound_beneath_the_index_is_noticed() {
    let (database, folder) = (with_the_catalog(), tempfile::tempdir().unwrap());
    let (stopped, running) = (indexed_in(&database, folder.path()), Replica::start(&database));
    has_the_catalog(&stopped);
    has_the_catalog(&running);
    stopped.stop();
    database.rewind(3);
    assert_eq!(brief(&running.search("q=mail", None)), "");
    for number in [6, 7] {
        running.publish(&key(number), &signed(number, "Stamps"));
    }
    for registry in [running, indexed_in(&database, folder.path())] {
        assert_eq!(brief(&registry.search("q=mail", None)), "6: 7:");
    }
}

#[test]
fn a_damaged_version_is_named_and_is_found_again_once_mended() {
    let database = with_the_catalog();
    let bytes = listed(&key(6), Some("talk@example.org"), &json!({"does": "Stamps."}));
    Replica::configured(&database, |config| config.no_index = true).publish(&key(6), &bytes);
    damage(&database, &bytes);

    let registry = Replica::start(&database);
    let page = registry.get("/v1/search?q=stamps").json();
    assert_eq!(page["damaged"], json!([format!("the current version of {}", key(6).public_key())]));
    registry.publish(&key(6), &bytes);
    eventually(|| brief(&registry.search("q=stamps", None)) == "6:");
    let page = registry.get("/v1/search?handle=talk@example.org").json();
    assert_eq!(
        (&page["results"][0]["handle_shared"], &page["damaged"]),
        (&json!(true), &Value::Null)
    );
}

#[test]
fn a_huge_descriptor_is_found_by_its_last_offering_and_no_search_by_words_reads_it() {
    let database = Database::empty();
    let (registry, huge) = (Replica::start(&database), crowded(&key(1), 1, 5000));
    registry.publish(&key(1), &huge);
    registry.publish(&key(2), &listed(&key(2), None, &json!({})));
    eventually(|| brief(&registry.search("q=o4999", None)) == "1:o4999");
    assert_eq!(brief(&registry.search("", Some(&json!({"offering": "o4999"})))), "1:o4999");

    // Not even damage to its bytes shows, until a requirements file has to be held against them.
    damage(&database, &huge);
    let answer = registry.get("/v1/search?q=sort+mail&scope=task-specific");
    assert!(answer.body.len() < 10_000 && answer.json()["damaged"].is_null());
    assert_eq!(answer.json()["results"][0]["offerings"].as_array().unwrap().len(), 128);
    assert!(registry.post("/v1/search", br#"{"offering": "o5000"}"#).json()["damaged"].is_null());
    assert!(registry.post("/v1/search", br#"{"offering": "o4999"}"#).json()["damaged"].is_array());
}

#[test]
fn a_page_that_has_results_ends_before_it_would_read_a_huge_descriptor() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    for (number, bytes) in [(1, 0), (2, 600_000), (3, 0)] {
        registry.publish(&key(number), &padded(&key(number), 1, bytes));
    }
    eventually(|| registry.get("/v1/search").json()["indexing"].is_null());
    let first = registry.post("/v1/search", b"{}").json();
    assert_eq!(
        (&*brief(first["results"].as_array().unwrap()), &first["total"]),
        ("1:", &Value::Null)
    );
    assert_eq!(brief(&registry.search("", Some(&json!({})))), "1: 2: 3:");
}

#[test]
fn a_small_version_that_follows_a_large_one_at_once_is_the_one_that_is_found() {
    let database = Database::empty();
    // A large write waits its turn behind the indexing of the one before.
    let registry = Replica::configured(&database, |config| {
        config.limits.queue_timeout = std::time::Duration::from_secs(90);
    });
    registry.publish(&key(1), &crowded(&key(1), 1, 8000));
    registry.get("/v1/search");
    registry.publish(&key(1), &listed(&key(1), None, &json!({"agent_version": "2"})));
    registry.publish(&key(2), &crowded(&key(2), 1, 8000));
    eventually(|| registry.get("/v1/search").json()["indexing"].is_null());
    assert_eq!(brief(&registry.search("q=o7999", None)), "2:o7999");
}

#[test]
fn a_damaged_listing_counts_as_none_until_it_is_mended() {
    let database = Database::empty();
    let writer = Replica::configured(&database, |config| config.no_index = true);
    let bytes = listing(&key(1), 1, &signed(1, "Stamps"), &json!({}));
    writer.publish(&key(1), &signed(1, "Stamps"));
    writer.send("listing", &key(1), &bytes);
    database.execute("UPDATE registry_notices SET bytes = 'junk'");
    let registry = Replica::start(&database);
    let status = || registry.search("q=stamps", None)[0]["status"].clone();
    assert_eq!(status(), Value::Null);
    writer.send("listing", &key(1), &bytes);
    eventually(|| status() == "active");
}

#[test]
fn of_two_versions_in_one_commit_the_later_is_shown() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    registry.get("/v1/search");
    for number in 1..=2 {
        registry.publish(&key(1), &version(&key(1), number));
        eventually(|| registry.metric("indexed_versions") == number);
    }
    assert_eq!(registry.search("q=mail", None)[0]["agent_version"], "2");
}
