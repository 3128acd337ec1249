//! The audit against a mock agent that answers as the official servers do.

use serde_json::{Value, json};

use crate::{
    mock::{Message, Mock, Reply},
    sandbox::Sandbox,
};

fn card(origin: &str, binding: &str, version: &str) -> Value {
    json!({
        "name": "Sorter", "description": "Sorts mail.", "version": "1.0.0", "capabilities": {"streaming": false},
        "supportedInterfaces": [{"url": format!("{origin}/a2a"), "protocolBinding": binding, "protocolVersion": version}],
        "defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
        "skills": [{"id": "sort", "name": "Sort", "description": "Sorts one.", "tags": ["sort"]}],
    })
}

fn manifest(origin: &str) -> Value {
    json!({
        "manifestVersion": "1.0.0", "agentId": "did:example:7", "agentVersion": "1.0.0", "updatedAt": "2020-01-01T00:00:00Z", "cacheSeconds": 60,
        "operator": {"name": "Example Post", "contact": "ops@mail.example"}, "authority": {}, "excluded": [],
        "protocols": [
            {"name": "a2a", "version": "1.0.1", "mediaType": "application/json", "endpoint": format!("{origin}/a2a")},
            {"name": "mcp", "version": "2026-07-28", "endpoint": format!("{origin}/mcp"), "extensions": ["skills-over-mcp"]},
        ],
        "skills": [{"id": "example.mail.sort"}, {"id": "example.mail.count"}],
        "evidence": {"board": "example-board", "topics": [format!("{origin}/record")]},
    })
}

fn rpc(member: &str, value: &Value) -> Reply {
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
fn agent(differently: impl Fn(&Message, &str) -> Option<Reply> + Send + Sync + 'static) -> Mock {
    Mock::start(move |request, origin| {
        differently(request, origin).unwrap_or_else(|| honest(request, origin))
    })
}

/// The rules of the errors and warnings, and the whole report. It also holds every audit to its promise.
fn audit(agent: &Mock, edit: impl FnOnce(&mut Value)) -> (Vec<String>, Value) {
    let (sandbox, mut manifest) = (Sandbox::new(), manifest(&agent.origin));
    edit(&mut manifest);
    sandbox.write("manifest.json", manifest.to_string());
    let report = sandbox
        .run("audit manifest.json --allow-private --timeout 3 --format json --header X-Key:1")
        .reports()
        .remove(0);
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
    let findings = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["severity"] != "note");
    (findings.map(|finding| finding["rule"].as_str().unwrap().into()).collect(), report)
}

fn check<'r>(report: &'r Value, name: &str) -> &'r Value {
    report["checks"].as_array().unwrap().iter().rfind(|check| check["check"] == name).unwrap()
}

#[test]
fn a_truthful_manifest_passes() {
    let agent = agent(|_, _| None);
    let (rules, report) = audit(&agent, |_| {});
    assert_eq!(rules, [""; 0]);
    for name in [
        "manifest",
        "a2a.card",
        "a2a.endpoint",
        "a2a.version",
        "a2a.authentication",
        "a2a.media_type",
        "mcp.version",
        "mcp.extension",
        "skill",
    ] {
        assert_eq!(check(&report, name)["outcome"], "passed", "{name}");
    }
    assert!(
        check(&report, "a2a.authentication")["exchanges"][0]["received"]
            .as_str()
            .unwrap()
            .contains("-32001")
    );
    Sandbox::new()
        .run(&format!("audit {} --allow-private", agent.origin))
        .exits(0)
        .says(r#"names "sorter" as its author, and it is not signed"#);
}

#[test]
fn each_lie_is_reported() {
    let agent = agent(|_, _| None);
    for (parent, member, lie, rule) in [
        (
            "",
            "skills",
            json!([{"id": "a.sort"}, {"id": "a.count"}, {"id": "a.resort"}]),
            "audit-skill-missing",
        ),
        ("", "skills", json!([{"id": "a.sort"}]), "audit-skill-undeclared"),
        ("", "agentVersion", json!("1.1.0"), "audit-version"),
        ("/protocols/0", "version", json!("0.3.0"), "audit-version"),
        ("/protocols/0", "endpoint", json!(format!("{}/v2", agent.origin)), "audit-endpoint"),
        ("/protocols/0", "mediaType", json!("application/a2a+json"), "audit-media-type"),
        ("/protocols/1", "version", json!("2025-03-26"), "audit-version"),
        ("/protocols/1", "extensions", json!(["tasks"]), "audit-extension"),
        ("/evidence", "topics", json!([format!("{}/gone", agent.origin)]), "audit-dead-pointer"),
    ] {
        assert_eq!(
            audit(&agent, |manifest| manifest.pointer_mut(parent).unwrap()[member] = lie).0,
            [rule],
            "{member}"
        );
    }
}

#[test]
fn a_declared_scheme_must_be_the_one_that_refuses() {
    for (status, challenge, outcome) in [
        (0, "", "failed"),
        (401, "Bearer realm=\"a, b=c\"", "passed"),
        (401, "Basic", "failed"),
        (403, "", "inconclusive"),
    ] {
        let agent = agent(move |request, origin| {
            let mut card = card(origin, "JSONRPC", "1.0");
            card["securitySchemes"] =
                json!({"b": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}});
            card["securityRequirements"] = json!([{"schemes": {"b": {}}}]);
            match request.target() {
                "/.well-known/agent-card.json" => Some(Reply::json(200, &card)),
                "/a2a" if status != 0 => Some(Reply::header(status, "www-authenticate", challenge)),
                _ => None,
            }
        });
        let (_, report) = audit(&agent, |manifest| {
            manifest["protocols"][0]["authentication"] = json!(["bearer"]);
        });
        assert_eq!(
            (&check(&report, "a2a.authentication")["outcome"], &report["ok"]),
            (&json!(outcome), &json!(outcome != "failed"))
        );
    }
}

