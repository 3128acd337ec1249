//! How an audit speaks MCP, and what it concludes.

use std::collections::HashSet;

use agent_descriptor_checker::{Options, sign};
use agent_descriptor_client::{
    Audit,
    CheckOutcome::{Failed, Inconclusive, NotChecked, Passed},
};
use serde_json::{Value, json};
use testkit::{
    agent::{agent, rpc},
    documents::{DRAFT, key},
    http::Message,
    mock::{Mock, Reply},
};

use crate::audit::{check, rules, run};

const HANDSHAKE: &str = "2025-11-25";

fn claiming(revision: &str, agent: &Mock) -> Audit {
    run(agent, |manifest| manifest["protocols"][1]["version"] = json!(revision))
}

/// The honest agent, but for its answers to one method.
fn answering(
    method: &'static str,
    answer: impl Fn(&Value) -> Reply + Send + Sync + 'static,
) -> Mock {
    agent(move |request, _| {
        let call = request.json();
        (call["method"] == method).then(|| answer(&call["params"]))
    })
}

fn discovered(mut result: Value) -> Reply {
    result["supportedVersions"] = json!(["2026-07-28"]);
    result["capabilities"]["extensions"] = json!({"io.modelcontextprotocol/skills": {}});
    rpc("result", &result)
}

fn requests(agent: &Mock) -> Vec<Message> {
    agent.seen().into_iter().filter(|request| request.target() == "/mcp").collect()
}

#[test]
fn each_request_has_a_new_id_and_says_who_asks_in_which_revision() {
    let agent = answering("server/discover", |_| Reply::text(400, ""));
    run(&agent, |_| {});
    let requests = requests(&agent);
    let ids: Vec<_> = requests.iter().filter_map(|request| request.json()["id"].as_u64()).collect();
    assert_eq!((ids.len(), ids.iter().collect::<HashSet<_>>().len()), (4, 4));

    let [discover, initialize, rest @ ..] = &requests[..] else { panic!("{requests:?}") };
    let meta = &discover.json()["params"]["_meta"];
    assert_eq!(meta["io.modelcontextprotocol/clientInfo"]["name"], "agent-descriptor");
    assert_eq!(initialize.json()["params"]["clientInfo"]["name"], "agent-descriptor");
    assert!(rest.last().unwrap().first_line.starts_with("DELETE"));
    for request in rest {
        assert_eq!(request.headers["mcp-protocol-version"], HANDSHAKE);
        assert_eq!(request.headers["mcp-session-id"], "s1");
    }
}

#[test]
fn the_handshake_follows_any_failed_discovery() {
    let cases: [(fn() -> Reply, _); 7] = [
        (|| Reply::text(500, ""), Failed),
        (|| Reply::text(200, "<html>"), Failed),
        (|| rpc("result", &json!({})), Failed),
        (|| rpc("result", &json!({"supportedVersions": [HANDSHAKE]})), Failed),
        (|| rpc("error", &json!({"code": -32601})), Failed),
        (|| Reply::events(": bye\n\n"), Failed),
        (|| Reply::text(403, ""), Inconclusive),
    ];
    for (answer, outcome) in cases {
        let audit = run(&answering("server/discover", move |_| answer()), |_| {});
        let version = check(&audit, "mcp.version");
        assert_eq!((version.outcome, check(&audit, "skill").outcome), (outcome, Passed));
        assert!(version.detail.contains(HANDSHAKE), "{}", version.detail);
    }
}

#[test]
fn a_revision_passes_only_on_evidence() {
    let stateless = answering("initialize", |_| rpc("error", &json!({"code": -32601})));
    assert_eq!(check(&claiming(HANDSHAKE, &stateless), "mcp.version").outcome, Failed);
    let echo = answering("initialize", |params| rpc("result", params));
    assert_eq!(check(&claiming("2025-01-01", &echo), "mcp.version").outcome, Inconclusive);
    assert_eq!(check(&claiming("2025-06-18", &echo), "mcp.version").outcome, Passed);
}

#[test]
fn an_empty_cursor_is_followed_and_a_server_that_meant_the_end_is_understood() {
    fn page(name: &str, cursor: Option<&str>) -> Reply {
        rpc("result", &json!({"tools": [{"name": name}], "nextCursor": cursor}))
    }
    let servers: [fn(Option<&str>) -> Reply; 3] = [
        |cursor| cursor.map_or(page("sort", Some("")), |_| page("count", None)),
        |_| page("count", Some("")),
        |cursor| cursor.map_or(page("count", Some("")), |_| rpc("error", &json!({"code": -32602}))),
    ];
    for server in servers {
        let agent = answering("tools/list", move |params| server(params["cursor"].as_str()));
        let audit = run(&agent, |_| {});
        assert_eq!((rules(&audit), check(&audit, "mcp.tools").outcome), (vec![], Passed));
    }
}

#[test]
fn a_resource_template_is_a_skill() {
    let agent = agent(|request, _| match request.json()["method"].as_str()? {
        "server/discover" => Some(discovered(json!({"capabilities": {"resources": {}}}))),
        "resources/list" => Some(rpc("result", &json!({"resources": []}))),
        "resources/templates/list" => {
            Some(rpc("result", &json!({"resourceTemplates": [{"name": "letter"}]})))
        }
        _ => None,
    });
    let audit = run(&agent, |manifest| {
        manifest["skills"].as_array_mut().unwrap().push(json!({"id": "example.mail.letter"}));
    });
    assert_eq!((rules(&audit), check(&audit, "skill").outcome), (vec![], Passed));
}

