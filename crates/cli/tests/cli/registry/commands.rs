use std::{io::Read, net::TcpStream};

use agent_descriptor_checker::json::Digest;
use serde_json::json;
use testkit::{
    documents::{key, version},
    endpoint::exceeded,
    http::request,
};

use super::Store;
use crate::sandbox::{Run, workspace};

#[test]
fn publish_and_fetch_carry_exact_bytes() {
    let (store, key, other) = (Store::new(), key(1), key(2));
    let sandbox = &store.sandbox;
    sandbox.write("tokens", format!("not-a-real-token-1 {}\n", key.public_key()));
    let registry = store.serve("--tokens tokens");
    let at = format!("--registry {}", registry.origin);
    sandbox.write("agent.key", key.to_seed());
    for (name, bytes) in [
        ("1.json", version(&key, 1)),
        ("2.json", version(&key, 2)),
        ("other.json", version(&other, 1)),
    ] {
        sandbox.write(name, bytes);
    }
    sandbox.ok(&format!("publish 1.json {at} --key agent.key"));
    sandbox
        .run(&format!("publish other.json {at} --key agent.key"))
        .exits(1)
        .says("subject-mismatch");
    let hosted = |file, token| {
        Run::of(
            sandbox.command(&format!("publish {file} {at}")).env("AGENT_DESCRIPTOR_TOKEN", token),
            b"",
        )
        .never_says(token)
    };
    hosted("2.json", "not-a-real-token-2").exits(1).says("401");
    hosted("other.json", "not-a-real-token-1").exits(1).says("401");
    hosted("2.json", "not-a-real-token-1").exits(0);

    assert_eq!(
        sandbox.ok(&format!("fetch {at} --subject {}", key.public_key())),
        sandbox.read("2.json")
    );
    assert_eq!(
        sandbox.ok(&format!("fetch {at} --digest {}", Digest::of(&version(&key, 1)))),
        sandbox.read("1.json")
    );
    // The proof names the origin that was typed, whatever the server goes by.
    let renamed = store.serve("--public-url https://registry.example");
    sandbox
        .run(&format!("publish 2.json --registry {} --key agent.key", renamed.origin))
        .exits(1)
        .says("https://registry.example");
}

#[test]
fn watch_starts_after_the_event_that_is_named() {
    let (store, key) = (Store::new(), key(1));
    let registry = store.serve("");
    (1..=3).for_each(|number| registry.publish(&key, &version(&key, number)));
    let watch = |after: &str| {
        let line = format!("watch --registry {} --count 1 --format json", registry.origin);
        store.sandbox.run(&format!("{line} --after {after}")).exits(0).reports().remove(0)
    };
    let watched = watch(watch("0")["event_id"].as_str().unwrap());
    assert_eq!(
        [&watched["digest"], &watched["signature"]],
        [&json!(Digest::of(&version(&key, 3))), &json!("verified")]
    );
}

#[test]
fn watch_from_a_cursor_catches_up_after_a_restore() {
    let (store, key) = (Store::new(), key(1));
    let registry = store.serve("");
    let watch = |after: &str, count: u32| {
        let at = &registry.origin;
        let line = format!("watch --registry {at} --after {after} --count {count} --format json");
        store.sandbox.run(&line).exits(0)
    };
    (1..=2).for_each(|number| registry.publish(&key, &version(&key, number)));
    let seen = watch("0", 1).reports().remove(0);
    assert_eq!(seen["event_id"], seen["cursor"]);

    store.database.rewind(1);
    (3..=4).for_each(|number| registry.publish(&key, &version(&key, number)));
    let told = watch(seen["cursor"].as_str().unwrap(), 3).says("was rewound").reports();
    let digests: Vec<_> = told.iter().map(|report| report["digest"].clone()).collect();
    assert_eq!(digests, [1, 3, 4].map(|number| json!(Digest::of(&version(&key, number)))));
}

