//! The flags of `build` that say how a release is made.

use std::path::PathBuf;

use agent_descriptor_caller::DiffOptions;
use agent_descriptor_checker::Succession;

use crate::commands::project::{A2aVersion, SourceArgs};

// No doc comment: clap would show it as the summary of the command.
#[derive(Debug, clap::Args)]
pub(super) struct PreviousArgs {
    /// Start from what is published there: take over its versions, each verified
    #[arg(long, value_name = "URL|DIR", group = "earlier")]
    pub(super) previous: Option<PathBuf>,
    /// As `--previous`, with the site that each deployment file's `descriptor_url` names
    #[arg(long, group = "earlier")]
    pub(super) previous_live: bool,
    /// Go on if nothing is published there yet
    #[arg(long, requires = "earlier")]
    pub(super) allow_first_release: bool,
    /// Take over versions without a signature too, although anyone could have written them
    #[arg(long, requires = "earlier")]
    pub(super) allow_unsigned: bool,
}

#[derive(Debug, clap::Args)]
pub(super) struct ChangeArgs {
    /// Let the handle differ from the one already published
    #[arg(long)]
    allow_handle_change: bool,
    /// Stop at a change to the Descriptor that breaks callers. The deployment file is not compared
    #[arg(long)]
    deny_breaking: bool,
    /// Accept a break that the version number announces, as 2.0.0 does after 1.4.0
    #[arg(long, requires = "deny_breaking")]
    allow_major: bool,
}

impl ChangeArgs {
    pub(super) fn diff_options(&self) -> DiffOptions {
        let mut options = DiffOptions::default();
        options.succession = Succession::new().allow_handle_change(self.allow_handle_change);
        (options.deny_breaking, options.allow_major) = (self.deny_breaking, self.allow_major);
        options
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct ReleaseArgs {
    #[command(flatten)]
    pub(super) previous: PreviousArgs,
    #[command(flatten)]
    pub(super) changes: ChangeArgs,
    /// The card's layout [default: the deployment file's `a2a.card_version`, else 1.0]
    #[arg(long, value_enum, value_name = "VERSION")]
    pub(super) a2a_version: Option<A2aVersion>,
    #[command(flatten)]
    pub(super) sources: SourceArgs,
}
