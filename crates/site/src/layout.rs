//! Where each file of a site is, below its root.

use std::path::{Path, PathBuf};

use agent_descriptor_checker::json::Digest;
use agent_descriptor_projections::DocumentKind;

/// The current Descriptor.
pub const DESCRIPTOR: &str = ".well-known/agent-descriptor.json";
/// The signed listing of where the agent is called.
pub const LISTING: &str = ".well-known/agent-listing.json";
/// The statement that revokes the agent's key. A site has none until then.
pub const REVOCATION: &str = ".well-known/agent-revocation.json";
/// The list of every version.
pub const VERSIONS: &str = "v1/versions.json";
/// The AgentDoc as a web page.
pub const PAGE: &str = "agentdoc.html";
pub(crate) const JWKS: &str = ".well-known/jwks.json";
/// For a folder whose `jwks.json` is someone else's, such as a login service's.
pub(crate) const SECOND_JWKS: &str = ".well-known/agent-descriptor-jwks.json";
/// Without it, GitHub Pages hides `.well-known`.
pub(crate) const NO_JEKYLL: &str = ".nojekyll";
/// The response headers, for Cloudflare Pages and Netlify.
pub(crate) const HEADERS: &str = "_headers";

/// Each version is kept here under its bare hex digest, at the same path as in a registry.
pub(crate) const HISTORY: &str = "v1/descriptors";

/// Every folder that a build writes to.
pub(crate) const FOLDERS: [&str; 4] = ["", ".well-known", "v1", HISTORY];

/// The file of this kind, if sites have one.
pub fn path_of(kind: DocumentKind) -> Option<&'static str> {
    kind.paths().first()?.strip_prefix('/')
}

/// The version with this digest.
pub fn version(digest: Digest) -> String {
    format!("{HISTORY}/{}", digest.to_hex())
}

/// The built folder whose current or earlier version of the Descriptor is at `path`.
pub fn site_of(path: &Path) -> Option<PathBuf> {
    let site = |path: &Path| {
        let is_a_version = path.parent()?.ends_with("v1/descriptors");
        let depth = if is_a_version { 3 } else { path.ends_with(DESCRIPTOR).then_some(2)? };
        path.ancestors().nth(depth).map(Path::to_owned)
    };
    site(path).or_else(|| site(&path.canonicalize().ok()?))
}