#[test]
fn only_a_307_or_308_within_the_origin_is_followed() {
    let elsewhere = agent(|_, _| None);
    let away = format!("{}/mcp", elsewhere.origin);
    for (status, location, outcome) in [
        (307, "/mcp".to_owned(), Passed),
        (308, "/mcp".to_owned(), Passed),
        (302, "/mcp".to_owned(), Inconclusive),
        (307, away, Inconclusive),
    ] {
        let agent = agent(move |request, _| {
            (request.target() == "/moved").then(|| Reply::header(status, "location", &location))
        });
        let endpoint = json!(format!("{}/moved", agent.origin));
        let audit = run(&agent, |manifest| manifest["protocols"][1]["endpoint"] = endpoint);
        assert_eq!(check(&audit, "mcp.version").outcome, outcome, "{status}");
    }
    assert_eq!(elsewhere.seen().len(), 0);
}

#[test]
fn a_stream_that_closes_after_its_priming_event_is_resumed() {
    let agent = agent(|request, _| {
        let resumed = request.headers.get("last-event-id").map(String::as_str);
        let result = json!({"id": 2, "result": {"tools": [{"name": "count"}]}});
        match (request.json()["method"].as_str(), resumed) {
            (Some("tools/list"), _) => Some(Reply::events("id: a\nretry: 1\ndata:\n\n")),
            (_, Some("a")) => Some(Reply::events("id: b\ndata:\n\n")),
            (_, Some("b")) => Some(Reply::events(&format!("data: {result}\n\n"))),
            _ => None,
        }
    });
    let audit = claiming(HANDSHAKE, &agent);
    assert_eq!((rules(&audit), check(&audit, "mcp.tools").outcome), (vec![], Passed));
    let resumed =
        requests(&agent).into_iter().find(|request| request.first_line.starts_with("GET"));
    let headers = resumed.unwrap().headers;
    assert_eq!([&headers["mcp-session-id"], &headers["mcp-protocol-version"]], ["s1", HANDSHAKE]);
}

#[test]
fn resuming_has_an_end() {
    for stream in ["id: a\nretry: 0\ndata:\n\n", "id: a\nretry: 99999999999999\ndata:\n\n"] {
        let agent =
            agent(move |request, _| (request.target() == "/mcp").then(|| Reply::events(stream)));
        assert!(check(&claiming(HANDSHAKE, &agent), "mcp.version").detail.contains("resumptions"));
    }
}

#[test]
fn the_servers_version_is_compared_with_the_agents() {
    for (version, outcome) in [("1.0.0", Passed), ("1.0.1", Inconclusive), ("", NotChecked)] {
        let info = json!({"name": "Sorter", "version": version});
        let result = json!({"_meta": {"io.modelcontextprotocol/serverInfo": info}});
        let stateless = answering("server/discover", move |_| discovered(result.clone()));
        let result = json!({"protocolVersion": HANDSHAKE, "serverInfo": info});
        let older = answering("initialize", move |_| rpc("result", &result));
        for audit in [run(&stateless, |_| {}), claiming(HANDSHAKE, &older)] {
            assert_eq!(check(&audit, "mcp.agent_version").outcome, outcome, "{version}");
        }
    }
}

#[test]
fn a_tools_required_arguments_are_compared_with_its_offerings_inputs() {
    let inputs = json!([
        {"name": "box", "kind": "text", "required": true},
        {"name": "since", "kind": "text"},
    ]);
    let alone = json!([{"name": "box", "kind": "text", "one_of": "place"}]);
    for (inputs, schema, outcome) in [
        (&inputs, json!({"required": ["box"]}), Passed),
        (&alone, json!({"required": ["box"]}), Passed),
        (&json!([]), json!({"type": "object"}), Passed),
        (&inputs, json!({"required": ["box", "owner"]}), Failed),
        (&inputs, json!({"required": ["box", "since"]}), Failed),
        (&inputs, json!({"type": "object"}), Inconclusive),
        (&inputs, json!({"required": ["box"], "allOf": [{"required": ["owner"]}]}), NotChecked),
        (&inputs, json!({"required": "box"}), NotChecked),
        (&inputs, Value::Null, NotChecked),
        (&Value::Null, json!({"required": ["box"]}), NotChecked),
    ] {
        let mut draft: Value = serde_json::from_str(DRAFT).unwrap();
        draft["offerings"] = json!([{"id": "count", "name": "Count"}]);
        if !inputs.is_null() {
            draft["offerings"][0]["inputs"] = inputs.clone();
        }
        let signed = sign(draft.to_string().as_bytes(), &key(1), None, &Options::new()).unwrap();
        let host = Mock::serving(signed.bytes().into());
        let tools = json!({"tools": [{"name": "count", "inputSchema": schema}]});
        let audit = run(&answering("tools/list", move |_| rpc("result", &tools)), |manifest| {
            manifest["descriptor"] = json!({"url": host.origin, "digest": signed.digest()});
        });
        assert_eq!(check(&audit, "mcp.arguments").outcome, outcome, "{inputs} {schema}");
        assert_eq!(rules(&audit).contains(&"audit-arguments"), outcome == Failed);
    }
    let without_a_descriptor = run(&agent(|_, _| None), |_| {});
    assert_eq!(check(&without_a_descriptor, "mcp.arguments").outcome, NotChecked);
}
