//! The manifest's A2A claims against the card.

use std::collections::BTreeSet;

use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_projections::__private::{Card, Interface, Manifest, major_minor};
use url::Url;

use super::{
    a2a_probe::{Declared, probe},
    cards::{Cards, LiveCard, same_address},
    claim::{Claim, MOST},
    door::{Door, has_anonymous_alternative},
    log::Log,
    rules::{AUTHENTICATION, ENDPOINT, VERSION},
};
use crate::web_url;

/// Probes a card as it stands, where there is no manifest.
pub(super) fn audit_card(log: &mut Log<'_>, card: Card<'_>) {
    let door = Door::of(Some(card), None);
    let declared = Declared { at: "", door: &door, media_type: None, is_version_agreed: true };
    probe_each(log, &card.interfaces(), &declared);
}

pub(super) fn audit_claims(
    log: &mut Log<'_>,
    cards: &mut Cards<'_>,
    claims: &[Claim<'_>],
    base: Option<&Url>,
) {
    // A gRPC address leads to no card, so such claims wait for the cards that the others find.
    let (leading, waiting): (Vec<_>, Vec<_>) = claims.iter().partition(|claim| {
        let addresses = [claim.protocol.card_url.text(), claim.protocol.endpoint.text()];
        addresses.into_iter().flatten().any(|address| web_url(address).is_ok())
    });
    for claim in leading.into_iter().chain(waiting) {
        let (card, protocol) = (cards.for_claim(log, claim, base), claim.protocol);
        let claimed = protocol.endpoint.text().map(|url| Interface {
            url,
            binding: protocol.transport.text(),
            version: protocol.version.text(),
            tenant: None,
        });
        let (interfaces, is_version_agreed) = match card {
            Some(card) => compare(log, claim, card),
            None => (claimed.into_iter().collect(), true),
        };
        let declared = Declared {
            at: &claim.at,
            door: &Door::of(card, Some(claim)),
            media_type: protocol.media_type.text(),
            is_version_agreed,
        };
        probe_each(log, &interfaces, &declared);
    }
}

fn probe_each(log: &mut Log<'_>, interfaces: &[Interface<'_>], declared: &Declared<'_>) {
    for interface in interfaces.iter().take(MOST) {
        probe(log, interface, declared);
    }
    if interfaces.len() > MOST {
        let detail = format!("only the first {MOST} interfaces are probed");
        log.not_checked("a2a.interfaces", declared.at, detail);
    }
}

/// Keeps the interfaces that agree with what is claimed, unless none does. Returns whether any does, and
/// both sides in words.
fn narrow<'c>(
    interfaces: &mut Vec<Interface<'c>>,
    claimed: &str,
    of: fn(&Interface<'c>) -> &'c str,
    same: fn(&str, &str) -> bool,
) -> (bool, String) {
    let agrees = interfaces.iter().any(|interface| same(of(interface), claimed));
    let stated = listed(interfaces.iter().map(of).collect::<BTreeSet<_>>());
    interfaces.retain(|interface| !agrees || same(of(interface), claimed));
    (agrees, format!("the manifest says {}, and the card has {stated}", quoted(claimed)))
}

/// Returns the card's interfaces that the claim is about, or all if it fits none, and whether they have
/// its version.
fn compare<'c>(log: &mut Log<'_>, claim: &Claim<'_>, card: Card<'c>) -> (Vec<Interface<'c>>, bool) {
    let (at, protocol, mut interfaces) = (&claim.at, claim.protocol, card.interfaces());
    if let Some(endpoint) = protocol.endpoint.text() {
        let (agrees, detail) = narrow(&mut interfaces, endpoint, |ours| ours.url, same_address);
        log.compare("a2a.endpoint", &ENDPOINT, &format!("{at}/endpoint"), agrees, detail);
    } else {
        log.not_checked("a2a.endpoint", at, "the manifest leaves the endpoint to the card");
    }

    let mut is_version_agreed = true;
    if let Some(version) = protocol.version.text() {
        let same = |a: &str, b: &str| major_minor(a).is_some() && major_minor(a) == major_minor(b);
        let (agrees, detail) =
            narrow(&mut interfaces, version, |ours| ours.version.unwrap_or("no version"), same);
        // That two documents agree is no evidence, so only the endpoint can make this check pass.
        if !agrees {
            log.failed("a2a.version", &VERSION, &format!("{at}/version"), detail);
        }
        is_version_agreed = agrees;
    }

    // Manifests also say such things as `https` here.
    let is_a_binding = |name: &&str| {
        matches!(*name, "JSONRPC" | "HTTP+JSON" | "GRPC")
            || card.interfaces().iter().any(|interface| interface.binding == Some(name))
    };
    if let Some(binding) = protocol.transport.text().filter(is_a_binding) {
        let (agrees, detail) =
            narrow(&mut interfaces, binding, |ours| ours.binding.unwrap_or_default(), str::eq);
        log.compare("a2a.binding", &ENDPOINT, &format!("{at}/transport"), agrees, detail);
    }
    compare_schemes(log, claim, card);
    (interfaces, is_version_agreed)
}

fn compare_schemes(log: &mut Log<'_>, claim: &Claim<'_>, card: Card<'_>) {
    const CHECK: &str = "a2a.schemes";
    let Some(claimed) = claim.protocol.authentication.get() else {
        return log.not_checked(CHECK, &claim.at, "the manifest names no authentication");
    };
    let claimed: BTreeSet<_> = claimed.readable().map(|scheme| scheme.to_lowercase()).collect();
    let stated: BTreeSet<_> =
        card.schemes().filter_map(|scheme| Some(scheme.label()?.to_lowercase())).collect();
    let is_open = has_anonymous_alternative(card);
    let detail = format!(
        "the manifest names {}, and the card {}{}",
        listed(&claimed),
        listed(&stated),
        if is_open { ", with an anonymous alternative" } else { "" }
    );
    let agrees = claimed == stated || claimed.is_empty() && is_open;
    log.compare(CHECK, &AUTHENTICATION, &format!("{}/authentication", claim.at), agrees, detail);
}

/// The agent's own version is a name, so it is compared exactly.
pub(super) fn compare_agent_version(log: &mut Log<'_>, manifest: &Manifest, cards: &[LiveCard]) {
    log.start_anew();
    for (claimed, stated) in
        cards.iter().filter_map(|card| manifest.agent_version.text().zip(card.root.text("version")))
    {
        let detail =
            format!("the manifest says {}, and the card {}", quoted(claimed), quoted(stated));
        log.compare("a2a.agent_version", &VERSION, "/agentVersion", claimed == stated, detail);
    }
}
