//! `show`.

use std::path::PathBuf;

use agent_descriptor_operations::ShowRequest;

use crate::{
    context::Context,
    outcome::{Outcome, Status},
    output,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Show {
    /// The Descriptor, draft or bound
    file: PathBuf,
}

impl Show {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let shown = context.ask(ShowRequest { descriptor: context.read(&self.file)? })?;
        context.admit(&shown.report)?;
        output::print(&String::from_utf8_lossy(&shown.document))?;
        Ok(Status::Fine)
    }
}
