use agent_descriptor_checker::{json::Digest, signing::PublicKey};
use url::Url;

/// A registry that the user has named. It may be on loopback under any policy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Registry(Url);

impl Registry {
    /// The registry whose routes are under `url`.
    pub fn new(url: Url) -> Self {
        Self(url)
    }

    /// What a write's proof names: always the origin that was typed, never one that a server advertises.
    pub(crate) fn origin(&self) -> String {
        self.0.origin().ascii_serialization()
    }

    pub(crate) fn route(&self, path: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/v1/{path}", self.0.path().trim_end_matches('/')));
        url
    }

    pub(crate) fn current(&self, subject: PublicKey) -> Url {
        self.route(&format!("agents/{subject}/descriptor"))
    }

    pub(crate) fn listing(&self, subject: PublicKey) -> Url {
        self.route(&format!("agents/{subject}/listing"))
    }

    pub(crate) fn revocation(&self, subject: PublicKey) -> Url {
        self.route(&format!("agents/{subject}/revocation"))
    }

    pub(crate) fn by_digest(&self, digest: Digest) -> Url {
        self.route(&format!("descriptors/{}", digest.to_hex()))
    }
}
