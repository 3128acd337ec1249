//! `search`: the agents of a registry that match, each fetched and checked here.

use std::{
    collections::{BTreeMap, HashSet},
    fmt::Write,
    num::NonZeroUsize,
    path::PathBuf,
};

use agent_descriptor_caller::Requirements;
use agent_descriptor_checker::{SignatureState, model::Scope, refusal::SIGNATURE_REQUIRED};
use agent_descriptor_client::{self as client, Error, Hit, Registry, Wanted};
use agent_descriptor_diagnostics::shortened;
use agent_descriptor_projections::warning::URL_PRIVATE;
use serde_json::{Value, json};

use super::network::registry;
use crate::{
    context::Context,
    outcome::{Outcome, Status},
    output,
    render::{self, Format, FormatArgs, count, printable},
};

/// How much of a Descriptor's text, and how many of its offerings, a person is shown.
const LONGEST_TEXT: usize = 300;
const MOST_OFFERINGS: usize = 20;

#[derive(Debug, clap::Args)]
pub(crate) struct Search {
    /// What you need, in your own words; or an agent's key, handle or name. The best fit comes first
    words: Vec<String>,
    /// The registry to search
    #[arg(long, value_name = "URL", value_parser = registry)]
    registry: Registry,
    /// What the agent must meet; see `schema requirements`
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,
    /// An offering takes this kind or media type
    #[arg(long, value_name = "KIND")]
    accepts: Vec<String>,
    /// The same offering returns this kind or media type
    #[arg(long, value_name = "KIND")]
    produces: Vec<String>,
    /// The agent makes this promise, such as no_training
    #[arg(long)]
    #[expect(clippy::doc_markdown, reason = "it is shown in a terminal")]
    promise: Vec<String>,
    /// The agent claims this standard, such as soc2, and the claim has not expired
    #[arg(long, value_name = "STANDARD")]
    compliance: Vec<String>,
    /// The agent claims this handle
    #[arg(long)]
    handle: Option<String>,
    /// An offering has this scope. Words and kinds find no open-ended offering without it
    #[arg(long)]
    scope: Vec<String>,
    /// Also list agents that have retired
    #[arg(long)]
    retired: bool,
    /// Stop after this many agents
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Also list Descriptors without a signature, which prove nothing about their subjects
    #[arg(long)]
    allow_unsigned: bool,
    #[command(flatten)]
    format: FormatArgs,
}

impl Search {
    fn question(&self, context: &Context) -> Outcome<client::Search> {
        let words = (!self.words.is_empty()).then(|| self.words.join(" "));
        let retired = self.retired.then(|| "true".to_owned());
        let parameters = [
            ("q", words.as_slice()),
            ("accepts", &self.accepts),
            ("produces", &self.produces),
            ("promise", &self.promise),
            ("compliance", &self.compliance),
            ("handle", self.handle.as_slice()),
            ("scope", &self.scope),
            ("retired", retired.as_slice()),
        ];
        let mut search = client::Search::default();
        for (name, values) in parameters {
            for value in values {
                search = search.with(name, value).map_err(anyhow::Error::new)?;
            }
        }
        Ok(match &self.requirements {
            Some(file) => search.requiring(context.parse(file, Requirements::parse)?),
            None => search,
        })
    }

    /// The status is fine if an agent was found, and the registry listed none that fails its checks.
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let format = self.format.format;
        let search = match self.question(context) {
            Ok(search) => search,
            Err(failure) => return context.judge(format, Err(failure)),
        };
        let wanted = Wanted::default().allow_unsigned(self.allow_unsigned);

