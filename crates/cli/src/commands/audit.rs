//! `audit`.

use std::{fmt::Write, path::PathBuf};

use agent_descriptor_client::{self as client, Adopted, Check, CheckOutcome};

use crate::{
    agents,
    context::Context,
    input::as_url,
    outcome::Outcome,
    project_file::{Agent, Source},
    render::{self, FormatArgs, printable},
};

#[derive(Debug, clap::Args)]
pub(crate) struct Audit {
    /// A capability manifest, a card or a catalog, as a file or a URL, or an agent's origin or base URL. Without it, each
    /// of the project's agents is held against its `source`
    #[arg(value_name = "MANIFEST|URL")]
    target: Option<PathBuf>,
    /// Also send requests that the Descriptor rules out, and report whether the agent refuses them. An offering is
    /// called only if it is marked read-only
    #[arg(long, requires = "target")]
    probe: bool,
    /// Let the probe call this offering too. An agent that does not refuse will do the work
    #[arg(long, value_name = "ID", requires = "probe")]
    offering: Vec<String>,
    #[command(flatten)]
    format: FormatArgs,
}

impl Audit {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let Some(target) = &self.target else {
            return agents::for_each_source(context, |agent, source| {
                self.audit_source(agent, source, context)
            });
        };
        let audit = match as_url(target)? {
            Some(url) if self.probe => {
                let audit = context.client.audit_url(&url)?;
                audit.and(context.client.probe(&url, &self.offering)?)
            }
            Some(url) => context.client.audit_url(&url)?,
            None if self.probe => {
                return Err(anyhow::anyhow!("`--probe` needs the agent's URL").into());
            }
            None => context
                .read(target)
                .map(|manifest| context.client.audit(&manifest.name, &manifest.bytes))?,
        };
        self.show(audit, context)
    }

    fn audit_source(&self, agent: &Agent, source: &Source, context: &Context) -> Outcome {
        let Adopted { adoption: live, listed_card, .. } =
            source.adopt(agent.source_entry.as_deref(), context)?;
        if let Some((name, card)) = listed_card {
            return self.show(context.client.audit(&name, &card), context);
        }
        let is_mcp = live.deployment.facts().mcp.get().is_some();
        let audit = match source {
            Source::Url(url) if !is_mcp => context.client.audit_url(url)?,
            Source::File(path) if !is_mcp => {
                context.read(path).map(|card| context.client.audit(&card.name, &card.bytes))?
            }
            _ => context.client.audit_tools(&context.descriptor(&agent.descriptor)?, &live),
        };
        self.show(audit, context)
    }

    fn show(&self, audit: client::Audit, context: &Context) -> Outcome {
        let summary = checks(&audit.checks, context.all_findings) + &render::summary(&audit.report);
        context.judge(self.format.format, Ok((audit.report, summary)))
    }
}

/// A line for each check. In a long audit, checks that end alike share one.
fn checks(all: &[Check], shows_all: bool) -> String {
    let is_short = shows_all || all.len() <= render::MOST_LINES;
    let mut text = String::new();
    for run in all.chunk_by(|a, b| !is_short && (a.check, a.outcome) == (b.check, b.outcome)) {
        let check = &run[0];
        let more =
            if run.len() > 1 { format!(" (and {} more)", run.len() - 1) } else { String::new() };
        let outcome = check.outcome.as_str().replace('_', " ");
        let _ = writeln!(text, "{outcome:12}  {}: {}{more}", check.check, printable(&check.detail));
        if check.outcome == CheckOutcome::Passed {
            continue;
        }
        // JSON has every exchange. Here, the last two are enough to see why a check did not pass.
        for exchange in &check.exchanges[check.exchanges.len().saturating_sub(2)..] {
            let (sent, received) = (printable(&exchange.sent), printable(&exchange.received));
            let _ = writeln!(text, "{0:16}sent      {sent}\n{0:16}received  {received}", "");
        }
    }
    text
}
