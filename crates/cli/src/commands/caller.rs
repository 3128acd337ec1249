//! `meets`, `config`, `quote` and `diff`: the questions that a consumer puts to a Descriptor.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use agent_descriptor_caller::{
    self as caller, DiffOptions, Job, Layers, Requirements, Revision, parse_data_use,
    refusal::REQUIREMENT_NOT_STATED,
};
use agent_descriptor_checker::{Report, Succession};
use anyhow::anyhow;
use jiff::Timestamp;

use crate::{
    context::{Context, for_each},
    outcome::Outcome,
    render::{FormatArgs, answers},
    values::assignment,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Meets {
    /// The Descriptors to choose among
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What the buyer requires; see `schema requirements`
    #[arg(long, value_name = "FILE")]
    requirements: PathBuf,
    /// The data-use declaration behind a `handling_ref`. With several Descriptors, give that URL too
    #[arg(long, value_name = "[URL=]FILE")]
    handling: Vec<String>,
    #[command(flatten)]
    format: FormatArgs,
}

impl Meets {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let format = self.format.format;
        let read = || -> Outcome<_> {
            let mut handling = Vec::new();
            for argument in &self.handling {
                let (url, path) = argument
                    .rsplit_once('=')
                    .filter(|(url, _)| url.contains("://"))
                    .map_or((None, &**argument), |(url, path)| (Some(url), path));
                if url.is_none() && self.files.len() > 1 {
                    return Err(anyhow!(
                        "with several Descriptors, say whose declaration it is: \
                        `--handling URL={path}`"
                    )
                    .into());
                }
                handling.push((url, context.parse(Path::new(path), parse_data_use)?));
            }
            Ok((context.parse(&self.requirements, Requirements::parse)?, handling))
        };
        let (requirements, handling) = match read() {
            Ok(read) => read,
            Err(failure) => return context.judge(format, Err(failure)),
        };
        for_each(&self.files, |path| {
            let decision = context.descriptor(path).map(|descriptor| {
                let pointer = descriptor.descriptor().handling_ref.text();
                let data_use = handling
                    .iter()
                    .find(|(url, _)| url.is_none() || *url == pointer)
                    .map(|(_, data_use)| data_use);
                let mut decision = caller::meets(&descriptor, &requirements, data_use, context.now);
                if pointer.is_some()
                    && data_use.is_none()
                    && descriptor.descriptor().data_use.is_absent()
                {
                    name_the_handling_flag(&mut decision.report);
                }
                decision
            });
            context.judge(format, decision.map(answers::meets))
        })
    }
}

/// The library gives help of its own to each requirement that the missing declaration could meet.
fn name_the_handling_flag(report: &mut Report) {
    let unstated =
        report.findings.iter_mut().filter(|finding| *finding.rule == REQUIREMENT_NOT_STATED);
    for finding in unstated.filter(|finding| finding.help != finding.rule.help) {
        finding.help =
            "the declaration is behind `handling_ref`; fetch it and pass it with `--handling FILE`"
                .into();
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Config {
    /// The Descriptor
    file: PathBuf,
    /// One of the author's named run configs
    #[arg(long, value_name = "NAME")]
    named: Option<String>,
    /// What the closer layers say; see `schema layers`
    #[arg(long, value_name = "FILE")]
    layers: Option<PathBuf>,
    /// A value for this run, read by its setting's type. Several choices are `a,b` or a JSON list
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// The sender does not own the agent, and may set only `job_may_set` settings
    #[arg(long)]
    not_owner: bool,
    #[command(flatten)]
    format: FormatArgs,
}

impl Config {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let mut names = HashSet::new();
        if let Some((name, _)) = self.set.iter().find(|(name, _)| !names.insert(name)) {
            return Err(anyhow!("`--set {name}` is given twice").into());
        }
        let decision = context.descriptor(&self.file).and_then(|descriptor| {
            let mut job = Job::default();
            job.layers = self
                .layers
                .map(|path| context.parse(&path, Layers::parse))
                .transpose()?
                .unwrap_or_default();
            (job.named, job.set, job.not_owner) = (self.named, self.set, self.not_owner);
            Ok(caller::resolve(&descriptor, &job))
        });
        context.judge(self.format.format, decision.map(answers::config))
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Quote {
    /// The Descriptor
    file: PathBuf,
    /// The offering's id
    #[arg(long, value_name = "ID")]
    offering: String,
    /// When the work was first delivered
    #[arg(long, value_name = "RFC3339")]
    delivered: Timestamp,
    /// How many revisions were made before this one
    #[arg(long, value_name = "N")]
    used: u64,
    /// A step to do again
    #[arg(long, value_name = "ID")]
    step: Vec<String>,
    #[command(flatten)]
    format: FormatArgs,
}

impl Quote {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let revision = Revision::new(
            &self.offering,
            self.delivered,
            self.used,
            self.step.iter().map(String::as_str),
        );
        let decision = context
            .descriptor(&self.file)
            .map(|descriptor| caller::quote(&descriptor, &revision, context.now));
        context.judge(self.format.format, decision.map(answers::quote))
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Diff {
    /// The earlier Descriptor
    old: PathBuf,
    /// The one that is to replace it
    new: PathBuf,
    /// Make a change that breaks callers an error
    #[arg(long)]
    deny_breaking: bool,
    /// Let the handle change while the key stays
    #[arg(long)]
    allow_handle_change: bool,
    #[command(flatten)]
    format: FormatArgs,
}

impl Diff {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let mut options = DiffOptions::default();
        options.succession = Succession::new().allow_handle_change(self.allow_handle_change);
        options.deny_breaking = self.deny_breaking;
        let (old, new) = (context.read(&self.old)?, context.read(&self.new)?);
        let decision = context
            .published(&old)
            .and_then(|old| Ok(caller::diff(&old, &context.conforming(&new)?, options)));
        context.judge(self.format.format, decision.map(answers::diff))
    }
}
