//! From `publish` to a caller who learns where to call, and hears when that changes.

use std::{
    io::{BufRead, BufReader},
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};
use testkit::{
    documents::{forgeries, key, listing, revocation, version},
    eventually,
    mock::{Mock, Reply},
};

use super::Store;
use crate::sandbox::Sandbox;

const MCP: &str = "https://clauses.example/mcp";

/// Builds the example as a project, and gives its key.
fn project(sandbox: &Sandbox) -> String {
    let agent = "descriptor = 'clause-reviewer.json'\ndeployment = 'deployment.json'\nout = 'site'";
    sandbox.write("agent-descriptor.toml", format!("[[agent]]\n{agent}"));
    let subject = sandbox.ok("keygen -o agent.key");
    sandbox.ok("build --key agent.key");
    subject.trim().into()
}

#[test]
fn a_caller_learns_the_address_its_move_and_the_end_of_the_key() {
    let store = Store::new();
    let (sandbox, registry) = (&store.sandbox, store.serve(""));
    let subject = project(sandbox);
    let run = |line: &str| sandbox.run(&format!("{line} --registry {}", registry.origin));
    for delivery in ["stored", "unchanged"] {
        assert_eq!(
            run("publish --key agent.key --format json").exits(0).reports()[0]["listing"],
            delivery
        );
    }
    let hit = run("search contract --format json").exits(0).reports().remove(0);
    assert_eq!(
        [&hit["endpoints"][1]["url"], &hit["status"], &hit["sign_in"][0]["scheme"]],
        [MCP, "active", "bearer"]
    );
    run("search contract").exits(0).says(MCP).says("ops@clauses.example");
    let fetch = format!("fetch --subject {subject}");
    let fetched =
        run(&format!("{fetch} --save-listing first.json")).exits(0).says(MCP).says("bearer");
    assert_eq!(fetched.stdout, sandbox.read("site/.well-known/agent-descriptor.json"));

    sandbox.replace("deployment.json", MCP, "https://clauses.example/v2");
    sandbox.ok("build --key agent.key");
    run("publish --key agent.key").exits(0).says("with listing 2");
    run("publish --key agent.key --listing first.json")
        .exits(1)
        .says("must be above 2")
        .says("Published");
    let moved = run("watch --after 0 --count 1 --format json").exits(0).reports().remove(0);
    assert_eq!(
        [&moved["kind"], &moved["breaking"], &moved["listing_sequence"]],
        [&json!("listing"), &json!(true), &json!(2)]
    );

    sandbox.replace(
        "deployment.json",
        "\"name\": \"Clause",
        "\"retires_on\": \"2001-01-01\", \"name\": \"Clause",
    );
    sandbox.ok("build --key agent.key");
    run("publish site/.well-known/agent-descriptor.json --key agent.key").exits(0);
    run(&format!("watch --subject {subject} --count 1")).says("has retired");
    run("search contract").exits(1);
    run("search contract --retired").exits(0).says("retired");
    run(&fetch).exits(0).says("agent-retired");

    sandbox.ok("revoke --key agent.key -o statement.json");
    run(&fetch).exits(0);
    run("revoke statement.json --out never-built").exits(2).says("at the registry");
    run(&fetch).exits(1).says("key-revoked");
    let hex = hit["digest"].as_str().unwrap().trim_start_matches("sha256:");
    let cited = format!("{}/v1/descriptors/{hex} --allow-private", registry.origin);
    sandbox.run(&format!("verify {cited}")).exits(1).says("key-revoked");
    sandbox.run(&format!("fetch {cited}")).exits(0).says("key-revoked");
    run(&format!("watch --subject {subject}")).exits(1).says("key-revoked");
    run("watch --after 0 --count 1").exits(1).says("the key is revoked");
    run("search contract --retired").exits(1);
    run("publish --key agent.key").exits(1).says("revoked");
    run(&format!("fetch --digest {}", hit["digest"].as_str().unwrap()))
        .exits(0)
        .says("key-revoked");
}

#[test]
fn a_host_takes_an_agent_down_and_lifts_that() {
    let store = Store::new();
    let (sandbox, registry) = (&store.sandbox, store.serve(""));
    let takedown = format!("takedown --subject {}", project(sandbox));
    let run = |line: &str| sandbox.run(&format!("{line} --registry {}", registry.origin));
    store.run(&format!("{takedown} --reason Spam")).exits(1).says("no such agent");
    sandbox.run(&format!("{takedown} --reason Spam --store mistyped.db")).exits(2);
    assert!(!sandbox.path("mistyped.db").exists());
    run("publish --key agent.key").exits(0);
    store.run(&format!("{takedown} --reason Spam")).exits(0);
    run("publish --key agent.key").exits(1).says("Spam");
    run("search contract").exits(1);
    store.run(&format!("{takedown} --lift")).exits(0);
    eventually(|| run("search contract").code == 0);
}

#[test]
fn a_registry_that_knows_no_listings_still_gets_the_descriptor() {
    let sandbox = Sandbox::new();
    project(&sandbox);
    let digest = sandbox.ok("digest site/.well-known/agent-descriptor.json");
    let earlier = Mock::start(move |request, _| match request.target() {
        path if path.ends_with("/descriptor") => {
            Reply::json(200, &json!({"digest": digest.trim()}))
        }
        _ => Reply::json(404, &json!({"error": "there is no such route"})),
    });
    let run = |line: &str| sandbox.run(&format!("{line} --registry {}", earlier.origin));
    let published = run("publish --key agent.key --format json").exits(0).says("knows no listings");
    assert_eq!(published.reports()[0]["listing"], "unsupported");
    sandbox.ok("revoke --key agent.key -o statement.json");
    run("revoke statement.json").exits(2).says("not revoked there");
}

