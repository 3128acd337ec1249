//! Our own AgentDocs, against the standard's rules and the rules for a page.
#![cfg(test)]

use agent_descriptor_projections::{
    CardVersion, Deployment, Inspector, Projector, Source,
    checker::{Bound, Edition, Options, Severity, model::Timestamp, sign, signing::SecretKey},
    describe,
};
use serde_json::{Value, json};
use testkit::members::EVERY_MEMBER;

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

/// A Descriptor with nearly every member, after `edit`.
fn bound(edition: Edition, edit: impl FnOnce(&mut Value)) -> Bound {
    let mut draft: Value = serde_json::from_str(EVERY_MEMBER).unwrap();
    draft.as_object_mut().unwrap().remove("shape");
    edit(&mut draft);
    let (key, options) = (SecretKey::from_bytes(&[1; 32]), Options::new().with_edition(edition));
    sign(draft.to_string().as_bytes(), &key, None, &options).unwrap().into()
}

fn agentdoc(descriptor: &Bound, has_other_sources: bool) -> String {
    let interface =
        json!({"url": "https://mail.example/a2a", "binding": "JSONRPC", "version": "1.0"});
    let file = json!({"a2a": {"interfaces": [interface]}}).to_string();
    let deployment = Deployment::parse(None, file.as_bytes(), &Options::new()).unwrap();
    let key = SecretKey::from_bytes(&[1; 32]);
    let projector = Projector::new(&deployment, NOW).with_key(Some(&key));
    let others = [projector.card(descriptor, CardVersion::V1), projector.registration(descriptor)]
        .map(Result::unwrap);
    let sources = others.each_ref().map(|other| Source::new("other", other.text().as_bytes()));
    let sources = if has_other_sources { &sources[..] } else { &[] };
    projector.agentdoc(descriptor, sources).unwrap().json().to_owned()
}

fn text(edit: impl FnOnce(&mut Value)) -> String {
    describe(&bound(Edition::default(), edit), NOW).unwrap()
}

#[test]
fn our_agentdocs_keep_the_twelve_rules_and_do_not_drift() {
    let inspector = Inspector::new(&Options::new());
    for edition in [Edition::V0_26, Edition::V0_42] {
        for scope in ["task-specific", "open-with-focus", "open-ended"] {
            let descriptor = bound(edition, |draft| {
                let offering = &mut draft["offerings"][0];
                offering["scope"] = scope.into();
                if scope != "open-with-focus" {
                    offering.as_object_mut().unwrap().remove("focus");
                }
                // Names of the author's own that read like the assembler's.
                offering["inputs"][5] = json!({"name": "score", "kind": "text"});
                offering["example"]["inputs"]["score"] = "7".into();
                draft["offerings"][1]["id"] = "steps".into();
                draft["run_config"] = json!({"settings": [
                    {"name": "by", "kind": "preference", "default": "rank", "allowed": ["rank"],
                     "value_labels": {"rank": "Best first"}},
                    {"name": "options", "kind": "preference", "default": {"enforced": true}},
                ]});
                draft["triggers"] = json!({"events": []});
                draft["data_use"].as_object_mut().unwrap().remove("learns_from");
            });
            for json in [false, true].map(|others| agentdoc(&descriptor, others)) {
                let findings = inspector.agentdoc(json.as_bytes()).findings;
                assert!(findings.is_empty(), "{edition}, {scope}: {findings:?}");
                let drift = inspector.drift(&descriptor, json.as_bytes()).findings;
                assert!(drift.iter().all(|one| one.severity == Severity::Note), "{drift:?}");
            }
        }
    }
}

#[test]
fn an_offering_that_is_only_read_as_open_ended_has_its_missing_bounds_named() {
    let edit = |draft: &mut Value| draft["offerings"][2]["scope"] = "wide".into();
    let json = agentdoc(&bound(Edition::default(), edit), false);
    for member in ["authority", "ceilings"] {
        assert!(json.contains(&format!("\"sells.offerings.greet.{member}\"")));
    }
    let findings = Inspector::new(&Options::new()).agentdoc(json.as_bytes()).findings;
    assert!(findings.iter().any(|finding| finding.message.contains("`authority`")));
    assert!(findings.iter().all(|finding| finding.rule.name == "open-offering-members"));

    let text = text(edit);
    assert!(
        text.contains("!! Open-ended")
            && text
                .lines()
                .any(|line| line.contains("Authority") && line.ends_with(": not stated")),
        "{text}"
    );
    assert!(!text.contains("Says hello.") && !json.contains("Says hello."));
}

#[test]
fn no_ceiling_is_shown_as_enforced() {
    let text = text(|_| ());
    assert!(text.contains("at most 60 seconds (decided by a rule, on the operator's word)"));
    assert!(!text.contains("enforced"));
}

#[test]
fn only_three_denials_mean_that_it_acts_only_when_asked() {
    let says_so = |triggers| text(|draft| draft["triggers"] = triggers).contains("only when asked");
    assert!(says_so(json!({"events": [], "schedules": [], "sets_own": false})));
    assert!(!says_so(json!({"events": [], "schedules": []})));
}

#[test]
fn no_line_of_the_text_is_a_command_to_a_ci_runner() {
    let commands =
        "\u{a0}::error::a\n::stop-commands::b\r::add-mask::c ###[group]d ##vso[task.complete]";
    let text = text(|draft| {
        for pointer in ["/name", "/does", "/refusals", "/offerings/0/name", "/offerings/0/does"] {
            *draft.pointer_mut(pointer).unwrap() = commands.into();
        }
        draft["escalates"] = json!(["Uses std::vec and C##.", commands]);
    });
    assert!(text.split_whitespace().all(|word| !word.starts_with("::")), "{text}");
    assert!(!text.contains("##[") && !text.contains("##vso["), "{text}");
    assert!(text.contains("Uses std::vec and C##."));
}
