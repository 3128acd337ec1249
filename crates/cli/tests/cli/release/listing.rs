//! The listing that a build writes, and a site that is revoked.

use std::fs;

use serde_json::{Value, json};

use super::{BUILD, CURRENT, edit, files, host, json, released, set_version, versions};
use crate::sandbox::{Run, Sandbox};

const LISTING: &str = "site/.well-known/agent-listing.json";

fn build(sandbox: &Sandbox, flags: &str) -> Run {
    sandbox.run(format!("{BUILD} --out site {flags}").trim())
}

fn deploy(sandbox: &Sandbox, pointer: &str, value: &Value) {
    let (parent, member) = pointer.rsplit_once('/').unwrap();
    edit(sandbox, "deployment.json", |file| {
        file.pointer_mut(parent).unwrap()[member] = value.clone();
    });
}

#[test]
fn the_sequence_rises_with_any_change_and_with_nothing_else() {
    let sandbox = released();
    let first = sandbox.read(LISTING);
    sandbox.ok(&format!("check --as listing {LISTING} --deny-warnings"));
    sandbox.ok(&format!("drift site/{CURRENT} {LISTING} --deny-warnings"));
    sandbox.ok(&BUILD.replace("2027-01-01T00:00:00Z", "2027-06-01T00:00:00Z --out site"));
    assert_eq!(sandbox.read(LISTING), first);

    deploy(&sandbox, "/operator/contact", &"help@clauses.example".into());
    build(&sandbox, "").exits(0);
    set_version(&sandbox, "1.2.1");
    let digest = build(&sandbox, "").exits(0).stdout;
    let listing = json(&sandbox, LISTING);
    assert_eq!([&listing["sequence"], &listing["descriptor"]], [&json!(3), &json!(digest.trim())]);
    assert_eq!(listing["site"], "https://clauses.example/");

    sandbox.write("first.json", first);
    sandbox.run(&format!("drift site/{CURRENT} first.json")).exits(1).says("drift-digest");
}

#[test]
fn a_fresh_checkout_goes_on_from_the_live_listing() {
    let sandbox = released();
    let live = host(sandbox.path("site"));
    deploy(&sandbox, "/descriptor_url", &format!("{}/{CURRENT}", live.origin).into());
    build(&sandbox, "--allow-private").exits(0).says("url-private");
    let fresh = |name: &str| sandbox.run(&format!("{BUILD} --out {name} --allow-private"));
    fresh("same").exits(0);
    assert_eq!(sandbox.read(&LISTING.replace("site", "same")), sandbox.read(LISTING));

    deploy(&sandbox, "/name", &"Reviewer".into());
    fresh("next").exits(0);
    assert_eq!(json(&sandbox, &LISTING.replace("site", "next"))["sequence"], 3);
    sandbox.run(&format!("check --as listing {LISTING}")).exits(1).says("url-private");

    sandbox.replace(LISTING, "\"sequence\": 2", "\"sequence\": 9007199254740991");
    fresh("forged").exits(1).says("projection-signature-invalid");
}

#[test]
fn what_breaks_a_caller_is_denied_and_what_only_adds_is_not() {
    let interface = |url, version| json!({"url": url, "binding": "JSONRPC", "version": version});
    let (old, new) = ("https://clauses.example/a2a", "https://clauses.example/v2");
    let scheme =
        |id, scheme| json!({"id": id, "transport": "http", "type": "http", "scheme": scheme});
    let both = json!([scheme("bearer", "bearer"), scheme("basic", "basic")]);
    for (pointer, value, is_a_break) in [
        ("/mcp/endpoint", json!(new), true),
        ("/a2a/interfaces", json!([interface(new, "1.0")]), true),
        ("/a2a/interfaces", json!([interface(old, "0.3"), interface(new, "1.0")]), true),
        ("/access/schemes", json!([scheme("bearer", "basic")]), true),
        ("/a2a/security", json!([[{"scheme": "bearer", "scopes": ["admin"]}]]), true),
        ("/access/admission", json!("allowlist"), true),
        ("/retires_on", json!("2001-01-01"), true),
        ("/retires_on", json!("2999-01-01"), false),
        ("/a2a/interfaces", json!([interface(new, "1.0"), interface(old, "1.0")]), false),
        ("/mcp/endpoint", json!("https://CLAUSES.example:443/mcp"), false),
        ("/mcp/version", json!("2025-11-25"), false),
        ("/access/schemes", json!([scheme("renamed", "Bearer")]), false),
        ("/access/schemes", both, false),
    ] {
        let sandbox = released();
        let before = files(&sandbox, "site");
        deploy(&sandbox, pointer, &value);
        let denied = build(&sandbox, "--deny-breaking");
        assert_eq!(denied.code, i32::from(is_a_break), "{pointer} {value}: {denied:?}");
        if is_a_break {
            assert_eq!(files(&sandbox, "site"), before);
            set_version(&sandbox, "2.0.0");
            let announced = build(&sandbox, "--deny-breaking --allow-major").exits(0);
            announced.says("listing-breaks-callers").never_says("breaks no caller");
        }
    }
}

