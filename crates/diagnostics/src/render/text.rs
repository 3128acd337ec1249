//! Findings for people, with source snippets.

use std::fmt::Write;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{
    escape::printable,
    source::{Source, locate},
    summary::citation,
};
use crate::{Applicability, Finding, Place, Report, Severity};

/// Wide enough that the renderer never trims an excerpt again.
const WIDTH: usize = 1024;

/// Every finding of a report, with the source that it points at and no credential from there. A place
/// with no document is in the report's own.
pub fn text(report: &Report, sources: &[Source<'_>]) -> String {
    render(Renderer::plain(), report, sources)
}

/// As [`text`], in a terminal's colours.
pub fn colored_text(report: &Report, sources: &[Source<'_>]) -> String {
    render(Renderer::styled(), report, sources)
}

fn render(renderer: Renderer, report: &Report, sources: &[Source<'_>]) -> String {
    let renderer = renderer.term_width(WIDTH);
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
    let fix = finding.fix.as_ref().map(|fix| {
        let name = if fix.applicability == Applicability::Safe { "fix" } else { "unsafe fix" };
        Level::HELP.with_name(name).message(printable(&fix.message))
    });
    let mut groups =
        vec![title.id(finding.rule.name).elements(snippet).element(help).elements(fix)];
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
    let (location, source) = locate(place, report, sources);
    let line = source.map_or(place.line, |source| source.line_of(place));
    let snippet = source.and_then(|source| source.excerpt(place)).map(|excerpt| {
        Snippet::source(excerpt.text).line_start(line).annotation(kind.span(excerpt.marked))
    });
    (location, snippet)
}
