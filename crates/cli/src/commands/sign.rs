//! `keygen`, `pubkey` and `sign`.

use std::path::PathBuf;

use agent_descriptor_checker::{json::Digest, signing::SecretKey};
use agent_descriptor_operations::{PubkeyRequest, SignRequest};
use anyhow::{Context as _, anyhow};
use zeroize::Zeroizing;

use crate::{
    agents,
    context::{Context, OutputArgs},
    git,
    identity::IdentityArgs,
    input::is_stdin,
    key::KeyArgs,
    outcome::{Outcome, Status},
    output,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Keygen {
    /// The new file for the seed. Only its owner can read it, and the .gitignore beside it gets its name
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Keygen {
    pub(crate) fn run(self) -> Outcome {
        if is_stdin(&self.output) {
            return Err(anyhow!("a seed is never printed; give `-o` a file").into());
        }
        let shown = self.output.display();
        if self.output.symlink_metadata().is_ok() {
            return Err(
                anyhow!("{shown} already exists, and a key is never written over a file").into()
            );
        }
        // This comes first, so that the key is never there for `git add` to take.
        let is_newly_ignored =
            git::ignore(&self.output).with_context(|| format!("cannot write {shown}"))?;
        let mut bytes = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *bytes)
            .map_err(|error| anyhow!(error))
            .context("cannot get random bytes")?;
        let key = SecretKey::from_bytes(&bytes);
        let line = Zeroizing::new([key.to_seed().as_str(), "\n"].concat());
        output::create_private_file(&self.output, line.as_bytes())?;
        if is_newly_ignored {
            output::remark(&format!("Added {shown} to the {} beside it", git::IGNORE_FILE));
        }
        output::print(&format!("{}\n", key.public_key()))?;
        Ok(Status::Fine)
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Pubkey {
    #[command(flatten)]
    key: KeyArgs,
    /// Print it as the JWK set that `build` publishes
    #[arg(long)]
    jwks: bool,
}

impl Pubkey {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let key = context.ask(PubkeyRequest { seed: self.key.required()? })?;
        output::print(&if self.jwks { key.jwks } else { key.public + "\n" })?;
        Ok(Status::Fine)
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Sign {
    /// A draft, or a Descriptor that is bound to this key
    file: PathBuf,
    #[command(flatten)]
    key: KeyArgs,
    #[command(flatten)]
    identity: IdentityArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Sign {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let key = self.key.required()?;
        let input = context.read(&self.file)?;
        let public = key.public_key();
        let agent = agents::of_file(&self.file, context, |agent| agent.subject == Some(public))?;
        let identity = self.identity.of(agent, context);
        identity.admit_key(public, &input.name)?;
        let signed = context.ask(SignRequest {
            document: input,
            seed: key,
            handle: identity.binding.handle.map(Into::into),
            acts_for: identity.binding.acts_for,
            organization_name: identity.binding.organization_name.map(Into::into),
            subject: identity.subject,
        })?;

        // The warnings are about the new bytes, so their places are in those.
        let name = self
            .output
            .output
            .as_ref()
            .map_or("the signed document".into(), |path| path.to_string_lossy());
        context.remember(name.to_string(), &signed.document);
        context.admit_made_from(&self.file, &signed.report.with_path(&name))?;
        let status = self.output.write(&signed.document)?;
        if self.output.output.is_some() {
            let digest = Digest::of(&signed.document);
            output::remark(&format!("Signed {name} as {public}; its digest is {digest}"));
        }
        Ok(status)
    }
}
