//! Workflow commands, which GitHub Actions shows as annotations.

use agent_descriptor_checker::{Finding, Severity, redact};

use super::{Source, printable};

pub(crate) fn annotation(finding: &Finding, source: &Source<'_>) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let file = data(&redact(source.file())).replace(':', "%3A").replace(',', "%2C");
    let (line, column, rule) =
        (source.line_of(&finding.place), finding.place.column, finding.rule.name);
    let (message, help) = (data(&finding.message), data(&finding.help));
    format!(
        "::{level} file={file},line={line},col={column},title={rule}::{message}%0Ahelp: {help}\n"
    )
}

/// A raw line break would let a document start a workflow command of its own.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}
