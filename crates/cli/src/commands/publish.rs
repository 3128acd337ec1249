//! `publish`.

use std::{
    env,
    path::{Path, PathBuf},
};

use agent_descriptor_checker::{Bound, Report, signing::PublicKey};
use agent_descriptor_client::{Credential, Delivery, Error, Registry};
use agent_descriptor_projections::{Beside, Standing, Unchecked};
use anyhow::anyhow;
use serde_json::json;
use zeroize::Zeroizing;

use super::network::registry;
use crate::{
    agents,
    beside::{ListingArgs, Published},
    context::{Context, Input},
    identity::IdentityArgs,
    keyring::{Keyring, KeyringArgs},
    outcome::{Outcome, Status},
    output,
    project_file::Agent,
    render::FormatArgs,
};

const TOKEN_VARIABLE: &str = "AGENT_DESCRIPTOR_TOKEN";

const LISTING_REFUSED: &str = "the Descriptor is published; if the registry has a later listing, save \
    that into the site with `fetch --save-listing`, and then build and publish again";

#[derive(Debug, clap::Args)]
pub(crate) struct Publish {
    /// A bound Descriptor, whose exact bytes are stored. Without it, what was built for each of the project's agents
    file: Option<PathBuf>,
    /// The registry. A platform sets `AGENT_DESCRIPTOR_TOKEN` in place of a key
    #[arg(long, value_name = "URL", value_parser = registry)]
    registry: Registry,
    /// A listing to send after the Descriptor. Without it, the one beside the Descriptor in its site
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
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
        if all.len() > 1 && self.listing.is_some() {
            return Err(anyhow!("`--listing` is one agent's, so name its Descriptor").into());
        }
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
        let Published { descriptor, listing, revocation } =
            ListingArgs { listing: self.listing.clone() }.read(file, context)?;
        let descriptor = Bound::try_from(context.conforming(&descriptor)?)?;
        let unchecked = |Input { name, bytes, .. }| Unchecked { name, bytes };
        let beside =
            Beside { listing: listing.map(unchecked), revocation: revocation.map(unchecked) };
        let standing = Standing::of(&descriptor, &beside, true, context.now, &context.options)?;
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
        let mut report =
            report.with_details(&json!({"stored": true, "replaced": published.replaced}));
        let replaced = if published.replaced { ", in place of the version before" } else { "" };
        let mut summary = format!("Published {}{replaced}\n", descriptor.digest());
        let Some(listing) = standing.listing else { return Ok((report, summary)) };
        let delivery = match client.publish_listing(&self.registry, &listing) {
            Ok(delivery) => delivery,
            Err(Error::Refused(refusal)) => {
                let refused = refusal.findings.into_iter().map(|it| it.with_help(LISTING_REFUSED));
                report.findings.extend(refused);
                return Ok((report.with_details(&json!({"listing": "refused"})), summary));
            }
            Err(error) => {
                output::remark("The Descriptor is published, and its listing is not");
                return Err(error.into());
            }
        };
        match delivery {
            Delivery::Unsupported => output::remark(
                "warning: the registry knows no listings, so only the Descriptor is published there",
            ),
            _ => summary = format!("{}, with listing {}\n", summary.trim_end(), listing.sequence()),
        }
        Ok((report.with_details(&json!({"listing": delivery})), summary))
    }
}
