//! This toolkit against its own suite, and the suite against its own promises.
#![cfg(test)]

use std::collections::HashSet;

use agent_descriptor_conformance::{
    __private::{CLAUSES, Held, vector_files},
    Outcome, answer, cases, index_schema,
};
use serde_json::{Value, json};

/// The suite has no operation that adopts an MCP server, syncs with one or keeps a lock file. The command's tests
/// break these.
const OUTSIDE_THE_SUITE: &[&str] = &[
    "import-tool-invalid",
    "lock-invalid",
    "pin-behind",
    "pin-needs-review",
    "pin-tool-changed",
    "pin-unusable",
    "sync-changed",
    "sync-conflict",
];

fn index() -> Value {
    serde_json::from_slice(&vector_files()["index.json"]).unwrap()
}

#[test]
fn the_toolkit_passes_every_case() {
    let failures: Vec<_> = cases()
        .iter()
        .map(|case| (case.id(), case.judge(&answer(case.request(1).as_bytes()))))
        .filter(|(_, outcome)| *outcome != Outcome::Passed)
        .map(|failure| format!("{failure:?}"))
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn no_case_repeats_another_or_expects_nothing() {
    let (mut ids, mut requests) = (HashSet::new(), HashSet::new());
    for case in cases() {
        assert!(
            ids.insert(case.id()) && requests.insert(case.request(1)),
            "{} is a repeat",
            case.id()
        );
        assert!(
            matches!(case.judge(r#"{"result": {}}"#), Outcome::Failed(_)),
            "{} passes an empty result",
            case.id()
        );
    }
}

#[test]
fn every_rule_has_a_case_that_breaks_it_and_one_that_keeps_it() {
    let index = index();
    let expectations = || index["cases"].as_array().unwrap().iter().map(|case| &case["expect"]);
    let entries =
        |list| expectations().flat_map(move |expect| expect[list].as_array().into_iter().flatten());
    let broken: HashSet<_> =
        entries("findings").map(|finding| finding["rule"].as_str().unwrap()).collect();
    let kept: HashSet<_> = entries("keeps").map(|rule| rule.as_str().unwrap()).collect();
    let rules = agent_descriptor_diagnostics::rules().map(|rule| rule.name);
    let rules: HashSet<_> = rules.filter(|rule| !OUTSIDE_THE_SUITE.contains(rule)).collect();
    assert_eq!(rules.symmetric_difference(&broken).collect::<Vec<_>>(), [&""; 0], "broken");
    assert_eq!(rules.symmetric_difference(&kept).collect::<Vec<_>>(), [&""; 0], "kept");
}

#[test]
fn a_clause_has_vectors_exactly_when_it_says_so() {
    let cited: HashSet<_> = cases().iter().map(|case| case.clause().name).collect();
    for clause in CLAUSES {
        assert_eq!(cited.contains(clause.name), clause.held == Held::Vectors, "{}", clause.name);
    }
}

#[test]
fn the_index_matches_its_schema_and_names_real_files() {
    let (index, files) = (index(), vector_files());
    jsonschema::validate(&serde_json::from_str(&index_schema()).unwrap(), &index).unwrap();
    let paths = index["cases"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|case| case["documents"].as_object().unwrap().values());
    let paths: HashSet<_> =
        paths.map(|path| path.as_str().unwrap()).chain(["index.json"]).collect();
    assert_eq!(paths, files.keys().map(String::as_str).collect());
}

#[test]
fn findings_are_judged_only_when_they_are_reported() {
    let case = cases().into_iter().find(|case| case.id() == "check/another-format").unwrap();
    let finding =
        |rule, severity, pointer| json!({"rule": rule, "severity": severity, "pointer": pointer});
    let right = finding("format-unknown", "error", "/format");
    for (findings, passes) in [
        (json!([right, finding("does-long", "note", "")]), true),
        (json!([]), false),
        (json!([finding("format-unknown", "error", "")]), false),
        (json!([finding("format-unknown", "warning", "/format")]), false),
        (json!([right, finding("address", "warning", "")]), false),
    ] {
        assert_eq!(
            case.judge(&json!({"result": {"ok": false, "findings": findings}}).to_string())
                == Outcome::Passed,
            passes,
            "{findings}"
        );
    }
    assert_eq!(case.judge(r#"{"result": {"ok": false}}"#), Outcome::Passed);
    assert_eq!(case.judge(r#"{"unsupported": true}"#), Outcome::Unsupported);
}

#[test]
fn no_library_names_a_flag() {
    let names_a_flag = |text: &str| text.contains("`--") || text.contains(" --");
    for rule in agent_descriptor_diagnostics::rules() {
        assert!(!names_a_flag(rule.help), "{}", rule.name);
    }
    for case in cases() {
        let answer: Value = serde_json::from_str(&answer(case.request(1).as_bytes())).unwrap();
        for finding in answer["result"]["findings"].as_array().into_iter().flatten() {
            assert!(!names_a_flag(&finding.to_string()), "{}: {finding}", case.id());
        }
    }
}
