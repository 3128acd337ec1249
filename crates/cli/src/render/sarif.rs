//! SARIF 2.1.0, written in pieces so that a long run keeps no results in memory.

use agent_descriptor_checker::{Finding, Place, redact};
use serde_json::{Value, json};

use super::{Source, json_line};
use crate::catalog;

pub(crate) const SEPARATOR: &str = ",";

/// Everything before the first result.
pub(crate) fn opening() -> String {
    let rules: Vec<_> = catalog::rules()
        .map(|rule| {
            json!({
                "id": rule.name,
                "shortDescription": {"text": rule.summary()},
                "help": {"text": rule.help, "markdown": rule.explanation()},
                "defaultConfiguration": {"level": rule.severity},
                "properties": {"section": rule.section},
            })
        })
        .collect();
    let tool = json!({"driver": {"name": "agent-descriptor", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    format!(
        "{{\"$schema\":\"{schema}\",\"version\":\"2.1.0\",\"runs\":[{{\"tool\":{tool},\"columnKind\":\"unicodeCodePoints\",\"results\":[\n"
    )
}

/// Everything after the last result.
pub(crate) fn closing(every_input_was_read: bool) -> String {
    format!("],\"invocations\":[{{\"executionSuccessful\":{every_input_was_read}}}]}}]}}\n")
}

pub(crate) fn result(finding: &Finding, source: &Source<'_>) -> String {
    // In a SARIF message, square brackets make a link.
    let text = format!("{}. Help: {}", finding.message, finding.help)
        .replace('[', "\\[")
        .replace(']', "\\]");
    json_line(&json!({
        "ruleId": finding.rule.name,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [location(&finding.place, source)],
        "relatedLocations": finding.related.iter().map(|place| location(place, source)).collect::<Vec<_>>(),
    }))
}

fn location(place: &Place, source: &Source<'_>) -> Value {
    json!({
        "physicalLocation": {
            "artifactLocation": {"uri": uri(&redact(source.file()))},
            "region": {"startLine": source.line_of(place), "startColumn": place.column},
        },
        "logicalLocations": [{"fullyQualifiedName": place.pointer}],
    })
}

/// A path as a URI reference.
fn uri(path: &str) -> String {
    if path.contains("://") {
        return path.to_owned();
    }
    let path = path.replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let encoded = path.trim_start_matches("./").bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    });
    scheme.to_owned() + &encoded.collect::<String>()
}
