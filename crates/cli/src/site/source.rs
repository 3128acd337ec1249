//! Reads a site's files, from a folder or from where it is served.

use std::path::{Path, PathBuf};

use agent_descriptor_checker::json::Digest;
use agent_descriptor_client::{Error, Url, public_part};
use anyhow::ensure;

use super::{
    files::{entries_of, read_if_there},
    layout,
};
use crate::{context::Context, input::as_url};

#[derive(Clone, Debug)]
pub(crate) enum Site {
    Folder(PathBuf),
    Served(Url),
}

impl Site {
    /// A folder, a site's URL, or the URL of anything in its `.well-known`.
    pub(crate) fn at(place: &Path) -> anyhow::Result<Self> {
        let Some(mut url) = as_url(place)? else {
            ensure!(!place.is_file(), "{} is a file, and not a built folder", place.display());
            return Ok(Self::Folder(place.into()));
        };
        let path = url.path().to_owned();
        url.set_path(path.rsplit_once("/.well-known/").map_or(&path, |(base, _)| base));
        Ok(Self::Served(url))
    }

    /// What messages call the file at `path`.
    pub(crate) fn name(&self, path: &str) -> String {
        match self {
            Self::Folder(root) => root.join(path).display().to_string(),
            Self::Served(base) => public_part(&below(base, path)),
        }
    }

    /// `None` only if the file is known not to exist.
    pub(crate) fn read(&self, path: &str, context: &Context) -> anyhow::Result<Option<Vec<u8>>> {
        let base = match self {
            Self::Folder(root) => return read_if_there(&root.join(path)),
            Self::Served(base) => base,
        };
        let bytes = match context.client.get(&below(base, path)) {
            Err(Error::Status { status: 404 | 410, .. }) => return Ok(None),
            answer => answer?,
        };
        let max_bytes = context.options.max_bytes;
        ensure!(
            bytes.len() <= max_bytes,
            "{} is larger than {max_bytes} bytes; `--max-bytes` raises the limit",
            self.name(path)
        );
        Ok(Some(bytes))
    }

    /// The digests that files in the history are named after. A server cannot be asked for them.
    pub(super) fn digests_in_names(&self) -> anyhow::Result<Vec<Digest>> {
        let Self::Folder(root) = self else { return Ok(Vec::new()) };
        let digest = |(name, path): (String, PathBuf)| {
            name.parse().ok().filter(|digest: &Digest| digest.to_hex() == name && path.is_file())
        };
        Ok(entries_of(&root.join(layout::HISTORY))?.into_iter().filter_map(digest).collect())
    }
}

fn below(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url
}
