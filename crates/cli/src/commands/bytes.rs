//! `digest` and `canonical`: the two things that are computed from a document's bytes.

use std::path::PathBuf;

use agent_descriptor_checker::{Report, json};
use agent_descriptor_diagnostics::Document;

use crate::{
    context::{Context, Input, OutputArgs},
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
        let input = context.read(&self.file)?;
        // Only the start of a larger file was read, and the parser words that refusal.
        if input.bytes.len() > context.options.max_bytes {
            parse(&input, context)?;
        }
        output::print(&format!("{}\n", json::Digest::of(&input.bytes)))?;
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
        let input = context.read(&self.file)?;
        self.output.write(parse(&input, context)?.root().to_canonical().as_bytes())
    }
}

fn parse<'a>(input: &'a Input, context: &Context) -> Result<Document<'a>, Report> {
    Document::parse(Some(&input.name), &input.bytes, context.options.max_bytes)
}
