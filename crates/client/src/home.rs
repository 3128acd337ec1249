//! Where an agent's listing and revocation are, given where its Descriptor is.

use agent_descriptor_checker::{Conforming, Finding, json, model::Timestamp, signing::PublicKey};
use agent_descriptor_projections::{Beside, DocumentKind, Revocation, Standing, Unchecked};
use url::Url;

use crate::{
    Client, Error, Registry,
    discovery::{DESCRIPTOR_PATH, with_path},
    error::public_part,
    http::{Chosen, Request},
};

/// One site or registry that speaks of an agent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Home {
    pub(crate) listing: Option<Url>,
    revocation: Url,
    chosen: Chosen,
}

impl Home {
    pub(crate) fn at(registry: &Registry, subject: PublicKey) -> Self {
        Self {
            listing: Some(registry.listing(subject)),
            revocation: registry.revocation(subject),
            chosen: Chosen::AsRegistry,
        }
    }

    /// The homes of a version that `url` names by its digest: a registry and a site share that route.
    pub(crate) fn of_a_version(url: &Url, subject: PublicKey, chosen: Chosen) -> Option<[Self; 2]> {
        let (root, _) = url.path().rsplit_once("/v1/descriptors/")?;
        let current =
            [format!("{root}/v1/agents/{subject}/descriptor"), [root, DESCRIPTOR_PATH].concat()];
        Some(current.map(|path| Self::beside(&with_path(url, &path), chosen)))
    }

    /// The home of the document at `url`.
    pub(crate) fn beside(url: &Url, chosen: Chosen) -> Self {
        let (listing, revocation) = Beside::urls(url);
        Self { listing, revocation, chosen }
    }
}

impl Client {
    /// The body at a Descriptor's URL, and what is published beside it. Nothing is checked, unless the
    /// Descriptor is gone because its key is revoked.
    pub fn get_published(&self, url: &Url) -> Result<(Vec<u8>, Beside), Error> {
        let home = Home::beside(url, Chosen::ByTheUser);
        let bytes = self.get(url).map_err(|error| self.why_gone(error, &home, None))?;
        let subject =
            json::parse(&bytes).ok().and_then(|it| it.get("subject")?.text("id")?.parse().ok());
        let homes = subject.and_then(|subject| Home::of_a_version(url, subject, Chosen::ByTheUser));
        let Some([registry, site]) = homes else { return Ok((bytes, self.beside(&home)?)) };
        let mut beside = self.beside(&registry)?;
        if beside.listing.is_none() && beside.revocation.is_none() {
            beside = self.beside(&site)?;
        }
        Ok((bytes, beside))
    }

    pub(crate) fn beside(&self, home: &Home) -> Result<Beside, Error> {
        Ok(Beside { revocation: self.revocation_at(home)?, listing: self.listing_at(home)? })
    }

    pub(crate) fn revocation_at(&self, home: &Home) -> Result<Option<Unchecked>, Error> {
        self.statement(&home.revocation, home.chosen, DocumentKind::Revocation)
    }

    pub(crate) fn listing_at(&self, home: &Home) -> Result<Option<Unchecked>, Error> {
        let listing = |url| self.statement(url, home.chosen, DocumentKind::Listing);
        home.listing.as_ref().map_or(Ok(None), listing)
    }

    /// Hosts say in many ways that a file is not there. A server that fails has not said so.
    fn statement(
        &self,
        url: &Url,
        chosen: Chosen,
        kind: DocumentKind,
    ) -> Result<Option<Unchecked>, Error> {
        let request = Request::document(url.clone(), chosen).header("accept", "application/json");
        let response = self.send(request)?;
        if matches!(response.status(), 204 | 400..=407 | 409..=428 | 501) {
            return Ok(None);
        }
        let bytes = response.ok()?.bytes()?;
        Ok(kind.may_be(&bytes).then(|| Unchecked { name: public_part(url), bytes }))
    }

    /// The refusal of a revoked key in place of `error`, if that is why a Descriptor is not served.
    pub(crate) fn why_gone(&self, error: Error, home: &Home, subject: Option<PublicKey>) -> Error {
        if !matches!(error, Error::Status { status: 404 | 410, .. }) {
            return error;
        }
        let Ok(Some(Unchecked { name, bytes })) = self.revocation_at(home) else { return error };
        Revocation::open(&name, &bytes, subject, &self.policy.options)
            .map_or(error, |revocation| revocation.refusal().into())
    }

    /// Refuses `subject` if `home` has its revocation. Any other gives a warning.
    pub(crate) fn refuse_if_revoked(
        &self,
        home: &Home,
        subject: PublicKey,
    ) -> Result<Option<Finding>, Error> {
        let judge = |found: Unchecked| found.refuse_if_it_revokes(subject, &self.policy.options);
        Ok(self.revocation_at(home)?.map(judge).transpose()?)
    }

    /// A revocation at any of the homes refuses the agent. Of their listings, the latest counts.
    pub(crate) fn standing(
        &self,
        descriptor: &Conforming,
        homes: &[Home],
    ) -> Result<Standing, Error> {
        let mut all = Vec::new();
        for home in homes {
            all.push(self.judge(descriptor, &self.beside(home)?)?);
        }
        all.sort_by_key(|standing| standing.reach.listing_sequence);
        let mut latest = all.pop().unwrap_or_default();
        for other in all {
            match latest.listing.as_ref().zip(other.listing.as_ref()) {
                Some((latest, other)) => latest.may_follow(other)?,
                None => latest.findings.extend(other.findings),
            }
        }
        Ok(latest)
    }

    fn judge(&self, descriptor: &Conforming, beside: &Beside) -> Result<Standing, Error> {
        let (options, allow_private) = (&self.policy.options, self.policy.allow_private);
        let now = options.now.unwrap_or_else(Timestamp::now);
        Ok(Standing::of(descriptor, beside, allow_private, now, options)?)
    }
}
