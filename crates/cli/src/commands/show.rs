//! `show`.

use std::path::PathBuf;

use agent_descriptor_projections::describe;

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
        let descriptor = context.descriptor(&self.file)?;
        context.admit(descriptor.report())?;
        output::print(&describe(&descriptor, context.now)?)?;
        Ok(Status::Fine)
    }
}
