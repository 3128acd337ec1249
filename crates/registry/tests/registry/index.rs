//! The index is derived: whatever happens to it, a search gives the same results.

use agent_descriptor_checker::json::Digest;
use agent_descriptor_registry::Store;
use serde_json::json;
use testkit::{
    database::Database,
    documents::{crowded, key, listed, signed},
    eventually,
    replica::Replica,
};

use crate::{
    search::{EVERYONE, brief, publish_catalog},
    store::{block_on, export},
};

fn with_the_catalog(no_index: bool) -> Database {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| config.no_index = no_index);
    publish_catalog(&registry);
    registry.stop();
    database
}

/// Only an answer from the index says whether a handle is shared.
fn until_indexed(registry: &Replica) {
    eventually(|| registry.search("limit=1", None)[0]["handle_shared"].is_boolean());
}

#[track_caller]
fn is_right_before_and_after_indexing(database: &Database) {
    let registry = Replica::start(database);
    for _pass in 0..2 {
        assert_eq!(brief(&registry.search("", None)), EVERYONE);
        assert_eq!(brief(&registry.search("q=contract", None)), "1:review");
        until_indexed(&registry);
    }
    assert_eq!(database.count("SELECT count(*) FROM registry_index"), 5);
}

#[test]
fn a_store_of_the_first_release_is_indexed_and_exports_as_before() {
    let database = with_the_catalog(true);
    database.back_to_layout_1();
    let exported = export(&database);
    is_right_before_and_after_indexing(&database);
    assert_eq!(export(&database), exported);
}

#[test]
fn an_index_that_is_behind_or_of_another_release_catches_up() {
    is_right_before_and_after_indexing(&with_the_catalog(true));
    let database = with_the_catalog(false);
    database.execute(
        "UPDATE registry_index SET terms = 'old'; UPDATE registry_index_progress SET version = 99",
    );
    is_right_before_and_after_indexing(&database);
}

#[test]
fn a_damaged_index_is_built_again_on_request() {
    let database = with_the_catalog(false);
    database
        .execute("DELETE FROM registry_index WHERE place = 1; DELETE FROM registry_index_progress");
    block_on(async { Store::open(&database.location).await?.discard_index().await }).unwrap();
    is_right_before_and_after_indexing(&database);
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
    let database = with_the_catalog(false);
    database.rewind(3);
    let writer = Replica::configured(&database, |config| config.no_index = true);
    for number in [6, 7] {
        writer.publish(&key(number), &signed(number, "Stamps"));
    }
    let registry = Replica::start(&database);
    for _pass in 0..2 {
        assert_eq!(brief(&registry.search("q=mail", None)), "6: 7:");
        until_indexed(&registry);
    }
}

#[test]
fn a_damaged_version_is_named_and_is_found_again_once_mended() {
    let (database, bytes) = (
        with_the_catalog(true),
        listed(&key(6), Some("talk@example.org"), &json!({"does": "Stamps."})),
    );
    let writer = Replica::configured(&database, |config| config.no_index = true);
    writer.publish(&key(6), &bytes);
    let hex = Digest::of(&bytes).to_hex();
    database
        .execute(&format!("UPDATE registry_descriptors SET bytes = 'junk' WHERE digest = '{hex}'"));

    let registry = Replica::start(&database);
    until_indexed(&registry);
    let page = registry.get("/v1/search?q=stamps").json();
    assert_eq!(page["damaged"], json!([format!("the current version of {}", key(6).public_key())]));
    registry.publish(&key(6), &bytes);
    assert_eq!(brief(&registry.search("q=stamps", None)), "6:");
    eventually(|| registry.search("handle=talk@example.org", None)[0]["handle_shared"] == true);
}

#[test]
fn a_huge_descriptor_adds_one_small_row_and_is_found_by_its_last_offering() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    registry.publish(&key(1), &crowded(&key(1), 1, 5000));
    registry.publish(&key(2), &listed(&key(2), None, &json!({})));
    eventually(|| database.count("SELECT count(*) FROM registry_index") == 2);
    assert!(database.count("SELECT CAST(max(length(terms)) AS BIGINT) FROM registry_index") < 200);
    assert_eq!(brief(&registry.search("q=o4999", None)), "1:o4999");
    assert_eq!(brief(&registry.search("", Some(&json!({"offering": "o4999"})))), "1:o4999");

    // Its sieve rules it out unread, so not even damage to its bytes shows.
    database.execute(
        "UPDATE registry_descriptors SET bytes = bytes || bytes WHERE length(bytes) > 9999",
    );
    until_indexed(&registry);
    let page = registry.get("/v1/search?q=o5000").json();
    assert_eq!(page, json!({"results": [], "next": null, "self_declared": true}));
    assert!(registry.get("/v1/search?q=o4999").json()["damaged"].is_array());
}
