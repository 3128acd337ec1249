//! The Descriptor that the manifest or the card points at, and their drift from it.

use agent_descriptor_checker::{Conforming, Pins};
use agent_descriptor_projections::Inspector;
use url::Url;

use super::{Card, Manifest, a2a::LiveCard, log::Log};
use crate::error::public_part;

pub(super) fn audit(
    log: &mut Log<'_>,
    inspector: &Inspector,
    manifest: Option<(&Manifest, &[u8])>,
    cards: &[LiveCard],
    well_known: Option<Url>,
) {
    const CHECK: &str = "descriptor";
    let pointer = manifest.and_then(|(manifest, _)| manifest.descriptor.get());
    let by_card = || {
        cards
            .iter()
            .find_map(|card| Card(&card.root).pointers().find_map(|pointer| pointer.text("url")))
    };
    let named = pointer
        .and_then(|pointer| pointer.url.text())
        .or_else(by_card)
        .and_then(|url| url.parse::<Url>().ok());
    let Some(url) = named.clone().or(well_known) else {
        return log.not_checked(CHECK, "/descriptor", "nothing says where a Descriptor is");
    };

    let reply = log.get(&url);
    if named.is_none() && reply.as_ref().is_ok_and(|reply| reply.status == 404) {
        return log.not_checked(
            CHECK,
            "",
            "nothing points at a Descriptor, and the origin serves none",
        );
    }
    let Some(bytes) = log.document(CHECK, "/descriptor/url", reply) else { return };
    let name = public_part(&url);
    let descriptor = match Conforming::check(bytes, &log.client.policy.options) {
        Ok(descriptor) => descriptor.named(&name),
        Err(report) => return log.report(CHECK, Some(&name), report),
    };
    let mut report = descriptor.report().clone();
    report.findings.extend(
        Pins::new(pointer.and_then(|pointer| pointer.digest.parse().ok()), None)
            .check(descriptor.bytes()),
    );
    log.report(CHECK, Some(&name), report);

    let mut drift = |check, document: Option<&str>, bytes| {
        let mut report = inspector.drift(&descriptor, bytes);
        // What drift cannot compare is what the other checks are for.
        report.findings.retain(|finding| finding.rule.name != "drift-not-compared");
        log.report(check, document, report);
    };
    if let Some((_, bytes)) = manifest {
        drift("drift.manifest", None, bytes);
    }
    for card in cards {
        drift("drift.card", Some(&public_part(&card.url)), &card.bytes);
    }
}
