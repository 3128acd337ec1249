//! Finds a Descriptor, and hands it over only once it has been checked (6.7).

use std::ops::Deref;

use agent_descriptor_checker::{
    Conforming, Finding, Origin, Pins, Place, Report, Trust, Trusted, Wanted, json::Digest,
    signing::PublicKey,
};
use agent_descriptor_diagnostics::{Document, declare_rules};
use agent_descriptor_projections::Standing;
use url::Url;

use crate::{
    Card, Client, DocumentKind, Error, Found, Registry,
    discovery::DESCRIPTOR_PATH,
    error::{POINTER_UNUSABLE, public_part},
    home::Home,
    http::{Chosen, Request},
};

declare_rules! {
    /// The operator and the registry serve different Descriptors for one agent.
    ///
    /// A consumer must not merge them or choose silently, so neither is written.
    ///
    /// Example: a site that was rebuilt while the registry still has the version before.
    ///
    /// Use instead: the same bytes in both places, or one of them fetched by its digest.
    pub COPIES_DISAGREE("copies-disagree", "6.7", Error, Decides::Always)
        => "tell the operator; to take one version, fetch it by its digest";
}

/// The Descriptor that a pointer led to, and the site that served it.
type Pointed = (Trusted, Option<Home>);

/// An origin alone stands for its well-known path.
pub(crate) fn descriptor_url(url: &Url) -> Url {
    let mut url = url.clone();
    if url.path() == "/" {
        url.set_path(DESCRIPTOR_PATH);
    }
    url
}

/// The digest by which a registry's URL names a version.
fn digest_in_path(url: &Url) -> Option<Digest> {
    url.path().rsplit_once("/v1/descriptors/")?.1.parse().ok()
}

/// A Descriptor that has been checked, and how its agent is reached. It can be used as the Descriptor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fetched {
    /// The Descriptor.
    pub descriptor: Trusted,
    /// What its listing says. A version that was asked for by its digest comes without one.
    pub standing: Standing,
}

impl Deref for Fetched {
    type Target = Trusted;

    fn deref(&self) -> &Trusted {
        &self.descriptor
    }
}

impl Trust for Fetched {
    fn trusted(&self) -> Result<&Conforming, Report> {
        self.descriptor.trusted()
    }
}

/// Each refuses a revoked key, and a listing that the subject did not sign. A version that is asked for by its
/// digest is given all the same, with a warning.
impl Client {
    /// The Descriptor at `url`, or at the well-known path under it: see [`Self::discover`]. If `url` serves
    /// a registration manifest, a capability manifest or a card, its pointer is followed.
    pub fn fetch(&self, url: &Url, wanted: &Wanted) -> Result<Fetched, Error> {
        self.fetch_typed(url, None, wanted)
    }

    /// As [`Self::fetch`], but `registry`'s current version must be the very same bytes. If `url` serves a
    /// registration manifest, the registry is instead the fallback for the version that it names.
    pub fn fetch_confirmed(
        &self,
        url: &Url,
        registry: &Registry,
        wanted: &Wanted,
    ) -> Result<Fetched, Error> {
        self.fetch_typed(url, Some(registry), wanted)
    }

    /// The version that a registration manifest points at, from its `url`, or else from `registry`. The
    /// caller vouches for the manifest, so its digest stands in for a signature.
    pub fn fetch_registered(
        &self,
        manifest: &[u8],
        registry: Option<&Registry>,
        wanted: &Wanted,
    ) -> Result<Fetched, Error> {
        let (descriptor, home) = self.follow(manifest, registry, &wanted.allow_unsigned(true))?;
        self.with_standing(descriptor, Vec::from_iter(home), registry, wanted)
    }

    /// The pinned digest from a registry, or else the pinned subject's current version.
    pub fn fetch_stored(&self, registry: &Registry, wanted: &Wanted) -> Result<Fetched, Error> {
        let descriptor = match (wanted.pins.digest, wanted.pins.subject) {
            (Some(digest), _) => {
                self.fetch_as(&registry.by_digest(digest), Chosen::AsRegistry, wanted)?
            }
            (None, Some(key)) => self
                .fetch_as(&registry.current(key), Chosen::AsRegistry, wanted)
                .map_err(|error| self.why_gone(error, &Home::at(registry, key), Some(key)))?,
            (None, None) => {
                return Err(Error::refused(
                    &POINTER_UNUSABLE,
                    None,
                    "a registry is asked for a subject or a digest",
                ));
            }
        };
        self.with_standing(descriptor, Vec::new(), Some(registry), wanted)
    }

