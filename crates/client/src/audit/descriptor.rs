//! The Descriptor that the manifest or the card points at, and their drift from it.

use agent_descriptor_checker::{Conforming, Pins};
use agent_descriptor_projections::__private::{Card, Manifest};
use agent_descriptor_projections::{Inspector, warning::DRIFT_NOT_COMPARED};
use url::Url;

use super::{cards::LiveCard, log::Log};
use crate::{
    DocumentKind, Error, Found,
    discovery::{Search, means_absent},
    error::public_part,
    http::Chosen,
};

const CHECK: &str = "descriptor";

/// The one that the manifest or a card points at, or else the one under `base`.
pub(super) fn find(
    log: &mut Log<'_>,
    manifest: Option<&Manifest>,
    cards: &[LiveCard],
    base: Option<&Url>,
) -> Option<Found> {
    let by_manifest = manifest.and_then(|manifest| manifest.descriptor.get()?.url.text());
    let by_card = || {
        let mut pointers = cards.iter().flat_map(|card| Card(&card.root).pointers());
        pointers.find_map(|pointer| pointer.text("url"))
    };
    let named = by_manifest.or_else(by_card).and_then(|url| url.parse::<Url>().ok());
    let mut search = Search::new(log, Chosen::ByAStranger, &[DocumentKind::Descriptor]);
    let found = match (named, base) {
        (Some(url), _) => search.exactly(&url),
        (None, Some(base)) => match search.under(base) {
            Err(Error::Status { status, .. }) if means_absent(status) => {
                let detail = "nothing points at a Descriptor, and none is at the well-known path";
                log.not_checked(CHECK, "", detail);
                return None;
            }
            found => found,
        },
        (None, None) => {
            log.not_checked(CHECK, "/descriptor", "nothing says where a Descriptor is");
            return None;
        }
    };
    found.inspect_err(|error| log.no_document(CHECK, "/descriptor/url", error)).ok()
}

/// Returns the Descriptor, if it conforms.
pub(super) fn audit(
    log: &mut Log<'_>,
    inspector: &Inspector,
    found: Found,
    manifest: Option<(&Manifest, &[u8])>,
    cards: &[LiveCard],
) -> Option<Conforming> {
    let pointer = manifest.and_then(|(manifest, _)| manifest.descriptor.get());
    let name = public_part(&found.url);
    let descriptor = match Conforming::check(found.bytes, &log.policy().options) {
        Ok(descriptor) => descriptor.named(&name),
        Err(report) => {
            log.report(CHECK, Some(&name), report);
            return None;
        }
    };
    let mut report = descriptor.report().clone();
    report.findings.extend(
        Pins::new(pointer.and_then(|pointer| pointer.digest.parse().ok()), None)
            .check(descriptor.bytes()),
    );
    log.report(CHECK, Some(&name), report);

    if let Some((_, bytes)) = manifest {
        drift(log, inspector, &descriptor, ("drift.manifest", None), bytes);
    }
    for card in cards {
        drift(log, inspector, &descriptor, ("drift.card", Some(&card.name)), &card.bytes);
    }
    Some(descriptor)
}

/// Holds the projection in `bytes` against the Descriptor, as this check of this document.
pub(super) fn drift(
    log: &mut Log<'_>,
    inspector: &Inspector,
    descriptor: &Conforming,
    (check, document): (&'static str, Option<&str>),
    bytes: &[u8],
) {
    let mut report = inspector.drift(descriptor, bytes);
    // What drift cannot compare is what the other checks are for.
    report.findings.retain(|finding| *finding.rule != DRIFT_NOT_COMPARED);
    log.report(check, document, report);
}
