//! Costly work and large bodies are bounded, and leave cheap requests their answers.

use std::{
    io::{BufReader, Write},
    net::TcpStream,
    thread,
    time::Duration,
};

use data_encoding::BASE64;
use serde_json::{Value, json};
use testkit::{
    database::Database,
    documents::{bound, crowded, key, padded, version},
    endpoint::exceeded,
    eventually,
    http::{Message, connect},
    replica::Replica,
};

const NEVER: Duration = Duration::from_mins(10);

fn page(byte: u8, format: &str) -> String {
    format!("/v1/agents/{}/agentdoc.{format}", key(byte).public_key())
}

/// It indexes only when asked, so only requests take its workers.
fn without_a_queue(database: &Database) -> Replica {
    Replica::configured(database, |config| (config.limits.max_queue, config.no_index) = (0, true))
}

#[test]
fn a_flood_of_searches_is_shed_and_a_write_is_not() {
    let database = Database::empty();
    let registry = without_a_queue(&database);
    registry.publish(&key(1), &crowded(&key(1), 1, 15_000));
    eventually(|| registry.get("/v1/search").json()["indexing"].is_null());
    let search = |_| connect(&registry.origin, "POST /v1/search?q=sort", &[], b"{}").unwrap();
    let sent: Vec<_> = (0..8).map(search).collect();
    registry.publish(&key(2), &version(&key(2), 1));
    let answers = sent.into_iter().map(|mut connection| Message::read(&mut connection).unwrap());
    let shed: Vec<_> = answers.filter(|answer| answer.target() != "200").collect();
    assert!((1..8).contains(&shed.len()), "{}", shed.len());
    assert!(shed.iter().all(|answer| exceeded(answer) == "503 max-queue"));
}

#[test]
fn a_flood_of_costly_writes_is_shed_and_a_small_write_is_not() {
    let database = Database::empty();
    let registry = without_a_queue(&database);
    let flood: Vec<_> = (1..=8).map(|byte| (key(byte), crowded(&key(byte), 1, 15_000))).collect();
    let sent: Vec<_> = flood.iter().map(|(key, bytes)| registry.begin_put(key, bytes, 1)).collect();
    registry.publish(&key(99), &version(&key(99), 1));

    let mut shed = 0;
    for (mut connection, (key, _)) in sent.into_iter().zip(&flood) {
        let answer = Message::read(&mut connection).unwrap();
        if answer.target() != "200" {
            assert_eq!(
                (&*exceeded(&answer), &*answer.headers["retry-after"]),
                ("503 max-queue", "1")
            );
            assert_eq!(registry.length(key), 0);
            shed += 1;
        }
    }
    assert!((1..8).contains(&shed), "{shed}");
    assert_eq!(registry.metric(r#"shed_total{limit="max-queue"}"#), shed);
}

#[test]
fn work_whose_client_has_gone_is_dropped() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| config.limits.queue_timeout = NEVER);
    let flood: Vec<_> = (1..=12).map(|byte| (key(byte), crowded(&key(byte), 1, 15_000))).collect();
    let sent: Vec<_> = flood.iter().map(|(key, bytes)| registry.begin_put(key, bytes, 1)).collect();
    eventually(|| registry.metric("queued") >= 4);
    drop(sent);
    eventually(|| registry.metric("queued") == 0);
    assert!(registry.metric("abandoned_total") > 0 && registry.metric("versions") < 12);
}

#[test]
fn a_page_is_rendered_once_for_many_readers_and_again_for_a_new_version() {
    let database = Database::empty();
    let registry = without_a_queue(&database);
    registry.publish(&key(1), &crowded(&key(1), 1, 1000));
    thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| assert_eq!(registry.get(&page(1, "html")).target(), "200"));
        }
    });
    assert_eq!(registry.metric("pages_rendered_total"), 1);
    assert_eq!(registry.get(&page(1, "json")).json()["agentdoc"], "v1");

    registry.publish(&key(1), &bound(&key(1), &json!({"does": "Files letters."})));
    assert!(
        String::from_utf8(registry.get(&page(1, "html")).body).unwrap().contains("Files letters.")
    );
}

#[test]
fn a_page_that_is_too_large_is_refused_and_its_descriptor_is_still_served() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| {
        (config.limits.queue_timeout, config.limits.request_timeout) = (NEVER, NEVER);
    });
    // The second is 20 KB, and its modes are repeated for every offering.
    let mut repeated: Value = serde_json::from_slice(&crowded(&key(2), 1, 450)).unwrap();
    repeated["default_input_modes"] = (0..450).map(|number| format!("text/x{number}")).collect();
    for (byte, bytes) in [(1, crowded(&key(1), 1, 30_000)), (2, repeated.to_string().into())] {
        registry.publish(&key(byte), &bytes);
        for format in ["html", "json"] {
            assert_eq!(exceeded(&registry.get(&page(byte, format))), "422 max-page-bytes");
        }
        assert_eq!(registry.by_digest(&bytes).body, bytes);
    }
    assert_eq!(registry.metric("pages_rendered_total"), 0);

    registry.publish(&key(3), &version(&key(3), 1));
    let just_short = registry.get(&page(3, "html")).body.len() - 100;
    let strict = Replica::configured(&database, |config| config.limits.max_page_bytes = just_short);
    assert_eq!(exceeded(&strict.get(&page(3, "html"))), "422 max-page-bytes");
}

