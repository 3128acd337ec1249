use std::{collections::BTreeMap, fs, path::PathBuf};

use crate::sandbox::Sandbox;

const BUILD: &str =
    "build clause-reviewer.json --deployment deployment.json --out site --key agent.key";
const CURRENT: &str = "site/.well-known/agent-descriptor.json";

fn built() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o agent.key");
    let digest = sandbox.ok(&format!("{BUILD} --handle reviewer --now 2027-01-01T00:00:00Z"));
    (sandbox, digest.trim().trim_start_matches("sha256:").to_owned())
}

fn files(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = ignore::WalkBuilder::new(sandbox.path("site"))
        .standard_filters(false)
        .build()
        .map(Result::unwrap);
    entries.map(|entry| (entry.path().into(), fs::read(entry.path()).ok())).collect()
}

#[test]
fn a_built_folder_agrees_with_itself_and_keeps_every_version() {
    let (sandbox, first) = built();
    let projections = ["agent-card", "agentdoc", "capability-manifest"]
        .map(|name| format!("site/.well-known/{name}.json"))
        .join(" ");
    sandbox.ok(&format!("drift {CURRENT} {projections} --deny-warnings"));
    sandbox.ok("check --as card site/.well-known/agent-card.json --deny-warnings");
    assert!(sandbox.read("site/agentdoc.html").contains("Clause Reviewer"));

    let (original, manifest) =
        (sandbox.read(CURRENT), sandbox.read("site/.well-known/capability-manifest.json"));
    assert!(sandbox.ok(BUILD).contains(&first));
    assert_eq!(sandbox.read("site/.well-known/capability-manifest.json"), manifest);

    sandbox.write("old-card.json", sandbox.read("site/.well-known/agent-card.json"));
    sandbox.replace("clause-reviewer.json", "1.2.0", "1.3.0");
    assert!(!sandbox.ok(BUILD).contains(&first));
    assert_eq!(sandbox.read(&format!("site/v1/descriptors/{first}")), original);
    sandbox
        .run(&format!("drift {CURRENT} missing.json old-card.json"))
        .exits(2)
        .says(r#""1.2.0" here, and "1.3.0" in"#)
        .says("drift-digest");
}

#[test]
fn a_signed_descriptor_is_published_byte_for_byte() {
    let (sandbox, _) = built();
    sandbox.write("compact.json", sandbox.ok(&format!("canonical {CURRENT}")));
    for key in ["", " --key agent.key"] {
        sandbox.ok(&format!("build compact.json --deployment deployment.json --out other{key}"));
        assert_eq!(
            sandbox.read("other/.well-known/agent-descriptor.json"),
            sandbox.read("compact.json")
        );
    }
    sandbox
        .run("build clause-reviewer.json --deployment deployment.json --out other")
        .exits(1)
        .says("draft");
}

#[test]
fn a_failed_build_changes_nothing() {
    let (sandbox, _) = built();
    sandbox.replace("clause-reviewer.json", "1.2.0", "1.3.0");
    sandbox.ok(BUILD);
    sandbox.ok("keygen -o other.key");
    fs::remove_file(sandbox.path("site/agentdoc.html")).unwrap();
    fs::create_dir(sandbox.path("site/agentdoc.html")).unwrap();
    let before = files(&sandbox);

    sandbox.run(&BUILD.replace("agent.key", "other.key")).exits(1).says("subject-changed");
    sandbox.replace("clause-reviewer.json", "5000000", "4000000");
    sandbox.run(BUILD).exits(1).says("version-reused");
    // An older version cannot be given a new meaning either.
    sandbox.replace("clause-reviewer.json", "1.3.0", "1.2.0");
    sandbox.run(BUILD).exits(1).says("version-reused");
    sandbox.replace("clause-reviewer.json", "1.2.0", "2.0.0");
    sandbox.run(BUILD).exits(2).says("it is a folder");
    sandbox.replace("deployment.json", r#""namespace": "example.clauses","#, "");
    sandbox.run(BUILD).exits(1).says("manifest.namespace");
    assert_eq!(files(&sandbox), before);
}

#[test]
fn a_card_that_can_no_longer_exist_is_removed() {
    let (sandbox, _) = built();
    sandbox.replace("deployment.json", r#""transport": "http""#, r#""transport": "mesh""#);
    sandbox.replace("deployment.json", r#""type": "http""#, r#""type": "mesh-identity""#);
    sandbox.run(BUILD).exits(0).says("Skipped .well-known/agent-card.json");
    assert!(!sandbox.path("site/.well-known/agent-card.json").exists());
    for content in
        files(&sandbox).into_values().flatten().map(|bytes| String::from_utf8(bytes).unwrap())
    {
        assert!(!content.contains("example/a2a") && !content.contains("example/mcp"), "{content}");
    }
}

#[test]
fn each_projection_has_a_command() {
    let (sandbox, digest) = built();
    for kind in
        ["a2a", "a2a --a2a-version 0.3", "registration", "manifest", "agentdoc", "agentdoc --html"]
    {
        sandbox
            .run(&format!("project {kind} {CURRENT} --deployment deployment.json"))
            .exits(0)
            .says(&digest);
    }
    sandbox
        .run(&format!("project sow {CURRENT} --member /offerings/0/inputs"))
        .exits(0)
        .says(&digest);
    sandbox
        .run("project registration clause-reviewer.json --deployment deployment.json")
        .exits(1)
        .says("descriptor-is-draft");
    sandbox.run("show clause-reviewer.json").exits(0).says("Needs a credential");
    sandbox
        .run("init --from-card site/.well-known/agent-card.json -o again.json")
        .exits(0)
        .says("guessed from modes");
    sandbox.ok("check again.json --deny-warnings");
}

#[test]
fn a_near_miss_on_the_command_line_works_or_says_what_to_type() {
    let sandbox = Sandbox::new();
    sandbox
        .run("build clause-reviewer.json --deployment deployment.json --out site")
        .exits(1)
        .says("--key");
    sandbox.ok("keygen -o agent.key");
    sandbox.ok("sign clause-reviewer.json --key agent.key -o signed.json");
    sandbox.ok("project a2a signed.json --deployment deployment.json -o card.json");
    sandbox.run("verify card.json").exits(1).says("--as card");
    sandbox.run("verify deployment.json").exits(1).says("--as deployment");
    sandbox.write("layers.json", r#"{"person": {"locks": ["tone"]}}"#);
    sandbox
        .run("config signed.json --layers layers.json")
        .exits(1)
        .says("must have `locks` only under");
    assert_eq!(
        sandbox.ok("project sow signed.json --member /does /offerings/0"),
        sandbox.ok("project sow --member /does --member /offerings/0 signed.json")
    );
}

#[test]
fn unreadable_revisions_are_not_shown_as_refused() {
    let sandbox = Sandbox::new();
    sandbox.replace("clause-reviewer.json", r#""revisions": {"#, r#""revisions": 2, "x": {"#);
    sandbox.run("show clause-reviewer.json").says("    Revisions: not stated");
}

#[test]
fn a_manifest_carries_the_mcp_services_facts() {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o agent.key");
    sandbox.ok("sign clause-reviewer.json --key agent.key -o signed.json");
    sandbox.replace(
        "deployment.json",
        r#""mcp": {"#,
        r#""mcp": {"extensions": ["example/tasks"],"#,
    );
    let manifest: serde_json::Value = serde_json::from_str(
        &sandbox.ok("project manifest signed.json --deployment deployment.json"),
    )
    .unwrap();
    let mcp = &manifest["protocols"][1];
    assert_eq!([&mcp["transport"], &mcp["extensions"][0]], ["streamable-http", "example/tasks"]);
    assert!(manifest["evidence"]["attestation"].is_string());
}

#[test]
fn a_warning_from_show_quotes_no_command_to_a_ci_runner() {
    let sandbox = Sandbox::new();
    let draft = r###"{"format": "agent-descriptor-v1", "agent_version": "1", "does": "Sorts.",
        "interaction": "##[error]forged"}"###;
    fs::write(sandbox.path("forged.json"), draft).unwrap();
    sandbox.run("show forged.json").exits(0).says(r"\u0023#[error]forged");
}
