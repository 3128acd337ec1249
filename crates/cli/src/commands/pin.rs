//! `pin`: adds, checks, moves and removes the pins of `agents.lock`.

use std::{collections::HashSet, path::PathBuf};

use agent_descriptor_caller::Requirements;
use agent_descriptor_checker::signing::PublicKey;
use agent_descriptor_client::{
    self as client, LockFile,
    pins::{Expectation, Lock, PinVerdict, Source},
};
use anyhow::anyhow;

use crate::{
    context::Context,
    outcome::{Failure, Outcome, Status},
    output,
    render::pins::{Format, Row, show},
};

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Pin {
    /// Verify an agent, and record it in agents.lock
    Add(Add),
    /// Compare each pin with what is published now. Exit status 1 means that a person must look
    Check(Chosen),
    /// Move the pins whose change is harmless
    Update {
        #[command(flatten)]
        chosen: Chosen,
        /// Move the others too, but never to another key, a revoked one or an unsigned version
        #[arg(long)]
        accept: bool,
    },
    /// Take pins out of agents.lock
    Remove {
        /// The pins
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
        /// The lock file
        #[arg(long, value_name = "FILE", default_value = Lock::FILE)]
        lock: PathBuf,
    },
}

#[derive(Debug, clap::Args)]
struct Common {
    /// The lock file
    #[arg(long, value_name = "FILE", default_value = Lock::FILE)]
    lock: PathBuf,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Add {
    /// What your programs call the agent
    name: String,
    /// The agent's domain or site, or its Descriptor's URL
    #[arg(required_unless_present = "registry", conflicts_with = "registry")]
    url: Option<String>,
    /// Read the agent from this registry
    #[arg(long, value_name = "URL", requires = "subject")]
    registry: Option<String>,
    /// The public key that must be the subject's. Without it, the key that is served now is pinned
    #[arg(long, value_name = "KEY")]
    subject: Option<PublicKey>,
    /// What the agent must meet, now and at every check
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Chosen {
    /// The pins. Without any, all of them
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    common: Common,
}

impl Pin {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Add(add) => add.run(context),
            Self::Check(chosen) => chosen.run(None, context),
            Self::Update { chosen, accept } => chosen.run(Some(accept), context),
            Self::Remove { names, lock } => {
                let file = LockFile::new(lock);
                file.edit(|lock| Ok(names.iter().try_for_each(|name| lock.remove(name))?))
                    .map_err(cannot_run)?;
                output::remark(&format!("Removed {}", names.join(", ")));
                Ok(Status::Fine)
            }
        }
    }
}

/// A fault in the lock file or in the arguments says nothing of any agent, so it is not exit status 1.
fn cannot_run(error: impl Into<client::Error>) -> Failure {
    let error = error.into();
    let client::Error::Refused(report) = &error else { return anyhow!(error).into() };
    let Some(finding) = report.findings.first() else { return anyhow!(error).into() };
    let place = match (&report.path, finding.place.line) {
        (Some(path), 2..) => format!("{path}:{}: ", finding.place.line),
        (Some(path), _) => format!("{path}: "),
        (None, _) => String::new(),
    };
    anyhow!("{place}{} ({}); {}", finding.message, finding.rule.name, finding.help).into()
}

impl Add {
    fn run(self, context: &Context) -> Outcome {
        let source =
            Source::of(self.url.as_deref(), self.registry.as_deref()).map_err(cannot_run)?;
        let source = source.ok_or_else(|| anyhow!("give the agent's URL, or `--registry`"))?;
        let requirements =
            self.requirements.as_deref().map(|path| context.parse(path, Requirements::parse));
        let file = LockFile::new(&self.common.lock);
        let pinned =
            context.client.pin(&file, &self.name, source, self.subject, requirements.transpose()?);
        let judgement = pinned.map_err(cannot_run)?;
        let is_recorded = judgement.pin(false).is_some();
        let row = Row { name: &self.name, outcome: Ok(judgement), is_recorded };
        if is_recorded && self.subject.is_none() && row.verdict() == Some(PinVerdict::New) {
            output::remark(
                "No `--subject` was given, so confirm this key with the agent's operator",
            );
        }
        show(&[row], self.common.format, &file, context)
    }
}

impl Chosen {
    /// `accept` is `None` for a check, which writes nothing.
    fn run(self, accept: Option<bool>, context: &Context) -> Outcome {
        let file = LockFile::new(&self.common.lock);
        let lock = file.read().map_err(cannot_run)?;
        let mut names: Vec<_> = self.names.iter().map(String::as_str).collect();
        if names.is_empty() {
            names.extend(lock.names());
        }
        names.sort_unstable();
        names.dedup();
        if names.is_empty() {
            return Err(anyhow!("{} has no pin; `pin add` makes one", file.path().display()).into());
        }
        let pins: Vec<_> = names
            .iter()
            .map(|name| lock.get(name))
            .collect::<Result<_, _>>()
            .map_err(cannot_run)?;
        let origins: HashSet<_> = pins.iter().map(|pin| pin.source().url().origin()).collect();
        if origins.len() > 1 && !context.client.policy().headers.is_empty() {
            return Err(
                anyhow!("`--header` would go to several sites, so name the pins of one").into()
            );
        }
        let expected: Vec<_> = pins.into_iter().map(Expectation::from).collect();
        let row = |(name, outcome)| Row { name, outcome, is_recorded: false };
        let mut rows: Vec<_> =
            names.into_iter().zip(context.client.judge_pins(&expected)).map(row).collect();
        if let Some(accept) = accept {
            let mut moves = Vec::new();
            for Row { name, outcome, is_recorded } in &mut rows {
                let pin = outcome.as_ref().ok().and_then(|judgement| judgement.pin(accept));
                *is_recorded = pin.is_some();
                moves.extend(pin.map(|pin| (*name, pin)));
            }
            file.record(&lock, moves).map_err(cannot_run)?;
        }
        show(&rows, self.common.format, &file, context)
    }
}
