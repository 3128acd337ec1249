//! `show`.

use std::path::PathBuf;

use agent_descriptor_operations::ShowRequest;

use crate::{
    beside::{ListingArgs, Published},
    context::Context,
    outcome::{Outcome, Status},
    output,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Show {
    /// The Descriptor, draft or bound
    file: PathBuf,
    #[command(flatten)]
    listing: ListingArgs,
}

impl Show {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let Published { descriptor, listing, revocation } =
            self.listing.read(&self.file, context)?;
        let shown = context.ask(ShowRequest { descriptor, listing, revocation })?;
        context.admit(&shown.report)?;
        output::print(&String::from_utf8_lossy(&shown.document))?;
        Ok(Status::Fine)
    }
}
