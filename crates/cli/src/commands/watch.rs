//! `watch`.

use std::{fmt::Write, num::NonZeroU64, ops::ControlFlow, time::Duration};

use agent_descriptor_checker::{Finding, Report, json::Digest, signing::PublicKey};
use agent_descriptor_client::{Change, Error, Registry, Standing, Url, Wanted, Watched};
use agent_descriptor_projections::warning::LISTING_BREAKS_CALLERS;
use anyhow::anyhow;
use serde_json::json;

use super::network::{registry, url_or_domain};
use crate::{
    context::Context,
    hints,
    outcome::{Outcome, Status},
    output,
    render::{self, Format, FormatArgs, printable},
    trust::TrustArgs,
    values::seconds,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Watch {
    /// An operator's copy to poll
    #[arg(value_name = "URL|DOMAIN")]
    #[arg(value_parser = url_or_domain, required_unless_present = "registry", conflicts_with = "registry")]
    source: Option<Url>,
    /// A registry whose events to follow. One without events is polled for `--subject`
    #[arg(long, value_name = "URL", value_parser = registry)]
    registry: Option<Registry>,
    #[command(flatten)]
    trust: TrustArgs,
    /// Take an earlier version or listing in place of a later one
    #[arg(long)]
    allow_rollback: bool,
    /// Start after this `event_id` from an earlier run; 0 is the start of the registry's history
    #[arg(long, value_name = "ID", requires = "registry")]
    after: Option<String>,
    /// The time between polls
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = seconds())]
    interval: u64,
    /// Stop after this many changes
    #[arg(long, value_name = "N")]
    count: Option<NonZeroU64>,
    #[command(flatten)]
    format: FormatArgs,
}

impl Watch {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let wanted = Wanted::of(self.trust.subject).allow_unsigned(self.trust.allow_unsigned);
        let watched = match (self.source, self.registry) {
            (Some(url), _) => Watched::Url(url),
            (None, Some(registry)) => Watched::Registry { registry, after: self.after },
            (None, None) => return Err(anyhow!("say what to watch").into()),
        };
        let (mut seen, mut status, mut last_failure, mut printed) =
            (0, Status::Fine, String::new(), Ok(true));
        let client = context.client.allow_rollback(self.allow_rollback);
        client.watch(watched, &wanted, Duration::from_secs(self.interval), |change| {
            match change {
                Err(error @ Error::Missed { .. }) => output::remark(&format!("warning: {error}")),
                // An outage is told once, not at every try.
                Err(error) if last_failure == error.to_string() => {}
                Err(error) => {
                    last_failure = error.to_string();
                    output::remark(&format!(
                        "warning: {error}{}; trying again",
                        hints::for_error(&error)
                    ));
                }
                Ok(change) => {
                    let line = Line::of(change);
                    status = status.max(context.status_of(&line.report));
                    (seen, last_failure) = (seen + 1, String::new());
                    printed = output::try_print(&line.written(self.format.format));
                }
            }
            let is_done =
                self.count.is_some_and(|count| seen == count.get()) || !matches!(printed, Ok(true));
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(if printed? { status } else { Status::CannotRun })
    }
}

/// What is printed of one change.
struct Line {
    /// `descriptor`, `listing` or `revocation`.
    kind: &'static str,
    event_id: Option<String>,
    subject: Option<PublicKey>,
    report: Report,
    /// What follows the key, for a person.
    words: String,
}

impl Line {
    fn of(change: Change) -> Self {
        match change {
            Change::Version(new) => {
                let (mut report, state) = new.descriptor.map_or_else(
                    |error| refusal(&error),
                    |it| (it.report().clone(), it.signature().to_string()),
                );
                report.findings.retain(Finding::is_decisive);
                report.digest = Some(new.digest);
                let words = format!("{} {state}", new.digest);
                Self {
                    kind: "descriptor",
                    event_id: new.event_id,
                    subject: new.subject,
                    report,
                    words,
                }
            }
            Change::Listing(new) => {
                let (report, state) = new.standing.map_or_else(|error| refusal(&error), relisted);
                let (subject, words) = (Some(new.subject), format!("listing {state}"));
                Self { kind: "listing", event_id: new.event_id, subject, report, words }
            }
            Change::Revoked { event_id, revocation } => Self {
                kind: "revocation",
                event_id,
                subject: Some(revocation.subject()),
                report: revocation.refusal(),
                words: "refused: the key is revoked".into(),
            },
        }
    }

    fn written(self, format: Format) -> String {
        let Self { kind, event_id, subject, report, words } = self;
        match format {
            Format::Json => render::json_line(&report.with_details(
                &json!({"kind": kind, "agent_id": subject, "event_id": event_id, "cursor": event_id}),
            )),
            Format::Text => {
                let subject = subject.map_or("-".into(), |subject| subject.to_string());
                format!("{subject} {}\n", printable(&words))
            }
        }
    }
}

fn refusal(error: &Error) -> (Report, String) {
    (hints::with_flags(error.to_report(), None), format!("refused: {error}"))
}

fn relisted(standing: Standing) -> (Report, String) {
    let Standing { listing, reach, findings, .. } = standing;
    let breaks = |finding: &&Finding| *finding.rule == LISTING_BREAKS_CALLERS;
    let mut words = format!("{} verified", reach.listing_sequence.unwrap_or_default());
    for finding in findings.iter().filter(breaks) {
        let _ = write!(words, "; breaks callers: {}", finding.message);
    }
    for (label, value) in render::reach::rows(&reach) {
        let _ = write!(words, "; {label} {value}");
    }
    let breaking = json!({"breaking": findings.iter().any(|finding| breaks(&finding))});
    let mut report = Report::from(findings).with_details(&reach).with_details(&breaking);
    report.digest = listing.map(|listing| Digest::of(listing.bytes()));
    (report, words)
}
