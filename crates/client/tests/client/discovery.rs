//! One search, from an origin, a base URL or a document's own URL.

use agent_descriptor_checker::json::Digest;
use agent_descriptor_client::{
    CheckOutcome::{Failed, Inconclusive, Passed},
    DocumentKind::{Card, Descriptor, Manifest},
    Error, Wanted,
};
use serde_json::json;
use testkit::{
    agent::{agent, card, manifest, rpc},
    documents::signed,
    mock::{Mock, Reply},
};

use crate::{
    audit::{check, rules, run},
    client, refusing_rules, url,
};

/// A site that has a web page wherever it has nothing else.
fn site() -> Mock {
    Mock::start(|request, origin| match request.target() {
        "/.well-known/agent-card.json"
        | "/a/.well-known/agent-card.json"
        | "/a/.well-known/agent.json"
        | "/old/.well-known/agent.json"
        | "/status/.well-known/agent-card.json"
        | "/post/.well-known/agent-card.json"
        | "/broken/.well-known/agent.json"
        | "/down/.well-known/agent.json"
        | "/cards/v1.0" => Reply::json(200, &card(origin, "JSONRPC", "1.0")),
        "/a/.well-known/capability-manifest.json" => Reply::json(200, &manifest(origin)),
        "/a/.well-known/agent-descriptor.json" => Reply::text(200, signed(1, "Sorts")),
        "/broken/.well-known/agent-card.json" => Reply::text(200, "{"),
        "/down/.well-known/agent-card.json" => Reply::text(503, ""),
        "/locked/.well-known/agent-card.json" => Reply::text(401, ""),
        "/status" => Reply::json(200, &json!({"status": "up"})),
        "/post" => Reply::text(405, ""),
        _ => Reply::text(200, "<!doctype html>"),
    })
}

#[test]
fn a_document_is_found_from_any_of_its_addresses() {
    let site = site();
    for (given, kind, path, is_warned) in [
        ("", Card, "/.well-known/agent-card.json", false),
        ("/a", Card, "/a/.well-known/agent-card.json", false),
        ("/a/", Manifest, "/a/.well-known/capability-manifest.json", false),
        ("/a", Descriptor, "/a/.well-known/agent-descriptor.json", false),
        ("/cards/v1.0", Card, "/cards/v1.0", false),
        ("/status", Card, "/status/.well-known/agent-card.json", false),
        ("/post", Card, "/post/.well-known/agent-card.json", false),
        ("/broken", Card, "/broken/.well-known/agent-card.json", false),
        ("/old", Card, "/old/.well-known/agent.json", true),
        ("/old/.well-known/agent.json", Card, "/old/.well-known/agent.json", true),
        ("/a/.well-known/agent.json", Card, "/a/.well-known/agent.json", false),
    ] {
        let found = client().discover(&url(&site.origin, given), &[kind]).unwrap();
        assert_eq!((found.url.path(), found.kind), (path, Some(kind)), "{given}");
        let warnings: Vec<_> = found.warnings.iter().map(|finding| finding.rule.name).collect();
        assert_eq!(warnings, Vec::from_iter(is_warned.then_some("card-old-path")), "{given}");
    }
}

#[test]
fn no_other_document_stands_in_for_one_that_is_not_found() {
    let site = site();
    for (given, expected) in [("/b", 200), ("/locked", 401), ("/down", 503)] {
        let error = client().discover(&url(&site.origin, given), &[Card]).unwrap_err();
        assert!(matches!(error, Error::Status { status, .. } if status == expected), "{error}");
    }
}

