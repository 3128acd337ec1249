//! What an audit concludes from an A2A endpoint's answers.

use agent_descriptor_client::{
    Audit,
    CheckOutcome::{self, Failed, Inconclusive, NotChecked, Passed},
};
use serde_json::{Value, json};
use testkit::{
    agent::{agent, card, rpc},
    http::Message,
    mock::{Mock, Reply},
};

use crate::audit::{check, rules, run};

type Answer = fn(&Message) -> Option<Reply>;

/// The honest agent, with its card edited and its endpoint answering otherwise.
fn agent_with(edit: impl Fn(&mut Value) + Send + Sync + 'static, answer: Answer) -> Mock {
    agent(move |request, origin| match request.target() {
        "/.well-known/agent-card.json" => {
            let mut card = card(origin, "JSONRPC", "1.0");
            edit(&mut card);
            Some(Reply::json(200, &card))
        }
        path if path.starts_with("/a2a") => answer(request),
        _ => None,
    })
}

fn outcomes(audit: &Audit, name: &str) -> Vec<CheckOutcome> {
    audit.checks.iter().filter(|check| check.check == name).map(|check| check.outcome).collect()
}

fn code(code: i32) -> Reply {
    rpc("error", &json!({"code": code}))
}

fn only_the_older_methods(request: &Message) -> Reply {
    code(match request.json()["method"].as_str() {
        Some("tasks/get") => -32001,
        Some("message/send") => -32602,
        _ => -32601,
    })
}

fn only_the_older_paths(request: &Message) -> Reply {
    let is_known = request.target().starts_with("/a2a/v1/tasks/");
    Reply::json(404, &json!({"message": if is_known { "Task not found" } else { "Not Found" }}))
}

fn precondition(reason: &str) -> Reply {
    let details = json!([{"reason": reason, "domain": "a2a-protocol.org"}]);
    Reply::json(400, &json!({"error": {"status": "FAILED_PRECONDITION", "details": details}}))
}

#[test]
fn a_version_passes_only_on_evidence() {
    let cases: [(&str, &str, Answer, CheckOutcome); 13] = [
        ("JSONRPC", "1.0", |_| None, Passed),
        ("JSONRPC", "0.3", |request| Some(only_the_older_methods(request)), Passed),
        ("JSONRPC", "1.0", |request| Some(only_the_older_methods(request)), Failed),
        ("JSONRPC", "0.3", |_| Some(code(-32601)), Failed),
        ("JSONRPC", "1.0", |_| Some(code(-32009)), Failed),
        ("JSONRPC", "1.0", |_| Some(code(-32602)), Inconclusive),
        ("JSONRPC", "1.0", |_| Some(Reply::text(401, "")), Inconclusive),
        ("JSONRPC", "7.0", |_| None, Inconclusive),
        ("HTTP+JSON", "0.3", |request| Some(only_the_older_paths(request)), Passed),
        ("HTTP+JSON", "1.0", |request| Some(only_the_older_paths(request)), Failed),
        ("HTTP+JSON", "1.0", |_| Some(Reply::text(404, "")), Inconclusive),
        ("HTTP+JSON", "1.0", |_| Some(precondition("VERSION_NOT_SUPPORTED")), Failed),
        ("HTTP+JSON", "1.0", |_| Some(precondition("EXTENSION_SUPPORT_REQUIRED")), Inconclusive),
    ];
    for (index, (binding, version, answer, outcome)) in cases.into_iter().enumerate() {
        let declare = move |card: &mut Value| {
            card["supportedInterfaces"][0]["protocolBinding"] = json!(binding);
            card["supportedInterfaces"][0]["protocolVersion"] = json!(version);
        };
        let audit = run(&agent_with(declare, answer), |manifest| {
            manifest["protocols"][0]["version"] = json!(version);
        });
        assert_eq!(outcomes(&audit, "a2a.version"), [outcome], "case {index}");
    }
}