#[test]
fn each_flag_of_serve_takes_effect() {
    let (store, key, other) = (Store::new(), key(1), key(2));
    let one = version(&key, 1);
    let hosting = store.serve(&format!("--host Sorter.example={}", key.public_key()));
    hosting.publish(&key, &one);
    assert_eq!(
        hosting.get_with("/.well-known/agent-descriptor.json", "host", "sorter.example").body,
        one
    );

    store.sandbox.write("allowed", format!("# ours\r\n{}\r\n", other.public_key()));
    for (flags, expected) in [
        ("--max-bytes 100", "413 max-bytes"),
        ("--max-versions 1", "429 max-versions"),
        (&format!("--max-store-bytes {}", 2 * one.len() - 1), "413 max-store-bytes"),
        ("--max-subject-bytes 1", "413 max-subject-bytes"),
        ("--allowed-subjects allowed", "403 allowed-subjects"),
        ("--rate 0 --limit-loopback", "429 rate"),
    ] {
        assert_eq!(exceeded(&store.serve(flags).put(&key, &version(&key, 2), 2)), expected);
    }

    let page = format!("/v1/agents/{}/agentdoc.html", key.public_key());
    assert_eq!(exceeded(&store.serve("--max-page-bytes 99").get(&page)), "422 max-page-bytes");

    let timeouts = "--header-timeout 1 --request-timeout 1";
    let registry =
        store.serve(&format!("--max-subscribers 0 --rate 0 --client-header x-client {timeouts}"));
    assert_eq!(exceeded(&registry.get("/v1/events")), "429 max-subscribers");
    assert_eq!(exceeded(&registry.get_with("/healthz", "x-client", "192.0.2.7")), "429 rate");
    let write = format!("PUT /v1/agents/{}/descriptor", key.public_key());
    let stalled = request(&registry.origin, &write, &[("transfer-encoding", "chunked")], b"");
    assert_eq!(exceeded(&stalled.unwrap()), "408 request-timeout");
    let mut silent = TcpStream::connect(registry.origin.trim_start_matches("http://")).unwrap();
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}

#[test]
fn the_manual_lists_every_limit_that_is_counted() {
    let manual = std::fs::read_to_string(workspace("docs/registry.md")).unwrap();
    let store = Store::new();
    let metrics = String::from_utf8(store.serve("").get("/metrics").body).unwrap();
    let limits: Vec<_> =
        metrics.split("{limit=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(limits.len() > 10, "{metrics}");
    for limit in limits {
        let rows = [format!("\n| `--{limit}` |"), format!("\n| `{limit}` |")];
        assert!(rows.iter().any(|row| manual.contains(row)), "{limit}");
    }
}

#[test]
fn a_database_that_never_answers_is_given_up() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let store = format!("postgres://u@{}/d?connect_timeout=1", silent.local_addr().unwrap());
    let run = Store::new().sandbox.run(&format!("export --store {store}"));
    run.exits(2).says("waited 1s for a new connection");
}

#[test]
fn a_store_that_cannot_be_opened_is_a_failure_to_run() {
    let store = Store::new();
    drop(store.serve(""));
    store.database.execute("INSERT INTO registry_migrations VALUES (99)");
    store.run("serve --listen 127.0.0.1:0").exits(2).says("newer release");
    let sandbox = &store.sandbox;
    sandbox
        .run("serve --listen 127.0.0.1:0 --store deployment.json")
        .exits(2)
        .says("not a database");
    sandbox.run("export --store missing.db").exits(2);
    sandbox
        .run("serve --store password=open-sesame")
        .exits(2)
        .says("postgres://")
        .never_says("sesame");
}

#[test]
fn export_and_import_move_a_store_and_say_how_it_went() {
    let (store, key) = (Store::new(), key(1));
    let (registry, sandbox) = (store.serve(""), &store.sandbox);
    (1..=2).for_each(|number| registry.publish(&key, &version(&key, number)));
    store.run("export -o all.jsonl").exits(0);
    let export = sandbox.read("all.jsonl");
    sandbox.write("cut.jsonl", export.lines().take(2).collect::<Vec<_>>().join("\n"));
    sandbox.run("import cut.jsonl").exits(1).says("line 3: the export is cut short");
    sandbox.run("import all.jsonl").exits(0).says("2 new records");
    assert_eq!(sandbox.ok("export"), export);
}

#[test]
fn behind_two_proxies_each_client_has_its_own_limits() {
    let store = Store::new();
    let registry = store.serve("--max-subscribers 4 --trusted-proxy 198.51.100.0/24,10.0.0.2");
    let chain = |client| format!("127.0.0.1, {client}, 198.51.100.9, 10.0.0.2");
    let _held = ["192.0.2.7", "192.0.2.8"]
        .map(|client| registry.subscribe(&[("x-forwarded-for", &chain(client))]));
    let again = registry.get_with("/v1/events", "x-forwarded-for", &chain("192.0.2.7"));
    assert_eq!(again.target(), "429");
    store.run("serve --trusted-proxy proxy.example").exits(2).says("10.0.0.0/8");
    store.run("serve --client-header X-Forwarded-For:").exits(2).says("a header's name");
}
