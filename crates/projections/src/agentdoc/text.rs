//! Draws the outline as plain text.

use std::fmt::Write;

use agent_descriptor_diagnostics::render::without_ci_commands;

use super::outline::{NOT_STATED, Outline, Row, visible};

pub(super) fn render(outline: &Outline) -> String {
    let mut out = format!(
        "{}\n{}\n\n{}\n",
        one_line(&outline.title),
        one_line(&outline.lead),
        outline.notice
    );
    for section in &outline.sections {
        let _ = write!(out, "\n{}\n", section.title.to_uppercase());
        for group in &section.groups {
            let _ = writeln!(out, "  {}", one_line(&group.title));
            for line in group
                .lead
                .iter()
                .map(|lead| one_line(lead))
                .chain(group.alerts.iter().map(|alert| format!("!! {}", one_line(alert))))
            {
                let _ = writeln!(out, "    {line}");
            }
            rows(&mut out, "    ", &group.rows);
            out.push('\n');
        }
        rows(&mut out, "  ", &section.rows);
    }
    without_ci_commands(&(out + &outline.footer + "\n"))
}

/// A line break in a document's text must not start what looks like a row of its own.
fn one_line(text: &str) -> String {
    visible(text).replace(['\n', '\t'], " ")
}

fn rows(out: &mut String, indent: &str, rows: &[Row]) {
    let width = rows.iter().map(|row| row.label.len()).max().unwrap_or_default();
    for row in rows {
        let mut entries = row.entries.iter().map(|entry| one_line(&entry.in_words()));
        let _ = writeln!(
            out,
            "{indent}{:width$}  {}",
            row.label,
            entries.next().unwrap_or(NOT_STATED.into())
        );
        for entry in entries {
            let _ = writeln!(out, "{indent}{:width$}  {entry}", "");
        }
    }
}
