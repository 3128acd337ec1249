//! An AgentDoc shows what the member table says, for every member.
#![cfg(test)]

use agent_descriptor_projections::{
    Deployment, Inspector, Projector,
    checker::{Binding, Conforming, Options, model::Timestamp, signing::SecretKey},
    describe,
};
use serde_json::Value;
use testkit::members::{Look, Variant, each_varied, original};

/// The JSON's sections, and the text up to its sources, which name the digest.
fn shown(descriptor: &Conforming) -> (Value, String) {
    let key = SecretKey::from_bytes(&[1; 32]).public_key();
    let bound = Binding::new(None).bind(descriptor.bytes(), &key, &Options::new()).unwrap();
    let agentdoc = Projector::new(&Deployment::default(), Timestamp::UNIX_EPOCH)
        .agentdoc(&bound, &[])
        .unwrap();
    let text = describe(descriptor, Timestamp::UNIX_EPOCH).unwrap();
    let json: Value = serde_json::from_str(agentdoc.json()).unwrap();
    let report = Inspector::new(&Options::new()).agentdoc(agentdoc.json().as_bytes());
    let is_warned = agentdoc.warnings().iter().any(|one| one.rule.name == "projection-inexact");
    assert_eq!(report.ok(), !is_warned, "{report}");
    (json["sections"].clone(), text.split_once("\nSOURCES\n").unwrap().0.to_owned())
}

/// Whether `drift` finds that an AgentDoc with these sections says something other than `descriptor`.
fn drifts(sections: &Value, descriptor: &Conforming) -> bool {
    let agentdoc = serde_json::json!({"agentdoc": "v1", "sections": sections}).to_string();
    let report = Inspector::new(&Options::new()).drift(descriptor, agentdoc.as_bytes());
    report.findings.iter().any(|finding| finding.rule.name == "drift")
}

#[test]
fn each_member_is_shown_where_it_is_decided() {
    let original = original();
    let (json, text) = shown(&original);
    assert!(!drifts(&json, &original));
    let is_under = |variant: &Variant, look: fn(Look) -> bool| {
        variant.path.iter().any(|member| look(member.decided.shown.look))
    };
    let mut wrong = Vec::new();
    for member in each_varied() {
        let variants = || member.variants.iter();
        let never = |variant| is_under(variant, |look| matches!(look, Look::Never));
        let json_only = |variant| is_under(variant, |look| matches!(look, Look::JsonOnly));
        let expected =
            (!variants().all(never), !variants().all(|one| never(one) || json_only(one)));
        let views: Vec<_> = variants().map(|variant| shown(&variant.descriptor)).collect();
        let found =
            (views.iter().any(|view| view.0 != json), views.iter().any(|view| view.1 != text));
        let mut changed = views.iter().filter(|view| view.0 != json);
        if changed.any(|view| !drifts(&view.0, &original)) {
            wrong.push(format!("{}: `drift` misses a change", member.name));
        }
        if found != expected {
            wrong.push(format!("{}: (in the JSON, on the page) is {found:?}", member.name));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
