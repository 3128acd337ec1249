//! `check --fix`, `--unsafe-fixes` and `--diff`.

use std::fs;

use crate::sandbox::Sandbox;

const SLIPPED: &str = "{\n  \"format\": \"agent-descriptor-v1\",\n  \"agent_version\": 2,\n  \
    \"does\": \"Sorts.\",\n  \"hosted_in\": \"de\",\n}\n";

fn contents(sandbox: &Sandbox, name: &str) -> String {
    fs::read_to_string(sandbox.path(name)).unwrap()
}

#[test]
fn fixes_are_offered_shown_and_applied() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", SLIPPED);
    sandbox
        .run("check a.json")
        .exits(1)
        .says("fix: write `\"2\"`")
        .says("`--fix` mends 2 of these, and `--unsafe-fixes` 1 more");
    sandbox.run("check a.json --format json").says(r#""fix":{"applicability":"safe""#);
    sandbox.run("check a.json --format sarif").says(r#""byteLength":1}"#);
    sandbox
        .run("check a.json --diff")
        .exits(1)
        .says("+  \"agent_version\": \"2\",")
        .never_says("error");
    sandbox.run("check a.json --unsafe-fixes").exits(2);
    assert_eq!(contents(&sandbox, "a.json"), SLIPPED);

    sandbox.run("check a.json --fix").exits(0).says("a.json: fixed 2 findings");
    let safely = SLIPPED.replace(": 2", ": \"2\"").replace(",\n}", "\n}");
    assert_eq!(contents(&sandbox, "a.json"), safely);
    sandbox.run("check a.json --fix --unsafe-fixes --deny-warnings").exits(0);
    assert_eq!(contents(&sandbox, "a.json"), safely.replace("\"de\"", "[\"de\"]"));
}

#[test]
fn a_stream_is_never_written() {
    let sandbox = Sandbox::new();
    let line = SLIPPED.replace('\n', "") + "\n";
    sandbox.write("a.jsonl", line.repeat(2));
    sandbox.run("check a.jsonl --fix").exits(2).says("cannot be fixed");
    assert_eq!(contents(&sandbox, "a.jsonl"), line.repeat(2));
}

#[test]
fn a_cards_common_faults_are_fixed() {
    let card = |[version, binding, protocol, flag, mode, extended]: [&str; 6]| {
        format!(
            r#"{{"name": "Sorter", "description": "Sorts.", "version": {version}, "supportedInterfaces": [
            {{"url": "https://mail.example/a2a", {binding}, "protocolVersion": "{protocol}"}}],
            "capabilities": {{"streaming": {flag}}}, "defaultInputModes": ["{mode}"], {extended}
            "defaultOutputModes": ["text/plain"],
            "skills": [{{"id": "a", "name": "A", "description": "Sorts.", "tags": ["mail"]}}]}}"#
        )
    };
    let extended = r#""supportsAuthenticatedExtendedCard": true,"#;
    let sandbox = Sandbox::new();
    sandbox.write(
        "card.json",
        card(["2", r#""protocol_binding": "json-rpc""#, "1.0.0", "\"true\"", "text", extended]),
    );
    sandbox.run("check --as card card.json --fix --deny-warnings").exits(0);
    let flags = r#"true,"extendedAgentCard": true"#;
    let mended = card(["\"2\"", r#""protocolBinding": "JSONRPC""#, "1.0", flags, "text/plain", ""]);
    assert_eq!(
        contents(&sandbox, "card.json").replace([' ', '\n'], ""),
        mended.replace([' ', '\n'], "")
    );
}

#[test]
#[cfg(unix)]
fn a_folder_is_not_fixed_through_a_link_that_leaves_it() {
    let sandbox = Sandbox::new();
    for file in ["in/agent.json", "out/file.json", "out/folder/a.json"] {
        sandbox.write(file, SLIPPED);
    }
    for (target, link) in [("../out/file.json", "in/file.json"), ("../out/folder", "in/folder")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    let is_fixed = |file| contents(&sandbox, file) != SLIPPED;
    sandbox.run("check in --fix").exits(1).says("in/file.json is not fixed");
    for agents in
        ["", "[[agent]]\ndescriptor = 'file.json'\n[[agent]]\ndescriptor = 'folder/a.json'"]
    {
        sandbox.write("in/agent-descriptor.toml", agents);
        sandbox.run("check --project in/agent-descriptor.toml --fix").exits(1).says("is not fixed");
    }
    assert!(
        is_fixed("in/agent.json") && !is_fixed("out/file.json") && !is_fixed("out/folder/a.json")
    );
    sandbox.run("check in/file.json --fix").exits(0);
    assert!(is_fixed("out/file.json"));
}
