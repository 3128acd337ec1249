//! The manifest's A2A claims against the card.

use std::collections::BTreeSet;

use agent_descriptor_checker::json::{self, Node};
use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_projections::Inspector;
use url::Url;

use super::{
    Card, Interface, MOST, Manifest, Protocol,
    a2a_probe::{self, Door},
    log::Log,
    major_minor,
    rules::{AUTHENTICATION, ENDPOINT, VERSION},
};
use crate::{Error, error::public_part};

/// A card that was read.
pub(super) struct LiveCard {
    pub(super) url: Url,
    pub(super) bytes: Vec<u8>,
    pub(super) root: Node<'static>,
}

/// Returns every card that could be read. Without a claim, an origin's own card is probed as it stands.
pub(super) fn audit(
    log: &mut Log<'_>,
    inspector: &Inspector,
    claims: &[(String, &Protocol)],
    origin: Option<&Url>,
) -> Vec<LiveCard> {
    let mut cards = Vec::<LiveCard>::new();
    if claims.is_empty() && log.findings.root().as_object().is_none() {
        cards.extend(origin.and_then(|origin| fetch_card(log, inspector, "", None, origin)));
        for card in &cards {
            let card = Card(&card.root);
            for interface in card.interfaces().iter().take(MOST) {
                a2a_probe::probe(log, "", interface, &Door::of(Some(card), None), None);
            }
        }
    }
    for (at, claim) in claims {
        let named = claim.card_url.text().and_then(|url| url.parse::<Url>().ok());
        let endpoint = claim.endpoint.text().and_then(|url| url.parse::<Url>().ok());
        let Some(base) = named.as_ref().or(endpoint.as_ref()).or(origin) else {
            log.not_checked("a2a.card", at, "the manifest gives no address");
            continue;
        };
        let is_known = |card: &LiveCard| {
            named.as_ref().map_or(card.url.origin() == base.origin(), |named| *named == card.url)
        };
        if !cards.iter().any(is_known) {
            cards.extend(fetch_card(log, inspector, at, named.as_ref(), base));
        }
        let card = cards.iter().find(|card| is_known(card)).map(|card| Card(&card.root));
        let claimed = claim.endpoint.text().map(|url| Interface {
            url,
            binding: claim.transport.text(),
            version: claim.version.text(),
            tenant: None,
        });
        let interfaces = card
            .map_or_else(|| claimed.into_iter().collect(), |card| compare(log, at, claim, card));
        for interface in interfaces.iter().take(MOST) {
            a2a_probe::probe(
                log,
                at,
                interface,
                &Door::of(card, Some(claim)),
                claim.media_type.text(),
            );
        }
    }
    cards
}

/// The card at `named`, or else at `base`'s origin, where older servers call it `agent.json`.
fn fetch_card(
    log: &mut Log<'_>,
    inspector: &Inspector,
    at: &str,
    named: Option<&Url>,
    base: &Url,
) -> Option<LiveCard> {
    let mut url = named.cloned().or_else(|| base.join("/.well-known/agent-card.json").ok())?;
    let mut reply = log.get(&url);
    if named.is_none() && reply.as_ref().is_ok_and(|reply| reply.status == 404) {
        url.set_path("/.well-known/agent.json");
        reply = log.get(&url);
    }
    let bytes = log.document("a2a.card", &format!("{at}/cardUrl"), reply)?;
    let Some(root) = json::parse_with_limit(&bytes, usize::MAX)
        .ok()
        .filter(|root| root.as_object().is_some())
        .map(Node::into_owned)
    else {
        log.no_answer("a2a.card", at, &Error::unreachable(&url, "its answer is not a JSON object"));
        return None;
    };
    log.report("a2a.card", Some(&public_part(&url)), inspector.card(&bytes));
    Some(LiveCard { url, bytes, root })
}

/// Returns the card's interfaces that the claim is about, or all if it fits none.
fn compare<'c>(
    log: &mut Log<'_>,
    at: &str,
    claim: &Protocol,
    card: Card<'c>,
) -> Vec<Interface<'c>> {
    let mut interfaces = card.interfaces();
    let mut narrow = |log: &mut Log<'_>,
                      check,
                      rule,
                      member: &str,
                      claimed: &str,
                      of: fn(&Interface<'c>) -> &'c str,
                      same: fn(&str, &str) -> bool| {
        let agrees = interfaces.iter().any(|interface| same(of(interface), claimed));
        let stated: BTreeSet<_> = interfaces.iter().map(of).collect();
        log.compare(
            check,
            rule,
            &format!("{at}/{member}"),
            agrees,
            format_args!(
                "the manifest says {}, and the card has {}",
                quoted(claimed),
                listed(stated)
            ),
        );
        interfaces.retain(|interface| !agrees || same(of(interface), claimed));
    };
    match claim.endpoint.text() {
        Some(endpoint) => narrow(
            log,
            "a2a.endpoint",
            &ENDPOINT,
            "endpoint",
            endpoint,
            |interface| interface.url,
            same_url,
        ),
        None => log.not_checked("a2a.endpoint", at, "the manifest leaves the endpoint to the card"),
    }
    if let Some(version) = claim.version.text() {
        let same = |a: &str, b: &str| major_minor(a).is_some() && major_minor(a) == major_minor(b);
        narrow(
            log,
            "a2a.version",
            &VERSION,
            "version",
            version,
            |interface| interface.version.unwrap_or("no version"),
            same,
        );
    }
    if let Some(binding) = claim
        .transport
        .text()
        .filter(|binding| matches!(*binding, "JSONRPC" | "HTTP+JSON" | "GRPC"))
    {
        narrow(
            log,
            "a2a.binding",
            &ENDPOINT,
            "transport",
            binding,
            |interface| interface.binding.unwrap_or_default(),
            str::eq,
        );
    }
    match claim.authentication.get() {
        None => log.not_checked("a2a.schemes", at, "the manifest names no authentication"),
        Some(claimed) => {
            let claimed: BTreeSet<_> =
                claimed.readable().map(|scheme| scheme.to_lowercase()).collect();
            let stated: BTreeSet<_> =
                card.schemes().filter_map(|scheme| Some(scheme.label()?.to_lowercase())).collect();
            let detail = format!(
                "the manifest names {}, and the card {}",
                listed(&claimed),
                listed(&stated)
            );
            log.compare(
                "a2a.schemes",
                &AUTHENTICATION,
                &format!("{at}/authentication"),
                claimed == stated,
                detail,
            );
        }
    }
    interfaces
}

/// The agent's own version, by its major and minor numbers where it has them.
pub(super) fn compare_agent_version(log: &mut Log<'_>, manifest: &Manifest, cards: &[LiveCard]) {
    log.start_anew();
    for (claimed, stated) in
        cards.iter().filter_map(|card| manifest.agent_version.text().zip(card.root.text("version")))
    {
        let agrees =
            major_minor(claimed).unwrap_or(claimed) == major_minor(stated).unwrap_or(stated);
        let detail =
            format!("the manifest says {}, and the card {}", quoted(claimed), quoted(stated));
        log.compare("a2a.agent_version", &VERSION, "/agentVersion", agrees, detail);
    }
}

fn same_url(a: &str, b: &str) -> bool {
    let normal = |text: &str| {
        text.parse::<Url>().ok().map(|url| url.as_str().trim_end_matches('/').to_owned())
    };
    normal(a).is_some() && normal(a) == normal(b)
}
