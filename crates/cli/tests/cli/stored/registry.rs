//! The SQLite store, its export, and the two files that say who may write.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    time::Duration,
};

use agent_descriptor_checker::{Bound, Options};
use agent_descriptor_client::{Client, Credential, Policy, Registry};
use serde_json::Value;

use super::support::{Sandbox, Serving};
use super::{PORTER, REVIEWER, SORTER, descriptor, hex_digest, sandbox, sign};
use crate::sandbox::workspace;

/// Each subject's history. The reviewer's ends in a rollback, and the sorter's in a file with CRLF.
const HISTORIES: [(&str, &[&str]); 3] = [
    (REVIEWER, &["reviewer-1.0.0", "reviewer-1.1.0", "reviewer-1.2.0", "reviewer-1.1.0"]),
    (SORTER, &["sorter-1.0.0", "sorter-2.0.0"]),
    (PORTER, &["porter-1.0.0"]),
];

/// The id of each event, and the version that it announces.
const EVENTS: [(u64, &str); 4] =
    [(3, "reviewer-1.1.0"), (5, "reviewer-1.2.0"), (6, "sorter-2.0.0"), (7, "reviewer-1.1.0")];

fn get(registry: &Serving, path: &str) -> Vec<u8> {
    let mut policy = Policy::default();
    policy.allow_private = true;
    Client::new(policy).get(&format!("{}{path}", registry.url).parse().unwrap()).unwrap()
}

fn list(registry: &Serving, path: &str, member: &str) -> Vec<Value> {
    let page: Value = serde_json::from_slice(&get(registry, path)).unwrap();
    page[member].as_array().unwrap().clone()
}

fn history(registry: &Serving, subject: &str) -> Vec<Value> {
    list(registry, &format!("/v1/agents/{subject}/history"), "versions")
}