    fn fetch_typed(
        &self,
        url: &Url,
        registry: Option<&Registry>,
        wanted: &Wanted,
    ) -> Result<Fetched, Error> {
        let home = |url: &Url| Home::beside(url, Chosen::ByTheUser);
        if let Some(digest) = digest_in_path(url) {
            // Such a URL names its very bytes, so no other place may stand in for it.
            let copy = self.fetch_as(url, Chosen::ByTheUser, wanted)?;
            registry.map_or(Ok(()), |registry| self.confirm(&copy, registry))?;
            let pinned = wanted.with_digest(Some(digest));
            let homes =
                copy.subject_key().and_then(|key| Home::of_a_version(url, key, Chosen::ByTheUser));
            return self.with_standing(
                copy,
                homes.map(Vec::from).unwrap_or_default(),
                registry,
                &pinned,
            );
        }
        let found = self
            .discover(url, &[DocumentKind::Descriptor, DocumentKind::Registration])
            .map_err(|error| self.why_gone(error, &home(url), wanted.pins.subject))?;
        let (mut homes, kind) = (vec![home(&found.url)], found.kind);
        let (copy, pointed) = match kind {
            Some(DocumentKind::Registration) => self.follow(&found.bytes, registry, wanted)?,
            Some(DocumentKind::Card | DocumentKind::Manifest) => {
                self.follow_projection(&found, wanted)?
            }
            _ => (self.accept(&found.url, found.bytes, found.announced, wanted)?, None),
        };
        homes.extend(pointed.filter(|pointed| pointed.listing != homes[0].listing));
        let fetched = self.with_standing(copy, homes, registry, wanted)?;
        if let Some(registry) = registry.filter(|_| kind != Some(DocumentKind::Registration)) {
            self.confirm(&fetched, registry)?;
        }
        Ok(fetched)
    }

    fn with_standing(
        &self,
        descriptor: Trusted,
        mut homes: Vec<Home>,
        registry: Option<&Registry>,
        wanted: &Wanted,
    ) -> Result<Fetched, Error> {
        let mut standing = Standing::default();
        let Some(subject) = descriptor.subject_key() else {
            return Ok(Fetched { descriptor, standing });
        };
        homes.extend(registry.map(|registry| Home::at(registry, subject)));
        if wanted.pins.digest.is_none() {
            return Ok(Fetched { standing: self.standing(&descriptor, &homes)?, descriptor });
        }
        // Contracts cite versions by digest, so those bytes are given whatever else is known or unknown.
        for home in &homes {
            if let Err(Error::Refused(revoked)) = self.refuse_if_revoked(home, subject) {
                standing.findings.extend(revoked.findings.into_iter().map(Finding::into_advice));
            }
        }
        Ok(Fetched { descriptor, standing })
    }

    /// The Descriptor that a fetched card or capability manifest points at.
    fn follow_projection(&self, found: &Found, wanted: &Wanted) -> Result<Pointed, Error> {
        let name = public_part(&found.url);
        let document = Document::parse(Some(&name), &found.bytes, self.policy.options.max_bytes)?;
        let root = document.root();
        let mut pointers = Card(root).pointers().chain(root.get("descriptor"));
        let usable = pointers.find_map(|pointer| {
            let digest = pointer.text("digest")?.parse::<Digest>().ok()?;
            Some((pointer.text("url")?.parse::<Url>().ok()?, digest))
        });
        let Some((url, digest)) = usable else {
            let message = "this is a card or a capability manifest, and it gives no Descriptor's \
                `url` and `digest`";
            return Err(Error::refused(&POINTER_UNUSABLE, Some(&name), message));
        };
        let (pins, chosen) = (Pins::new(Some(digest), None), Chosen::ByAStranger);
        Ok((self.fetch_pointed(&url, chosen, pins, wanted)?, Some(Home::beside(&url, chosen))))
    }

