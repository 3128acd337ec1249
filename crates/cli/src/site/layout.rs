//! Where each file of a site is, below its root.

use agent_descriptor_checker::json::Digest;
use agent_descriptor_projections::Deployment;

pub(crate) const DESCRIPTOR: &str = ".well-known/agent-descriptor.json";
pub(crate) const CARD: &str = ".well-known/agent-card.json";
pub(crate) const AGENTDOC: &str = ".well-known/agentdoc.json";
pub(crate) const MANIFEST: &str = ".well-known/capability-manifest.json";
pub(crate) const PAGE: &str = "agentdoc.html";
pub(crate) const JWKS: &str = ".well-known/jwks.json";
/// For a folder whose `jwks.json` is someone else's, such as a login service's.
pub(crate) const SECOND_JWKS: &str = ".well-known/agent-descriptor-jwks.json";
pub(crate) const VERSIONS: &str = "v1/versions.json";

/// Each version is kept here under its bare hex digest, at the same path as in a registry.
pub(super) const HISTORY: &str = "v1/descriptors";

/// Every folder that a build writes to.
pub(super) const FOLDERS: [&str; 4] = ["", ".well-known", "v1", HISTORY];

pub(crate) fn version(digest: Digest) -> String {
    format!("{HISTORY}/{}", digest.to_hex())
}

/// The URL at which the site is served, with its last slash, if the deployment file gives it away.
pub(crate) fn base_url(deployment: &Deployment) -> Option<&str> {
    let card_url = deployment.facts().a2a.get().and_then(|a2a| a2a.card_url.text());
    [(deployment.descriptor_url(), DESCRIPTOR), (card_url, CARD)]
        .into_iter()
        .filter_map(|(url, path)| url?.strip_suffix(path))
        .find(|base| base.ends_with('/') && !base.contains(['?', '#']))
}