#[test]
fn an_interface_that_cannot_be_probed_is_not_checked() {
    for (binding, address) in
        [("GRPC", "127.0.0.1:1"), ("urn:example:socket", "ws://127.0.0.1:1/a")]
    {
        let add = move |card: &mut Value| {
            let other =
                json!({"url": address, "protocolBinding": binding, "protocolVersion": "1.0"});
            card["supportedInterfaces"].as_array_mut().unwrap().push(other);
        };
        let audit = run(&agent_with(add, |_| None), |manifest| {
            let claim =
                json!({"name": "a2a", "version": "1.0", "transport": binding, "endpoint": address});
            manifest["protocols"].as_array_mut().unwrap().insert(0, claim);
        });
        assert_eq!(outcomes(&audit, "a2a.endpoint"), [Passed, Passed]);
        assert_eq!(outcomes(&audit, "a2a.binding"), [Passed]);
        assert_eq!(outcomes(&audit, "a2a.version"), [Passed, NotChecked]);
        assert_eq!(outcomes(&audit, "a2a.authentication"), [Passed, NotChecked]);
    }
}

#[test]
fn an_anonymous_alternative_counts() {
    let refuse: Answer = |_| Some(Reply::header(401, "www-authenticate", "Bearer"));
    let admit: Answer = |_| None;
    for (member, requirements) in [
        ("securityRequirements", json!([{"schemes": {"b": {}}}, {}])),
        ("securityRequirements", json!([{"schemes": {}}, {"schemes": {"b": {}}}])),
        ("security", json!([{"b": []}, {}])),
    ] {
        for (claimed, answer, outcome) in [
            (json!(["bearer"]), admit, Passed),
            (json!([]), admit, Passed),
            (json!(["bearer"]), refuse, Failed),
        ] {
            let requirements = requirements.clone();
            let declare = move |card: &mut Value| {
                card["securitySchemes"] =
                    json!({"b": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}});
                card[member] = requirements.clone();
            };
            let audit = run(&agent_with(declare, answer), |manifest| {
                manifest["protocols"][0]["authentication"] = claimed;
            });
            assert_eq!(outcomes(&audit, "a2a.schemes"), [Passed]);
            assert_eq!(outcomes(&audit, "a2a.authentication"), [outcome]);
        }
    }
}

#[test]
fn dpop_is_a_challenge_of_oauth() {
    let agent =
        agent_with(|_| {}, |_| Some(Reply::header(401, "www-authenticate", "DPoP algs=\"ES256\"")));
    for (scheme, outcome) in
        [("oauth2", Passed), ("openIdConnect", Passed), ("apiKey", Failed), ("basic", Failed)]
    {
        let audit =
            run(&agent, |manifest| manifest["protocols"][0]["authentication"] = json!(scheme));
        assert_eq!(outcomes(&audit, "a2a.authentication"), [outcome], "{scheme}");
    }
}

#[test]
fn a_skill_that_may_be_behind_a_login_is_inconclusive() {
    let add_a_skill = |manifest: &mut Value| {
        manifest["skills"].as_array_mut().unwrap().push(json!({"id": "example.mail.forward"}));
    };
    let extended =
        agent_with(|card| card["capabilities"]["extendedAgentCard"] = json!(true), |_| None);
    let guarded = agent(|request, _| (request.target() == "/mcp").then(|| Reply::text(401, "")));
    let guarded_list = agent(|request, _| {
        (request.json()["method"] == "tools/list").then(|| Reply::text(401, ""))
    });
    for agent in [extended, guarded, guarded_list] {
        let audit = run(&agent, add_a_skill);
        assert_eq!((audit.report.ok(), check(&audit, "skill").outcome), (true, Inconclusive));
    }
    assert_eq!(rules(&run(&agent(|_, _| None), add_a_skill)), ["audit-skill-missing"]);
}

#[test]
fn an_open_endpoint_says_nothing_of_a_skills_own_requirement() {
    let declare = |card: &mut Value| {
        card["securitySchemes"] = json!({"b": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}});
        card["securityRequirements"] = json!([]);
        card["skills"][0]["securityRequirements"] = json!([{"schemes": {"b": {}}}]);
    };
    let audit = run(&agent_with(declare, |_| None), |manifest| {
        manifest["protocols"][0]["authentication"] = json!([]);
    });
    assert_eq!(outcomes(&audit, "a2a.authentication"), [Inconclusive]);
}
