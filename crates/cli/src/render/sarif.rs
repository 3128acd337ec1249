//! SARIF 2.1.0, written in pieces so that a long run keeps no results in memory.

use std::collections::HashMap;

use agent_descriptor_checker::{Finding, Place, Report, Rule, json::Digest, redact};
use agent_descriptor_diagnostics::shortened;
use agent_descriptor_diagnostics::{Applicability, Edit, Fix};
use serde_json::{Value, json};

use super::{Source, json_line, location};
use crate::catalog;

pub(crate) const SEPARATOR: &str = ",";

/// Everything before the first result.
pub(crate) fn opening() -> String {
    let driver = json!({
        "name": "agent-descriptor",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": catalog::rules().map(descriptor).collect::<Vec<_>>(),
    });
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    format!(
        "{{\"$schema\":\"{schema}\",\"version\":\"2.1.0\",\"runs\":[{{\
        \"tool\":{{\"driver\":{driver}}},\"columnKind\":\"unicodeCodePoints\",\"results\":[\n"
    )
}

fn descriptor(rule: &Rule) -> Value {
    /// GitHub's limit on a description, less room for escapes.
    const LONGEST_DESCRIPTION: usize = 960;
    let page = rule.explanation();
    let summary_and_reason = page.split("\n\n").take(2).collect::<Vec<_>>().join(" ");
    let description = summary_and_reason.replace('\n', " ");
    json!({
        "id": rule.name,
        "shortDescription": {"text": plain_text(rule.summary())},
        "fullDescription": {"text": plain_text(&shortened(&description, LONGEST_DESCRIPTION))},
        "help": {"text": plain_text(rule.help), "markdown": without_placeholders(&page)},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"section": rule.section},
    })
}

/// Everything after the last result.
pub(crate) fn closing(every_input_was_read: bool) -> String {
    format!("],\"invocations\":[{{\"executionSuccessful\":{every_input_was_read}}}]}}]}}\n")
}

/// The results of one document. `stream_line` is its bytes, if it is one line of many.
pub(crate) fn results(report: &Report, source: &Source<'_>, stream_line: Option<&[u8]>) -> String {
    if report.findings.is_empty() {
        return String::new();
    }
    let file = location::of(source.file()).map(|path| uri(&path));
    let name = file.clone().unwrap_or_else(|| redact(source.file()).into_owned());
    let document = stream_line.map(|bytes| Digest::of(bytes).to_string()).unwrap_or_default();
    let mut occurrences = HashMap::new();
    let results = report.findings.iter().map(|finding| {
        // It has no line number and no wording, so an alert outlives edits around it, and releases.
        let identity = json!([name, document, finding.rule.name, finding.place.pointer]);
        let hash = Digest::of(identity.to_string().as_bytes()).to_hex();
        let occurrence = occurrences.entry(hash.clone()).and_modify(|seen| *seen += 1).or_insert(1);
        result(finding, file.as_deref(), source, &format!("{hash:.16}:{occurrence}"))
    });
    results.collect::<Vec<_>>().join(SEPARATOR)
}

/// `file` is `None` for a URL or stdin, which the message then names.
fn result(finding: &Finding, file: Option<&str>, source: &Source<'_>, fingerprint: &str) -> String {
    let location = |place: &Place| {
        let mut location = json!({"logicalLocations": [{"fullyQualifiedName": place.pointer}]});
        if let Some(file) = file {
            let (end_line, end_column) = source.end_of(place);
            location["physicalLocation"] = json!({
                "artifactLocation": {"uri": file},
                "region": {
                    "startLine": source.line_of(place),
                    "startColumn": place.column,
                    "endLine": end_line,
                    "endColumn": end_column,
                },
            });
        }
        location
    };
    let mut message = format!("{}. Help: {}", finding.message, finding.help);
    if file.is_none() {
        let (name, line) = (redact(source.file()), source.line_of(&finding.place));
        message = format!("{name}:{line}:{}: {message}", finding.place.column);
    }
    let mut result = json!({
        "ruleId": finding.rule.name,
        "level": finding.severity,
        "message": {"text": plain_text(&message)},
        "locations": [location(&finding.place)],
        "relatedLocations": Vec::from_iter(finding.related.as_deref().map(location)),
        // GitHub reads no fingerprint of another name.
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
    });
    // A fix counts bytes from the start of its document, which in a stream is not that of the file.
    if let Some((fix, file)) = finding.fix.as_deref().zip(file).filter(|_| !source.is_a_line()) {
        result["fixes"] = json!([changes(fix, file)]);
    }
    json_line(&result)
}

fn changes(fix: &Fix, file: &str) -> Value {
    let replacement = |edit: &Edit| {
        json!({
            "deletedRegion": {"byteOffset": edit.start, "byteLength": edit.end - edit.start},
            "insertedContent": {"text": edit.text},
        })
    };
    let caveat = if fix.applicability == Applicability::Safe { "" } else { " (unsafe)" };
    json!({
        "description": {"text": plain_text(&format!("{}{caveat}", fix.message))},
        "artifactChanges": [{
            "artifactLocation": {"uri": file},
            "replacements": fix.edits.iter().map(replacement).collect::<Vec<_>>(),
        }],
        "properties": {"applicability": fix.applicability},
    })
}

/// In any SARIF message, single braces make a placeholder.
fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// In plain text, square brackets also make a link, unless a backslash escapes them.
fn plain_text(text: &str) -> String {
    without_placeholders(text).replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")
}

/// A path as a URI reference.
fn uri(path: &str) -> String {
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let encoded = path.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    });
    scheme.to_owned() + &encoded.collect::<String>()
}
