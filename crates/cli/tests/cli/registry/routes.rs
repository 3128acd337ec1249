use std::{
    io::{BufRead, BufReader, Read},
    net::TcpStream,
    process::Command,
};

use agent_descriptor_checker::json::Digest;
use serde_json::json;

use super::{Replica, Store, key, version};
use crate::mock::{Message, connect, request};

#[test]
fn every_route_serves_what_was_stored() {
    let (store, key, other) = (Store::new(), key(1), key(2));
    let registry = store.serve(&format!("--host Sorter.example={}", key.public_key()));
    let (old, new) = (version(&key, 1), [b"\xEF\xBB\xBF", &*version(&key, 2), b"\r\n"].concat());
    for (key, bytes) in [(&key, &old), (&key, &new), (&other, &version(&other, 1))] {
        registry.publish(key, bytes);
    }
    let (agent, hex) = (format!("/v1/agents/{}", key.public_key()), Digest::of(&new).to_hex());
    let with = |path: &str, name, value: &str| {
        request(&registry.origin, &format!("GET {path}"), &[(name, value)], b"").unwrap()
    };

    let current = registry.get(&format!("{agent}/descriptor"));
    assert_eq!(current.body, new);
    let headers = [
        "content-type",
        "cache-control",
        "etag",
        "x-descriptor-digest",
        "access-control-allow-origin",
    ]
    .map(|name| &*current.headers[name]);
    assert_eq!(
        headers,
        ["application/json; charset=utf-8", "no-cache", &format!("\"{hex}\""), &hex, "*"]
    );
    let earlier = registry.by_digest(&old);
    assert_eq!(
        (&earlier.body, &*earlier.headers["cache-control"]),
        (&old, "public, max-age=31536000, immutable")
    );
    assert_eq!(
        with(&format!("{agent}/descriptor"), "if-none-match", &format!("\"x\", W/\"{hex}\""))
            .target(),
        "304"
    );
    assert_eq!(with("/.well-known/agent-descriptor.json", "host", "sorter.EXAMPLE:443").body, new);
    assert_eq!(with("/.well-known/agent-descriptor.json", "host", "other.example").target(), "404");

    let shown = registry.get(&format!("{agent}/show")).json();
    assert_eq!(
        (&shown["digest"], &shown["descriptor"].as_str().unwrap()[..4]),
        (&json!(hex), "77u/")
    );
    let page = registry.get(&format!("{agent}/history?limit=1")).json();
    assert_eq!(
        [&page["length"], &page["next"], &page["versions"][0]["digest"]],
        [&json!(2), &json!(1), &json!(Digest::of(&old).to_hex())]
    );
    let first = registry.get("/v1/agents?limit=1").json();
    let rest =
        registry.get(&format!("/v1/agents?after={}", first["next"].as_str().unwrap())).json();
    assert_eq!((rest["agents"].as_array().unwrap().len(), &rest["next"]), (1, &json!(null)));
    assert_ne!(first["agents"][0], rest["agents"][0]);
    assert!(
        String::from_utf8(registry.get("/metrics").body)
            .unwrap()
            .contains("\nregistry_versions 3\n")
    );
    assert!(registry.by_digest(b"").json()["error"].is_string());

    for path in registry.get("/openapi.json").json()["paths"].as_object().unwrap().keys() {
        let line = format!(
            "GET {}",
            path.replace("{key}", &key.public_key().to_string()).replace("{digest}", &hex)
        );
        let mut answer =
            connect(&registry.origin, &line, &[("host", "sorter.example")], b"").unwrap();
        assert_eq!(Message::read_head(&mut answer).unwrap().target(), "200", "{path}");
    }
}

fn subscribe(replica: &Replica, headers: &[(&str, &str)]) -> BufReader<TcpStream> {
    let mut stream = connect(&replica.origin, "GET /v1/events", headers, b"").unwrap();
    assert_eq!(Message::read_head(&mut stream).unwrap().target(), "200");
    stream
}

/// The id of the next event, which must be for these bytes.
fn next_event(stream: &mut BufReader<TcpStream>, bytes: &[u8]) -> String {
    let lines: Vec<_> = stream
        .lines()
        .map(Result::unwrap)
        .take_while(|line| line != "event: descriptor_updated")
        .collect();
    assert!(stream.lines().next().unwrap().unwrap().contains(&Digest::of(bytes).to_hex()));
    lines.last().unwrap().strip_prefix("id: ").unwrap().into()
}

#[test]
fn events_resume_across_restarts_with_none_lost() {
    let (store, key) = (Store::new(), key(1));
    let (mut first, second) = (store.serve(""), store.serve(""));
    let mut stream = subscribe(&first, &[]);
    (1..=2).for_each(|number| second.publish(&key, &version(&key, number)));
    let id = next_event(&mut stream, &version(&key, 2));

    assert!(Command::new("kill").arg(first.process.id().to_string()).status().unwrap().success());
    assert!(
        first.process.wait().unwrap().success(),
        "SIGTERM ends the open stream, and then the process"
    );
    (3..=4).for_each(|number| second.publish(&key, &version(&key, number)));
    let restarted = store.serve("");
    let mut stream = subscribe(&restarted, &[("last-event-id", &id)]);
    assert_eq!([3, 4].map(|number| next_event(&mut stream, &version(&key, number))), ["3", "4"]);

    let watched = store
        .sandbox
        .run(&format!("watch --registry {} --after 3 --count 1 --format json", second.origin))
        .exits(0)
        .reports();
    assert_eq!(
        [&watched[0]["digest"], &watched[0]["signature"]],
        [&json!(Digest::of(&version(&key, 4))), &json!("verified")]
    );
}

#[test]
fn each_limit_names_itself() {
    let (store, key, other) = (Store::new(), key(1), key(2));
    let one = version(&key, 1);
    store.serve("").publish(&key, &one);
    store.sandbox.write("allowed", format!("# ours\r\n{}\r\n", other.public_key()));
    let refusal = |answer: Message| {
        format!("{} {}", answer.target(), answer.json()["limit"].as_str().unwrap())
    };
    for (flags, expected) in [
        ("--max-bytes 100", "413 max-bytes"),
        ("--max-versions 1", "429 max-versions"),
        (&format!("--max-store-bytes {}", 2 * one.len() - 1), "413 max-store-bytes"),
        ("--allowed-subjects allowed", "403 allowed-subjects"),
        ("--rate 0 --limit-loopback", "429 rate"),
    ] {
        assert_eq!(refusal(store.serve(flags).put(&key, &version(&key, 2), 2)), expected);
    }

    let registry = store.serve("--max-subscribers 1 --rate 0 --client-header x-forwarded-for --header-timeout 1 --request-timeout 1");
    let _held = subscribe(&registry, &[]);
    assert_eq!(refusal(registry.get("/v1/events")), "429 max-subscribers");
    assert_eq!(
        refusal(
            request(
                &registry.origin,
                "GET /healthz",
                &[("x-forwarded-for", "127.0.0.1, 192.0.2.7")],
                b""
            )
            .unwrap()
        ),
        "429 rate"
    );
    let never_sent = [("transfer-encoding", "chunked")];
    let slow_body = request(
        &registry.origin,
        &format!("PUT /v1/agents/{}/descriptor", key.public_key()),
        &never_sent,
        b"",
    );
    assert_eq!(refusal(slow_body.unwrap()), "408 request-timeout");
    let mut silent = TcpStream::connect(registry.origin.trim_start_matches("http://")).unwrap();
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
    assert_eq!(registry.length(&key), 1);
}
