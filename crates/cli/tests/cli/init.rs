//! Starting a project, and adopting a running agent.

use serde_json::{Value, json};
use testkit::{
    agent::{agent, assert_only_probed, card, rpc},
    mock::{Mock, Reply},
};

use crate::sandbox::{Run, Sandbox};

const SECRET: &str = "Zq8Lm2Xv9Kt4Rw7Yb3Nc6Hd1Fj5Gs0PaUe2Wo";
const FILES: [&str; 3] = ["new/agent.json", "new/deployment.json", "new/agent-descriptor.toml"];

fn parsed(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(name)).unwrap()
}

fn build(sandbox: &Sandbox) -> Run {
    sandbox.ok("keygen -o agent.key");
    sandbox.run("build new/agent.json --deployment new/deployment.json --out site --key agent.key")
}

fn with_tools(result: Value) -> Mock {
    agent(move |request, _| {
        (request.json()["method"] == "tools/list").then(|| rpc("result", &result))
    })
}

#[test]
fn a_starter_project_builds() {
    let sandbox = Sandbox::new();
    sandbox.ok("init --out new");
    assert_eq!(sandbox.read(FILES[0]), sandbox.ok("init"));
    assert!(sandbox.read(FILES[2]).starts_with("[[agent]]\n"));
    build(&sandbox).exits(0).says("`a2a.interfaces`").says("`manifest.namespace`");

    sandbox.run("init --out later --edition 0.42").exits(0).says("--acts-for");
    assert!(sandbox.read("later/agent-descriptor.toml").starts_with("edition = \"0.42\"\n"));
}

#[test]
fn no_file_is_written_over_unasked() {
    for taken in FILES {
        let sandbox = Sandbox::new();
        sandbox.write(taken, "mine");
        sandbox.run("init --out new").exits(2).says(taken).says("--force");
        assert_eq!(FILES.into_iter().filter(|file| sandbox.path(file).exists()).count(), 1);
        assert_eq!(sandbox.read(taken), "mine");
        sandbox.ok("init --out new --force");
        assert_ne!(sandbox.read(taken), "mine");
    }
}

#[test]
fn a_local_agent_is_adopted_from_its_origin() {
    let (sandbox, agent) = (Sandbox::new(), agent(|_, _| None));
    let init = format!("init --from {} --out new", agent.origin);
    sandbox.run(&init).exits(2).says("--allow-private");
    sandbox
        .run(&format!("{init} --allow-private --deny-warnings"))
        .exits(0)
        .says("guessed from modes");
    build(&sandbox).exits(0).says("Skipped .well-known/capability-manifest.json");
    let built = parsed(&sandbox, "site/.well-known/agent-card.json");
    assert_eq!(
        built["supportedInterfaces"],
        card(&agent.origin, "JSONRPC", "1.0")["supportedInterfaces"]
    );
}

#[test]
fn an_older_card_keeps_its_version_and_its_losses_are_listed() {
    let sandbox = Sandbox::new();
    let mut source = card("https://mail.example", "JSONRPC", "1.0");
    source.as_object_mut().unwrap().remove("supportedInterfaces");
    source["url"] = "https://mail.example/a2a".into();
    source["protocolVersion"] = "0.2.5".into();
    source["pricing"] = "free".into();
    source["skills"][0]["examples"] = json!([format!("Use ghp_{SECRET}"), "Sort it."]);
    sandbox.write("card.json", source.to_string());
    sandbox.run("init --from card.json --out new --deny-warnings").exits(1).says("/pricing");
    assert!(!sandbox.path("new").exists());

    let run = sandbox.run("init --from card.json --out new").exits(0);
    run.says("/pricing: ").says("/skills/0/examples/0: ").never_says(SECRET);
    build(&sandbox).exits(0);
    let built = parsed(&sandbox, "site/.well-known/agent-card.json");
    assert_eq!(built["protocolVersion"], "0.2.5");
    assert_eq!(built["skills"][0]["examples"], json!(["Sort it."]));
}