#[test]
fn a_site_without_a_listing_gains_one_and_is_held_to_its_card_and_manifest() {
    let sandbox = released();
    fs::remove_file(sandbox.path(LISTING)).unwrap();
    for (from, to) in [("example/mcp", "example/v2"), ("example/a2a", "example/v2")] {
        sandbox.replace("deployment.json", from, to);
        build(&sandbox, "--deny-breaking").exits(1).says("has moved");
        sandbox.replace("deployment.json", to, from);
    }
    deploy(&sandbox, "/access/schemes/0/scheme", &"basic".into());
    build(&sandbox, "--deny-breaking").exits(1).says("stricter");
    deploy(&sandbox, "/access/schemes/0/scheme", &"bearer".into());
    build(&sandbox, "--deny-breaking").exits(0);
    assert_eq!(json(&sandbox, LISTING)["sequence"], 1);
}

#[test]
fn a_snippet_presents_all_that_its_endpoint_demands() {
    let sandbox = released();
    let scheme = |id, place| json!({"id": id, "transport": "http", "type": "apiKey", "in": place, "name": id});
    let bearer = json!({"id": "bearer", "transport": "http", "type": "http", "scheme": "bearer"});
    deploy(
        &sandbox,
        "/access/schemes",
        &json!([bearer, scheme("X-Key", "header"), scheme("k", "query")]),
    );
    deploy(&sandbox, "/a2a/security", &json!([[{"scheme": "X-Key"}, {"scheme": "k"}]]));
    let rest =
        json!({"url": "https://clauses.example/a?x=1", "binding": "HTTP+JSON", "version": "1.0"});
    deploy(&sandbox, "/a2a/interfaces", &json!([rest]));
    build(&sandbox, "").exits(0);
    let shown = sandbox.ok(&format!("show site/{CURRENT}"));
    let curl = shown.lines().find(|line| line.contains("curl")).unwrap();
    assert!(
        curl.contains("/a/message:send?x=1&k=<key>'") && curl.contains("'X-Key: <key>'"),
        "{curl}"
    );
    assert!(!curl.contains("Bearer") && shown.contains("apiKey and apiKey for A2A"), "{shown}");
}

#[test]
fn a_private_address_in_the_sign_in_is_one_like_any_other() {
    let sandbox = released();
    let flows = json!({"clientCredentials": {"tokenUrl": "https://127.0.0.1/token", "scopes": {}}});
    let oauth = json!([{"id": "o", "transport": "http", "type": "oauth2", "flows": flows}]);
    deploy(&sandbox, "/access/schemes", &oauth);
    edit(&sandbox, "deployment.json", |file| drop(file.as_object_mut().unwrap().remove("a2a")));
    build(&sandbox, "").exits(0).says("url-private");
    sandbox.run(&format!("check --as listing {LISTING}")).exits(1).says("url-private");
}

#[test]
fn without_the_key_a_listing_is_kept_and_never_left_wrong() {
    let sandbox = released();
    edit(&sandbox, "deployment.json", |file| drop(file.as_object_mut().unwrap().remove("a2a")));
    build(&sandbox, "").exits(0).says("is gone");
    let (keyless, listing) =
        (format!("build site/{CURRENT} --deployment deployment.json"), sandbox.read(LISTING));
    sandbox.run(&format!("{keyless} --out site")).exits(0).never_says("listing");
    deploy(&sandbox, "/mcp/endpoint", &"https://clauses.example/v2".into());
    sandbox.run(&format!("{keyless} --out site")).exits(1).says("signature-dropped");
    assert_eq!(sandbox.read(LISTING), listing);
    sandbox
        .run(&format!("{keyless} --out other"))
        .exits(0)
        .says("Skipped .well-known/agent-listing.json");
}

