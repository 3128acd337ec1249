//! `audit --probe`, against agents that take everything or nothing.

use serde_json::{Value, json};
use testkit::{
    documents::{key, listed, listing},
    mock::{Mock, Reply},
};

use crate::sandbox::Sandbox;

/// An agent whose offering `look` is read-only and whose `burn` is not. Every call gets `answer`.
fn agent(status: u16, answer: Value) -> Mock {
    let letter = json!([{"name": "letter", "kind": "text", "required": true, "max_bytes": 9}]);
    agent_that_takes([letter.clone(), letter], status, answer)
}

/// `inputs` are those of `look` and of `burn`.
fn agent_that_takes(inputs: [Value; 2], status: u16, answer: Value) -> Mock {
    Mock::start(move |request, origin| {
        let offering = |id, read_only: bool| {
            let inputs = &inputs[usize::from(!read_only)];
            json!({"id": id, "name": id, "inputs": inputs, "effects": {"read_only": read_only}})
        };
        let descriptor = listed(
            &key(1),
            None,
            &json!({"offerings": [offering("look", true), offering("burn", false)]}),
        );
        let endpoints = json!({"endpoints": [
            {"protocol": "mcp", "url": format!("{origin}/mcp")},
            {"protocol": "a2a", "url": format!("{origin}/a2a"), "binding": "JSONRPC", "version": "1.0"},
        ]});
        match request.target() {
            "/.well-known/agent-descriptor.json" => Reply::text(200, descriptor),
            "/.well-known/agent-listing.json" => {
                Reply::text(200, listing(&key(1), 1, &descriptor, &endpoints))
            }
            "/mcp" if request.json()["method"] == "server/discover" => {
                let result =
                    json!({"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}});
                Reply::json(
                    200,
                    &json!({"jsonrpc": "2.0", "id": request.json()["id"], "result": result}),
                )
            }
            "/mcp" | "/a2a" => Reply::json(status, &answer),
            _ => Reply::text(404, ""),
        }
    })
}

/// The outcome of each probe, and every body that the agent got.
fn probe(agent: &Mock, flags: &str) -> (Vec<Value>, String) {
    let run = Sandbox::new()
        .run(&format!("audit {} --allow-private --format json {flags}", agent.origin));
    let checks = run.reports()[0]["checks"].as_array().unwrap().clone();
    let probes =
        checks.iter().filter(|check| check["check"].as_str().unwrap().starts_with("probe."));
    let posts =
        agent.seen().into_iter().filter(|request| ["/mcp", "/a2a"].contains(&request.target()));
    (
        probes.map(|check| check["outcome"].clone()).collect(),
        posts.map(|it| it.json().to_string()).collect(),
    )
}

#[test]
fn a_probe_says_whether_the_agent_refused() {
    for (status, answer, outcome) in [
        (200, json!({"jsonrpc": "2.0", "error": {"code": -32602, "message": "No"}}), "passed"),
        (200, json!({"jsonrpc": "2.0", "result": {"content": []}}), "failed"),
        (
            200,
            json!({"jsonrpc": "2.0", "error": {"code": -32603, "message": "Crash"}}),
            "inconclusive",
        ),
        (401, json!({}), "inconclusive"),
    ] {
        // Four faults of `look` under each protocol, and an unknown tool.
        assert_eq!(probe(&agent(status, answer), "--probe").0, [outcome; 9]);
    }
}

#[test]
fn an_offering_is_called_only_if_it_is_read_only_or_named() {
    let sent = |flags| probe(&agent(200, json!({"jsonrpc": "2.0", "result": {}})), flags).1;
    assert_eq!(sent("--timeout 9"), "");
    let unknown_offering = r#""agentmesh.offering":"agent-descriptor-probe""#;
    let unasked = sent("--probe");
    assert!(
        unasked.contains("look")
            && !unasked.contains("burn")
            && !unasked.contains(unknown_offering)
    );
    let named = sent("--probe --offering burn");
    assert!(named.contains("burn") && named.contains(unknown_offering));
}

#[test]
fn no_probe_has_a_second_fault_or_fits_an_offering_that_is_spared() {
    let code = json!({"name": "code", "kind": "text", "required": true, "json_schema": {"pattern": "^[A-Z]{3}$", "type": "string"}});
    let inputs = [json!([code, {"name": "note", "kind": "text", "max_bytes": 9}]), json!([])];
    let refusal = json!({"jsonrpc": "2.0", "error": {"code": -32602, "message": "No"}});
    let (outcomes, sent) = probe(&agent_that_takes(inputs, 200, refusal), "--probe");
    // The empty request and the unknown tool, both over MCP.
    assert_eq!(outcomes, ["passed"; 2]);
    assert!(!sent.contains("note") && !sent.contains("SendMessage"), "{sent}");
}