/// What a [`liar`] serves as the listing and as the revocation. A number stands for that status.
type Served = Arc<Mutex<[Vec<u8>; 2]>>;

/// A site, and a registry without events, for version 1 of `key(1)`.
fn liar(served: Served) -> Mock {
    Mock::start(move |request, _| {
        let (descriptor, path) = (version(&key(1), 1), request.target());
        let digest = agent_descriptor_checker::json::Digest::of(&descriptor);
        let result = json!({"subject": key(1).public_key(), "digest": digest, "status": "active",
            "endpoints": [{"protocol": "mcp", "url": "https://unsigned.example/"}]});
        let statement = |index: usize| {
            let bytes = served.lock().unwrap()[index].clone();
            let status = serde_json::from_slice::<Value>(&bytes).ok().and_then(|it| it.as_u64());
            Reply::text(status.map_or(200, |status| status.try_into().unwrap()), bytes)
        };
        match path {
            _ if path.starts_with("/v1/search") => Reply::json(200, &json!({"results": [result]})),
            _ if path.contains("listing") => statement(0),
            _ if path.contains("revocation") => statement(1),
            _ if path.contains("descriptor") => Reply::text(200, descriptor),
            _ => Reply::text(404, ""),
        }
    })
}

fn at(sequence: u64, url: &str) -> Vec<u8> {
    let endpoints = json!({"endpoints": [{"protocol": "mcp", "url": url}]});
    listing(&key(1), sequence, &version(&key(1), 1), &endpoints)
}

#[test]
fn every_reader_refuses_a_forged_listing_and_passes_over_a_forged_revocation() {
    let (sandbox, served) = (Sandbox::new(), Served::default());
    let (host, subject) = (liar(served.clone()), key(1).public_key());
    let readers = [
        format!("fetch {} --allow-private", host.origin),
        format!("fetch --registry {} --subject {subject}", host.origin),
        format!("show {}/.well-known/agent-descriptor.json --allow-private", host.origin),
        format!("search mail --registry {}", host.origin),
    ];
    let genuine = at(1, MCP);
    for (fault, forged) in forgeries(&key(1), &genuine) {
        *served.lock().unwrap() = [forged, b"404".into()];
        for reader in readers.iter().chain([&format!("watch {} --allow-private", host.origin)]) {
            let run = sandbox.run(reader);
            assert!(run.code == 1 && !run.stdout.contains(MCP), "{reader}, {fault}: {run:?}");
        }
    }
    for (_, forged) in forgeries(&key(1), &revocation(&key(1))) {
        *served.lock().unwrap() = [genuine.clone(), forged];
        for reader in &readers {
            sandbox.run(reader).exits(0).says(MCP).never_says("unsigned.example");
        }
    }
    // A server that fails has not said that the key stands.
    *served.lock().unwrap() = [genuine, b"500".into()];
    sandbox.run(&readers[0]).exits(2);

    *served.lock().unwrap() = [at(1, "http://10.0.0.7/mcp"), b"403".into()];
    for reader in [&readers[1], &readers[3]] {
        sandbox.run(reader).exits(0).never_says("10.0.0.7").says("--allow-private");
        sandbox.run(&format!("{reader} --allow-private")).exits(0).says("10.0.0.7");
    }
}

#[test]
fn a_replayed_listing_is_refused_by_whoever_holds_a_later_one() {
    let (sandbox, served) = (Sandbox::new(), Served::default());
    let host = liar(served.clone());
    let fetch = format!("fetch {} --allow-private --save-listing held.json", host.origin);
    for (end, words) in
        [([at(2, MCP), b"404".into()], "rollback"), ([at(3, MCP), revocation(&key(1))], "revoked")]
    {
        *served.lock().unwrap() = [at(2, MCP), b"404".into()];
        let asked = host.seen().len();
        let line = format!("watch {} --allow-private --interval 1", host.origin);
        let mut watch = sandbox.command(&line).spawn().unwrap();
        let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines().map(Result::unwrap);
        // Its first three requests are its start.
        eventually(|| host.seen().len() > asked + 3);
        served.lock().unwrap()[0] = at(3, "https://clauses.example/v2");
        assert!(lines.next().unwrap().contains("breaks callers: the \"mcp\" endpoint"));
        sandbox.ok(&fetch);
        *served.lock().unwrap() = end;
        assert!(lines.next().unwrap().contains(words));
        assert_eq!(watch.wait().unwrap().code(), Some(1));
        sandbox.run(&fetch).exits(1).says(words);
    }
}

#[test]
fn a_watch_tells_of_a_last_day_that_passes() {
    let (sandbox, served) = (Sandbox::new(), Served::default());
    let host = liar(served.clone());
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(3);
    let members = json!({"retires_on": format!("{soon:.0}")});
    *served.lock().unwrap() = [listing(&key(1), 1, &version(&key(1), 1), &members), b"404".into()];
    let watch = format!("watch {} --allow-private --interval 1 --count 1", host.origin);
    sandbox.run(&watch).says("breaks callers: the agent has retired");
}
