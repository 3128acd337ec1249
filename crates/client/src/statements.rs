//! Hands a listing or a revocation to a registry. Its own signature is all the proof that it needs.

use agent_descriptor_checker::json::Digest;
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_projections::{Listing, Revocation};
use serde::{Deserialize, Serialize};
use ureq::http::Method;
use url::Url;

use crate::{
    Client, Error, Registry,
    http::{Chosen, Request},
    publish::{REGISTRY_REFUSED, uncertain},
};

/// What became of a statement that a registry did not refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Delivery {
    /// The registry took it.
    Stored,
    /// The registry held it already.
    Unchanged,
    /// The registry knows no such statements.
    Unsupported,
}

#[derive(Default, Deserialize)]
struct Answer {
    digest: Option<Digest>,
    #[serde(default)]
    changed: bool,
    error: Option<String>,
}

impl Client {
    /// Makes `listing` its subject's current one at `registry`, which must hold the version that it names.
    pub fn publish_listing(
        &self,
        registry: &Registry,
        listing: &Listing,
    ) -> Result<Delivery, Error> {
        self.deliver(&registry.listing(listing.subject()), "listing", listing.bytes())
    }

    /// Revokes a key at `registry`, for good.
    pub fn publish_revocation(
        &self,
        registry: &Registry,
        revocation: &Revocation,
    ) -> Result<Delivery, Error> {
        self.deliver(&registry.revocation(revocation.subject()), "revocation", revocation.bytes())
    }

    fn deliver(&self, url: &Url, what: &str, bytes: &[u8]) -> Result<Delivery, Error> {
        let request = Request::new(Method::PUT, url.clone(), Chosen::AsRegistry);
        let response = self.send(request.body("application/json", bytes)).map_err(uncertain)?;
        let status = match response.status() {
            404 | 405 | 501 => return Ok(Delivery::Unsupported),
            status @ (200 | 201 | 400..=403 | 409..=428) => status,
            _ => return Err(response.into_error()),
        };
        let answer: Answer = serde_json::from_slice(&response.bytes()?).unwrap_or_default();
        if status >= 400 {
            let reason = answer.error.map_or("no reason given".into(), |error| quoted(&error));
            let message = format!("the registry answered {status} to the {what}: {reason}");
            return Err(Error::refused(&REGISTRY_REFUSED, None, message));
        }
        if answer.digest != Some(Digest::of(bytes)) {
            return Err(Error::unreachable(url, "its answer does not acknowledge these bytes"));
        }
        Ok(if answer.changed { Delivery::Stored } else { Delivery::Unchanged })
    }
}
