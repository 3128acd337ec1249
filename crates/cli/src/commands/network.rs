//! `fetch` and `watch`: the commands that read published versions.

use std::{ops::ControlFlow, path::PathBuf, time::Duration};

use agent_descriptor_checker::{Finding, Pins, json::Digest, signing::PublicKey};
use agent_descriptor_client::{Registry, Replacement, Url, Wanted, Watched, web_url};
use anyhow::{anyhow, ensure};
use serde_json::json;

use crate::{
    context::{Context, OutputArgs},
    hints,
    input::is_stdin,
    outcome::{Outcome, Status},
    output,
    render::{self, Format, FormatArgs, printable},
    trust::TrustArgs,
    values::seconds,
};

pub(super) fn registry(text: &str) -> anyhow::Result<Registry> {
    Ok(Registry::new(web_url(text)?))
}

/// A URL as it is, or a domain as its HTTPS origin.
fn url_or_domain(text: &str) -> anyhow::Result<Url> {
    if text.contains("://") {
        return Ok(web_url(text)?);
    }
    let is_a_path = text.contains(['/', '\\']) || text.to_ascii_lowercase().ends_with(".json");
    ensure!(!is_a_path, "{text} is not a file that exists, a URL or a domain");
    Ok(web_url(&format!("https://{text}/"))?)
}

#[derive(Debug, clap::Args)]
pub(crate) struct Fetch {
    /// The operator's copy: a URL, a domain, or a file that holds a registration manifest
    #[arg(value_name = "URL|DOMAIN|FILE", required_unless_present = "registry")]
    source: Option<PathBuf>,
    /// A registry to fetch from. Beside an operator's copy, the two must be the same bytes
    #[arg(long, value_name = "URL", value_parser = registry)]
    registry: Option<Registry>,
    /// The agent's key
    #[arg(long, value_name = "KEY")]
    subject: Option<PublicKey>,
    /// The digest that the bytes must have. Such a copy needs no signature
    #[arg(long)]
    digest: Option<Digest>,
    /// Take a copy without a signature, which proves nothing about its subject
    #[arg(long)]
    allow_unsigned: bool,
    /// Write it even if the `-o` file holds a later version of the same agent
    #[arg(long)]
    allow_rollback: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl Fetch {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (client, registry) = (&context.client, self.registry.as_ref());
        let wanted =
            Wanted::of(self.subject).with_digest(self.digest).allow_unsigned(self.allow_unsigned);
        let descriptor = match (&self.source, registry) {
            (Some(file), _) if file.is_file() || is_stdin(file) => {
                client.fetch_registered(&context.read(file)?.bytes, registry, &wanted)?
            }
            (Some(place), None) => {
                client.fetch(&url_or_domain(&place.to_string_lossy())?, &wanted)?
            }
            (Some(place), Some(registry)) => client.fetch_confirmed(
                &url_or_domain(&place.to_string_lossy())?,
                registry,
                &wanted,
            )?,
            (None, Some(registry)) if wanted.pins != Pins::default() => {
                client.fetch_stored(registry, &wanted)?
            }
            (None, _) => {
                return Err(anyhow!(
                    "say what to fetch from the registry: `--subject KEY` or `--digest DIGEST`"
                )
                .into());
            }
        };
        context.remember(descriptor.report().path.clone().unwrap_or_default(), descriptor.bytes());
        if let Some(held) = self.output.present_content().filter(|_| !self.allow_rollback) {
            descriptor.refuse_to_roll_back(&held)?;
        }
        context.admit(descriptor.report())?;
        self.output.write(descriptor.bytes())
    }
}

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
    /// Take an earlier version in place of a later one
    #[arg(long)]
    allow_rollback: bool,
    /// Start after this `event_id` from an earlier run; 0 is the start of the registry's history
    #[arg(long, value_name = "ID", requires = "registry")]
    after: Option<String>,
    /// The time between polls
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = seconds())]
    interval: u64,
    /// Stop after this many replacements
    #[arg(long, value_name = "N")]
    count: Option<std::num::NonZeroU64>,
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
                Err(error @ agent_descriptor_client::Error::Missed { .. }) => {
                    output::remark(&format!("warning: {error}"));
                }
                // An outage is told once, not at every try.
                Err(error) if last_failure == error.to_string() => {}
                Err(error) => {
                    last_failure = error.to_string();
                    output::remark(&format!(
                        "warning: {error}{}; trying again",
                        hints::for_error(&error)
                    ));
                }
                Ok(replacement) => {
                    let (is_sound, line) = describe(replacement, self.format.format);
                    (seen, last_failure, printed) =
                        (seen + 1, String::new(), output::try_print(&line));
                    status = status.max(if is_sound { Status::Fine } else { Status::Refused });
                }
            }
            let is_done =
                self.count.is_some_and(|count| seen == count.get()) || !matches!(printed, Ok(true));
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(if printed? { status } else { Status::CannotRun })
    }
}

/// Whether the new version passed its checks, and the line that says so.
fn describe(replacement: Replacement, format: Format) -> (bool, String) {
    let Replacement { event_id, subject, digest, descriptor, .. } = replacement;
    let (mut report, failure) = match descriptor {
        Ok(descriptor) => (descriptor.report().clone(), None),
        Err(error) => (hints::with_flags(error.to_report(), None), Some(error.to_string())),
    };
    report.findings.retain(Finding::is_decisive);
    report.digest = Some(digest);
    let subject = subject.map(|subject| subject.to_string());
    let line =
        match format {
            Format::Json => render::json_line(&report.with_details(
                &json!({"agent_id": subject, "event_id": event_id, "cursor": event_id}),
            )),
            Format::Text => {
                let state = failure.as_ref().map_or_else(
                    || report.signature.map(|state| state.to_string()).unwrap_or_default(),
                    |why| format!("refused: {why}"),
                );
                format!(
                    "{}\n",
                    printable(&format!("{} {digest} {state}", subject.as_deref().unwrap_or("-")))
                )
            }
        };
    (failure.is_none(), line)
}
