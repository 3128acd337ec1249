//! `pin`, against a site whose files change.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use testkit::{
    documents::{bound, key, listed, listing, revocation},
    mock::{Mock, Reply},
};

use crate::sandbox::{Run, Sandbox};

const MCP: &str = "https://mail.example/mcp";

/// The Descriptor, the listing and the revocation. An empty one is not served.
type Files = [Vec<u8>; 3];

fn members() -> Value {
    let inputs = json!([{"name": "letter", "kind": "text", "required": true, "max_bytes": 100}]);
    json!({
        "agent_version": "1.1.0",
        "data_use": {"promises": {"no_training": true}, "retention": {"max_days": 30}},
        "offerings": [{"id": "sort", "name": "Sort", "inputs": inputs, "tool_digest": "a".repeat(64)}],
    })
}

fn with_listing(byte: u8, descriptor: Vec<u8>, sequence: u64, mut members: Value) -> Files {
    if members.get("endpoints").is_none() {
        members["endpoints"] = json!([{"protocol": "mcp", "url": MCP}]);
    }
    let listing = listing(&key(byte), sequence, &descriptor, &members);
    [descriptor, listing, Vec::new()]
}

fn first() -> Files {
    with_listing(1, listed(&key(1), None, &members()), 2, json!({}))
}

/// Version 1.2.0, with one more change.
fn next(pointer: &str, value: Value) -> Files {
    let mut members = members();
    members["agent_version"] = "1.2.0".into();
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    members.pointer_mut(parent).unwrap()[name] = value;
    with_listing(1, listed(&key(1), None, &members), 3, json!({}))
}

fn relisted(sequence: u64, members: Value) -> Files {
    with_listing(1, first()[0].clone(), sequence, members)
}

struct Pinned {
    sandbox: Sandbox,
    files: Arc<Mutex<Files>>,
    site: Mock,
}

