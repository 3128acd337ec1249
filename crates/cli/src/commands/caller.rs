//! `meets`, `config` and `quote`: the questions that a consumer puts to a Descriptor.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use agent_descriptor_caller::{
    self as caller, Job, Layers, Requirements, Revision, parse_data_use,
    refusal::REQUIREMENT_NOT_STATED,
};
use agent_descriptor_checker::Report;
use anyhow::anyhow;
use jiff::Timestamp;

use crate::{
    batch::json_files,
    context::{Context, for_each},
    outcome::{Failure, Outcome, Status},
    output,
    render::{FormatArgs, answers},
    values::assignment,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Meets {
    /// The Descriptors to choose among, or folders of them
    #[arg(required = true, value_name = "PATH")]
    files: Vec<PathBuf>,
    /// What the buyer requires; see `schema requirements`
    #[arg(long, value_name = "FILE")]
    requirements: PathBuf,
    /// The data-use declaration behind a `handling_ref`. With several Descriptors, give that URL too
    #[arg(long, value_name = "[URL=]FILE")]
    handling: Vec<String>,
    /// Print only the agents that meet them. The exit status is then 0 if any does
    #[arg(long)]
    only_met: bool,
    #[command(flatten)]
    format: FormatArgs,
}

impl Meets {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let format = self.format.format;
        let (files, status_of_folders) = self.files_in_folders();
        let read = || -> Outcome<_> {
            let mut handling = Vec::new();
            for argument in &self.handling {
                let (url, path) = argument
                    .rsplit_once('=')
                    .filter(|(url, _)| url.contains("://"))
                    .map_or((None, &**argument), |(url, path)| (Some(url), path));
                if url.is_none() && files.len() > 1 {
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
        let mut is_any_met = false;
        let status = for_each(&files, |path| {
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
            let is_met =
                decision.as_ref().is_ok_and(|met| context.status_of(&met.report) == Status::Fine);
            is_any_met |= is_met;
            let judged = match decision {
                Ok(_) | Err(Failure::Refused(_)) if self.only_met && !is_met => Ok(Status::Fine),
                decision => context.judge(format, decision.map(answers::meets)),
            };
            context.forget_inputs();
            judged
        })?;
        let none_met = if is_any_met { Status::Fine } else { Status::Refused };
        Ok(status.max(status_of_folders).max(none_met))
    }

    /// The files, with each folder replaced by those below it, and whether all could be listed.
    fn files_in_folders(&self) -> (Vec<PathBuf>, Status) {
        let (mut files, mut status) = (Vec::new(), Status::Fine);
        for path in &self.files {
            let mut found = if path.is_dir() { json_files(path) } else { vec![Ok(path.clone())] };
            if found.is_empty() {
                found.push(Err(anyhow!("{} holds no .json file", path.display())));
            }
            for file in found {
                match file.inspect_err(output::complain) {
                    Ok(file) => files.push(file),
                    Err(_) => status = Status::CannotRun,
                }
            }
        }
        (files, status)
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
