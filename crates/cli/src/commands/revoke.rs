//! `revoke`: writes a key's revocation, or publishes one.

use std::path::{Path, PathBuf};

use agent_descriptor_client::{Delivery, Registry, Revocation};
use agent_descriptor_operations::RevokeRequest;
use agent_descriptor_site as site;
use anyhow::{Context as _, anyhow};
use clap::ArgGroup;

use super::{build::share_catalogs, network::registry};
use crate::{
    context::Context,
    git,
    input::is_stdin,
    key::KeyArgs,
    outcome::{Failure, Outcome, Status},
    output,
};

#[derive(Debug, clap::Args)]
#[command(group = ArgGroup::new("places").multiple(true))]
pub(crate) struct Revoke {
    /// A statement to publish, which needs no key. This cannot be undone
    #[arg(requires = "places", conflicts_with_all = ["key", "output"])]
    statement: Option<PathBuf>,
    /// Publish it to this registry
    #[arg(long, value_name = "URL", value_parser = registry, group = "places", requires = "statement")]
    registry: Option<Registry>,
    /// Publish it in this built folder, which you then deploy
    #[arg(long, value_name = "SITE", group = "places", requires = "statement")]
    out: Option<PathBuf>,
    #[command(flatten)]
    key: KeyArgs,
    /// Write the key's statement to this new file, and send nothing
    #[arg(short, long, value_name = "STATEMENT", required_unless_present = "statement")]
    output: Option<PathBuf>,
}

impl Revoke {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match (&self.statement, &self.output) {
            (Some(statement), _) => self.publish(statement, context),
            (None, Some(path)) if !is_stdin(path) => self.write(path, context),
            (None, _) => Err(anyhow!("a revocation is never printed; give `-o` a file").into()),
        }
    }

    /// Whoever holds the statement can end the agent, so it is kept as a key is.
    fn write(&self, path: &Path, context: &Context) -> Outcome {
        let (seed, shown) = (self.key.required()?, path.display());
        if path.symlink_metadata().is_ok() {
            return Err(anyhow!("{shown} already exists; name a new file").into());
        }
        let absolute =
            std::path::absolute(path).with_context(|| format!("cannot write {shown}"))?;
        if absolute.ancestors().any(|folder| folder.join(site::layout::DESCRIPTOR).exists()) {
            let harm = "whoever reads it there can end the agent";
            return Err(
                anyhow!("{shown} is in a built site, and {harm}; name a file outside it").into()
            );
        }
        let subject = seed.public_key();
        let statement = context.ask(RevokeRequest { seed })?.document;
        git::ignore(path).with_context(|| format!("cannot write {shown}"))?;
        output::create_private_file(path, &statement)?;
        output::remark(&format!(
            "Wrote the revocation of {subject} to {shown}. Nothing is revoked yet"
        ));
        output::remark(
            "Keep it apart from the key and out of the site: anyone who has it can publish it",
        );
        Ok(Status::Fine)
    }

    fn publish(&self, statement: &Path, context: &Context) -> Outcome {
        let input = context.read(statement)?;
        let revocation = Revocation::open(&input.name, &input.bytes, None, &context.options)?;
        // A stolen key must be revoked wherever it can be, so neither place waits for the other.
        let sent = self.registry.as_ref().map(|registry| send(&revocation, registry, context));
        let added = self.out.as_ref().map(|out| add(&revocation, out, context));
        if let (Some(Err(_)), Some(Err(_))) = (&sent, &added) {
            output::remark("The key is revoked neither at the registry nor in the folder");
        }
        sent.transpose()?;
        added.transpose()?;
        // This comes last, so that no fault in a catalog holds the revocation up.
        if self.out.is_some() { share_catalogs(context) } else { Ok(Status::Fine) }
    }
}

fn send(revocation: &Revocation, registry: &Registry, context: &Context) -> Outcome<()> {
    if context.client.publish_revocation(registry, revocation)? == Delivery::Unsupported {
        let error = "that registry knows no revocations, so the key is not revoked there";
        return Err(anyhow!("{error}; ask its host to upgrade it").into());
    }
    output::remark(&format!("Revoked {} at the registry", revocation.subject()));
    Ok(())
}

fn add(revocation: &Revocation, out: &Path, context: &Context) -> Outcome<()> {
    let notes = site::revoke(out, revocation, context.client.policy(), &());
    let notes = notes.map_err(|error| match error {
        site::Error::Refused(report) => Failure::Refused(report),
        site::Error::NothingPublished { .. } => {
            let path = site::layout::REVOCATION;
            anyhow!(
                "{error}; with no built folder, serve the statement itself at your site's {path}"
            )
            .into()
        }
        error => anyhow!(error).into(),
    })?;
    for note in notes {
        output::remark(&note.to_string());
    }
    let (subject, out) = (revocation.subject(), out.display());
    output::remark(&format!("Revoked {subject} in {out}. Now deploy that folder"));
    Ok(())
}
