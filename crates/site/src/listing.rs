//! The site's listing, which follows those that are already published.

use agent_descriptor_checker::{Bound, Conforming, Finding, Place, Report};
use agent_descriptor_projections::{
    DocumentKind, Listing, Projector, Reach, refusal::PROJECTION_KEY, warning::LISTING_OUT_OF_DATE,
};
use jiff::Timestamp;

use crate::{
    error::Error,
    layout,
    note::Note,
    release::Release,
    source::{Reader, Site},
};

/// What a build is to publish as the listing.
#[derive(Default)]
pub(crate) struct Listed {
    pub(crate) text: Option<String>,
    pub(crate) findings: Vec<Finding>,
    /// Whether a caller that followed the published site may now fail.
    pub(crate) breaks: bool,
    /// Whether, for want of the key, the site goes on saying something else than the deployment file.
    pub(crate) is_left_wrong: bool,
}

/// One build's view of the listing.
pub(crate) struct Lister<'a> {
    pub(crate) release: &'a Release<'a>,
    pub(crate) descriptor: &'a Bound,
    pub(crate) replaced: Option<&'a Conforming>,
    pub(crate) sites: &'a [&'a Site],
    pub(crate) reader: &'a Reader<'a>,
    pub(crate) now: Timestamp,
}

impl Lister<'_> {
    pub(crate) fn list(
        &self,
        projector: &Projector<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<Listed, Error> {
        let Self { release, descriptor, now, .. } = *self;
        let reach = Reach::of_deployment(descriptor.descriptor(), release.deployment, now);
        let (mut listed, mut published) = (Listed::default(), Vec::new());
        for site in self.sites {
            let listing = self.published_at(site)?;
            let earlier = match &listing {
                Some(listing) => listing.reach(descriptor.digest(), now),
                None => self.reach_without_a_listing(site, &reach)?,
            };
            listed.findings.extend(reach.breaks_since(&earlier, Some(layout::LISTING)));
            published.extend(listing);
        }
        listed.breaks = !listed.findings.is_empty();
        if self.replaced.is_some_and(|old| release.changes.denies_a_break(old, descriptor)) {
            listed.findings = listed.findings.into_iter().map(Finding::into_refusal).collect();
        }

        match projector.listing(descriptor, &published) {
            Ok(listing) => {
                listed.findings.extend_from_slice(listing.warnings());
                listed.text = Some(listing.text().into());
            }
            Err(refusal) if release.key.is_none() && refusal.find(&PROJECTION_KEY).is_some() => {
                match published.iter().max_by_key(|listing| listing.sequence()) {
                    Some(latest) => self.keep(latest, reach, &mut listed),
                    None => notes.push(Note::NoListing),
                }
            }
            Err(refusal) => return Err(refusal.into()),
        }
        Ok(listed)
    }

    /// Removing a listing would lose its sequence, so a build that cannot sign keeps it.
    fn keep(&self, latest: &Listing, mut reach: Reach, listed: &mut Listed) {
        reach.listing_sequence = Some(latest.sequence());
        listed.is_left_wrong = reach != latest.reach(latest.descriptor(), self.now);
        listed.text = Some(String::from_utf8_lossy(latest.bytes()).into());
        let message = "the listing stays as it was, because there is no key to sign a new one";
        let place = Place::whole(Some(layout::LISTING));
        listed.findings.push(Finding::new(&LISTING_OUT_OF_DATE, place, message));
    }

    /// A listing that is not the agent's own stops the build, since its sequence cannot be believed.
    fn published_at(&self, site: &Site) -> Result<Option<Listing>, Error> {
        let Some(bytes) = self.reader.read_statement(site, DocumentKind::Listing)? else {
            return Ok(None);
        };
        if self.replaced.is_some_and(|old| old.subject_key() != self.descriptor.subject_key()) {
            // Succession refuses that, in better words.
            return Ok(None);
        }
        let (name, options) = (site.name(layout::LISTING), &self.release.policy.options);
        let opened = Listing::open(&name, &bytes, self.descriptor.subject_key(), options);
        opened.map(Some).map_err(|mut refusal: Report| {
            for finding in &mut refusal.findings {
                finding.help = "put the last listing that you published in its place".into();
            }
            refusal.into()
        })
    }

    fn reach_without_a_listing(&self, site: &Site, reach: &Reach) -> Result<Reach, Error> {
        let read = |kind| match layout::path_of(kind) {
            Some(path) => self.reader.read_if_public(site, path),
            None => Ok(None),
        };
        let (card, manifest) = (read(DocumentKind::Card)?, read(DocumentKind::Manifest)?);
        Ok(reach.clone().with_endpoints_of(card.as_deref(), manifest.as_deref()))
    }
}
