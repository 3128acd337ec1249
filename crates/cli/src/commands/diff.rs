//! `diff`.

use std::{
    io,
    path::{Path, PathBuf},
};

use agent_descriptor_caller::{self as caller, refusal::BREAKING_CHANGE};
use agent_descriptor_checker::{self as checker, Report, Rule, json};
use agent_descriptor_operations::{DiffRequest, FirstReleaseRequest};
use anyhow::anyhow;

use crate::{
    context::{Context, Input},
    hints,
    outcome::{Failure, Outcome},
    output,
    project_file::Agent,
    render::{self, Source, answers, github},
    selection::LevelArgs,
};

#[derive(Debug, clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Diff {
    /// The earlier Descriptor
    old: PathBuf,
    /// The one that is to replace it
    new: PathBuf,
    /// Make a change that breaks callers an error
    #[arg(long)]
    deny_breaking: bool,
    /// Accept a break that the version number announces, as 2.0.0 does after 1.4.0
    #[arg(long, requires = "deny_breaking")]
    allow_major: bool,
    /// Let the handle change while the key stays
    #[arg(long)]
    allow_handle_change: bool,
    /// If OLD is a missing file or answers 404, take NEW for the first release
    #[arg(long)]
    allow_first_release: bool,
    #[command(flatten)]
    levels: LevelArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Format {
    /// For people, with source snippets
    #[default]
    Text,
    /// One JSON object a line, one line a document
    Json,
    /// GitHub Actions annotations
    Github,
}

impl Diff {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let mut selection = context.selection_with(&self.levels)?;
        if self.deny_breaking {
            if self.levels.names(&BREAKING_CHANGE) {
                let rule = BREAKING_CHANGE.name;
                return Err(anyhow!("`--deny-breaking` already sets the level of `{rule}`").into());
            }
            selection.levels.unset(&BREAKING_CHANGE);
        }
        let (old, new) = (self.read_old(context)?, context.read(&self.new)?);
        let select = |report: &mut Report| {
            let file = PathBuf::from(report.path.as_deref().unwrap_or_default());
            selection.apply(report, &file);
        };
        let judgement = match old {
            Some(old) => context.ask(self.request(old, new, context)).map(|mut decision| {
                select(&mut decision.report);
                selection.note_judged(&self.new, compares_versions);
                decision.report.findings.extend(selection.unused_waivers());
                answers::diff(decision)
            }),
            None => context.ask(FirstReleaseRequest { new }).map(answers::first_release),
        };
        let (report, summary) = match judgement {
            Err(Failure::Refused(mut report)) => {
                select(&mut report);
                (report, String::new())
            }
            judgement => judgement?,
        };
        match self.format {
            Format::Text => context.judge(render::Format::Text, Ok((report, summary))),
            Format::Json => context.judge(render::Format::Json, Ok((report, summary))),
            Format::Github => {
                let report = hints::with_flags(report, None);
                output::print(&annotations(&report))?;
                Ok(context.status_of(&report))
            }
        }
    }

    /// `None` for a first release.
    fn read_old(&self, context: &Context) -> anyhow::Result<Option<Input>> {
        match context.read(&self.old) {
            Err(error) if self.allow_first_release && is_missing(&error) => {
                output::remark(&format!("note: nothing is published yet: {error:#}"));
                Ok(None)
            }
            Err(error) if is_missing(&error) => {
                Err(anyhow!("{error:#}; if nothing is published yet, pass `--allow-first-release`"))
            }
            read => read.map(Some),
        }
    }

    /// If the project file lists the draft, it also says how that will be bound.
    fn request(&self, old: Input, new: Input, context: &Context) -> DiffRequest {
        let Self { deny_breaking, allow_major, allow_handle_change, .. } = *self;
        let agent = listed_agent(context, &self.new, &old.bytes);
        DiffRequest {
            old,
            new,
            deny_breaking,
            allow_major,
            allow_handle_change,
            subject: agent.and_then(|agent| agent.subject),
            handle: agent.and_then(|agent| agent.handle.clone()),
            acts_for: agent.and_then(|agent| agent.acts_for),
            organization_name: agent.and_then(|agent| agent.organization_name.clone()),
        }
    }
}

/// The project's agent for a draft. Where several share the draft, the one that `old` describes.
fn listed_agent<'c>(context: &'c Context, draft: &Path, old: &[u8]) -> Option<&'c Agent> {
    let (project, old) = (context.project.as_ref()?, json::parse_with_limit(old, usize::MAX).ok()?);
    let subject = old.get("subject")?;
    let first = project.agent_of(draft)?;
    let sharing = || project.agents.iter().filter(|agent| agent.descriptor == first.descriptor);
    let key = subject.text("id").and_then(|id| id.parse().ok());
    let by_key = sharing().find(|agent| key.is_some() && agent.subject == key);
    let by_handle = || sharing().find(|agent| agent.handle.as_deref() == subject.text("handle"));
    by_key.or_else(by_handle).or(Some(first))
}

fn is_missing(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(agent_descriptor_client::Error::Status { status: 404, .. }))
        || error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::NotFound)
}

fn compares_versions(rule: &Rule) -> bool {
    caller::rules().any(|known| known == rule)
        || checker::succession_rules().any(|known| known == rule)
}

fn annotations(report: &Report) -> String {
    let annotation = |finding: &checker::Finding| {
        let file = finding.place.document.as_deref().or(report.path.as_deref());
        github::annotation(finding, &Source::new(file.unwrap_or_default(), &[]))
    };
    report.findings.iter().map(annotation).collect()
}
