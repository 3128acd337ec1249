//! Many findings in few lines: grouped by rule, one line each, with no source.

use std::{collections::HashSet, fmt::Write};

use super::{
    escape::printable,
    source::{Source, locate},
    summary::{citation, count},
};
use crate::{Finding, Report, Severity};

/// The findings in at most `lines` lines, errors first. Each rule shows its first finding and its help, and
/// the lines that are left go to the most severe findings.
pub fn brief(report: &Report, sources: &[Source<'_>], lines: usize) -> String {
    let groups = by_rule(&report.findings);
    let fitting =
        if groups.len() * 2 <= lines { groups.len() } else { lines.saturating_sub(1) / 2 };
    let (listed, unlisted) = groups.split_at(fitting);
    let mut spare = lines.saturating_sub(2 * listed.len() + usize::from(!unlisted.is_empty()));
    let telling: Vec<_> = listed.iter().map(|group| telling(group, lines)).collect();
    let mut shown = vec![1; listed.len()];
    for severity in SEVERITIES {
        for wanted in 2..=lines {
            for (group, shown) in telling.iter().zip(&mut shown) {
                if spare > 0 && group[0].severity == severity && group.len() >= wanted {
                    (*shown, spare) = (wanted, spare - 1);
                }
            }
        }
    }

    let mut out = String::new();
    for ((group, telling), shown) in listed.iter().zip(telling).zip(shown) {
        for finding in &telling[..shown] {
            let (place, message) =
                (locate(&finding.place, report, sources).0, printable(&finding.message));
            let _ = writeln!(out, "{place}{}[{}]: {message}", finding.severity, finding.rule.name);
        }
        let (first, more) = (group[0], group.len() - shown);
        let more = if more > 0 { format!("and {more} more of this rule; ") } else { String::new() };
        let _ = writeln!(
            out,
            "  = {more}help: {} ({})",
            printable(&first.help),
            citation(first.section)
        );
    }
    if !unlisted.is_empty() {
        let each = unlisted.iter().map(|group| {
            format!(
                "{} of {}",
                count(group.len(), &group[0].severity.to_string()),
                group[0].rule.name
            )
        });
        let _ = writeln!(out, "Also: {}", each.collect::<Vec<_>>().join(", "));
    }
    out
}

const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

/// The findings of each rule at each severity. No group is empty.
fn by_rule(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut groups = Vec::<Vec<&Finding>>::new();
    for severity in SEVERITIES {
        let start = groups.len();
        for finding in findings.iter().filter(|finding| finding.severity == severity) {
            match groups[start..].iter_mut().find(|group| group[0].rule == finding.rule) {
                Some(group) => group.push(finding),
                None => groups.push(vec![finding]),
            }
        }
    }
    groups
}

/// The first findings that are worth a line: every error, and any other that says something new.
fn telling<'f>(group: &[&'f Finding], most: usize) -> Vec<&'f Finding> {
    let mut said = HashSet::new();
    let findings = group.iter().copied();
    findings
        .filter(|finding| finding.is_error() || said.insert(&finding.message))
        .take(most)
        .collect()
}
