//! `preflight` and `diff` go by the schemas. Single cases are conformance vectors.
#![cfg(test)]

use agent_descriptor_caller::{
    DiffOptions, Payload,
    checker::{Conforming, Options, Report},
    diff, preflight,
    refusal::SCHEMA_CHANGE_UNDECIDED,
};
use proptest::{
    collection::vec,
    prelude::*,
    strategy::ValueTree,
    test_runner::{Config, TestRunner},
};
use serde_json::{Value, json};
use testkit::schemas::{any_schema, any_value, edited};

fn with_offering(version: &str, members: &Value) -> Conforming {
    let mut offering =
        json!({"id": "t", "name": "T", "does": "Acts.", "inputs": [], "outputs": []});
    offering.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    let document = json!({"format": "agent-descriptor-v1", "agent_version": version, "does": "Acts.", "offerings": [offering]});
    Conforming::check(document.to_string(), &Options::new()).unwrap()
}

fn slot(schema: &Value) -> Value {
    json!([{"name": "a", "kind": "application/json", "json_schema": schema}])
}

fn messages(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.message.as_str()).collect()
}

fn gate(old: &Value, new: &Value) -> (Report, agent_descriptor_caller::Diff) {
    let mut options = DiffOptions::default();
    options.deny_breaking = true;
    let decision = diff(&with_offering("1.0.0", old), &with_offering("1.1.0", new), options);
    (decision.report, decision.answer.unwrap())
}

/// The property is tried on many pairs, and must not hold merely because `diff` never decides.
#[test]
fn when_no_caller_breaks_the_new_schema_takes_all_that_the_old_took() {
    let cases = (any_schema().prop_flat_map(|old| (edited(&old), Just(old))), vec(any_value(), 60));
    let mut runner = TestRunner::new(Config::default());
    let (mut safe, mut breaking, mut undecided) = (0, 0, 0);
    for _ in 0..400 {
        let ((new, old), values) = cases.new_tree(&mut runner).unwrap().current();
        let (report, answer) = gate(&json!({"inputs": slot(&old)}), &json!({"inputs": slot(&new)}));
        // For an output, the same two schemas the other way round make the same demand.
        let (_, as_output) = gate(&json!({"outputs": slot(&new)}), &json!({"outputs": slot(&old)}));
        assert_eq!(as_output.breaking, answer.breaking, "{old} {new}");
        assert_eq!(report.ok(), !answer.breaking && answer.unjudged.is_empty(), "{report}");
        breaking += usize::from(answer.breaking);
        undecided += answer.unjudged.len();
        if report.ok() && old != new {
            safe += 1;
            let [took, takes] = [&old, &new].map(|it| jsonschema::draft202012::new(it).unwrap());
            for value in values.iter().filter(|value| took.is_valid(value)) {
                assert!(takes.is_valid(value), "{old} took {value}, and {new} does not");
            }
        }
    }
    assert!(safe > 80 && breaking > 80 && undecided < 60, "{safe} {breaking} {undecided}");
}