    /// A pointer's pins must match too, but stand in for no signature.
    pub(crate) fn fetch_pointed(
        &self,
        url: &Url,
        chosen: Chosen,
        pins: Pins,
        wanted: &Wanted,
    ) -> Result<Trusted, Error> {
        let descriptor = self.fetch_as(url, chosen, wanted)?;
        pins.require(&descriptor)?;
        Ok(descriptor)
    }

    /// Succeeds if `registry`'s current version for the same subject is the very bytes of `copy`.
    fn confirm(&self, copy: &Conforming, registry: &Registry) -> Result<(), Error> {
        let subject = copy.subject_key().ok_or_else(|| {
            Error::refused(
                &POINTER_UNUSABLE,
                copy.report().path.as_deref(),
                "the copy has no key to ask the registry for",
            )
        })?;
        let url = registry.current(subject);
        let stored = Digest::of(&self.download(&url, Chosen::AsRegistry)?.0);
        if stored == copy.digest() {
            return Ok(());
        }
        let mut finding = Finding::new(
            &COPIES_DISAGREE,
            Place::whole(None),
            format_args!(
                "the operator's copy is {}, and the registry's is {stored}",
                copy.digest()
            ),
        );
        finding.related = Some(Box::new(Place::whole(Some(&public_part(&url)))));
        Err(copy.report_with(vec![finding]).into())
    }

    pub(crate) fn fetch_as(
        &self,
        url: &Url,
        chosen: Chosen,
        wanted: &Wanted,
    ) -> Result<Trusted, Error> {
        let (bytes, announced) = self.download(url, chosen)?;
        self.accept(url, bytes, announced, wanted)
    }

    fn follow(
        &self,
        manifest: &[u8],
        registry: Option<&Registry>,
        wanted: &Wanted,
    ) -> Result<Pointed, Error> {
        let unusable = |message| Error::refused(&POINTER_UNUSABLE, None, message);
        let document = Document::parse(None, manifest, self.policy.options.max_bytes)?;
        let root = document.root();
        let pointer = |member| root.get("descriptor").and_then(|pointer| pointer.text(member));
        let subject = root
            .text("id")
            .and_then(|id| id.parse::<PublicKey>().ok())
            .ok_or_else(|| unusable("the manifest's `id` is not an agent's key"))?;
        let digest = pointer("digest")
            .and_then(|digest| digest.parse().ok())
            .ok_or_else(|| unusable("the manifest has no `descriptor.digest`"))?;
        let pins = Pins::new(Some(digest), Some(subject));
        let pinned = |url: &Url, chosen| self.fetch_pointed(url, chosen, pins, wanted);
        let served = pointer("url").and_then(|url| url.parse().ok()).map(|url| {
            let chosen = Chosen::ByAStranger;
            Ok((pinned(&url, chosen)?, Some(Home::beside(&url, chosen))))
        });
        match (served, registry) {
            // The registry's history is the backstop when the operator no longer serves that version (6.7).
            (None | Some(Err(_)), Some(registry)) => {
                Ok((pinned(&registry.by_digest(digest), Chosen::AsRegistry)?, None))
            }
            (Some(served), _) => served,
            (None, None) => Err(unusable("the manifest has no `descriptor.url`")),
        }
    }

    /// The bytes, and the digest that the server says they have.
    pub(crate) fn download(
        &self,
        url: &Url,
        chosen: Chosen,
    ) -> Result<(Vec<u8>, Option<Digest>), Error> {
        let response = self
            .send(Request::document(url.clone(), chosen).header("accept", "application/json"))?
            .ok()?;
        let announced = response.announced_digest();
        Ok((response.bytes()?, announced))
    }

    pub(crate) fn accept(
        &self,
        url: &Url,
        bytes: Vec<u8>,
        announced: Option<Digest>,
        wanted: &Wanted,
    ) -> Result<Trusted, Error> {
        let name = public_part(url);
        let descriptor = wanted.open(Some(&name), bytes, Origin::Network, &self.policy.options)?;
        // What the server says of the digest must be true too, but it stands in for no signature.
        for claimed in [digest_in_path(url), announced] {
            Pins::new(claimed, None).require(&descriptor)?;
        }
        Ok(descriptor)
    }
}
