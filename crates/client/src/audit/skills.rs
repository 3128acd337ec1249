//! The manifest's skills against everything that the interfaces offer.

use std::collections::BTreeSet;

use agent_descriptor_checker::Severity;
use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_projections::__private::{Manifest, endings};

use super::{
    cards::{Cards, LiveCard},
    log::Log,
    mcp::Listing,
    rules::{SKILL_MISSING, SKILL_UNDECLARED},
};

pub(super) fn audit(
    log: &mut Log<'_>,
    manifest: &Manifest,
    cards: &Cards<'_>,
    listings: &[Listing],
) {
    log.start_anew();
    let on_cards: BTreeSet<_> = cards
        .read
        .iter()
        .flat_map(|card| card.root.items("skills"))
        .filter_map(|skill| skill.text("id"))
        .collect();
    let tools: BTreeSet<_> =
        listings.iter().flat_map(|listing| &listing.tools).map(|tool| tool.name.as_str()).collect();
    let resources: BTreeSet<_> =
        listings.iter().flat_map(|listing| &listing.resources).map(String::as_str).collect();
    let blind_spot = blind_spot(cards, listings);

    for (index, skill) in manifest.skills.indexed() {
        let places =
            [("the card", &on_cards), ("an MCP tool", &tools), ("an MCP resource", &resources)];
        let found: Vec<_> = places
            .iter()
            .filter(|(_, names)| endings(&skill.id).any(|id| names.contains(id)))
            .map(|(place, _)| *place)
            .collect();
        let (at, id) = (format!("/skills/{index}/id"), quoted(&skill.id));
        if !found.is_empty() {
            log.passed("skill", format_args!("{id} is offered by {}", found.join(" and ")));
        } else if let Some(why) = blind_spot {
            let detail = format!("{id} was not seen, but {why}");
            log.inconclusive("skill", Severity::Warning, &at, detail);
        } else {
            log.failed(
                "skill",
                &SKILL_MISSING,
                &at,
                format_args!("{id} is on no interface; the card has {}", listed(&on_cards)),
            );
        }
    }
    let declared: BTreeSet<_> =
        manifest.skills.readable().flat_map(|skill| endings(&skill.id)).collect();
    let undeclared: Vec<_> = on_cards.union(&tools).filter(|id| !declared.contains(*id)).collect();
    if !undeclared.is_empty() {
        log.warn(
            "skills.undeclared",
            &SKILL_UNDECLARED,
            "/skills",
            format_args!("offered, and not in the manifest: {}", listed(undeclared)),
        );
    }
}

/// Why a skill that was not seen may exist all the same.
fn blind_spot(cards: &Cards<'_>, listings: &[Listing]) -> Option<&'static str> {
    if cards.read.is_empty() {
        Some("no card was read, and a tool may be hidden from an anonymous caller")
    } else if cards.is_any_unread {
        Some("one of the cards could not be read")
    } else if cards.read.iter().any(has_extended_card) {
        Some("the agent has an extended card, which only a caller with credentials can read")
    } else if listings.iter().any(|listing| !listing.is_whole) {
        Some("an MCP server may have more than it showed to an anonymous caller")
    } else {
        None
    }
}

/// 1.0 says so among the capabilities, and earlier versions at the root.
fn has_extended_card(card: &LiveCard) -> bool {
    let capabilities = card.root.get("capabilities");
    let flags = [
        capabilities.and_then(|capabilities| capabilities.get("extendedAgentCard")),
        card.root.get("supportsAuthenticatedExtendedCard"),
    ];
    flags.into_iter().flatten().any(|flag| flag.as_bool() == Some(true))
}
