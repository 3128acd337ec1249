//! Workflow commands, which GitHub Actions shows as annotations.

use agent_descriptor_checker::{Finding, Severity, redact};

use super::{Source, location, printable};

pub(crate) fn annotation(finding: &Finding, source: &Source<'_>) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let (message, help, rule) = (data(&finding.message), data(&finding.help), finding.rule.name);
    let (line, column) = (source.line_of(&finding.place), finding.place.column);
    let Some(file) = location::of(source.file()) else {
        let name = data(&redact(source.file()));
        return format!(
            "::{level} title={rule}::{name}:{line}:{column}: {message}%0Ahelp: {help}\n"
        );
    };
    let file = data(&file).replace(':', "%3A").replace(',', "%2C");
    format!(
        "::{level} file={file},line={line},col={column},title={rule}::{message}%0Ahelp: {help}\n"
    )
}

/// A raw line break would let a document start a workflow command of its own.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}
