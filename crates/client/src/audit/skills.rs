//! The manifest's skills against everything that the interfaces offer.

use std::collections::BTreeSet;

use agent_descriptor_checker::Severity;
use agent_descriptor_diagnostics::{listed, quoted};

use super::{
    Manifest,
    a2a::LiveCard,
    endings,
    log::Log,
    mcp::Listing,
    rules::{SKILL_MISSING, SKILL_UNDECLARED},
};

pub(super) fn audit(
    log: &mut Log<'_>,
    manifest: &Manifest,
    cards: &[LiveCard],
    listings: &[Listing],
) {
    log.start_anew();
    let on_cards: BTreeSet<_> = cards
        .iter()
        .flat_map(|card| card.root.items("skills"))
        .filter_map(|skill| skill.text("id"))
        .collect();
    let tools: BTreeSet<_> =
        listings.iter().flat_map(|listing| &listing.tools).map(String::as_str).collect();
    let resources: BTreeSet<_> =
        listings.iter().flat_map(|listing| &listing.resources).map(String::as_str).collect();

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
        } else if cards.is_empty() {
            log.inconclusive(
                "skill",
                Severity::Warning,
                &at,
                format_args!(
                    "{id} was not seen, but no card was read, and a tool may be hidden \
                from an anonymous caller"
                ),
            );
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
        log.failed(
            "skills.undeclared",
            &SKILL_UNDECLARED,
            "/skills",
            format_args!("offered, and not in the manifest: {}", listed(undeclared)),
        );
    }
}
