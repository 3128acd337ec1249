//! The output formats, one to a file.

pub(crate) mod answers;
pub(crate) mod github;
pub(crate) mod junit;
mod location;
pub(crate) mod pins;
pub(crate) mod reach;
pub(crate) mod sarif;

pub(crate) use agent_descriptor_diagnostics::render::{
    Source, citation, count, json_line, printable, printable_json, printable_lines, summary,
    without_ci_commands,
};
use agent_descriptor_diagnostics::{
    Report,
    render::{brief, colored_text},
};

/// The formats of every command that judges something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people, with source snippets
    #[default]
    Text,
    /// One JSON object a line, one line a document
    Json,
}

#[derive(Debug, clap::Args)]
pub(crate) struct FormatArgs {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub(crate) format: Format,
}

/// How many lines one report's findings may take. With a command's other lines, that stays within 40.
pub(crate) const MOST_LINES: usize = 28;

/// Findings for people: each with its source if that is short or `shows_all` is set, or else grouped by rule.
pub(crate) fn findings(report: &Report, sources: &[Source<'_>], shows_all: bool) -> String {
    let whole =
        (shows_all || report.findings.len() <= MOST_LINES).then(|| colored_text(report, sources));
    whole.filter(|text| shows_all || text.lines().count() <= MOST_LINES).unwrap_or_else(|| {
        brief(report, sources, MOST_LINES - 1)
            + "`--all-findings` shows every finding, with its source.\n"
    })
}
