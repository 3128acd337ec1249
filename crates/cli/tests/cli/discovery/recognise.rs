//! `check` without `--as`.

use agent_descriptor_projections::DocumentKind;
use serde_json::json;

use super::{A2A, MCP, catalog, edit, entry, read, remote, server};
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

#[test]
fn a_card_inside_a_catalog_is_judged_like_one_in_a_file() {
    let sandbox = Sandbox::new();
    let hold = |media_type, data| {
        let mut entry = entry("sorter", media_type, "");
        entry.as_object_mut().unwrap().remove("url");
        entry["data"] = data;
        sandbox.write("c.json", catalog(&[entry]).to_string());
    };
    for (media_type, data, rule, pointer) in [
        (A2A, json!({"name": "Sorter"}), "card-invalid", "/entries/0/data"),
        (MCP, remote("https://10.0.0.1/mcp"), "url-private", "/entries/0/data/remotes/0/url"),
        (MCP, json!({"$schema": "server-card"}), "server-invalid", "/entries/0/data/$schema"),
    ] {
        hold(media_type, data);
        sandbox.run("check c.json --format json").exits(1).says(rule).says(&format!("{pointer}\""));
    }
    hold(MCP, remote("https://mail.example/mcp"));
    sandbox.ok("check c.json --deny-warnings");
    hold(A2A, read(&sandbox, "tracker-card.json"));
    sandbox.ok("check c.json");

    let mut card = read(&sandbox, "tracker-card.json");
    card["capabilities"]["streaming"] = "true".into();
    hold(A2A, card.clone());
    sandbox.ok("check c.json --fix --unsafe-fixes");
    card["signatures"] = json!([{"protected": "e30", "signature": ""}]);
    hold(A2A, card.clone());
    sandbox.run("check c.json --fix --unsafe-fixes").exits(1);
    assert_eq!(read(&sandbox, "c.json")["entries"][0]["data"], card);
}

#[test]
fn a_secret_in_a_variable_of_a_secret_header_is_found() {
    let sandbox = Sandbox::new();
    for (default, status) in [("q8Zr1xLm29vTTa0pWc7", 1), ("guest", 0)] {
        let mut file = remote("https://mail.example/mcp");
        file["remotes"][0]["headers"] = json!([
            {"name": "Authorization", "value": "Bearer {t}", "variables": {"t": {"default": default}}},
        ]);
        sandbox.write("s.json", file.to_string());
        sandbox.run("check s.json").exits(status).never_says("q8Zr1x");
    }
}

#[test]
fn a_draft_without_its_first_members_is_not_taken_for_a_registration() {
    let sandbox = Sandbox::new();
    edit(&sandbox, "clause-reviewer.json", |draft| {
        let draft = draft.as_object_mut().unwrap();
        draft.remove("format");
        draft.remove("agent_version");
    });
    sandbox
        .run("check clause-reviewer.json")
        .exits(1)
        .says("required-member")
        .never_says("registration");
}