#[test]
fn tools_become_offerings_and_their_arguments_inputs() {
    let properties = json!({
        "letter": {"type": "string", "description": "The letter to weigh."},
        "scan": {"anyOf": [{"type": "string", "format": "uri"}, {"type": "null"}]},
        "boxes": {"type": "array", "maxItems": 3},
    });
    let schema =
        json!({"type": "object", "properties": properties, "required": ["letter", "unit"]});
    let server = with_tools(json!({"tools": [
        {"name": "weigh", "title": "Weigh", "description": "Weighs for ito@mail.example.", "inputSchema": schema},
        {"name": "count", "inputSchema": {"type": "object"}},
        {"name": format!("ghp_{SECRET}")},
    ]}));
    let sandbox = Sandbox::new();
    let init = format!(
        "init --from {}/mcp --out new --allow-private --namespace example.mail --operator Post",
        server.origin
    );
    sandbox.run(&init).exits(0).says("/tools/2: ").never_says(SECRET);
    assert_only_probed(&server);
    let inputs = json!([
        {"name": "letter", "kind": "text", "required": true, "about": "The letter to weigh.", "json_schema": properties["letter"]},
        {"name": "scan", "kind": "text", "required": false, "json_schema": properties["scan"]},
        {"name": "boxes", "kind": "application/json", "required": false, "json_schema": properties["boxes"]},
        {"name": "unit", "kind": "text", "required": true, "json_schema": {}},
    ]);
    let outputs = json!([{"name": "result", "kind": "text"}]);
    let offerings = json!([
        {"id": "weigh", "name": "Weigh", "does": "Weighs for an e-mail address.", "inputs": inputs, "outputs": outputs},
        {"id": "count", "name": "count", "inputs": [], "outputs": outputs},
    ]);
    let mut written = parsed(&sandbox, FILES[0])["offerings"].take();
    for offering in written.as_array_mut().unwrap() {
        offering.as_object_mut().unwrap().remove("tool_digest").unwrap();
    }
    assert_eq!(written, offerings);
    let mcp = &parsed(&sandbox, FILES[1])["mcp"];
    assert_eq!(
        [&mcp["endpoint"], &mcp["version"]],
        [&format!("{}/mcp", server.origin), "2026-07-28"]
    );
    build(&sandbox).exits(0);
    let manifest = parsed(&sandbox, "site/.well-known/capability-manifest.json");
    assert_eq!(manifest["skills"][0]["id"], "example.mail.weigh");
}

#[test]
fn a_secret_in_an_endpoint_is_neither_written_nor_printed() {
    let server = Mock::start(|request, _| match request.json()["method"].as_str() {
        Some("server/discover") => rpc("result", &json!({"supportedVersions": ["2026-07-28"]})),
        Some(_) => rpc("result", &json!({"tools": []})),
        None => Reply::text(405, ""),
    });
    for path in [format!("/mcp?k={SECRET}"), format!("/{SECRET}/mcp")] {
        let sandbox = Sandbox::new();
        let run =
            sandbox.run(&format!("init --from {}{path} --out new --allow-private", server.origin));
        run.exits(0).says("/endpoint: ").never_says(SECRET);
        assert!(FILES.iter().all(|file| !sandbox.read(file).contains(SECRET)));
    }
}

#[test]
fn nothing_is_written_for_half_a_list_or_for_no_agent() {
    let sandbox = Sandbox::new();
    let endless = with_tools(json!({"tools": [{"name": "count"}], "nextCursor": "more"}));
    let init = |url: &str| sandbox.run(&format!("init --from {url} --out new --allow-private"));
    init(&format!("{}/mcp", endless.origin)).exits(2).says("does not end");
    init(&format!("{}/none", endless.origin)).exits(2).says("no A2A card").says("no MCP session");
    init("deployment.json").exits(1).says("import-impossible");
    assert!(!sandbox.path("new").exists());
}
