//! `keygen` and `sign`.

use std::path::PathBuf;

use agent_descriptor_checker::{Binding, model::ActsFor, signing::SecretKey};
use anyhow::{Context as _, anyhow};
use zeroize::Zeroizing;

use crate::{
    context::{Context, OutputArgs},
    input::is_stdin,
    key::KeyArgs,
    outcome::{Outcome, Status},
    output,
    values::acts_for,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Keygen {
    /// The new file for the seed, which only its owner can read
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Keygen {
    pub(crate) fn run(self) -> Outcome {
        if is_stdin(&self.output) {
            return Err(anyhow!("a seed is never printed; give `-o` a file").into());
        }
        let mut bytes = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *bytes)
            .map_err(|error| anyhow!(error))
            .context("cannot get random bytes")?;
        let key = SecretKey::from_bytes(&bytes);
        let line = Zeroizing::new([key.to_seed().as_str(), "\n"].concat());
        output::create_private_file(&self.output, line.as_bytes())?;
        output::print(&format!("{}\n", key.public_key()))?;
        Ok(Status::Fine)
    }
}

// No doc comment: clap would show it as the summary of each command that has these arguments.
#[derive(Debug, clap::Args)]
pub(crate) struct PrincipalArgs {
    /// Whom the agent works for. Edition 0.42 needs it, here or in the document
    #[arg(long, value_name = "WHOM", value_parser = acts_for())]
    acts_for: Option<ActsFor>,
    /// The organization that it works for, with `--acts-for organization`
    #[arg(long, value_name = "NAME")]
    organization_name: Option<String>,
}

impl PrincipalArgs {
    pub(crate) fn binding<'a>(&'a self, handle: Option<&'a str>) -> Binding<'a> {
        let mut binding = Binding::new(handle);
        binding.acts_for = self.acts_for;
        binding.organization_name = self.organization_name.as_deref();
        binding
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Sign {
    /// A draft, or a Descriptor that is bound to this key
    file: PathBuf,
    #[command(flatten)]
    key: KeyArgs,
    /// The name that the agent goes by. It can never change once bound
    #[arg(long)]
    handle: Option<String>,
    #[command(flatten)]
    principal: PrincipalArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Sign {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let key = self.key.required()?;
        let input = context.read(&self.file)?;
        let signed = self
            .principal
            .binding(self.handle.as_deref())
            .sign(&input.bytes, &key, &context.options)
            .map_err(|report| report.with_path(&input.name))?;

        // The warnings are about the new bytes, so their places are in those.
        let name = self
            .output
            .output
            .as_ref()
            .map_or("the signed document".into(), |path| path.to_string_lossy());
        context.remember(name.to_string(), signed.bytes());
        context.admit_made_from(&self.file, &signed.report().clone().with_path(&name))?;
        let status = self.output.write(signed.bytes())?;
        if self.output.output.is_some() {
            output::remark(&format!(
                "Signed {name} as {}; its digest is {}",
                signed.key(),
                signed.digest()
            ));
        }
        Ok(status)
    }
}
