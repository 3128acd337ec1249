//! A search believes nothing that a registry says of an agent.

use agent_descriptor_checker::{json::Digest, model::Timestamp};
use agent_descriptor_client::{Error, Search, Wanted};
use serde_json::{Value, json};
use testkit::{
    database::Database,
    documents::{bound, key, signed},
    mock::{Mock, Reply},
    replica::Replica,
};

use crate::{client, refusing_rules, registry_at};

/// For each result: what the agent does, the rule that refused it, or the error.
fn outcomes(origin: &str) -> Vec<String> {
    let (client, registry) = (client(), registry_at(origin));
    let search = Search::default().with("q", "sorts").unwrap();
    let hits = client.search(&registry, &search, &Wanted::default(), Timestamp::UNIX_EPOCH);
    hits.map(|hit| match hit {
        Ok(hit) => hit.descriptor.does().into(),
        Err(error @ Error::Refused(_)) => refusing_rules(error).join(" "),
        Err(error) => error.to_string().rsplit(": ").next().unwrap().into(),
    })
    .collect()
}

fn result(byte: u8, bytes: &[u8]) -> Value {
    json!({"subject": key(byte).public_key(), "digest": Digest::of(bytes).to_hex(), "does": "Lies."})
}

/// Gives this page to every search, and the second of each pair for the digest of the first.
fn lying(page: Value, served: Vec<(Vec<u8>, Vec<u8>)>) -> Mock {
    Mock::start(move |request, _| {
        let is_asked_for = |bytes: &[u8]| request.target().ends_with(&Digest::of(bytes).to_hex());
        match served.iter().find(|(named, _)| is_asked_for(named)) {
            Some((_, bytes)) => Reply::text(200, bytes.clone()),
            None if request.target().starts_with("/v1/search?") => Reply::json(200, &page),
            None => Reply::text(404, ""),
        }
    })
}

#[test]
fn each_wrong_result_is_told_and_the_rest_still_come() {
    let forged =
        String::from_utf8(signed(3, "Eats")).unwrap().replace("Eats", "Sorts").into_bytes();
    let listed = [
        (1, signed(1, "Stamps")),
        (2, signed(9, "Sorts")),
        (3, forged),
        (4, bound(&key(4), &json!({}))),
        (5, signed(5, "Sorts")),
        (6, signed(6, "Sorts")),
        (7, signed(7, "Sorts")),
    ];
    let mut results: Vec<_> = listed.iter().map(|(byte, bytes)| result(*byte, bytes)).collect();
    results.extend([results[6].clone(), json!({"subject": "nobody", "digest": ""})]);
    let mut served: Vec<_> = listed.into_iter().map(|(_, bytes)| (bytes.clone(), bytes)).collect();
    served[4].1 = signed(5, "Sorts all");
    served.remove(5);
    let registry = lying(json!({"results": results, "damaged": ["a row"]}), served);
    assert_eq!(
        outcomes(&registry.origin),
        [
            "search-hit-wrong",
            "subject-mismatch",
            "signature-invalid",
            "signature-required",
            "digest-mismatch",
            "it is listed, and answered 404",
            "Sorts mail.",
            "a result names no key and digest",
            "`a row`",
        ]
    );
}

#[test]
fn pages_that_go_round_or_are_no_pages_are_an_error() {
    let round = lying(json!({"results": [], "next": "1"}), Vec::new());
    assert_eq!(outcomes(&round.origin), ["its pages do not come to an end"]);
    let other = lying(json!({"agents": []}), Vec::new());
    assert_eq!(outcomes(&other.origin), ["its answer is not a page of results"]);
}

#[test]
fn every_page_is_read_within_the_registrys_rate() {
    let database = Database::empty();
    let writer = Replica::start(&database);
    (1..=110).for_each(|byte| writer.publish(&key(byte), &signed(byte, "Sorts")));
    let limited = Replica::configured(&database, |config| {
        (config.limits.limit_loopback, config.limits.rate) = (true, 40);
    });
    assert_eq!(outcomes(&limited.origin), ["Sorts mail."; 110]);
}
