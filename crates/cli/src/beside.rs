//! Reads a Descriptor together with the listing and the revocation that are published beside it.

use std::path::{Path, PathBuf};

use agent_descriptor_checker::Origin;
use agent_descriptor_client::public_part;
use agent_descriptor_projections::Unchecked;
use agent_descriptor_site::layout;

use crate::{
    context::{Context, Input},
    input::{as_url, refuse_special},
    outcome::Outcome,
};

// No doc comment: clap would show it as the summary of each command that has these arguments.
#[derive(Debug, Default, clap::Args)]
pub(crate) struct ListingArgs {
    /// The agent's listing. Without it, the one beside a Descriptor in a site or a registry
    #[arg(long, value_name = "FILE")]
    pub(crate) listing: Option<PathBuf>,
}

/// None of the three has been checked.
pub(crate) struct Published {
    pub(crate) descriptor: Input,
    pub(crate) listing: Option<Input>,
    pub(crate) revocation: Option<Input>,
}

impl ListingArgs {
    /// Reads a file, a URL or stdin.
    pub(crate) fn read(&self, path: &Path, context: &Context) -> Outcome<Published> {
        let mut published = if let Some(url) = as_url(path)? {
            let (bytes, beside) = context.client.get_published(&url)?;
            let fetched = |Unchecked { name, bytes }| Input {
                origin: Origin::Network,
                ..context.remember(name, &bytes)
            };
            Published {
                descriptor: fetched(Unchecked { name: public_part(&url), bytes }),
                listing: beside.listing.map(fetched),
                revocation: beside.revocation.map(fetched),
            }
        } else {
            Published {
                descriptor: context.read(path)?,
                listing: in_the_same_site(path, layout::LISTING, context)?,
                revocation: in_the_same_site(path, layout::REVOCATION, context)?,
            }
        };
        published.listing = context.read_optional(self.listing.as_ref())?.or(published.listing);
        Ok(published)
    }
}

/// Another file of the site whose current or earlier version is at `path`.
fn in_the_same_site(path: &Path, file: &str, context: &Context) -> anyhow::Result<Option<Input>> {
    let found = layout::site_of(path).map(|site| site.join(file)).filter(|file| file.exists());
    found.as_deref().map(refuse_special).transpose()?;
    context.read_optional(found.as_ref())
}