#[test]
fn a_large_version_is_read_whole_by_many_at_once() {
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::configured(&database, |config| config.limits.queue_timeout = NEVER);
    let large = padded(&key, 1, 300_000);
    registry.publish(&key, &large);
    let show = format!("/v1/agents/{}/show", key.public_key());
    thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| {
                assert!(registry.by_digest(&large).body == large);
                assert!(registry.get(&show).json()["descriptor"] == BASE64.encode(&large));
            });
        }
    });
}

/// A write with no key whose body stops one byte short, after so many.
fn stalled_upload(registry: &Replica, bytes: usize) -> BufReader<TcpStream> {
    let mut stream = TcpStream::connect(registry.origin.trim_start_matches("http://")).unwrap();
    let path = format!("/v1/agents/{}/descriptor", key(9).public_key());
    write!(stream, "PUT {path} HTTP/1.1\r\ncontent-length: {}\r\n\r\n", bytes + 1).unwrap();
    stream.write_all(&vec![b' '; bytes]).unwrap();
    BufReader::new(stream)
}

#[test]
fn stalled_uploads_give_up_their_memory_and_block_no_write() {
    for limit_loopback in [false, true] {
        let (database, key) = (Database::empty(), key(1));
        let registry = Replica::configured(&database, |config| {
            (config.limits.max_upload_bytes, config.limits.request_timeout) = (1_000_000, NEVER);
            (config.limits.limit_loopback, config.limits.rate) = (limit_loopback, u32::MAX);
        });
        // The small ones reach the quarter that large ones leave.
        let sizes = [400_000; 5].into_iter().chain([20_000; 100]);
        let stalled: Vec<_> =
            sizes.map(|bytes| (bytes, stalled_upload(&registry, bytes))).collect();
        registry.publish(&key, &version(&key, 1));
        // Some of the flood may still be arriving, and so be no slower than this body.
        eventually(|| registry.put(&key, &padded(&key, 2, 900_000), 2).target() == "200");

        let mut kept = 0;
        for (bytes, mut connection) in stalled {
            connection.get_mut().write_all(b" ").unwrap();
            let answer = Message::read(&mut connection).unwrap();
            match answer.target() {
                "401" => kept += bytes,
                _ => assert_eq!(exceeded(&answer), "503 max-upload-bytes"),
            }
        }
        assert!(kept <= 1_000_000, "{kept}");
    }
}

#[test]
fn a_client_that_does_not_read_is_refused_before_any_other() {
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::configured(&database, |config| {
        (config.limits.max_answer_bytes, config.limits.send_timeout) = (3_000_000, NEVER);
        (config.client_header, config.limits.rate) = (Some("x-client".into()), u32::MAX);
    });
    registry.publish(&key, &padded(&key, 1, 900_000));
    let path = format!("/v1/agents/{}/descriptor", key.public_key());
    let mut unread = TcpStream::connect(registry.origin.trim_start_matches("http://")).unwrap();
    let is_refused = |client| registry.get_with(&path, "x-client", client).target() != "200";
    eventually(|| {
        write!(unread, "GET {path} HTTP/1.1\r\nx-client: 192.0.2.7\r\n\r\n").unwrap();
        (0..3).all(|_| is_refused("192.0.2.7"))
    });
    assert!(!is_refused("192.0.2.8"));
    drop(unread);
    eventually(|| !is_refused("192.0.2.7"));
}

#[test]
fn unread_answers_hold_only_so_much_memory() {
    let (database, small, key) = (Database::empty(), key(2), key(1));
    let registry = Replica::configured(&database, |config| {
        (config.limits.max_answer_bytes, config.limits.send_timeout) = (1_100_000, NEVER);
    });
    registry.publish(&small, &version(&small, 1));
    let large = padded(&key, 1, 900_000);
    registry.publish(&key, &large);
    let line = format!("GET /v1/agents/{}/descriptor", key.public_key());
    let mut unread = connect(&registry.origin, &line, &[], b"").unwrap();
    // It asks until the system's own buffers are full, and an answer has to wait in memory.
    eventually(|| {
        write!(unread.get_mut(), "{line} HTTP/1.1\r\n\r\n").unwrap();
        (0..3).all(|_| registry.by_digest(&large).json()["limit"] == "max-answer-bytes")
    });
    assert_eq!(registry.by_digest(&version(&small, 1)).target(), "200");
    drop(unread);
    eventually(|| registry.by_digest(&large).body == large);
}
