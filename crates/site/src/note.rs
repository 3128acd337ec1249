//! What a build tells its operator, apart from findings.

use std::{fmt, path::PathBuf};

use agent_descriptor_diagnostics::render::count;

use crate::{error::fault, layout};

/// Something that a build did or left out. `Display` says it in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text says what its fields are")]
pub enum Note {
    /// The previous site has nothing at `file`.
    FirstRelease { file: String },
    /// The live site could not be read, so only the folder's own history was used.
    LiveSiteUnread { reason: String },
    /// The first version has no handle, and later ones cannot add it.
    NoHandle,
    /// Versions were taken over. Unless the site has a complete list, it may have had more.
    TookOver { versions: usize, site: String, is_listed: bool, is_served: bool },
    /// A file is named like a version, and is none.
    NotHistory { file: String, is_altered: bool },
    /// A derived file was left out. `needed` says why, and `wanted` what else it would lack.
    Skipped { path: &'static str, needed: Vec<String>, wanted: Vec<String> },
    /// There is no key, so the site has no listing.
    NoListing,
    /// The card's signature cannot name the site's key set.
    NoJku,
    /// The folder has its own `_headers`, which does not allow other origins to read.
    OwnHeaders,
    /// The folder is a Jekyll site, so `.nojekyll` was not written.
    JekyllSite,
    /// The previous site has a file at a catalog's path that is none, so nothing was taken over from it.
    CatalogUnread { file: String, reason: String },
    /// The agent's last day has passed, so the catalog does not list it.
    RetiredFromCatalog,
    /// Agents that no longer list themselves were taken out of the shared catalog in `folder`.
    Withdrawn { folder: PathBuf },
    /// Several agents are listed in the catalog in `folder`, which readers find only at their origin's root.
    SharedCatalog { agents: usize, folder: PathBuf, is_at_the_root: bool },
    /// The agent in `folder` is not in the shared catalog, where another has its identifier.
    NameTaken { folder: PathBuf, identifier: String },
    /// The file system has no locks.
    NotLocked { folder: PathBuf, reason: String },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FirstRelease { file } => {
                write!(f, "This is a first release: nothing is published at {file}")
            }
            Self::LiveSiteUnread { reason } => write!(
                f,
                "Used only this folder's history, which may lack versions that were published from \
                elsewhere. The live site could not be read: {reason}"
            ),
            Self::NoHandle => f.write_str(
                "The agent has no handle, and none can be added once this is published. \
                To give it one, remove what was built and build again with a handle",
            ),
            Self::TookOver { versions, site, is_listed, is_served } => {
                write!(f, "Took {} from {site}", count(*versions, "version"))?;
                let doubt = match (is_listed, is_served) {
                    (true, _) => return Ok(()),
                    (false, true) => "it may serve older ones that could not be found",
                    (false, false) => "these are all that could be found",
                };
                write!(f, ", which has no complete list of versions: {doubt}")
            }
            Self::NotHistory { file, is_altered } => {
                write!(f, "warning: {file} {}, and is not part of the history", fault(*is_altered))
            }
            Self::Skipped { path, needed, wanted } => {
                write!(f, "Skipped {path}: {}", needed.join("; "))?;
                wanted.iter().try_for_each(|fact| write!(f, "\n  also, {fact}"))
            }
            Self::NoListing => write!(
                f,
                "Skipped {}: without the agent's key it cannot be signed",
                layout::LISTING
            ),
            Self::NoJku => write!(
                f,
                "The card's signature has no `jku`, because the site's URL is unknown: state a \
                `descriptor_url` that ends in /{}",
                layout::DESCRIPTOR
            ),
            Self::OwnHeaders => write!(
                f,
                "Kept your own {}. For a web page to read the site's JSON, add \
                `Access-Control-Allow-Origin: *` to it",
                layout::HEADERS
            ),
            Self::JekyllSite => write!(
                f,
                "Wrote no {}, because this folder is a Jekyll site. Its configuration needs \
                `include: [.well-known]`",
                layout::NO_JEKYLL
            ),
            Self::CatalogUnread { file, reason } => {
                write!(
                    f,
                    "warning: nothing was kept from {file}, which this site replaces: {reason}"
                )
            }
            Self::RetiredFromCatalog => {
                f.write_str("The agent has retired, so the catalog does not list it")
            }
            Self::Withdrawn { folder } => write!(
                f,
                "Took an agent that is no longer listed out of the catalog in {}. Deploy that too",
                folder.join(".well-known").display()
            ),
            Self::SharedCatalog { agents, folder, is_at_the_root } => {
                let folder = folder.join(".well-known");
                write!(
                    f,
                    "Listed {} in the catalog in {}",
                    count(*agents, "agent"),
                    folder.display()
                )?;
                if *is_at_the_root {
                    return Ok(());
                }
                f.write_str(". Readers look for it at the site's root, so serve a copy there")
            }
            Self::NameTaken { folder, identifier } => write!(
                f,
                "warning: {} is not in the site's catalog, where another agent is {identifier}; give \
                it another `name`",
                folder.display()
            ),
            Self::NotLocked { folder, reason } => write!(
                f,
                "warning: cannot lock {}: {reason}; run one build at a time",
                folder.display()
            ),
        }
    }
}