#[test]
fn every_decision_that_sees_a_retired_agents_listing_says_so() {
    let sandbox = released();
    deploy(&sandbox, "/retires_on", &"2028-01-01".into());
    deploy(&sandbox, "/replaced_by", &"Reviewer 2".into());
    build(&sandbox, "--deny-warnings").exits(0);
    fs::copy(sandbox.path(&format!("site/{CURRENT}")), sandbox.path("copy.json")).unwrap();
    let live = host(sandbox.path("site"));
    let places = [
        format!("site/{CURRENT}"),
        format!("copy.json --listing {LISTING}"),
        format!("{}/{CURRENT} --allow-private", live.origin),
    ];
    for place in &places {
        for question in [
            "meets --requirements requirements.json",
            "config",
            "quote --offering review --delivered 2027-12-31T00:00:00Z --used 0",
            "preflight --offering review --input party=Acme --input contract=@copy.json",
        ] {
            let ask = |now| sandbox.run(&format!("{question} {place} --now {now}"));
            ask("2028-01-01T23:00:00Z").says("will retire").never_says("has retired");
            ask("2028-01-02T00:00:00Z").exits(1).says("has retired").says("Reviewer 2");
        }
        let shown = sandbox.ok(&format!("show {place} --now 2028-01-02T00:00:00Z"));
        assert!(
            shown.starts_with("!! The agent was retired") && shown.contains("clauses.example/mcp"),
            "{shown}"
        );
    }
}

#[test]
fn a_revoked_site_keeps_its_versions_and_is_never_built_again() {
    let sandbox = released();
    sandbox.ok("keygen -o other.key");
    for key in ["agent", "other"] {
        sandbox
            .run(&format!("revoke --key {key}.key -o {key}.revocation"))
            .exits(0)
            .says("Nothing is revoked yet");
        assert!(sandbox.read(".gitignore").contains(&format!("{key}.revocation")));
        sandbox.ok(&format!("check --as revocation {key}.revocation"));
    }
    sandbox.run("revoke --key other.key -o agent.key").exits(2);
    let before = files(&sandbox, "site");
    sandbox
        .run("revoke --key agent.key -o site/v1/statement.json")
        .exits(2)
        .says("in a built site");
    sandbox.run("revoke other.revocation --out site").exits(1).says("subject-mismatch");
    sandbox.run("revoke agent.revocation --out mistyped").exits(2);
    assert!(files(&sandbox, "site") == before && !sandbox.path("mistyped").exists());

    let live = host(sandbox.path("site"));
    let digest = sandbox.ok(&format!("digest site/{CURRENT}"));
    fs::rename(sandbox.path("agent.key"), sandbox.path("away.key")).unwrap();
    sandbox.ok("revoke agent.revocation --out site");
    fs::rename(sandbox.path("away.key"), sandbox.path("agent.key")).unwrap();
    assert_eq!(versions(&sandbox, "site"), ["1.2.0"]);
    assert!(!sandbox.read("site/agentdoc.html").contains("How to call it"));
    let origin = format!("{} --allow-private", live.origin);
    let version = format!("v1/descriptors/{}", digest.trim().trim_start_matches("sha256:"));
    for line in [
        format!("verify site/{version}"),
        format!("verify {}/{version} --allow-private", live.origin),
        format!("{BUILD} --out site"),
        format!("{BUILD} --out fresh --previous {origin}"),
        format!("fetch {origin}"),
        format!("watch {origin}"),
        format!("verify site/{CURRENT}"),
        format!("meets {}/{CURRENT} --allow-private --requirements requirements.json", live.origin),
    ] {
        sandbox.run(&line).exits(1).says("key-revoked");
    }
    sandbox.run(&format!("fetch {origin} --digest {}", digest.trim())).exits(0).says("key-revoked");
}