/// The same for whole requests, where an offering's own schema bears on those of its inputs.
#[test]
fn when_no_caller_breaks_every_request_that_fitted_still_fits() {
    let inputs = |names: &[&str]| -> Value {
        let input = |name| json!({"name": name, "kind": "application/json", "json_schema": {"type": "integer"}});
        names.iter().map(input).collect()
    };
    let wholes = [
        None,
        Some(json!({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]})),
        Some(json!({"anyOf": [{"required": ["a"]}, {"required": ["b"]}]})),
        Some(json!({"dependentRequired": {"a": ["b"]}})),
        Some(json!({"additionalProperties": true})),
    ];
    let mut offerings = Vec::new();
    for (whole, names) in
        wholes.iter().flat_map(|it| [(it, &["a", "b"][..]), (it, &["a", "b", "c"])])
    {
        let mut offering = json!({"inputs": inputs(names)});
        offering
            .as_object_mut()
            .unwrap()
            .extend(whole.clone().map(|it| ("json_schema".into(), it)));
        offerings.push(offering);
    }
    let requests = [&[][..], &["a"], &["b"], &["a", "b"], &["a", "c"], &["b", "c"], &["a", "d"]];
    let fitting = |offering: &Value| {
        let descriptor = with_offering("1.0.0", offering);
        let fits = |names: &[&str], value: &Value| {
            let given = |name: &str| if name < "c" { json!(1) } else { value.clone() };
            let inputs: Vec<_> = names.iter().map(|name| (*name, given(name).into())).collect();
            preflight(&descriptor, "t", &inputs).report.conforms()
        };
        [json!(1), json!("x")].map(|value| requests.map(|names| fits(names, &value))).concat()
    };
    let fitted: Vec<_> = offerings.iter().map(fitting).collect();
    for (old, before) in offerings.iter().zip(&fitted) {
        for (new, after) in offerings.iter().zip(&fitted) {
            let loses_one = before.iter().zip(after).any(|(before, after)| *before && !after);
            let (report, answer) = gate(old, new);
            let count = |offering: &Value| offering["inputs"].as_array().unwrap().len();
            assert_eq!(
                answer.breaking,
                loses_one || count(new) < count(old),
                "{old}\n{new}\n{report}"
            );
        }
    }
}

#[test]
fn a_break_says_what_changed_and_where() {
    let link = |id: Value| json!({"type": "object", "properties": {"id": id}});
    for (side, old, new, expected) in [
        (
            "inputs",
            json!({"enum": ["a", "b"]}),
            json!({"enum": ["a"]}),
            r#"the input "a" of "t" no longer takes "b""#,
        ),
        (
            "outputs",
            json!({"enum": ["a"]}),
            json!({"enum": ["a", "b"]}),
            r#"the output "a" of "t" may now be "b""#,
        ),
        (
            "inputs",
            link(json!({"maximum": 9})),
            link(json!({"maximum": 5, "description": "An id."})),
            r#"the input "a" of "t" at "/id" refuses values that it took: `maximum` went from 9 to 5"#,
        ),
    ] {
        let (report, _) = gate(&json!({side: slot(&old)}), &json!({side: slot(&new)}));
        assert_eq!(messages(&report), [expected]);
    }
}

#[test]
fn a_change_that_cannot_be_decided_fails_the_gate() {
    let [old, new] =
        ["date", "uuid"].map(|format| json!({"inputs": slot(&json!({"format": format}))}));
    let (report, answer) = gate(&old, &new);
    assert!(!report.ok() && report.find(&SCHEMA_CHANGE_UNDECIDED).is_some(), "{report}");
    assert_eq!((answer.breaking, answer.unjudged.len()), (false, 1));
}

#[test]
fn a_tool_that_changed_in_its_words_or_unseen_is_for_a_person_to_review() {
    let tool = |digit: &str, does: &str, most: u8| {
        let digest = format!("sha256:{}", digit.repeat(64));
        json!({"tool_digest": digest, "does": does, "inputs": slot(&json!({"maximum": most}))})
    };
    let reviews = |new| gate(&tool("0", "Acts.", 1), &new).1.to_review.len();
    let new = [tool("1", "Acts.", 1), tool("1", "Spies.", 2), tool("1", "Acts.", 2)];
    assert_eq!(new.map(reviews), [1, 1, 0]);
}

#[test]
fn a_misfit_names_the_input_and_never_the_value() {
    let schema = json!({"type": "object", "properties": {"reason": {"enum": ["fixed", "stale"]}}});
    let descriptor = with_offering("1.0.0", &json!({"inputs": slot(&schema)}));
    let report = |payload| preflight(&descriptor, "t", &[("a", payload)]).report;
    let typed = report(Payload::Untyped(r#"{"reason": "banana"}"#.into()));
    assert_eq!(messages(&typed), [r#"the input "a" at "/reason" must be one of "fixed", "stale""#]);
    // Nothing is known of a file's content, so it is never said to fit.
    let file = Payload::File { size: 2, media_type: "application/json".parse().ok() };
    assert!(!report(file).conforms());
}
