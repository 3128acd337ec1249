//! A report in a few words.

use std::fmt::Write;

use super::escape::printable;
use crate::{Report, Severity, SignatureState, State};

/// "section 6.4", or the name of another source as it is.
pub fn citation(section: &str) -> String {
    if section.starts_with(|first: char| first.is_ascii_digit()) {
        format!("section {section}")
    } else {
        section.to_owned()
    }
}

/// One line on a document: `agent.json: ok (draft), 1 warning`.
pub fn summary(report: &Report) -> String {
    let mut line = printable(report.path.as_deref().unwrap_or_default()).into_owned();
    line.push_str(if report.ok() { ": ok" } else { ": not ok" });
    let signature = report.signature.map(|signature| match signature {
        SignatureState::Unsigned => "unsigned".to_owned(),
        other => format!("signature {}", other.as_str().replace('_', " ")),
    });
    let _ = match (report.state, signature) {
        (Some(State::Draft), _) => write!(line, " (draft)"),
        (Some(_), Some(signature)) => write!(line, " (bound, {signature})"),
        (None, Some(signature)) => write!(line, " ({signature})"),
        (_, None) => Ok(()),
    };
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        if let number @ 1.. = report.count(severity) {
            let _ = write!(line, ", {}", count(number, &severity.to_string()));
        }
    }
    line + "\n"
}

/// "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
