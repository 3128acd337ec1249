//! Reads a site's files, from a folder or from where it is served.

use std::path::PathBuf;

use agent_descriptor_checker::{
    Conforming, Origin, Wanted,
    json::{BYTE_ORDER_MARK, Digest},
};
use agent_descriptor_client::{self as client, Client, Policy, Url, public_part};
use agent_descriptor_projections::{__private::Catalog, Deployment, DocumentKind};

use crate::{
    error::Error,
    files::{entries_of, read_if_there},
    layout,
    release::Observer,
};

/// The names that RFC 2606 keeps for documentation, with everything below them.
const EXAMPLE_DOMAINS: [&str; 4] = [".example", ".example.com", ".example.net", ".example.org"];

#[derive(Clone, Debug)]
pub(crate) enum Site {
    Folder(PathBuf),
    /// The URL of its root.
    Served(Url),
    /// Only the current Descriptor's URL is known.
    Lone(Url),
}

impl Site {
    /// The site at a URL, or the one that has this URL in its `.well-known`.
    pub(crate) fn at(mut url: Url) -> Self {
        let path = url.path().to_owned();
        url.set_path(path.rsplit_once("/.well-known/").map_or(&path, |(base, _)| base));
        Self::Served(url)
    }

    /// The live site, if the deployment says where it is.
    pub(crate) fn of_deployment(deployment: &Deployment) -> Option<Self> {
        match deployment.site_url() {
            Some(base) => base.parse().ok().map(Self::Served),
            None => deployment.descriptor_url()?.parse().ok().map(Self::Lone),
        }
    }

    pub(crate) fn is_an_example(&self) -> bool {
        let (Self::Served(url) | Self::Lone(url)) = self else { return false };
        let host = format!(".{}", url.host_str().unwrap_or_default().trim_end_matches('.'));
        EXAMPLE_DOMAINS.iter().any(|domain| host.ends_with(domain))
    }

    /// What messages call the file at `path`.
    pub(crate) fn name(&self, path: &str) -> String {
        match self {
            Self::Folder(root) => root.join(path).display().to_string(),
            Self::Served(base) => public_part(&below(base, path)),
            Self::Lone(url) => public_part(url),
        }
    }

    /// The digests that files in the history are named after. A server cannot be asked for them.
    pub(crate) fn digests_in_names(&self) -> Result<Vec<Digest>, Error> {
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

/// Reads from sites, for one build.
pub(crate) struct Reader<'a> {
    client: Client,
    observer: &'a dyn Observer,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(policy: &Policy, observer: &'a dyn Observer) -> Self {
        let mut policy = policy.clone();
        // A cached copy may lack the latest release, which this one would then drop.
        policy.headers.push(("cache-control".into(), "no-cache".into()));
        Self { client: Client::new(policy), observer }
    }

    /// `None` only if the file is known not to exist. Many hosts answer for such a file with a web page.
    pub(crate) fn read(&self, site: &Site, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let url = match site {
            Site::Folder(root) => return read_if_there(&root.join(path)),
            Site::Served(base) => below(base, path),
            Site::Lone(url) if path == layout::DESCRIPTOR => url.clone(),
            Site::Lone(_) => return Ok(None),
        };
        let bytes = match self.client.get(&url) {
            Err(client::Error::Status { status: 404 | 410, .. }) => return Ok(None),
            answer => answer?,
        };
        let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
        if text.trim_ascii_start().starts_with(b"<") {
            return Ok(None);
        }
        let max_bytes = self.client.policy().options.max_bytes;
        if bytes.len() > max_bytes {
            return Err(Error::TooLarge { file: site.name(path), max_bytes });
        }
        Ok(Some(bytes))
    }

    /// As [`Self::read`], but a 403 is `None` too.
    pub(crate) fn read_if_public(&self, site: &Site, path: &str) -> Result<Option<Vec<u8>>, Error> {
        self.read(site, path).or_else(|error| if error.is_403() { Ok(None) } else { Err(error) })
    }

    /// A listing or a revocation. Some hosts answer every path with the same JSON, which is neither.
    pub(crate) fn read_statement(
        &self,
        site: &Site,
        kind: DocumentKind,
    ) -> Result<Option<Vec<u8>>, Error> {
        let Some(path) = layout::path_of(kind) else { return Ok(None) };
        let found = self.read_if_public(site, path)?.filter(|bytes| kind.may_be(bytes));
        Ok(found.inspect(|bytes| self.observer.opened(&site.name(path), bytes)))
    }

    /// The catalog at `path`, if there is a file. One that is no catalog is refused.
    pub(crate) fn catalog(&self, site: &Site, path: &str) -> Result<Option<Catalog>, Error> {
        let Some(bytes) = self.read_if_public(site, path)? else { return Ok(None) };
        let name = site.name(path);
        self.observer.opened(&name, &bytes);
        let catalog = Catalog::parse(&name, &bytes, &self.client.policy().options);
        Ok(Some(catalog.map_err(|report| report.with_path(&name))?))
    }

    /// Opens the published version called `name`.
    pub(crate) fn open(
        &self,
        name: &str,
        bytes: &[u8],
        wanted: &Wanted,
    ) -> Result<Conforming, Error> {
        self.observer.opened(name, bytes);
        Ok(wanted.open(Some(name), bytes, Origin::History, &self.client.policy().options)?.into())
    }
}