impl Pinned {
    fn new() -> Self {
        let files = Arc::new(Mutex::new(first()));
        let served = files.clone();
        let site = Mock::start(move |request, _| {
            let index = ["descriptor", "listing", "revocation"]
                .iter()
                .position(|it| request.target().contains(it));
            match index.map(|index| served.lock().unwrap()[index].clone()) {
                Some(bytes) if bytes == b"500" => Reply::text(500, ""),
                Some(bytes) if !bytes.is_empty() => Reply::text(200, bytes),
                _ => Reply::text(404, ""),
            }
        });
        let pinned = Self { sandbox: Sandbox::new(), files, site };
        pinned.sandbox.write("needs.json", r#"{"promises": ["no_training"]}"#);
        pinned
            .run(&format!("add mail {} --requirements needs.json", pinned.site.origin))
            .exits(0)
            .says("confirm this key");
        pinned
    }

    fn run(&self, line: &str) -> Run {
        self.sandbox.run(&format!("pin {line} --allow-private"))
    }

    fn serve(&self, files: Files) {
        *self.files.lock().unwrap() = files;
    }

    fn lock(&self) -> String {
        self.sandbox.read("agents.lock")
    }
}

#[test]
fn a_harmless_change_passes_is_mentioned_and_is_moved_to() {
    let pinned = Pinned::new();
    let before = pinned.lock();
    assert!(
        [MCP, "\"sequence\": 2", "no_training", &key(1).public_key().to_string()]
            .iter()
            .all(|it| before.contains(it))
    );
    pinned.run("update").exits(0).says("unchanged at 1.1.0");
    pinned.serve(next("/does", "Sorts all mail.".into()));
    pinned.run("check").exits(0).says("harmless new version");
    assert_eq!(pinned.lock(), before);
    pinned.run("update").exits(0).says("moved from 1.1.0 to 1.2.0");
    pinned.run("check mail").exits(0).says("unchanged at 1.2.0");
}

#[test]
fn a_new_endpoint_does_not_take_the_calls() {
    let pinned = Pinned::new();
    let mut endpoints =
        [MCP, "https://new.example/"].map(|url| json!({"protocol": "mcp", "url": url}));
    pinned.serve(relisted(3, json!({"endpoints": endpoints})));
    let report = pinned.run("check --format json").exits(0).reports().remove(0);
    assert_eq!(
        [&report["name"], &report["verdict"], &report["endpoints"][0]["url"]],
        ["mail", "harmless", MCP]
    );
    endpoints.reverse();
    pinned.serve(relisted(3, json!({"endpoints": endpoints})));
    pinned.run("update").exits(1).says("would get the calls");
}

#[test]
fn a_person_must_look_and_may_accept_only_what_the_key_stands_for() {
    let moved = json!({"endpoints": [{"protocol": "mcp", "url": "https://new.example/"}]});
    let [descriptor, listing, _] = first();
    let forged = String::from_utf8_lossy(&listing).replace("mail.example", "evil.example").into();
    for (files, verdict, rule) in [
        (next("/offerings/0/inputs/0/max_bytes", 10.into()), "changed", "breaking-change"),
        (next("/data_use/retention/max_days", 90.into()), "changed", "declaration-weakened"),
        (next("/offerings/0/tool_digest", "b".repeat(64).into()), "changed", "pin-tool-changed"),
        (next("/delegates_to", "others".into()), "changed", "pin-needs-review"),
        (next("/agent_version", "1.0.0".into()), "changed", "rollback"),
        (relisted(1, json!({})), "changed", "rollback"),
        (relisted(3, moved), "changed", "listing-breaks-callers"),
        ([descriptor.clone(), Vec::new(), Vec::new()], "changed", "pin-needs-review"),
        (next("/data_use/promises", json!({})), "unfit", "requirement-not"),
        (relisted(3, json!({"status": "retired"})), "unfit", "agent-retired"),
        (
            with_listing(2, listed(&key(2), None, &members()), 3, json!({})),
            "untrusted",
            "subject-mismatch",
        ),
        (
            with_listing(1, bound(&key(1), &members()), 3, json!({})),
            "untrusted",
            "signature-required",
        ),
        ([descriptor.clone(), forged, Vec::new()], "untrusted", "signature-invalid"),
        ([descriptor, listing, revocation(&key(1))], "untrusted", "key-revoked"),
        ([Vec::new(), Vec::new(), revocation(&key(1))], "untrusted", "key-revoked"),
    ] {
        let pinned = Pinned::new();
        let before = pinned.lock();
        pinned.serve(files);
        assert_eq!(
            pinned.run("check --format json").exits(1).says(rule).reports()[0]["verdict"],
            verdict,
            "{rule}"
        );
        pinned.run("update").exits(1).says("a person must look").says(rule);
        pinned.run(&format!("add mail {}", pinned.site.origin)).exits(1);
        assert_eq!(pinned.lock(), before, "{rule}");
        let status = i32::from(verdict != "changed");
        pinned.run("update --accept").exits(status);
        assert_eq!(pinned.lock() == before, verdict == "untrusted", "{rule}");
        pinned.run("check").exits(status);
    }
}

#[test]
fn an_earlier_version_under_the_same_number_is_a_rollback() {
    let pinned = Pinned::new();
    let mut reworded = members();
    reworded["does"] = "Sorts all mail.".into();
    pinned.serve(with_listing(1, listed(&key(1), None, &reworded), 3, json!({})));
    pinned.run("update --accept").exits(0);
    pinned.serve(relisted(4, json!({})));
    pinned.run("check").exits(1).says("already replaced");
    let [descriptor, listing, _] = relisted(4, json!({}));
    pinned.serve([[&descriptor, &b" "[..]].concat(), listing, Vec::new()]);
    pinned.run("check").exits(1).says("already replaced");
}

#[test]
fn an_agent_that_cannot_be_read_is_never_a_pass() {
    let pinned = Pinned::new();
    let before = pinned.lock();
    for (index, served) in [(0, ""), (0, "500"), (1, "500"), (2, "500")] {
        let mut files = first();
        files[index] = served.into();
        pinned.serve(files);
        pinned.run("update --accept").exits(2).says("mail is not checked");
        assert_eq!(pinned.run("check --format json").exits(2).reports()[0]["ok"], false);
    }
    pinned.run("check --format sarif").exits(2).says("\"executionSuccessful\":false");
    pinned.sandbox.run("pin check").exits(2).says("--allow-private");
    assert_eq!(pinned.lock(), before);
}

#[test]
fn sarif_places_each_finding_at_its_pin() {
    let pinned = Pinned::new();
    pinned.serve(next("/offerings/0/inputs/0/max_bytes", 10.into()));
    let sarif: Value =
        serde_json::from_str(&pinned.run("check --format sarif").exits(1).stdout).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!([&result["ruleId"], &result["level"]], ["breaking-change", "error"]);
    assert!(place["artifactLocation"]["uri"].as_str().unwrap().ends_with("agents.lock"));
    assert_eq!(place["region"]["startLine"], 7);
}

#[test]
fn the_lock_file_is_never_lost_or_believed_when_it_is_wrong() {
    let pinned = Pinned::new();
    let (origin, before) = (&pinned.site.origin, pinned.lock());
    let adding = ["c", "a", "b"].map(|name| {
        pinned.sandbox.command(&format!("pin add {name} {origin} --allow-private")).spawn().unwrap()
    });
    assert!(adding.into_iter().all(|child| child.wait_with_output().unwrap().status.success()));
    let names = pinned.run("check --format json").exits(0).reports();
    assert_eq!(
        names.iter().map(|report| &report["name"]).collect::<Vec<_>>(),
        ["a", "b", "c", "mail"]
    );
    pinned.run("remove a b c").exits(0);
    let other = key(2).public_key();
    pinned.run(&format!("add other {origin} --subject {other}")).exits(1).says("subject-mismatch");
    pinned.run(&format!("add mail {origin} --subject {other}")).exits(2).says("pinned already");
    pinned.run(&format!("add other {origin}/?key=sesame")).exits(2).never_says("sesame");
    pinned.run("check male").exits(2).says("`mail`");
    pinned.run("remove mail male").exits(2);
    assert_eq!(pinned.lock(), before);

    pinned.sandbox.write("agents.lock", format!("\u{feff}{}", before.replace('\n', "\r\n")));
    pinned.run("check").exits(0);
    for (text, words) in [
        (before.replace("mail.example", "evil.example"), "damaged"),
        (before.replace("  \"agents\"", "<<<<<<< ours\n  \"agents\""), "agents.lock:3"),
        (String::new(), "empty"),
    ] {
        pinned.sandbox.write("agents.lock", &text);
        pinned.run("check").exits(2).says(words);
        pinned.run(&format!("add mail {origin}")).exits(2);
        assert_eq!(pinned.lock(), text);
    }
    Sandbox::new().run("pin check").exits(2).says("agents.lock");
}
