//! A conformance run as JUnit XML.

use std::fmt::Write;

use agent_descriptor_conformance::Outcome;

use super::printable;

pub(crate) fn suite(results: &[(String, Outcome)]) -> String {
    let count = |counts: fn(&Outcome) -> bool| {
        results.iter().filter(|(_, outcome)| counts(outcome)).count()
    };
    let (failures, skipped) = (
        count(|outcome| matches!(outcome, Outcome::Failed(_))),
        count(|outcome| *outcome == Outcome::Unsupported),
    );
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite \
            name=\"agent-descriptor\" tests=\"{}\" failures=\"{failures}\" \
            skipped=\"{skipped}\">\n",
        results.len()
    );
    for (id, outcome) in results {
        let body = match outcome {
            Outcome::Passed => String::new(),
            Outcome::Unsupported => "<skipped/>".into(),
            Outcome::Failed(reason) => format!("<failure message=\"{}\"/>", attribute(reason)),
        };
        let operation = id.split('/').next().unwrap_or_default();
        let _ =
            writeln!(xml, "  <testcase classname=\"{operation}\" name=\"{id}\">{body}</testcase>");
    }
    xml + "</testsuite>\n"
}

fn attribute(text: &str) -> String {
    printable(text)
        .replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('"', "&quot;")
}
