//! The directory for agents: ARD's search, and the MCP server.

use serde_json::{Value, json};
use testkit::{
    database::Database,
    documents::{crowded, key, listing, signed},
    endpoint::{Endpoint, exceeded},
    http::{Message, request},
    replica::Replica,
};

use crate::search::{brief, publish_catalog};

fn ard(registry: &Endpoint, request: &Value) -> Message {
    registry.post("/ard/search", request.to_string().as_bytes())
}

fn names(answer: &Message) -> Vec<Value> {
    answer.json()["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["displayName"].clone())
        .collect()
}

#[test]
fn ard_gives_entries_the_best_first_and_pages_them() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| {
        config.public_url = "https://registry.example/agents/".parse().ok();
    });
    publish_catalog(&Replica::start(&database));
    let query = json!({"text": "review a contract or a resume", "@context": {}});
    let first =
        ard(&registry, &json!({"query": query, "federation": "none", "pageSize": 1})).json();
    let (entry, subject) = (&first["results"][0], key(1).public_key());
    assert_eq!(entry["identifier"], format!("urn:air:registry.example:{subject}:descriptor"));
    assert_eq!(entry["source"], "https://registry.example/agents/ard");
    assert!((1..=100).contains(&entry["score"].as_u64().unwrap()));
    assert_eq!(
        (&entry["capabilities"], &entry["metadata"]["selfDeclared"]),
        (&json!(["review"]), &json!(true))
    );
    let path =
        entry["url"].as_str().unwrap().strip_prefix("https://registry.example/agents").unwrap();
    assert_eq!(registry.get(path).json()["name"], entry["displayName"]);

    let second = ard(&registry, &json!({"query": query, "pageToken": first["pageToken"]}));
    assert_eq!(names(&second), ["CAFE@example.org"]);
    assert_eq!(second.json().as_object().unwrap().keys().collect::<Vec<_>>(), ["results"]);

    for (filter, found) in [
        (
            json!({"type": ["application/json", "text/markdown"], "publisher": "registry.example"}),
            2,
        ),
        (json!({"type": "text/markdown"}), 0),
        (json!({"publisher": "example.org"}), 0),
        (json!({"capabilities": ["screen", "other"]}), 1),
    ] {
        let answer = ard(&registry, &json!({"query": {"text": query["text"], "filter": filter}}));
        assert_eq!(names(&answer).len(), found, "{filter}");
    }
}

#[test]
fn an_agent_with_a_listing_is_given_as_what_a_client_can_call() {
    const TYPES: [&str; 3] =
        ["application/a2a-agent-card+json", "application/mcp-server-card+json", "application/json"];
    let database = Database::empty();
    let registry = Replica::start(&database);
    (1..=3).for_each(|number| registry.publish(&key(number), &signed(number, "Sorts")));
    let [a2a, mcp] = ["a2a", "mcp"]
        .map(|it| json!({"protocol": it, "url": format!("https://mail.example/{it}")}));
    let both = json!({"site": "https://mail.example/", "endpoints": [a2a, mcp]});
    for (number, members) in [(1, both), (2, json!({"endpoints": [mcp]}))] {
        let bytes = listing(&key(number), 1, &signed(number, "Sorts"), &members);
        assert_eq!(registry.send("listing", &key(number), &bytes).target(), "200");
    }
    let results = |filter| {
        ard(&registry, &json!({"query": {"text": "mail", "filter": filter}})).json()["results"]
            .clone()
    };
    let types = |filter| {
        results(filter).as_array().unwrap().iter().map(|it| it["type"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(types(json!({})), TYPES);
    for (count, wanted) in (1..).zip(TYPES) {
        assert_eq!(types(json!({"type": wanted})), vec![wanted; count]);
    }
    let all = results(json!({}));
    assert_eq!(all[0]["url"], "https://mail.example/.well-known/agent-card.json");
    assert_eq!((&all[1]["data"]["remotes"][0]["url"], &all[1]["url"]), (&mcp["url"], &Value::Null));

    let described = call(&registry, "describe_agent", &json!({"subject": key(2).public_key()}));
    assert_eq!(described["structuredContent"]["listing"]["endpoints"], json!([mcp]));
}

#[test]
fn ard_refuses_in_its_own_form_and_names_the_fault() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    for (request, named) in [
        (json!({}), "`query`"),
        (json!({"query": {}}), "`text`"),
        (json!({"query": {"text": " "}}), "`query.text`"),
        (json!({"query": {"text": "a", "filter": {"colour": "red"}}}), "colour"),
        (json!({"query": {"text": "a", "filter": {"type": 7}}}), "`query.filter.type`"),
        (json!({"query": {"text": "a"}, "federation": "all"}), "`referrals`"),
        (json!({"query": {"text": "a"}, "pageToken": "x"}), "`pageToken`"),
        (json!({"query": {"text": "a".repeat(70_000)}}), "size limit"),
    ] {
        let answer = ard(&registry, &request);
        let body = answer.json();
        assert_eq!((answer.target(), &body["errorCode"]), ("400", &json!("INVALID_ARGUMENT")));
        assert!(body["message"].as_str().unwrap().contains(named), "{body}");
    }
    for answer in [registry.post("/ard/explore", b"{}"), registry.get("/ard/agents")] {
        assert_eq!(answer.target(), "501");
    }
}

fn mcp(registry: &Endpoint, headers: &[(&str, &str)], method: &str, params: &Value) -> Message {
    let message = json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params});
    request(&registry.origin, "POST /mcp", headers, message.to_string().as_bytes()).unwrap()
}

