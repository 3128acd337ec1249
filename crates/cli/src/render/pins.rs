//! What `pin` prints.

use std::fmt::Write;

use agent_descriptor_checker::{Finding, Report, json::Pointer};
use agent_descriptor_client::{
    self as client, LockFile,
    pins::{Judgement, PinVerdict},
};
use agent_descriptor_diagnostics::Document;
use serde_json::json;

use super::{MOST_LINES, Source, json_line, printable, sarif};
use crate::{
    context::Context,
    outcome::{Outcome, Status},
    output,
};

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// One JSON object a line, one line a pin
    Json,
    /// For code scanning, with each finding at its pin in the lock file
    Sarif,
}

/// What came of one pin.
pub(crate) struct Row<'a> {
    pub(crate) name: &'a str,
    pub(crate) outcome: Result<Judgement, client::Error>,
    /// Whether the lock file now holds what is published.
    pub(crate) is_recorded: bool,
}

impl Row<'_> {
    pub(crate) fn verdict(&self) -> Option<PinVerdict> {
        self.outcome.as_ref().ok().map(|judgement| judgement.summary.verdict)
    }

    /// What a person has accepted is no error any more.
    fn report(&self, judgement: &Judgement) -> Report {
        let mut report = judgement.report.clone();
        if self.is_recorded {
            report.findings.retain(|finding| finding.rule.name != "pin-behind");
            if self.verdict() == Some(PinVerdict::Changed) {
                report.findings = report.findings.into_iter().map(Finding::into_advice).collect();
            }
        }
        report
    }

    fn headline(&self, Judgement { summary, .. }: &Judgement) -> String {
        let [was, is] = [&summary.pinned_version, &summary.agent_version]
            .map(|it| it.as_deref().unwrap_or_default());
        let key = summary.subject.map(|key| key.to_string()).unwrap_or_default();
        match (summary.verdict, self.is_recorded) {
            (PinVerdict::New, _) => format!("pinned at {is}, with the key {key}"),
            (PinVerdict::Unchanged, _) => format!("unchanged at {is}"),
            (PinVerdict::Harmless, false) => "ok, and `pin update` would move it".into(),
            (PinVerdict::Harmless, true) => format!("moved from {was} to {is}"),
            (PinVerdict::Changed, false) => {
                "a person must look; `pin update --accept` then moves it".into()
            }
            (PinVerdict::Changed, true) => format!("accepted, and moved from {was} to {is}"),
            (PinVerdict::Unfit, true) => format!("moved to {is}, and it still cannot be relied on"),
            (PinVerdict::Unfit, false) => "a person must look: it cannot be relied on".into(),
            (PinVerdict::Untrusted, _) => {
                "a person must look: what is published cannot be trusted".into()
            }
        }
    }

    fn text(&self, judgement: &Judgement, shows_all: bool) -> String {
        let mut text =
            format!("{}: {}\n", printable(self.name), printable(&self.headline(judgement)));
        let findings = self.report(judgement).findings;
        let most = if shows_all { usize::MAX } else { MOST_LINES };
        for Finding { severity, rule, message, .. } in findings.iter().take(most) {
            let _ = writeln!(text, "  {severity}[{}]: {}", rule.name, printable(message));
        }
        if findings.len() > most {
            let _ = writeln!(
                text,
                "  and {} more, which `--all-findings` shows",
                findings.len() - most
            );
        }
        text
    }

    fn json(&self) -> String {
        let mut line = match &self.outcome {
            Ok(judgement) => json!(self.report(judgement)),
            Err(error) => {
                json!({"ok": false, "verdict": "unreachable", "error": error.to_string()})
            }
        };
        (line["name"], line["recorded"]) = (self.name.into(), self.is_recorded.into());
        json_line(&line)
    }
}

/// Prints the rows, and gives the worst of their exit statuses.
pub(crate) fn show(
    rows: &[Row<'_>],
    format: Format,
    file: &LockFile,
    context: &Context,
) -> Outcome {
    let mut worst = Status::Fine;
    for row in rows {
        worst = worst.max(match &row.outcome {
            Ok(judgement) => context.status_of(&row.report(judgement)),
            Err(error) => {
                let hint = crate::hints::for_error(error);
                output::complain(&anyhow::anyhow!("{} is not checked: {error}{hint}", row.name));
                Status::CannotRun
            }
        });
    }
    let judged = rows.iter().filter_map(|row| Some((row, row.outcome.as_ref().ok()?)));
    output::print(&match format {
        Format::Text => {
            judged.map(|(row, judgement)| row.text(judgement, context.all_findings)).collect()
        }
        Format::Json => rows.iter().map(Row::json).collect(),
        Format::Sarif => {
            let (name, bytes) = (file.path().to_string_lossy(), file.bytes().unwrap_or_default());
            let document = Document::reparse(Some(&name), &bytes);
            let placed = judged.flat_map(|(row, judgement)| {
                at_the_pin(row.name, row.report(judgement), &document)
            });
            let report = Report::from(placed.collect::<Vec<_>>()).with_path(&name);
            let results = sarif::results(&report, &Source::new(&name, &bytes), None);
            [sarif::opening(), results, sarif::closing(worst != Status::CannotRun)].concat()
        }
    })?;
    Ok(worst)
}

/// A code scanner can show only files of the repository.
fn at_the_pin(name: &str, report: Report, lock: &Document<'_>) -> Vec<Finding> {
    let place = lock.place(&Pointer::root().child("agents").child(name).child("digest"));
    let moved = |mut finding: Finding| {
        finding.message = format!("{name}: {}", finding.message);
        (finding.place, finding.related, finding.fix) = (place.clone(), None, None);
        finding
    };
    report.findings.into_iter().map(moved).collect()
}
