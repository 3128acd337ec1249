use std::{
    io::{BufRead, BufReader, Read},
    net::TcpStream,
};

use agent_descriptor_checker::json::Digest;
use serde_json::json;
use testkit::{
    database::Database,
    documents::{key, version},
    http::{Message, connect, request},
    replica::Replica,
};

#[test]
fn every_route_serves_what_was_stored() {
    let (database, key, other) = (Database::empty(), key(1), key(2));
    let registry = Replica::configured(&database, |config| {
        config.hosts.insert("sorter.example".into(), key.public_key());
    });
    let (old, new) = (version(&key, 1), [b"\xEF\xBB\xBF", &*version(&key, 2), b"\r\n"].concat());
    for (key, bytes) in [(&key, &old), (&key, &new), (&other, &version(&other, 1))] {
        registry.publish(key, bytes);
    }
    let (agent, hex) = (format!("/v1/agents/{}", key.public_key()), Digest::of(&new).to_hex());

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
        registry
            .get_with(
                &format!("{agent}/descriptor"),
                "if-none-match",
                &format!("\"x\", W/\"{hex}\"")
            )
            .target(),
        "304"
    );
    assert_eq!(
        registry.get_with("/.well-known/agent-descriptor.json", "host", "sorter.EXAMPLE:443").body,
        new
    );
    assert_eq!(
        registry.get_with("/.well-known/agent-descriptor.json", "host", "other.example").target(),
        "404"
    );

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

    registry.send("listing", &key, &testkit::documents::listing(&key, 1, &new, &json!({})));
    let document = registry.get("/openapi.json").json();
    let mut paths: Vec<_> = document["paths"].as_object().unwrap().keys().collect();
    paths.retain(|path| document["paths"][path]["get"].is_object());
    paths.sort_by_key(|path| path.contains("revocation"));
    for path in paths {
        if path.contains("revocation") {
            registry.send("revocation", &key, &testkit::documents::revocation(&key));
        }
        let line = format!(
            "GET {}",
            path.replace("{key}", &key.public_key().to_string()).replace("{digest}", &hex)
        );
        let mut answer =
            connect(&registry.origin, &line, &[("host", "sorter.example")], b"").unwrap();
        assert_eq!(Message::read_head(&mut answer).unwrap().target(), "200", "{path}");
    }
}

#[test]
fn every_error_is_json_that_a_browser_may_read() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    for (line, status) in [
        ("GET /v1/descriptors/%ff", "404"),
        ("GET /v1/agents/%ff/history", "404"),
        ("GET /v1/agents/%ff/agentdoc.html", "404"),
        ("PUT /v1/agents/%ff/descriptor", "404"),
        ("GET /%ff", "404"),
        ("GET /v1/agents?after=%ff", "400"),
        ("GET /v1/events?subject=%ff", "400"),
        ("POST /healthz", "405"),
        ("GET /two words", "400"),
        (&format!("GET /healthz HTTP/1.1\r\n{}last:", "x: y\r\n".repeat(200)), "431"),
    ] {
        let answer = request(&registry.origin, line, &[], b"").unwrap();
        assert_eq!((answer.target(), answer.json()["error"].is_string()), (status, true), "{line}");
        assert!(answer.headers["content-type"].starts_with("application/json"));
        assert_eq!(answer.headers["access-control-allow-origin"], "*");
    }
    assert!(registry.get("/").headers["access-control-expose-headers"].contains("retry-after"));
    let mut events = connect(&registry.origin, "GET /v1/events", &[], b"").unwrap();
    assert_eq!(Message::read_head(&mut events).unwrap().headers["x-accel-buffering"], "no");
}

#[test]
fn metrics_keep_their_names_and_types() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    registry.get("/nothing");
    let text = String::from_utf8(registry.get("/metrics").body).unwrap();
    for line in [
        "registry_store_up 1",
        "registry_subscribers 0",
        "# TYPE registry_responses_total counter",
        r#"registry_responses_total{status="4xx"} 1"#,
        r#"registry_response_seconds_bucket{le="10"} 1"#,
        r#"registry_response_seconds_bucket{le="+Inf"} 1"#,
        "registry_response_seconds_count 1",
        r#"registry_timed_out_total{limit="store-lock"} 0"#,
    ] {
        assert!(text.lines().any(|known| known == line), "no {line} in\n{text}");
    }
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
    let (database, key) = (Database::empty(), key(1));
    let (first, second) = (Replica::start(&database), Replica::start(&database));
    let mut stream = first.subscribe(&[]);
    (1..=2).for_each(|number| second.publish(&key, &version(&key, number)));
    let id = next_event(&mut stream, &version(&key, 2));

    first.stop();
    let mut rest = String::new();
    stream.read_to_string(&mut rest).unwrap();
    assert!(
        rest.ends_with("0\r\n\r\n"),
        "shutting down ends the stream with its last chunk: {rest:?}"
    );

    (3..=4).for_each(|number| second.publish(&key, &version(&key, number)));
    let restarted = Replica::start(&database);
    let mut stream = restarted.subscribe(&[("last-event-id", &id)]);
    for number in [3, 4] {
        assert!(next_event(&mut stream, &version(&key, number)).starts_with(&format!("{number}-")));
    }
}