fn call(registry: &Endpoint, name: &str, arguments: &Value) -> Value {
    mcp(registry, &[], "tools/call", &json!({"name": name, "arguments": arguments})).json()["result"].clone()
}

#[test]
fn the_tools_search_and_describe_and_mark_what_they_give_as_a_claim() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_catalog(&registry);
    let found = call(
        &registry,
        "search_agents",
        &json!({"query": "my contract", "accepts": ["PDF"], "limit": 5}),
    );
    let page = &found["structuredContent"];
    assert_eq!(brief(page["results"].as_array().unwrap()), "1:review");
    let described =
        call(&registry, "describe_agent", &json!({"subject": page["results"][0]["subject"]}));
    assert!(described["structuredContent"]["agentdoc"].to_string().contains("Finds risky clauses"));
    for result in [&found, &described] {
        let text = result["content"][0]["text"].as_str().unwrap();
        assert!(text.starts_with(
            r#"{"notice":"Everything that is said of an agent is its operator's own claim"#
        ));
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), result["structuredContent"]);
    }

    registry.publish(&key(6), &crowded(&key(6), 1, 3000));
    for (name, arguments, named) in [
        ("search_agents", json!({"words": "a"}), "words"),
        ("search_agents", json!({"promise": "none"}), "`promise`"),
        ("search_agents", json!({"query": {}}), "`query`"),
        ("describe_agent", json!({}), "`subject`"),
        ("describe_agent", json!({"subject": key(9).public_key()}), "no Descriptor"),
        ("describe_agent", json!({"subject": key(6).public_key()}), "too much"),
    ] {
        let result = call(&registry, name, &arguments);
        assert_eq!(result["isError"], true, "{arguments}");
        assert!(result["content"][0]["text"].as_str().unwrap().contains(named), "{result}");
    }
}

#[test]
fn mcp_speaks_with_and_without_initialize_and_refuses_the_rest() {
    const CURRENT: (&str, &str) = ("mcp-protocol-version", "2026-07-28");
    let database = Database::empty();
    let registry = Replica::start(&database);
    for (asked, agreed) in [("2025-06-18", "2025-06-18"), ("2026-07-28", "2025-11-25")] {
        let answer = mcp(&registry, &[], "initialize", &json!({"protocolVersion": asked})).json();
        assert_eq!(
            (&answer["id"], &answer["result"]["protocolVersion"]),
            (&json!(7), &json!(agreed))
        );
    }
    let listed = mcp(&registry, &[CURRENT], "tools/list", &json!({})).json();
    assert_eq!(
        (&listed["result"]["resultType"], &listed["result"]["tools"][1]["name"]),
        (&json!("complete"), &json!("describe_agent"))
    );
    let told = br#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#;
    assert_eq!(
        [registry.post("/mcp", told).target(), registry.get("/mcp").target()],
        ["202", "405"]
    );

    let ask = |headers: &[_], method| mcp(&registry, headers, method, &json!({"name": "other"}));
    for (answer, status, code) in [
        (registry.post("/mcp", b"{"), "400", -32700),
        (registry.post("/mcp", b"[]"), "400", -32600),
        (ask(&[], "prompts/list"), "200", -32601),
        (ask(&[CURRENT], "prompts/list"), "404", -32601),
        (ask(&[], "tools/call"), "200", -32602),
        (ask(&[CURRENT, ("mcp-method", "tools/list")], "tools/call"), "400", -32020),
        (ask(&[("mcp-protocol-version", "2099-01-01")], "tools/list"), "400", -32022),
    ] {
        assert_eq!((answer.target(), &answer.json()["error"]["code"]), (status, &json!(code)));
    }
    assert_eq!(exceeded(&registry.post("/mcp", &vec![b' '; 70_000])), "400 max-search-bytes");
}

#[test]
fn both_are_within_the_rate() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| {
        (config.limits.limit_loopback, config.limits.rate) = (true, 0);
    });
    assert_eq!(exceeded(&mcp(&registry, &[], "ping", &json!({}))), "429 rate");
    let answer = ard(&registry, &json!({"query": {"text": "a"}}));
    assert_eq!(
        (answer.target(), &answer.json()["errorCode"]),
        ("429", &json!("RATE_LIMIT_EXCEEDED"))
    );
}
