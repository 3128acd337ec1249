//! What `audit` prints and exits with. The checks themselves are tested in `client`.

use testkit::{
    agent::{agent, assert_only_probed, manifest},
    mock::{Mock, Reply},
};

use crate::sandbox::Sandbox;

#[test]
fn a_truthful_manifest_passes_as_json_and_as_text() {
    let (sandbox, agent) = (Sandbox::new(), agent(|_, _| None));
    sandbox.write("manifest.json", manifest(&agent.origin).to_string());
    let run = sandbox.run("audit manifest.json --allow-private --format json --header X-Key:1");
    let report = run.exits(0).reports().remove(0);
    assert_only_probed(&agent);
    let checks = report["checks"].as_array().unwrap();
    let check = checks.iter().rfind(|check| check["check"] == "a2a.authentication").unwrap();
    assert_eq!(report["ok"], true);
    assert_eq!(check["outcome"], "passed");
    assert!(check["exchanges"][0]["received"].as_str().unwrap().contains("-32001"));
    sandbox
        .run(&format!("audit {} --allow-private", agent.origin))
        .exits(0)
        .says(r#"names "sorter" as its author, and it is not signed"#);
}

#[test]
fn a_run_that_is_ok_prints_no_failed_check() {
    let (sandbox, agent) = (Sandbox::new(), agent(|_, _| None));
    let mut manifest = manifest(&agent.origin);
    manifest["skills"].as_array_mut().unwrap().pop();
    sandbox.write("manifest.json", manifest.to_string());
    let run = sandbox.run("audit manifest.json --allow-private").exits(0);
    run.says("warning[audit-skill-undeclared]").says("manifest.json: ok").never_says("failed");
}

#[test]
fn a_private_address_in_a_manifest_is_shown_as_not_checked() {
    let (sandbox, agent) = (Sandbox::new(), agent(|_, _| None));
    sandbox.write("manifest.json", manifest(&agent.origin).to_string());
    sandbox
        .run("audit manifest.json")
        .exits(1)
        .says("url-private")
        .says("not checked   mcp.version");
    assert_eq!(agent.seen().len(), 0);
}

#[test]
fn the_descriptor_is_fetched_checked_and_compared() {
    let sandbox = Sandbox::new();
    let site = sandbox.path("site");
    let host =
        Mock::start(move |request, _| match std::fs::read(site.join(&request.target()[1..])) {
            Ok(file) => Reply::text(200, file),
            Err(_) => Reply::header(401, "www-authenticate", "Bearer"),
        });
    sandbox.replace("deployment.json", "https://clauses.example", &host.origin);
    sandbox.ok("keygen -o agent.key");
    sandbox
        .ok("build clause-reviewer.json --deployment deployment.json --key agent.key --out site --no-previous");
    let audit = || {
        sandbox.run(&format!(
            "audit {} --allow-private --deny-warnings --now 2029-01-01T00:00:00Z",
            host.origin
        ))
    };
    sandbox.replace(
        "site/.well-known/capability-manifest.json",
        "\"updatedAt\": \"2",
        "\"updatedAt\": \"1",
    );
    audit().exits(0).says("passed        drift.card");
    sandbox.replace("site/.well-known/capability-manifest.json", "1.2.0", "1.1.0");
    audit().exits(1).says("failed        drift.manifest");
    sandbox.replace("site/.well-known/agent-descriptor.json", "1.2.0", "1.1.0");
    audit().exits(1).says("failed        descriptor");
}
