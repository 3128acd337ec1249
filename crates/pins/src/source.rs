//! Where a pinned agent's current version is read.

use agent_descriptor_checker::{Finding, Place, Report, signing::PublicKey};
use agent_descriptor_diagnostics::declare_rules;
use agent_descriptor_projections::{Beside, DocumentKind, web_url};
use schemars::JsonSchema;
use serde::Serialize;
use url::Url;

declare_rules! {
    /// A pin is not in the lock file, or cannot be made as it was asked for.
    ///
    /// A pin needs a name, and a source that always serves the current version. The source is committed, so it
    /// may hold no password and no query. A name keeps its source and its key until you remove it.
    ///
    /// Example: `pin add reviewer https://clauses.example/v1/descriptors/…`, which names one version.
    ///
    /// Use instead: `pin add reviewer https://clauses.example`.
    pub PIN_UNUSABLE("pin-unusable", "agent-descriptor", Error, Decides::Always)
        => "give a name, and the agent's URL or a registry with the agent's key";
}

pub(crate) fn unusable(message: impl std::fmt::Display) -> Report {
    vec![Finding::new(&PIN_UNUSABLE, Place::whole(None), message)].into()
}

/// A site or a registry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    url: Url,
    is_a_registry: bool,
}

/// The URLs of what an agent publishes.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Addresses {
    /// The current Descriptor.
    #[schemars(with = "String")]
    #[serde(serialize_with = "as_text")]
    pub descriptor: Url,
    /// The listing. A Descriptor at a path of its own has none.
    pub listing: Option<String>,
    /// The revocation.
    pub revocation: String,
    /// Whether they are a registry's, which may be on loopback.
    pub is_a_registry: bool,
}

fn as_text<S: serde::Serializer>(url: &Url, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(url.as_str())
}

impl Source {
    /// An agent's domain, its site, any of the site's well-known files, or the URL of its Descriptor.
    pub fn site(text: &str) -> Result<Self, Report> {
        let mut url =
            public(&if text.contains('/') { text.into() } else { format!("https://{text}/") })?;
        let path = url.path().to_owned();
        if path.contains("/v1/descriptors/") {
            return Err(unusable("that URL names one version, so it would never show a change"));
        }
        let is_in_a_registry = path.contains("/v1/agents/") && path.ends_with("/descriptor");
        let is_a_file = path.rsplit_once('.').is_some_and(|(_, ending)| ending == "json");
        let site = match path.rsplit_once("/.well-known/") {
            Some((site, _)) => Some(site),
            None => Some(path.trim_end_matches('/')).filter(|_| !is_in_a_registry && !is_a_file),
        };
        if let Some(site) = site {
            url.set_path(&[site, &DocumentKind::Descriptor.paths().concat()].concat());
        }
        Ok(Self { url, is_a_registry: false })
    }

    /// A registry, which is asked by the agent's key.
    pub fn registry(text: &str) -> Result<Self, Report> {
        let mut url = public(text)?;
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        Ok(Self { url, is_a_registry: true })
    }

    /// The source of whichever of the two is given.
    pub fn of(url: Option<&str>, registry: Option<&str>) -> Result<Option<Self>, Report> {
        match (url, registry) {
            (Some(_), Some(_)) => Err(unusable("a pin has a URL or a registry, and not both")),
            (Some(url), None) => Self::site(url).map(Some),
            (None, registry) => registry.map(Self::registry).transpose(),
        }
    }

    /// The Descriptor's URL, or the registry's.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The member of a pin that holds it.
    pub(crate) fn member(&self) -> &'static str {
        if self.is_a_registry { "registry" } else { "url" }
    }

    pub(crate) fn addresses(&self, subject: Option<PublicKey>) -> Result<Addresses, Report> {
        let mut descriptor = self.url.clone();
        if self.is_a_registry {
            let subject =
                subject.ok_or_else(|| unusable("a registry is asked by the agent's key"))?;
            descriptor.set_path(&format!("{}v1/agents/{subject}/descriptor", self.url.path()));
        }
        let (listing, revocation) = Beside::urls(&descriptor);
        Ok(Addresses {
            descriptor,
            listing: listing.map(String::from),
            revocation: revocation.into(),
            is_a_registry: self.is_a_registry,
        })
    }
}

fn public(text: &str) -> Result<Url, Report> {
    let mut url =
        web_url(text).map_err(|error| unusable(format_args!("the source is no URL: {error}")))?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        return Err(unusable(
            "the source has a user, a password or a query; send a credential as a header",
        ));
    }
    url.set_fragment(None);
    Ok(url)
}
