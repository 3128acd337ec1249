//! What is refused unless a flag allows it: a lost signature, a draft from the network, and a rollback.

use serde_json::json;
use testkit::{
    database::Database,
    documents::{DRAFT, bound, key, offering, version},
    mock::{Mock, Reply},
    replica::Replica,
};

use crate::sandbox::Sandbox;

const WATCH: &str = "watch --allow-private --interval 1";

#[test]
fn a_draft_is_answered_from_a_file_and_never_from_a_url() {
    let sandbox = Sandbox::new();
    let mut draft: serde_json::Value = serde_json::from_str(DRAFT).unwrap();
    draft["offerings"] = json!([offering("sort", "Sorts.", "text")]);
    draft["offerings"][0]["revisions"] = json!({"included": {"count": 1, "window_days": 7}});
    sandbox.write("draft.json", draft.to_string());
    sandbox.write("wanted.json", r#"{"accepts": ["text"]}"#);
    let served = Mock::serving(draft.to_string().into()).origin;
    for question in [
        "meets --requirements wanted.json",
        "preflight --offering sort --input work=a",
        "config",
        "quote --offering sort --used 0 --delivered 2030-01-01T00:00:00Z --now 2030-01-02T00:00:00Z",
    ] {
        sandbox.ok(&format!("{question} draft.json"));
        let line = format!("{question} {served}/d.json --allow-private --allow-unsigned");
        sandbox.run(&line).exits(1).says("descriptor-is-draft");
    }
    sandbox.write("old.json", version(&key(1), "0.9"));
    sandbox.ok("diff old.json draft.json");
    let line = format!("diff old.json {served}/d.json --allow-private");
    sandbox.run(&line).exits(1).says("descriptor-is-draft");
}

#[test]
fn watch_refuses_a_version_that_lost_its_signature() {
    let sandbox = Sandbox::new();
    let watch = |flags: &str| {
        let unsigned = bound(&key(1), &json!({"agent_version": "2"}));
        let site = Mock::replacing(version(&key(1), 1), unsigned);
        sandbox.run(&format!("{WATCH} {} --count 1{flags}", site.origin))
    };
    watch("").exits(1).says("signature-required");
    watch(" --allow-unsigned").exits(0).says("unsigned");
}

#[test]
fn watch_ends_at_a_rollback() {
    let sandbox = Sandbox::new();
    let watch = |before, after, flags: &str| {
        let site = Mock::replacing(version(&key(1), before), version(&key(1), after));
        sandbox.run(&format!("{WATCH} {}{flags}", site.origin))
    };
    watch("1.10", "1.9", "").exits(1).says("rollback");
    watch("1.10", "1.9", " --count 1 --allow-rollback").exits(0);
    watch("1.9", "1.10", " --count 1").exits(0);
}

#[test]
fn fetch_keeps_a_later_version_of_the_same_agent() {
    let (sandbox, site) = (Sandbox::new(), Mock::serving(version(&key(1), "1.9")));
    for (held, flags, is_kept) in [
        (version(&key(1), "1.10"), "", true),
        (version(&key(1), "1.10"), " --allow-rollback", false),
        (version(&key(1), "1.8"), "", false),
        (version(&key(2), "1.10"), "", false),
    ] {
        sandbox.write("agent.json", &held);
        let run =
            sandbox.run(&format!("fetch {} --allow-private -o agent.json{flags}", site.origin));
        let expected = if is_kept { held } else { version(&key(1), "1.9") };
        assert_eq!(sandbox.read("agent.json").as_bytes(), expected);
        assert_eq!(run.exits(is_kept.into()).stderr.contains("--allow-rollback"), is_kept);
    }
}

#[test]
fn a_rollback_in_a_registry_needs_the_flag_and_is_told_to_whoever_watches() {
    let (sandbox, database) = (Sandbox::new(), Database::empty());
    let registry = Replica::start(&database);
    sandbox.write("agent.key", key(1).to_seed().as_bytes());
    let publish = |bytes: Vec<u8>, flags: &str| {
        sandbox.write("agent.json", bytes);
        sandbox.run(&format!(
            "publish agent.json --key agent.key --registry {}{flags}",
            registry.origin
        ))
    };
    let respelt = [version(&key(1), "1.10"), b"\n".into()].concat();
    publish(version(&key(1), "1.9"), "").exits(0);
    publish(version(&key(1), "1.10"), "").exits(0);
    publish(respelt.clone(), "").exits(0);
    publish(respelt, "").exits(0);
    for earlier in ["1.10", "1.9", "1.8"] {
        publish(version(&key(1), earlier), "").exits(1).says("rollback");
    }
    publish(version(&key(1), "1.9"), " --allow-rollback").exits(0);

    let watch = format!("watch --registry {} --after 0 --count 3", registry.origin);
    let lines = sandbox.run(&watch).exits(1).stdout;
    assert!(
        lines.lines().map(|line| line.contains("rollback")).eq([false, false, true]),
        "{lines}"
    );
    sandbox.ok(&format!("{watch} --allow-rollback"));
}

#[test]
fn a_busy_registry_is_no_fault_of_the_document() {
    let sandbox = Sandbox::new();
    sandbox.write("agent.key", key(1).to_seed().as_bytes());
    sandbox.write("agent.json", version(&key(1), 1));
    let registry = Mock::start(|request, _| match &*request.body {
        [] => Reply::text(404, ""),
        _ => Reply::header(429, "retry-after", "3600"),
    });
    let line = format!("publish agent.json --key agent.key --registry {}", registry.origin);
    sandbox.run(&line).exits(2).says("429; it asks to wait 3600 s");
    let site = Mock::start(|_, _| Reply::header(429, "retry-after", "3600"));
    for command in ["audit", "fetch", "check"] {
        sandbox.run(&format!("{command} {} --allow-private", site.origin)).exits(2).says("429");
    }
}
