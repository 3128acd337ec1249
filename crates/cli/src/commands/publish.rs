//! `publish`.

use std::{
    env,
    path::{Path, PathBuf},
};

use agent_descriptor_checker::{Bound, Report, signing::PublicKey};
use agent_descriptor_client::{Credential, Registry};
use anyhow::anyhow;
use serde_json::json;
use zeroize::Zeroizing;

use super::network::registry;
use crate::{
    agents,
    context::Context,
    identity::IdentityArgs,
    keyring::{Keyring, KeyringArgs},
    outcome::{Outcome, Status},
    project_file::Agent,
    render::FormatArgs,
};

const TOKEN_VARIABLE: &str = "AGENT_DESCRIPTOR_TOKEN";

#[derive(Debug, clap::Args)]
pub(crate) struct Publish {
    /// A bound Descriptor, whose exact bytes are stored. Without it, what was built for each of the project's agents
    file: Option<PathBuf>,
    /// The registry. A platform sets `AGENT_DESCRIPTOR_TOKEN` in place of a key
    #[arg(long, value_name = "URL", value_parser = registry)]
    registry: Registry,
    /// Publish an earlier version in place of the registry's later one
    #[arg(long)]
    allow_rollback: bool,
    #[command(flatten)]
    keys: KeyringArgs,
    #[command(flatten)]
    format: FormatArgs,
}

/// What a registry may be written with.
struct Secrets<'a> {
    keyring: Keyring,
    token: &'a str,
}

impl Publish {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let token = env::var(TOKEN_VARIABLE).map(Zeroizing::new).unwrap_or_default();
        let secrets = Secrets { keyring: self.keys.read()?, token: token.trim() };
        if secrets.keyring.is_empty() && secrets.token.is_empty() {
            return Err(anyhow!(
                "nothing to write with: pass `--key FILE`, or set {TOKEN_VARIABLE} for a platform"
            )
            .into());
        }
        let publish = |file: &Path, agent: Option<&Agent>| {
            context.judge(self.format.format, self.publish(file, agent, &secrets, context))
        };
        if let Some(file) = &self.file {
            return publish(file, None);
        }
        let all: Vec<_> = agents::all(context)?.iter().collect();
        Ok(agents::for_each(&all, context, |agent| match agents::built_descriptor(agent) {
            Some(built) if !built.exists() => {
                Err(anyhow!("there is no {}; run `build` first", built.display()).into())
            }
            built => publish(built.as_ref().unwrap_or(&agent.descriptor), Some(agent)),
        }))
    }

    /// `agent` is `None` for a file that the user named.
    fn publish(
        &self,
        file: &Path,
        agent: Option<&Agent>,
        secrets: &Secrets<'_>,
        context: &Context,
    ) -> Outcome<(Report, String)> {
        let descriptor = Bound::try_from(context.descriptor(file)?)?;
        let subject = descriptor.subject().id.parse::<PublicKey>().ok();
        let listed = match agent {
            Some(agent) => Some(agent),
            None => agents::of_file(file, context, |agent| agent.subject == subject)?,
        };
        let no_flags = IdentityArgs::default();
        let identity = no_flags.of(listed, context);
        identity.admit_subject(&descriptor)?;
        identity.admit_handle(&descriptor)?;
        let report = descriptor.report().clone();
        if context.status_of(&report) != Status::Fine {
            return Err(report.into());
        }

        let name = report.path.as_deref().unwrap_or_default();
        let key = secrets.keyring.choose(name, subject, agent.is_none())?;
        let credential = key.map_or(Credential::Token(secrets.token), Credential::Key);
        let client = context.client.allow_rollback(self.allow_rollback);
        let published = client.publish(&self.registry, &descriptor, credential)?;
        let report = report.with_details(&json!({"stored": true, "replaced": published.replaced}));
        let replaced = if published.replaced { ", in place of the version before" } else { "" };
        Ok((report, format!("Published {}{replaced}\n", descriptor.digest())))
    }
}
