//! The audit against a mock agent.

use std::time::Duration;

use agent_descriptor_checker::{Options, Severity};
use agent_descriptor_client::{
    Audit, Check,
    CheckOutcome::{Failed, Inconclusive, NotChecked, Passed},
    Client, Policy,
};
use serde_json::{Value, json};
use testkit::{
    agent::{agent, assert_only_probed, card, manifest, rpc},
    documents::key,
    http::Message,
    mock::{Mock, Reply},
};

use crate::{client, client_with, url};

/// Audits the agent's manifest after `edit`. It also holds every audit to its promise.
pub(crate) fn run(agent: &Mock, edit: impl FnOnce(&mut Value)) -> Audit {
    let mut manifest = manifest(&agent.origin);
    edit(&mut manifest);
    let client = client_with(|policy| {
        policy.timeout = Duration::from_secs(3);
        policy.headers.push(("X-Key".into(), "1".into()));
        policy.options = Options::new().with_now("2029-01-01T00:00:00Z".parse().unwrap());
    });
    let audit = client.audit("manifest.json", manifest.to_string().as_bytes());
    assert_only_probed(agent);
    let has_failed = audit.checks.iter().any(|check| check.outcome == Failed);
    assert!(!(has_failed && audit.report.ok()), "a check failed, and the audit is ok");
    audit
}

/// The rules of the errors and warnings.
pub(crate) fn rules(audit: &Audit) -> Vec<&'static str> {
    let findings =
        audit.report.findings.iter().filter(|finding| finding.severity != Severity::Note);
    findings.map(|finding| finding.rule.name).collect()
}

pub(crate) fn check<'a>(audit: &'a Audit, name: &str) -> &'a Check {
    audit.checks.iter().rfind(|check| check.check == name).unwrap()
}

#[test]
fn a_truthful_manifest_passes() {
    let agent = agent(|_, _| None);
    let audit = run(&agent, |_| {});
    assert_eq!(rules(&audit), [""; 0]);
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
        assert_eq!(check(&audit, name).outcome, Passed, "{name}");
    }
    assert!(check(&audit, "a2a.authentication").exchanges[0].received.contains("-32001"));

    let of_origin = client().audit_url(&url(&agent.origin, "")).unwrap();
    assert!(of_origin.report.ok());
    assert!(
        check(&of_origin, "evidence")
            .detail
            .contains(r#"names "sorter" as its author, and it is not signed"#)
    );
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
        ("", "agentVersion", json!("1.0.1"), "audit-version"),
        ("", "agentVersion", json!("1.0.0-rc.1"), "audit-version"),
        ("/protocols/0", "version", json!("0.3.0"), "audit-version"),
        ("/protocols/0", "endpoint", json!(format!("{}/v2", agent.origin)), "audit-endpoint"),
        ("/protocols/0", "mediaType", json!("application/a2a+json"), "audit-media-type"),
        ("/protocols/1", "version", json!("2025-03-26"), "audit-version"),
        ("/protocols/1", "extensions", json!(["tasks"]), "audit-extension"),
        ("/evidence", "topics", json!([format!("{}/gone", agent.origin)]), "audit-dead-pointer"),
    ] {
        let audit = run(&agent, |manifest| manifest.pointer_mut(parent).unwrap()[member] = lie);
        assert_eq!(rules(&audit), [rule], "{member}");
    }
}

#[test]
fn a_declared_scheme_must_be_the_one_that_refuses() {
    for (status, challenge, outcome) in [
        (0, "", Failed),
        (401, "Bearer realm=\"a, b=c\"", Passed),
        (401, "Basic", Failed),
        (401, "Basic realm=\"staff, Bearer holders\"", Failed),
        (403, "", Inconclusive),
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
        let audit = run(&agent, |manifest| {
            manifest["protocols"][0]["authentication"] = json!(["bearer"]);
        });
        assert_eq!(
            (check(&audit, "a2a.authentication").outcome, audit.report.ok()),
            (outcome, outcome != Failed)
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
    let audit = run(&agent, |manifest| manifest["protocols"][0]["version"] = json!("0.3.0"));
    assert_eq!(
        (rules(&audit), check(&audit, "mcp.version").outcome),
        (vec!["card-old-path", "audit-version"], Failed)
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
        let audit =
            run(&agent, |manifest| manifest["skills"] = json!([{"id": "example.mail.sort"}]));
        assert_eq!(rules(&audit), ["audit-unreachable"]);
        assert_eq!(check(&audit, "evidence").outcome, Passed);
    }
}

#[test]
fn a_manifests_addresses_pass_through_the_policy() {
    let agent = agent(|_, _| None);
    let manifest = manifest(&agent.origin).to_string();
    let audit = Client::new(Policy::default()).audit("manifest.json", manifest.as_bytes());
    assert!(!audit.report.ok() && rules(&audit).contains(&"url-private"));
    assert_eq!(check(&audit, "mcp.version").outcome, NotChecked);
    assert_eq!(agent.seen().len(), 0);
}

#[test]
fn an_audit_that_settles_nothing_does_not_pass() {
    let audit = run(&agent(|_, _| Some(Reply::text(502, "<html>"))), |_| {});
    assert!(!audit.report.ok());
}

#[test]
fn a_record_whose_signature_fails_is_reported() {
    let record =
        json!({"signatures": [{"tag": "post-v1", "by": key(1).public_key(), "sig": "AAAA"}]});
    let agent =
        agent(move |request, _| (request.target() == "/record").then(|| Reply::json(200, &record)));
    assert_eq!(rules(&run(&agent, |_| {})), ["audit-dead-pointer"]);
}
