//! `takedown`.

use agent_descriptor_checker::{json::Digest, signing::PublicKey};
use agent_descriptor_registry::{Store, TakedownError, Target};
use anyhow::{Context as _, anyhow};
use clap::ArgGroup;

use super::store::{StoreArgs, runtime};
use crate::{
    outcome::{Outcome, Status},
    output,
};

#[derive(Debug, clap::Args)]
#[command(group = ArgGroup::new("target").required(true))]
pub(crate) struct Takedown {
    #[command(flatten)]
    store: StoreArgs,
    /// Take down this agent, with all its versions
    #[arg(long, value_name = "KEY", group = "target")]
    subject: Option<PublicKey>,
    /// Take down this one version
    #[arg(long, group = "target")]
    digest: Option<Digest>,
    /// Why. Everyone who asks for it is told this
    #[arg(long, value_name = "TEXT", required_unless_present = "lift")]
    reason: Option<String>,
    /// End the takedown, and serve it again
    #[arg(long)]
    lift: bool,
}

impl Takedown {
    pub(crate) fn run(self) -> Outcome {
        let (target, name) = match (self.subject, self.digest) {
            (Some(subject), _) => (Target::Subject(subject), subject.to_string()),
            (None, Some(digest)) => (Target::Version(digest), digest.to_string()),
            (None, None) => return Err(anyhow!("give `--subject` or `--digest`").into()),
        };
        let (runtime, location) = (runtime()?, &self.store.store);
        let open = async {
            // A mistyped name must not make a new store.
            drop(Store::open_read_only(location).await?);
            Store::open(location).await
        };
        let store = runtime.block_on(open).map_err(|error| self.store.describe(error))?;
        let done = if self.lift {
            runtime.block_on(store.lift(target))
        } else {
            runtime.block_on(store.take_down(target, &self.reason.unwrap_or_default()))
        };
        if let Err(refusal @ (TakedownError::Unknown | TakedownError::NotTakenDown)) = done {
            output::remark(&format!("error: {name}: {refusal}"));
            return Ok(Status::Refused);
        }
        done.context("cannot change the store")?;
        let deed = if self.lift { "Lifted the takedown of" } else { "Took down" };
        output::remark(&format!("{deed} {name}"));
        Ok(Status::Fine)
    }
}
