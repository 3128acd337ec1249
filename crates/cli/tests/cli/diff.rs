//! `diff` as a release's gate.

use serde_json::json;
use testkit::mock::{Mock, Reply};

use crate::sandbox::{DRAFT, Sandbox};

const BREAK: &str = "diff clause-reviewer.json clause-reviewer-1.3.json";

#[test]
fn a_draft_is_compared_as_it_will_be_bound() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", DRAFT);
    let key = sandbox.ok("keygen -o key");
    let facts = "--handle a@example.org --acts-for organization --organization-name Acme";
    sandbox.ok(&format!("sign a.json --key key {facts} -o old.json"));
    let diff =
        |code| sandbox.run("diff old.json a.json --format json").exits(code).reports().remove(0);
    let list = |facts: &str| {
        sandbox
            .write("agent-descriptor.toml", format!("[[agent]]\ndescriptor = 'a.json'\n{facts}"));
    };
    let silent = diff(0);
    assert_eq!((&silent["changes"], &silent["to_review"]), (&json!([]), &json!([])));
    assert_eq!(silent["weakened"], false);

    list(&format!(
        "subject = '{}'\nhandle = 'a@example.org'\nacts_for = 'organization'",
        key.trim()
    ));
    assert_eq!(diff(0)["changes"], json!([]));
    list("organization_name = 'Other'");
    assert_eq!(
        diff(0)["changes"],
        json!([{"path": "organization_name", "old": "Acme", "new": "Other"}])
    );
    list("acts_for = 'anyone'");
    assert_eq!(diff(0)["weakened"], true);
    list(&format!("subject = '{}'", testkit::documents::key(1).public_key()));
    assert_eq!(diff(1)["may_succeed"], false);
    list("handle = 'b@example.org'");
    assert_eq!(diff(1)["may_succeed"], false);
    sandbox.ok("diff old.json a.json --allow-handle-change");

    list("");
    sandbox.replace("a.json", "}", r#","acts_for":"anyone"}"#);
    assert_eq!(diff(0)["weakened"], true);
}

#[test]
fn only_a_missing_file_or_a_404_is_a_first_release() {
    let sandbox = Sandbox::new();
    sandbox.run("diff none.json clause-reviewer.json").exits(2).says("--allow-first-release");
    sandbox
        .run("diff none.json clause-reviewer.json --allow-first-release")
        .exits(0)
        .says("a first release");
    sandbox.run("diff none.json deployment.json --allow-first-release").exits(1);
    sandbox.run("diff clause-reviewer.json none.json --allow-first-release").exits(2);
    for (status, code) in [(404, 0), (403, 2), (500, 2)] {
        let site = Mock::start(move |_, _| Reply::text(status, ""));
        let flags = "--allow-first-release --allow-private";
        sandbox
            .run(&format!("diff {}/a.json clause-reviewer.json {flags}", site.origin))
            .exits(code);
    }
}

#[test]
fn a_break_passes_only_when_it_is_announced_or_allowed() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{BREAK} --deny breaking-change")).exits(1);
    sandbox.run(&format!("{BREAK} --allow version-reused")).exits(2);
    sandbox.write("agent-descriptor.toml", "[rules]\nbreaking-change = 'allow'");
    sandbox.run(BREAK).exits(0).never_says("[breaking-change]").says("breaks callers");
    sandbox
        .run(&format!("{BREAK} --deny-breaking --allow-major --format github"))
        .exits(1)
        .says("::error file=clause-reviewer-1.3.json,line=");
    sandbox.replace("clause-reviewer-1.3.json", "\"1.3.0\"", "\"2.0.0\"");
    sandbox.run(&format!("{BREAK} --deny-breaking")).exits(1);
    sandbox
        .run(&format!("{BREAK} --deny-breaking --allow-major"))
        .exits(0)
        .says("warning[breaking-change]");
}

#[test]
fn an_unchanged_draft_passes_the_gate_and_a_lost_signature_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", DRAFT);
    sandbox.ok("keygen -o key");
    sandbox.ok("sign a.json --key key --acts-for anyone -o old.json");
    sandbox.ok("diff old.json a.json --deny-warnings");
    let mut stripped: serde_json::Value = serde_json::from_str(&sandbox.read("old.json")).unwrap();
    stripped.as_object_mut().unwrap().remove("signatures");
    sandbox.write("new.json", stripped.to_string());
    sandbox.run("diff old.json new.json").exits(1).says("the signature is lost; may not succeed");
}
