//! Findings for people, with source snippets.

use std::fmt::Write;

use agent_descriptor_checker::{Finding, Place, Report, Severity, SignatureState, State, redact};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Source, count, printable};

/// Wide enough that the renderer never trims an excerpt again.
const WIDTH: usize = 1024;

/// Every finding of a report. A place with no document is in the report's own.
pub(crate) fn findings(report: &Report, sources: &[Source<'_>]) -> String {
    let renderer = Renderer::styled().term_width(WIDTH);
    let mut out = String::new();
    for finding in &report.findings {
        let _ = writeln!(out, "{}\n", renderer.render(&groups(finding, report, sources)));
    }
    out
}

fn groups<'a>(finding: &'a Finding, report: &Report, sources: &[Source<'_>]) -> Vec<Group<'a>> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let (location, snippet) = show(&finding.place, AnnotationKind::Primary, report, sources);
    let title = level
        .with_name(format!("{location}{}", finding.severity))
        .primary_title(printable(&finding.message));
    let help = Level::HELP.message(format!(
        "{} ({})",
        printable(&finding.help),
        citation(finding.section)
    ));
    let mut groups = vec![title.id(finding.rule.name).elements(snippet).element(help)];
    if let Some(place) = &finding.related {
        let (location, snippet) = show(place, AnnotationKind::Context, report, sources);
        groups.push(
            Level::NOTE
                .with_name(format!("{location}note"))
                .secondary_title("the other place")
                .elements(snippet),
        );
    }
    groups
}

/// `file:line:column: ` and the source there. The renderer's own header would count columns from
/// the start of the excerpt.
fn show<'a>(
    place: &Place,
    kind: AnnotationKind,
    report: &Report,
    sources: &[Source<'_>],
) -> (String, Option<Snippet<'a, Annotation<'a>>>) {
    let Some(name) = place.document.as_deref().or(report.path.as_deref()) else {
        return (String::new(), None);
    };
    let source =
        sources.iter().rev().find(|source| source.line.is_some() || redact(source.file) == name);
    let (file, line) =
        source.map_or((name, place.line), |source| (source.file, source.line_of(place)));
    let snippet = source.and_then(|source| source.excerpt(place)).map(|excerpt| {
        Snippet::source(excerpt.text).line_start(line).annotation(kind.span(excerpt.marked))
    });
    (format!("{}:{line}:{}: ", printable(&redact(file)), place.column), snippet)
}

/// "section 6.4", or the name of another source as it is.
pub(crate) fn citation(section: &str) -> String {
    if section.starts_with(|first: char| first.is_ascii_digit()) {
        format!("section {section}")
    } else {
        section.to_owned()
    }
}

/// One line on a document: `agent.json: ok (draft), 1 warning`.
pub(crate) fn verdict(report: &Report) -> String {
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