#[test]
fn older_servers_are_asked_in_their_own_words() {
    let agent =
        agent(|request, origin| match (request.target(), request.json()["method"].as_str()) {
            ("/.well-known/agent-card.json", _) => Some(Reply::text(404, "")),
            ("/.well-known/agent.json", _) => {
                Some(Reply::json(200, &card(origin, "HTTP+JSON", "0.3")))
            }
            ("/a2a/v1/message:send", _) => {
                Some(Reply::json(400, &json!({"error": {"status": "INVALID_ARGUMENT"}})))
            }
            (_, Some("server/discover")) => Some(Reply::text(400, "no session")),
            _ => None,
        });
    let (rules, report) =
        audit(&agent, |manifest| manifest["protocols"][0]["version"] = json!("0.3.0"));
    assert_eq!(
        (rules, &check(&report, "mcp.version")["outcome"]),
        (vec!["audit-version".to_owned()], &json!("failed"))
    );
    let seen = agent.seen();
    assert!(seen.iter().all(|request| !request.headers.contains_key("a2a-version")));
    assert!(seen.iter().any(|request| request.first_line.starts_with("DELETE /mcp")
        && request.headers["mcp-session-id"] == "s1"));
}

#[test]
fn a_misbehaving_server_costs_one_check_and_no_more() {
    let faults: [fn(&Message) -> Option<Reply>; 7] = [
        |_| Some(Reply::Silence),
        |_| Some(rpc("result", &json!("ok"))),
        |_| Some(Reply::Endless("application/json", " ")),
        |_| Some(Reply::Endless("text/event-stream", ": wait\n\n")),
        |_| Some(Reply::Endless("text/event-stream", "data: x")),
        |_| Some(Reply::text(200, "<!doctype html>")),
        |request| {
            (request.json()["method"] == "tools/list")
                .then(|| rpc("result", &json!({"tools": [], "nextCursor": "again"})))
        },
    ];
    for fault in faults {
        let agent = agent(move |request, _| fault(request).filter(|_| request.target() == "/mcp"));
        let (rules, report) =
            audit(&agent, |manifest| manifest["skills"] = json!([{"id": "example.mail.sort"}]));
        assert_eq!(rules, ["audit-unreachable"]);
        assert_eq!(check(&report, "evidence")["outcome"], "passed");
    }
}

#[test]
fn a_manifests_addresses_pass_through_the_policy() {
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
        .ok("build clause-reviewer.json --deployment deployment.json --key agent.key --out site");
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

#[test]
fn an_audit_that_settles_nothing_does_not_pass() {
    let (_, report) = audit(&agent(|_, _| Some(Reply::text(502, "<html>"))), |_| {});
    assert_eq!(report["ok"], false);
}

#[test]
fn a_record_whose_signature_fails_is_reported() {
    let by =
        agent_descriptor_checker::signing::SecretKey::from_bytes(&[1; 32]).public_key().to_string();
    let record = json!({"signatures": [{"tag": "post-v1", "by": by, "sig": "AAAA"}]});
    let agent =
        agent(move |request, _| (request.target() == "/record").then(|| Reply::json(200, &record)));
    assert_eq!(audit(&agent, |_| {}).0, ["audit-dead-pointer"]);
}