fn lines(sandbox: &Sandbox, export: &str) -> Vec<Value> {
    let text = String::from_utf8(sandbox.read(export)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn assert_whole(sandbox: &Sandbox, registry: &Serving) {
    assert_eq!(list(registry, "/v1/agents", "agents").len(), HISTORIES.len());
    let exported = lines(sandbox, "export.jsonl");
    for (subject, names) in HISTORIES {
        let versions = history(registry, subject);
        assert_eq!(versions.len(), names.len(), "{subject}");
        let entries = exported.iter().filter(|entry| entry["subject"] == subject);
        for ((version, name), entry) in versions.iter().zip(names).zip(entries) {
            let bytes = descriptor(sandbox, name);
            let digest = hex_digest(&bytes);
            assert_eq!(version["digest"], digest, "{name}");
            assert_eq!(version["sequence"], entry["sequence"], "{name}");
            assert_eq!(version["stored_at"], entry["stored_at"], "{name}");
            assert_eq!(get(registry, &format!("/v1/descriptors/{digest}")), bytes, "{name}");
        }
        let current = get(registry, &format!("/v1/agents/{subject}/descriptor"));
        assert_eq!(current, descriptor(sandbox, names.last().unwrap()), "{subject}");
    }
    let found = list(registry, "/v1/search?q=courrier", "results");
    assert!(found.iter().map(|result| &result["subject"]).eq([SORTER, PORTER]), "{found:?}");
    assert_events(sandbox, registry);
}

/// A subscriber that resumes gets the old events under their old numbers.
fn assert_events(sandbox: &Sandbox, registry: &Serving) {
    let mut stream = TcpStream::connect(registry.url.trim_start_matches("http://")).unwrap();
    // The stream never ends, so without this a lost event would hang the test.
    stream.set_read_timeout(Some(Duration::from_mins(1))).unwrap();
    stream.write_all(b"GET /v1/events HTTP/1.0\r\nLast-Event-ID: 0\r\n\r\n").unwrap();
    let mut lines = BufReader::new(stream).lines().map(Result::unwrap);
    for (id, name) in EVENTS {
        let mut last_id = None;
        let data = lines.find_map(|line| {
            if let Some(id) = line.strip_prefix("id: ") {
                last_id = id.split('-').next()?.parse().ok();
            }
            let data: Value = serde_json::from_str(line.strip_prefix("data: ")?).ok()?;
            data.get("digest").cloned()
        });
        assert_eq!(last_id, Some(id));
        assert_eq!(data.unwrap(), hex_digest(&descriptor(sandbox, name)), "event {id}");
    }
}

fn assert_history_continues(sandbox: &Sandbox, registry: &Serving) {
    let publish = format!("publish signed.json --key throwaway.seed --registry {}", registry.url);
    let before = history(registry, REVIEWER);

    // The store remembers what 1.0.0 was, so another agent cannot take that number.
    let mut changed = sandbox.json("next-draft.json");
    changed["agent_version"] = "1.0.0".into();
    sandbox.write("changed.json", &changed);
    sign(sandbox, "changed.json");
    sandbox.run(&publish, 1);

    let next = sign(sandbox, "next-draft.json");
    sandbox.run(&publish, 0);
    let after = history(registry, REVIEWER);
    let (newest, earlier) = after.split_last().unwrap();
    assert_eq!(earlier, before);
    assert_eq!(newest["sequence"], 5);
    assert_eq!(get(registry, &format!("/v1/agents/{REVIEWER}/descriptor")), next);
}

/// Today's export of `store` has the released export's lines, each of which may have gained members.
fn assert_same_export(sandbox: &Sandbox, store: &str) {
    sandbox.run(&format!("export --store {store} -o today.jsonl"), 0);
    let (released, today) = (lines(sandbox, "export.jsonl"), lines(sandbox, "today.jsonl"));
    assert_eq!((released.len(), today.len()), (8, 8));
    for (line, (released, today)) in (1..).zip(released.iter().zip(&today)) {
        for (member, value) in released.as_object().unwrap() {
            assert_eq!(today[member], *value, "`{member}` on line {line}");
        }
    }
}

/// The same history as each release stored it: in layout 1, and in layout 3 with its index.
fn each_release() -> [Sandbox; 2] {
    let later = sandbox();
    for name in ["store.sqlite", "export.jsonl", "cursor.txt"] {
        fs::copy(workspace("crates/cli/tests/stored/5427037").join(name), later.path(name))
            .unwrap();
    }
    [sandbox(), later]
}

#[test]
fn the_store_opens_whole_and_its_history_continues() {
    for sandbox in each_release() {
        let registry = sandbox.serve("--store store.sqlite");
        assert_whole(&sandbox, &registry);
        assert_history_continues(&sandbox, &registry);
    }
}

#[test]
fn the_store_exports_what_it_did() {
    for sandbox in each_release() {
        assert_same_export(&sandbox, "store.sqlite");
        sandbox.run("export --store store.sqlite -o export.jsonl", 0);
    }
}

#[test]
fn the_export_imports_whole_and_its_history_continues() {
    for sandbox in each_release() {
        sandbox.run("import export.jsonl --store new.sqlite", 0);
        assert_same_export(&sandbox, "new.sqlite");
        let registry = sandbox.serve("--store new.sqlite");
        assert_whole(&sandbox, &registry);
        assert_history_continues(&sandbox, &registry);
    }
}

#[test]
fn a_stored_cursor_still_resumes() {
    let [_, sandbox] = each_release();
    let registry = sandbox.serve("--store store.sqlite");
    let cursor = String::from_utf8(sandbox.read("cursor.txt")).unwrap();
    let next =
        sandbox.report(&format!("watch --registry {} --count 1 --after {cursor}", registry.url), 0);
    assert_eq!(
        next["digest"],
        format!("sha256:{}", hex_digest(&descriptor(&sandbox, EVENTS[1].1)))
    );
}

/// Whether a token may write for the reviewer, the sorter and the porter.
fn accepted(sandbox: &Sandbox, registry: &Serving, token: &str) -> [bool; 3] {
    let registry = Registry::new(registry.url.parse().unwrap());
    ["reviewer-1.0.0", "sorter-1.0.0", "porter-1.0.0"].map(|name| {
        let bound = Bound::check(descriptor(sandbox, name), &Options::new()).unwrap();
        Client::new(Policy::default()).publish(&registry, &bound, Credential::Token(token)).is_ok()
    })
}

const TOKEN: &str = "throwaway-token-for-tests";

#[test]
fn the_tokens_file_says_who_writes_for_whom() {
    let sandbox = sandbox();
    let registry = sandbox.serve("--store new.sqlite --tokens tokens.txt");
    assert_eq!(accepted(&sandbox, &registry, "a-token-that-is-not-listed"), [false; 3]);
    assert_eq!(accepted(&sandbox, &registry, TOKEN), [false, true, true]);
}

#[test]
fn the_allowed_subjects_file_keeps_others_out() {
    let sandbox = sandbox();
    let files = "--tokens tokens.txt --allowed-subjects allowed-subjects.txt";
    let registry = sandbox.serve(&format!("--store new.sqlite {files}"));
    assert_eq!(accepted(&sandbox, &registry, TOKEN), [false, true, false]);
    let publish = "publish descriptors/reviewer-1.0.0.json --key throwaway.seed";
    sandbox.run(&format!("{publish} --registry {}", registry.url), 0);
}
