//! `check` without `--as`.

use agent_descriptor_projections::DocumentKind;
use serde_json::json;

use super::{read, remote, server};
use crate::sandbox::Sandbox;

#[test]
fn every_kind_is_recognised_and_named() {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o a.key");
    sandbox.ok("sign clause-reviewer.json --key a.key -o a.json");
    for kind in DocumentKind::projections() {
        let members = if kind == DocumentKind::Sow { " --member /does" } else { "" };
        sandbox.ok(&format!(
            "project {kind} a.json --deployment deployment.json --key a.key -o x.json{members}"
        ));
        sandbox.run("check x.json").exits(0).says(&format!("judged as `{kind}`"));
        assert_eq!(sandbox.run("check x.json --format json").reports()[0]["kind"], kind.as_str());
    }
    sandbox.run("check deployment.json").exits(0).says("judged as `deployment`");
    sandbox.run("check a.json").exits(0).never_says("judged as");
    sandbox.run("check layers.json").exits(1).says("of no known kind");
}

#[test]
fn what_must_be_a_descriptor_is_judged_as_one() {
    let sandbox = Sandbox::new();
    let card = sandbox.read("tracker-card.json");
    for name in ["agent.json", "site/.well-known/agent-descriptor.json"] {
        sandbox.write(name, &card);
    }
    sandbox.run("check agent.json").exits(0).says("judged as `card`");
    for line in [
        "check site/.well-known/agent-descriptor.json",
        "check agent.json --as descriptor",
        "check agent.json --profile floor",
        "verify agent.json",
        "meets agent.json --requirements requirements.json",
    ] {
        sandbox.run(line).exits(1).says("required-member");
    }
    sandbox.write("agent-descriptor.toml", "[[agent]]\ndescriptor = 'agent.json'");
    for line in ["check", "check ./agent.json"] {
        sandbox.run(line).exits(1).says("required-member").never_says("judged as");
    }
}

#[test]
fn a_file_at_a_catalogs_path_that_is_none_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("ai-catalog.json", r#"{"name": "Sorter", "services": []}"#);
    sandbox.write(".well-known/ard.json", sandbox.read("tracker-card.json"));
    for name in ["ai-catalog.json", ".well-known/ard.json"] {
        sandbox
            .run(&format!("check {name}"))
            .exits(1)
            .says("this is not a catalog")
            .says("1 error");
        sandbox.run(&format!("init --from {name} --out p")).exits(1).says("this is not a catalog");
    }
}

#[test]
fn a_secret_in_a_header_is_found_and_never_shown() {
    let sandbox = Sandbox::new();
    let mut file = remote("https://mail.example/mcp");
    file["remotes"][0]["headers"] =
        json!([{"name": "X-Door", "isSecret": true, "value": "sesame7"}]);
    file["version"] = "latest".into();
    sandbox.write("s.json", file.to_string());
    for format in ["text", "json", "sarif"] {
        sandbox
            .run(&format!("check s.json --format {format}"))
            .exits(1)
            .says("credential")
            .never_says("sesame7");
    }
}

#[test]
fn a_file_in_snake_case_gets_one_finding_and_its_fix() {
    let sandbox = Sandbox::new();
    let old = server(&json!({
        "$schema": "https://static.modelcontextprotocol.io/schemas/2025-07-09/server.schema.json",
        "packages": [{
            "registry_type": "npm", "identifier": "sorter", "transport": {"type": "stdio"},
            "environment_variables": [{"name": "HOME_DIR", "is_required": true}],
        }],
    }));
    sandbox.write("s.json", format!("{old:#}"));
    sandbox.run("check s.json").exits(1).says("discovery-legacy").says("not ok, 1 error;");
    sandbox.ok("check s.json --fix --deny-warnings");
    let package = &read(&sandbox, "s.json")["packages"][0];
    assert_eq!(package["environmentVariables"][0]["isRequired"], true);
}
