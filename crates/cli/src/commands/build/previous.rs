//! What is already published, where that is not the folder being built.

use agent_descriptor_projections::Deployment;
use anyhow::{Context as _, anyhow};

use super::options::PreviousArgs;
use crate::{
    context::Context,
    outcome::Outcome,
    output,
    render::count,
    site::{History, Site, layout},
};

/// The default is for a build that starts from its own folder alone.
#[derive(Default)]
pub(super) struct Previous {
    pub(super) site: Option<Site>,
    /// Its digests hold. Its subject and signatures are yet to be verified.
    pub(super) history: History,
}

impl Previous {
    pub(super) fn read(
        arguments: &PreviousArgs,
        deployment: &Deployment,
        context: &Context,
    ) -> Outcome<Self> {
        let site = match &arguments.previous {
            Some(place) => Site::at(place)?,
            None if arguments.previous_live => {
                let url = layout::base_url(deployment).with_context(|| {
                    format!(
                        "`--previous-live` needs a `descriptor_url` that ends in /{}",
                        layout::DESCRIPTOR
                    )
                })?;
                Site::at(url.as_ref())?
            }
            None => return Ok(Self::default()),
        };
        let history = History::of_previous(&site, context)?;
        if history.latest().is_some() {
            return Ok(Self { site: Some(site), history });
        }
        let nothing = format!("nothing is published at {}", site.name(layout::DESCRIPTOR));
        if !arguments.allow_first_release {
            return Err(anyhow!("{nothing}; if that is right, pass `--allow-first-release`").into());
        }
        output::remark(&format!("This is a first release: {nothing}"));
        Ok(Self::default())
    }

    /// Says what was taken over, and whether there may have been more.
    pub(super) fn remark(&self) -> Option<String> {
        let site = self.site.as_ref()?;
        let took = format!("Took {} from {}", count(self.history.len(), "version"), site.name(""));
        Some(match site {
            _ if self.history.is_listed() => took,
            Site::Folder(_) => format!(
                "{took}, which has no complete list of versions: these are all that could be found"
            ),
            Site::Served(_) => format!(
                "{took}, which has no complete list of versions: it may serve older ones that \
                could not be found. To keep them, build once with its folder as `--previous`"
            ),
        })
    }
}
