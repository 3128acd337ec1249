//! `digest` and `canonical`: the two things that are computed from a document's bytes.

use std::path::PathBuf;

use agent_descriptor_operations::{CanonicalRequest, DigestRequest};

use crate::{
    context::{Context, OutputArgs},
    outcome::{Outcome, Status},
    output,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Digest {
    /// The file, which need not be valid
    file: PathBuf,
}

impl Digest {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let answer = context.ask(DigestRequest { document: context.read(&self.file)? })?;
        output::print(&format!("{}\n", answer.digest))?;
        Ok(Status::Fine)
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Canonical {
    /// A file that holds any JSON value
    file: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
}

impl Canonical {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let answer = context.ask(CanonicalRequest { document: context.read(&self.file)? })?;
        self.output.write(&answer.document)
    }
}
