//! `verify`.

use std::path::PathBuf;

use agent_descriptor_checker::{Finding, Pins, Verified, json::Digest, signing::PublicKey};

use crate::{context::Context, outcome::Outcome, render, render::FormatArgs};

#[derive(Debug, clap::Args)]
pub(crate) struct Verify {
    /// The Descriptor
    file: PathBuf,
    /// The digest that the bytes must have, with or without `sha256:`
    #[arg(long)]
    digest: Option<Digest>,
    /// The public key that must be the subject's
    #[arg(long, value_name = "KEY")]
    subject: Option<PublicKey>,
    #[command(flatten)]
    format: FormatArgs,
}

impl Verify {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let input = context.read(&self.file)?;
        let verified = Verified::check(&*input.bytes, &context.options);
        let mut report = verified
            .as_ref()
            .map_or_else(Clone::clone, |verified| verified.report().clone())
            .with_path(&input.name);
        // Advice on the content is `check`'s to give.
        report.findings.retain(Finding::is_decisive);
        if report.state.is_some() {
            report.findings.extend(Pins::new(self.digest, self.subject).check(&input.bytes));
        }
        let summary = match verified {
            Ok(verified) if report.conforms() => {
                format!(
                    "{}: verified\n  subject  {}\n  digest   {}\n",
                    input.name,
                    verified.key(),
                    verified.digest()
                )
            }
            _ => render::summary(&report),
        };
        context.judge(self.format.format, Ok((report, summary)))
    }
}
