//! `verify`.

use std::path::PathBuf;

use agent_descriptor_checker::{json::Digest, signing::PublicKey};
use agent_descriptor_operations::{Verification, VerifyRequest};

use crate::{
    beside::{ListingArgs, Published},
    context::Context,
    outcome::Outcome,
    render,
    render::FormatArgs,
};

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
        let Self { subject, digest, .. } = self;
        let Published { descriptor: document, revocation, .. } =
            ListingArgs::default().read(&self.file, context)?;
        let Verification { report, verified } =
            context.ask(VerifyRequest { document, subject, digest, revocation })?;
        let summary = match verified {
            Some(verified) => {
                format!(
                    "{}: verified\n  subject  {}\n  digest   {}\n",
                    report.path.as_deref().unwrap_or_default(),
                    verified.key(),
                    verified.digest()
                )
            }
            None => render::summary(&report),
        };
        context.judge(self.format.format, Ok((report, summary)))
    }
}