        let (mut found, mut unsigned, mut status) = (0, 0, Status::Fine);
        let mut has_private = false;
        for hit in context.client.search(&self.registry, &search, &wanted, context.now) {
            match hit {
                Ok(hit) => {
                    found += 1;
                    has_private |= hit.standing.findings.iter().any(|it| *it.rule == URL_PRIVATE);
                    output::print(&if format == Format::Json { json(&hit) } else { text(&hit) })?;
                }
                // Anyone may publish one, so it says nothing against the registry.
                Err(Error::Refused(report)) if report.find(&SIGNATURE_REQUIRED).is_some() => {
                    unsigned += 1;
                }
                Err(Error::Refused(report)) => {
                    context.tell(&report);
                    status = Status::Refused;
                }
                Err(error @ Error::Missed { .. }) => {
                    output::remark(&format!("error: {error}"));
                    status = Status::Refused;
                }
                Err(error) => return Err(error.into()),
            }
            if self.limit.is_some_and(|limit| found == limit.get()) {
                break;
            }
        }
        if has_private {
            output::remark(
                "warning: left out endpoints at private addresses; see `--allow-private`",
            );
        }
        if unsigned > 0 {
            let left_out = count(unsigned, "unsigned Descriptor");
            output::remark(&format!("warning: left out {left_out}; see `--allow-unsigned`"));
        }
        if found == 0 {
            let was_asked_for_work =
                !(self.words.is_empty() && self.accepts.is_empty() && self.produces.is_empty());
            output::remark(if unsigned > 0 || status != Status::Fine {
                "No agent could be verified"
            } else if was_asked_for_work && self.scope.is_empty() {
                "No agent matches. Open-ended offerings are searched only with `--scope open-ended`"
            } else {
                "No agent matches"
            });
            return Ok(Status::Refused);
        }
        output::remark(&format!(
            "Found {}. All that they say is self-declared",
            count(found, "agent")
        ));
        Ok(if unsigned > 0 && context.deny_warnings { Status::Refused } else { status })
    }
}

/// The scope of each matching offering that is not task-specific.
fn open_scopes(hit: &Hit) -> BTreeMap<&String, Scope> {
    let matching: HashSet<_> = hit.offerings.iter().collect();
    let offerings = hit.descriptor.descriptor().offerings.readable();
    let scopes = offerings.map(|offering| (&offering.id, offering.effective_scope()));
    scopes.filter(|(id, scope)| *scope != Scope::TaskSpecific && matching.contains(id)).collect()
}

fn json(hit: &Hit) -> String {
    let descriptor = &hit.descriptor;
    let mut members = json!({
        "subject": hit.subject,
        "digest": descriptor.digest(),
        "name": hit.name(),
        "handle": hit.handle(),
        "handle_shared": hit.handle_shared,
        "does": descriptor.does(),
        "agent_version": descriptor.agent_version(),
        "offerings": hit.offerings,
        "score": hit.score,
        "matched": hit.matched,
        "by_meaning": hit.by_meaning,
        "scopes": open_scopes(hit),
        "signature": descriptor.signature(),
        "self_declared": true,
    });
    if let (Some(members), Value::Object(reach)) =
        (members.as_object_mut(), json!(hit.standing.reach))
    {
        members.extend(reach);
    }
    render::json_line(&members)
}

fn text(hit: &Hit) -> String {
    let descriptor = &hit.descriptor;
    let mut text = format!("{}\n", hit.subject);
    let mut row = |label: &str, value: &str, remark: &str| {
        let _ =
            writeln!(text, "  {label:10}{}{remark}", printable(&shortened(value, LONGEST_TEXT)));
    };
    if let Some(name) = hit.name() {
        row("name", name, "");
    }
    if let Some(handle) = hit.handle() {
        let remark = match hit.handle_shared {
            Some(true) => " (another key claims it too)",
            Some(false) => "",
            None => " (the registry does not say whether another key claims it)",
        };
        row("handle", handle, remark);
    }
    row("does", descriptor.does(), "");
    if hit.by_meaning {
        row("matched", "none of your words", " (the registry finds its meaning alike)");
    } else if !hit.matched.is_empty() {
        row("matched", &hit.matched.join(", "), "");
    }
    let scopes = open_scopes(hit);
    for id in hit.offerings.iter().take(MOST_OFFERINGS) {
        row("offering", id, &scopes.get(id).map(|scope| format!(" ({scope})")).unwrap_or_default());
    }
    if hit.offerings.len() > MOST_OFFERINGS {
        row("", &format!("and {} more", hit.offerings.len() - MOST_OFFERINGS), "");
    }
    for (label, value) in render::reach::rows(&hit.standing.reach) {
        row(label, &value, "");
    }
    let is_signed = descriptor.signature() == SignatureState::Verified;
    row(
        "version",
        descriptor.agent_version(),
        if is_signed { " (signature verified)" } else { " (unsigned)" },
    );
    text + "\n"
}
