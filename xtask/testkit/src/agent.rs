//! A mock agent that answers an audit as the official servers do.

use serde_json::{Value, json};

use crate::{
    http::Message,
    mock::{Mock, Reply},
};

pub fn card(origin: &str, binding: &str, version: &str) -> Value {
    json!({
        "name": "Sorter", "description": "Sorts mail.", "version": "1.0.0", "capabilities": {"streaming": false},
        "supportedInterfaces": [
            {"url": format!("{origin}/a2a"), "protocolBinding": binding, "protocolVersion": version},
        ],
        "defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
        "skills": [{"id": "sort", "name": "Sort", "description": "Sorts one.", "tags": ["sort"]}],
    })
}

pub fn manifest(origin: &str) -> Value {
    json!({
        "manifestVersion": "1.0.0", "agentId": "did:example:7", "agentVersion": "1.0.0",
        "updatedAt": "2020-01-01T00:00:00Z", "cacheSeconds": 60,
        "operator": {"name": "Example Post", "contact": "ops@mail.example", "verificationKey": "did:example:7"},
        "authority": {"authentication": []}, "excluded": [],
        "protocols": [
            {"name": "a2a", "version": "1.0.1", "mediaType": "application/json", "endpoint": format!("{origin}/a2a")},
            {
                "name": "mcp", "version": "2026-07-28", "endpoint": format!("{origin}/mcp"),
                "extensions": ["skills-over-mcp"],
            },
        ],
        "skills": [{"id": "example.mail.sort"}, {"id": "example.mail.count"}],
        "evidence": {"board": "example-board", "topics": [format!("{origin}/record")]},
    })
}

pub fn rpc(member: &str, value: &Value) -> Reply {
    Reply::json(200, &json!({"jsonrpc": "2.0", "id": 1, member: value}))
}

fn honest(request: &Message, origin: &str) -> Reply {
    let (call, capabilities) = (
        request.json(),
        json!({"tools": {}, "extensions": {"io.modelcontextprotocol/skills": {}}}),
    );
    match (request.target(), call["method"].as_str().unwrap_or_default()) {
        ("/.well-known/agent-card.json", _) => Reply::json(200, &card(origin, "JSONRPC", "1.0")),
        ("/.well-known/capability-manifest.json", _) => Reply::json(200, &manifest(origin)),
        ("/record", _) => Reply::json(200, &json!({"author": "sorter"})),
        ("/a2a", _) if request.headers["content-type"] != "application/json" => {
            rpc("error", &json!({"code": -32005}))
        }
        ("/a2a", "GetTask") => rpc("error", &json!({"code": -32001})),
        ("/a2a", "SendMessage") => rpc("error", &json!({"code": -32602})),
        ("/mcp", "server/discover") => rpc(
            "result",
            &json!({"supportedVersions": ["2026-07-28"], "capabilities": capabilities}),
        ),
        ("/mcp", "initialize") => {
            let result =
                json!({"result": {"protocolVersion": "2025-11-25", "capabilities": capabilities}});
            Reply::With(
                200,
                "content-type: text/event-stream\r\nmcp-session-id: s1\r\n".into(),
                format!(": hi\n\ndata:\n\ndata: {result}\n\n").into(),
            )
        }
        ("/mcp", "tools/list") if call["params"]["cursor"].is_null() => {
            rpc("result", &json!({"tools": [], "nextCursor": "2"}))
        }
        ("/mcp", "tools/list") => rpc("result", &json!({"tools": [{"name": "count"}]})),
        _ => Reply::text(404, ""),
    }
}

/// The honest agent, but for the requests that `differently` answers.
pub fn agent(
    differently: impl Fn(&Message, &str) -> Option<Reply> + Send + Sync + 'static,
) -> Mock {
    Mock::start(move |request, origin| {
        differently(request, origin).unwrap_or_else(|| honest(request, origin))
    })
}

/// What every audit promises: it starts no task, calls no tool and sends no credential, such as `X-Key`.
pub fn assert_only_probed(agent: &Mock) {
    for request in agent.seen() {
        let call = request.json();
        assert!(
            call["message"].is_null()
                && call["params"]["message"].is_null()
                && call["method"] != "tools/call"
        );
        assert!(
            !request.headers.contains_key("x-key")
                && !request.headers.contains_key("authorization")
        );
    }
}