#[test]
fn fetch_takes_a_base_url_or_follows_a_projections_pointer() {
    let fetch = |origin: &str, path| client().fetch(&url(origin, path), &Wanted::default());
    let site = site();
    assert_eq!(fetch(&site.origin, "/a").unwrap().bytes(), signed(1, "Sorts"));
    assert_eq!(
        refusing_rules(fetch(&site.origin, "/cards/v1.0").unwrap_err()),
        ["pointer-unusable"]
    );

    let pointing_at = |does| {
        let pointer = json!({
            "url": format!("{}/a/.well-known/agent-descriptor.json", site.origin),
            "digest": Digest::of(&signed(1, does)),
        });
        let mut card = card(&site.origin, "JSONRPC", "1.0");
        card["capabilities"]["extensions"] =
            json!([{"uri": "urn:agent-descriptor:pointer:v1", "params": {"descriptor": pointer}}]);
        fetch(&Mock::serving(card.to_string().into()).origin, "/card.json")
    };
    assert_eq!(pointing_at("Sorts").unwrap().bytes(), signed(1, "Sorts"));
    assert_eq!(refusing_rules(pointing_at("Reads").unwrap_err()), ["digest-mismatch"]);
}

#[test]
fn a_digest_in_the_path_cannot_be_escaped_by_a_well_known_path_under_it() {
    let host = Mock::start(|request, _| {
        let is_under = request.target().contains("/.well-known/");
        Reply::text(if is_under { 200 } else { 404 }, signed(1, "Reads"))
    });
    let path = format!("/v1/descriptors/{}", Digest::of(&signed(1, "Sorts")).to_hex());
    let fetched = client().fetch(&url(&host.origin, &path), &Wanted::default());
    assert!(matches!(fetched, Err(Error::Status { status: 404, .. })), "{fetched:?}");
}

/// A second agent under `/b`, beside the one at the origin.
fn two_agents() -> Mock {
    agent(|request, origin| match request.target() {
        "/b/.well-known/agent-card.json" => {
            Some(Reply::json(200, &card(&format!("{origin}/b"), "JSONRPC", "1.0")))
        }
        "/b/.well-known/agent-descriptor.json" => Some(Reply::text(200, signed(1, "Sorts"))),
        "/b/a2a" => Some(rpc("error", &json!({"code": -32001}))),
        _ => None,
    })
}

#[test]
fn an_audit_starts_from_any_of_an_agents_addresses() {
    let host = two_agents();
    for path in ["/b", "/b/.well-known/agent-card.json", "/b/.well-known/agent-descriptor.json"] {
        let audit = client().audit_url(&url(&host.origin, path)).unwrap();
        for name in ["a2a.card", "a2a.version", "descriptor"] {
            assert_eq!(check(&audit, name).outcome, Passed, "{path} {name}");
        }
    }
    assert!(host.seen().iter().all(|request| request.target().starts_with("/b")));

    let card = card(&host.origin, "JSONRPC", "1.0").to_string();
    let audit = client().audit("card.json", card.as_bytes());
    assert_eq!((rules(&audit), check(&audit, "a2a.version").outcome), (vec![], Passed));

    let empty = Mock::start(|_, _| Reply::text(404, ""));
    assert!(!client().audit_url(&url(&empty.origin, "")).unwrap().report.ok());
}

#[test]
fn a_manifests_card_is_the_one_that_lists_its_endpoint() {
    let host = two_agents();
    let endpoint = json!(format!("{}/b/a2a", host.origin));
    let audit = run(&host, |manifest| manifest["protocols"][0]["endpoint"] = endpoint);
    assert_eq!((rules(&audit), check(&audit, "a2a.endpoint").outcome), (vec![], Passed));
}

#[test]
fn only_a_card_that_is_pointed_at_can_be_a_dead_pointer() {
    let host = agent(|request, _| request.target().contains("card").then(|| Reply::text(404, "")));
    let audit = run(&host, |_| {});
    assert_eq!((audit.report.ok(), check(&audit, "a2a.card").outcome), (true, Inconclusive));

    let pointer = json!(format!("{}/card", host.origin));
    let audit = run(&host, |manifest| manifest["protocols"][0]["cardUrl"] = pointer);
    assert_eq!(check(&audit, "a2a.card").outcome, Failed);
    assert!(rules(&audit).contains(&"audit-dead-pointer"));
}
