//! `meets`, `config` and `quote`: the questions that a consumer puts to a Descriptor.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use agent_descriptor_operations::{ConfigRequest, MeetsRequest, QuoteRequest};
use anyhow::anyhow;
use jiff::Timestamp;

use crate::{
    batch::json_files,
    beside::{ListingArgs, Published},
    context::Context,
    hints,
    outcome::{Failure, Outcome, Status},
    output,
    render::{FormatArgs, answers},
    trust::TrustArgs,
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
    listing: ListingArgs,
    #[command(flatten)]
    trust: TrustArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl Meets {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let format = self.format.format;
        let (files, mut status) = self.files_in_folders();
        let request = self.request(files.len(), context)?;
        let mut is_any_met = false;
        for path in &files {
            let Published { descriptor, listing, revocation } =
                match self.listing.read(path, context) {
                    Ok(published) => published,
                    Err(Failure::CannotRun(error)) => {
                        output::complain(&error);
                        status = Status::CannotRun;
                        continue;
                    }
                    Err(_) if self.only_met => continue,
                    Err(refusal) => {
                        status = status.max(context.judge(format, Err(refusal))?);
                        continue;
                    }
                };
            let request = MeetsRequest { descriptor, listing, revocation, ..request.clone() };
            let mut decision = match context.ask(request) {
                Ok(decision) => decision,
                // The fault is in the buyer's own files, so it would be the same for each Descriptor.
                Err(failure) => return context.judge(format, Err(failure)),
            };
            let is_met = context.status_of(&decision.report) == Status::Fine;
            is_any_met |= is_met;
            if is_met || !self.only_met {
                hints::for_handling(&mut decision);
                status = status.max(context.judge(format, Ok(answers::meets(decision)))?);
            }
            context.forget_inputs();
        }
        Ok(status.max(if is_any_met { Status::Fine } else { Status::Refused }))
    }

    /// The request for each of so many Descriptors, as yet without one.
    fn request(&self, descriptors: usize, context: &Context) -> Outcome<MeetsRequest> {
        if descriptors > 1 && self.listing.listing.is_some() {
            return Err(anyhow!("`--listing` is one agent's, so give one Descriptor").into());
        }
        let mut request = MeetsRequest {
            requirements: context.read(&self.requirements)?,
            subject: self.trust.subject,
            allow_unsigned: self.trust.allow_unsigned,
            ..MeetsRequest::default()
        };
        for argument in &self.handling {
            match argument.rsplit_once('=').filter(|(url, _)| url.contains("://")) {
                Some((url, path)) => {
                    request.handling_by_url.push((url.into(), context.read(Path::new(path))?));
                }
                None if descriptors > 1 || request.handling.is_some() => {
                    let how = format!("`--handling URL={argument}`");
                    return Err(anyhow!("say whose declaration it is: {how}").into());
                }
                None => request.handling = Some(context.read(Path::new(argument))?),
            }
        }
        Ok(request)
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
    listing: ListingArgs,
    #[command(flatten)]
    trust: TrustArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl Config {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let mut set = BTreeMap::new();
        for (name, value) in self.set {
            if set.insert(name.clone(), value.into()).is_some() {
                return Err(anyhow!("`--set {name}` is given twice").into());
            }
        }
        let Published { descriptor, listing, revocation } =
            self.listing.read(&self.file, context)?;
        let decision = context.ask(ConfigRequest {
            descriptor,
            listing,
            revocation,
            named: self.named,
            layers: context.read_optional(self.layers.as_ref())?,
            set,
            not_owner: self.not_owner,
            subject: self.trust.subject,
            allow_unsigned: self.trust.allow_unsigned,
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
    listing: ListingArgs,
    #[command(flatten)]
    trust: TrustArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl Quote {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let Published { descriptor, listing, revocation } =
            self.listing.read(&self.file, context)?;
        let decision = context.ask(QuoteRequest {
            descriptor,
            listing,
            revocation,
            offering: self.offering,
            delivered: self.delivered,
            used: self.used,
            steps: self.step,
            subject: self.trust.subject,
            allow_unsigned: self.trust.allow_unsigned,
        });
        context.judge(self.format.format, decision.map(answers::quote))
    }
}
