//! What the page says where a reader could take silence for a statement, or a statement for silence.
#![cfg(test)]

use agent_descriptor_projections::{
    AgentDoc, CardVersion, Deployment, DocumentKind, Inspector, Projector, Source,
    checker::{Bound, Options, sign, signing::SecretKey},
};
use serde_json::{Value, json};

const NOW: &str = "2030-01-01T00:00:00Z";

fn bound(members: &Value) -> Bound {
    let mut draft = json!({
        "format": "agent-descriptor-v1", "agent_version": "1.0.0", "name": "Sorter", "does": "Sorts mail.",
        "offerings": [{"id": "sort", "name": "Sort"}, {"id": "send", "name": "Send"}],
    });
    draft.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    let key = SecretKey::from_bytes(&[1; 32]);
    sign(draft.to_string().as_bytes(), &key, None, &Options::new()).unwrap().into()
}

/// The AgentDoc, with the deployment's card as a source if it has one and `with_card` is set.
fn agentdoc(members: &Value, deployment: &Value, with_card: bool) -> AgentDoc {
    let deployment =
        Deployment::parse(None, deployment.to_string().as_bytes(), &Options::new()).unwrap();
    let (projector, descriptor) =
        (Projector::new(&deployment, NOW.parse().unwrap()), bound(members));
    let card = with_card.then(|| projector.card(&descriptor, CardVersion::V1).unwrap());
    let sources: Vec<_> =
        card.iter().map(|card| Source::new("card", card.text().as_bytes())).collect();
    projector.agentdoc(&descriptor, &sources).unwrap()
}

/// The words of the page, without its markup.
fn words(agentdoc: &AgentDoc) -> String {
    let html = agentdoc.html();
    let (_, body) = html.split_once("<body>").unwrap();
    let texts = body.split('<').filter_map(|part| Some(part.split_once('>')?.1));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_a_promise_that_is_made_is_worded_as_one() {
    let labels = ["No training", "No third-party sharing", "No human reading"];
    for (members, made) in [
        (json!({}), [false; 3]),
        (json!({"data_use": {"promises": {"no_training": false}}}), [false; 3]),
        (json!({"data_use": {"promises": {"no_human_reading": true}}}), [false, false, true]),
    ] {
        let page = words(&agentdoc(&members, &json!({}), false));
        assert_eq!(labels.map(|label| page.contains(label)), made, "{page}");
        assert!(page.contains("Training on your data not stated there is no promise against it"));
    }
}

#[test]
fn a_missing_ceiling_is_named_beside_those_that_are_stated() {
    let offering = |scope, authority: Value, ceilings: Value| {
        let offering = json!({"id": "do", "name": "Do", "scope": scope, "authority": authority, "ceilings": ceilings});
        agentdoc(&json!({"offerings": [offering]}), &json!({}), false)
    };
    let named = "a ceiling on what it spends is not stated spend_per_job";
    let alert = "States no ceiling on what a job may spend: Do";

    let spender = offering("open-ended", json!(["spends-money"]), json!({"job_seconds": 60}));
    assert!(words(&spender).contains(named) && words(&spender).contains(alert));
    assert!(spender.json().contains(r#""sells.offerings.do.ceilings.spend_per_job""#));

    let reader = words(&offering("open-ended", json!(["reads-files"]), json!({"job_seconds": 60})));
    assert!(reader.contains(named) && !reader.contains(alert));
    assert!(!reader.contains("job_seconds"));

    let narrow =
        |authority| words(&offering("task-specific", authority, json!({"job_seconds": 60})));
    assert!(narrow(json!(["spends-money"])).contains(alert));
    assert!(!narrow(json!([])).contains("ceiling"));
}

#[test]
fn an_internal_address_is_called_withheld_and_is_not_shown() {
    let a2a = |url, binding| json!({"a2a": {"interfaces": [{"url": url, "binding": binding, "version": "1.0"}]}});
    let mcp = json!({"mcp": {"endpoint": "https://hidden.internal/mcp", "version": "2026-07-28"}});
    for (deployment, with_card) in [
        (a2a("https://hidden.internal/a2a", "JSONRPC"), true),
        (a2a("https://hidden.internal/a2a", "JSONRPC"), false),
        (a2a("hidden.internal:443", "GRPC"), true),
        (mcp, false),
    ] {
        let agentdoc = agentdoc(&json!({}), &deployment, with_card);
        let page = words(&agentdoc);
        assert!(
            page.contains("Address withheld") && page.contains("an internal address"),
            "{page}"
        );
        assert!(!page.contains("hidden") && !agentdoc.json().contains("hidden"));
    }
    let public = words(&agentdoc(&json!({}), &a2a("https://mail.example/a2a", "JSONRPC"), false));
    assert!(public.contains("Address https://mail.example/a2a"));
}

#[test]
fn a_last_day_that_has_passed_is_said_in_the_past_tense_and_warned_of() {
    let retiring = |manifest: Value| agentdoc(&json!({}), &json!({"manifest": manifest}), false);
    let is_warned = |agentdoc: &AgentDoc| {
        agentdoc.warnings().iter().any(|finding| finding.rule.name == "deployment-retired")
    };

    let today = retiring(json!({"retires_on": "2030-01-01"}));
    assert!(
        words(&today).contains("The agent is being retired on 2030-01-01") && !is_warned(&today)
    );

    let gone = retiring(json!({"retires_on": "2029-12-31"}));
    assert!(words(&gone).contains("The agent was retired on 2029-12-31 AgentDoc"));
    assert!(words(&gone).contains("Hire it for nothing"));
    assert!(is_warned(&gone));

    let part = retiring(json!({"skills": {"sort": {"retires_on": "2029-12-31"}}}));
    assert!(words(&part).contains("Hire it for Send It needs"));
    assert!(words(&part).contains("Sort It was retired on 2029-12-31") && is_warned(&part));

    let mut options = Options::new();
    options.now = NOW.parse().ok();
    let file = br#"{"manifest": {"retires_on": "2029-12-31"}}"#;
    let report = Inspector::new(&options).check(DocumentKind::Deployment, file);
    assert_eq!(report.findings[0].place.pointer.as_str(), "/manifest/retires_on");
}
