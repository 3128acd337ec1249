//! Compares a harness's answer with what a case expects.

use agent_descriptor_checker::json::{self, Node, Value};
use agent_descriptor_diagnostics::shown;

use crate::{Case, case::Expectation};

/// How one case came out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The answer is right.
    Passed,
    /// The harness declined, which is never a pass.
    Unsupported,
    /// The answer is wrong, for this reason.
    Failed(String),
}

impl Case {
    /// Judges the line that a harness wrote for this case.
    pub fn judge(&self, line: &str) -> Outcome {
        let answer = match json::parse_with_limit(line.as_bytes(), usize::MAX) {
            Ok(answer) => answer,
            Err(error) => return Outcome::Failed(format!("the answer is not JSON: {error}")),
        };
        let mismatches = match (
            answer.get("result"),
            answer.get("unsupported").and_then(Node::as_bool),
            answer.get("error"),
        ) {
            (None, Some(true), None) => return Outcome::Unsupported,
            (Some(result), None | Some(false), None) => self.expect.mismatches(result),
            (.., Some(error)) => vec![format!("the harness failed: {}", shown("error", error))],
            _ => vec!["the answer must have one of `result`, `unsupported` and `error`".into()],
        };
        if mismatches.is_empty() { Outcome::Passed } else { Outcome::Failed(mismatches.join("; ")) }
    }
}

impl Expectation {
    fn mismatches(&self, result: &Node<'_>) -> Vec<String> {
        let at = |pointer: &str| {
            result.resolve(&pointer.parse().ok()?).filter(|found| *found.value() != Value::Null)
        };
        let show =
            |value: Option<&Node<'_>>| value.map_or("nothing".into(), |value| shown("", value));
        let expected =
            self.values.iter().map(|(pointer, value)| (pointer, json::to_node(value).ok()));
        let mut mismatches: Vec<_> = expected
            .chain(self.absent.iter().map(|pointer| (pointer, None)))
            .filter(|(pointer, expected)| at(pointer) != expected.as_ref())
            .map(|(pointer, expected)| {
                format!("{pointer} is {}, not {}", show(at(pointer)), show(expected.as_ref()))
            })
            .collect();
        if result.get("findings").is_some() {
            mismatches.extend(self.finding_mismatches(result.items("findings")));
        }
        mismatches
    }

    fn finding_mismatches(&self, found: &[Node<'_>]) -> Vec<String> {
        let mut mismatches = Vec::new();
        for expected in &self.findings {
            let severity = expected.severity.to_string();
            let members =
                [("rule", expected.rule), ("severity", &severity), ("pointer", &expected.pointer)];
            if !found.iter().any(|finding| {
                members.iter().all(|(member, text)| finding.text(member) == Some(text))
            }) {
                mismatches.push(format!(
                    "there is no {severity} `{}` at {:?}",
                    expected.rule, expected.pointer
                ));
            }
        }
        let unexpected = found.iter().find(|finding| {
            let rule = finding.text("rule").unwrap_or_default();
            self.keeps.contains(&rule)
                || finding.text("severity") != Some("note")
                    && self.findings.iter().all(|expected| expected.rule != rule)
        });
        mismatches
            .extend(unexpected.map(|finding| format!("unexpected finding {}", shown("", finding))));
        mismatches
    }
}
