//! Draws the outline as plain text.

use std::{fmt::Write, iter::repeat};

use agent_descriptor_diagnostics::render::without_ci_commands;

use super::outline::{Outline, Row, Style, apart_from_silence, visible};

pub(super) fn render(outline: &Outline) -> String {
    let mut out = String::new();
    if let Some(retired) = &outline.retired {
        let _ = writeln!(out, "!! {}\n", one_line(retired));
    }
    for line in [&outline.title, &outline.lead].into_iter().chain(&outline.in_full) {
        let _ = writeln!(out, "{}", one_line(line));
    }
    out.push('\n');
    rows(&mut out, "  ", &outline.at_a_glance);
    for alert in &outline.alerts {
        let _ = writeln!(out, "  !! {}", one_line(alert));
    }
    let _ = writeln!(out, "\n{}", outline.notice);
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
    let (rows, silence) = apart_from_silence(rows);
    let width = rows.iter().map(|row| row.label.len()).max().unwrap_or_default();
    for row in rows {
        let lines = row.entries.iter().flat_map(|entry| {
            let choices = entry.choices.iter().map(|choice| format!("  - {}", choice.in_words()));
            let own = match entry.style {
                Style::Snippet => entry.text.lines().map(str::to_owned).collect(),
                _ => vec![entry.in_words()],
            };
            own.into_iter().chain(choices)
        });
        for (label, line) in [row.label].into_iter().chain(repeat("")).zip(lines) {
            let _ = writeln!(out, "{indent}{label:width$}  {}", one_line(&line));
        }
    }
    if let Some(silence) = silence {
        let _ = writeln!(out, "{indent}{silence}");
    }
}
