//! The flags of `build` that say how a release is made.

use std::path::PathBuf;

use agent_descriptor_checker::Succession;
use agent_descriptor_site::{Previous, Release};

use crate::{
    commands::project::{A2aVersion, SourceArgs},
    input::as_url,
};

// No doc comment: clap would show it as the summary of the command.
#[derive(Debug, clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(super) struct ReleaseArgs {
    /// Take over the versions that are published there, each verified
    #[arg(long, value_name = "URL|DIR", group = "earlier")]
    pub(super) previous: Option<PathBuf>,
    /// Stop if the live site cannot be read, even when the folder has a history
    #[arg(long, group = "earlier")]
    previous_live: bool,
    /// Do not ask the live site. A folder with no history then starts a new one
    #[arg(long, group = "earlier")]
    no_previous: bool,
    /// Go on if the site answers 403, or if `--previous` or `--previous-live` finds nothing
    #[arg(long)]
    allow_first_release: bool,
    /// Take over versions without a signature, and let a build with no key drop a published signature
    #[arg(long)]
    allow_unsigned: bool,
    /// Let an earlier version take the place of the previous site's
    #[arg(long)]
    allow_rollback: bool,
    /// Let the handle differ from the one already published
    #[arg(long)]
    allow_handle_change: bool,
    /// Stop at a change that breaks callers, such as a removed offering or a moved endpoint
    #[arg(long)]
    deny_breaking: bool,
    /// Accept a break that the version number announces, as 2.0.0 does after 1.4.0
    #[arg(long, requires = "deny_breaking")]
    allow_major: bool,
    /// The card's layout [default: the deployment file's `a2a.card_version`, else 1.0]
    #[arg(long, value_enum, value_name = "VERSION")]
    a2a_version: Option<A2aVersion>,
    #[command(flatten)]
    pub(super) sources: SourceArgs,
}

impl ReleaseArgs {
    pub(super) fn apply(&self, release: &mut Release<'_>) -> anyhow::Result<()> {
        release.previous = match &self.previous {
            Some(place) => as_url(place)?.map_or(Previous::Folder(place.clone()), Previous::Served),
            None if self.previous_live => Previous::Live,
            None if self.no_previous => Previous::None,
            None => Previous::LiveIfNeeded,
        };
        release.allow_first_release = self.allow_first_release;
        release.allow_unsigned = self.allow_unsigned;
        release.policy.allow_rollback = self.allow_rollback;
        release.changes.succession =
            Succession::new().allow_handle_change(self.allow_handle_change);
        release.changes.deny_breaking = self.deny_breaking;
        release.changes.allow_major = self.allow_major;
        release.card_version = self.a2a_version.map(Into::into);
        Ok(())
    }
}
