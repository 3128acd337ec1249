//! What is declared about an endpoint's authentication, against how it treats an anonymous caller.

use std::collections::BTreeSet;

use agent_descriptor_checker::{Severity, json::Node};
use agent_descriptor_diagnostics::listed;
use agent_descriptor_projections::__private::Card;

use super::{claim::Claim, log::Log, rules::AUTHENTICATION};
use crate::challenge::Challenges;

pub(super) struct Door {
    pub(super) is_required: bool,
    /// One of the stated alternatives is to present nothing.
    pub(super) admits_anyone: bool,
    /// Some skill has a requirement of its own, which a request that names no skill does not test.
    pub(super) guards_a_skill: bool,
    /// In lower case: `bearer`, `apikey`, `oauth2`.
    schemes: BTreeSet<String>,
}

/// Whether one of a card's alternatives asks for nothing.
pub(super) fn has_anonymous_alternative(card: Card<'_>) -> bool {
    let is_empty = |requirement: &&Node<'_>| {
        requirement.as_object().is_some_and(|schemes| schemes.members().is_empty())
    };
    card.requirements().iter().any(is_empty)
}

impl Door {
    pub(super) fn of(card: Option<Card<'_>>, claim: Option<&Claim<'_>>) -> Self {
        let claimed: Vec<_> =
            claim.iter().flat_map(|claim| claim.protocol.authentication.readable()).collect();
        let is_claimed_optional = !claimed.is_empty() && claim.is_some_and(Claim::names_none);
        let card_requires = card.is_some_and(Card::requires_credentials);
        let admits_anyone =
            card.is_some_and(has_anonymous_alternative) || is_claimed_optional && !card_requires;
        let is_required = !admits_anyone && (card_requires || !claimed.is_empty());
        let stated = card.into_iter().flat_map(Card::schemes).filter_map(|scheme| scheme.label());
        let schemes = stated.chain(claimed.into_iter().cloned());
        let schemes = schemes.map(|scheme| scheme.to_lowercase()).collect();
        let mut skills = card.into_iter().flat_map(|card| card.0.items("skills"));
        let guards_a_skill = skills.any(|skill| Card(skill).requires_credentials());
        Self { is_required, admits_anyone, guards_a_skill, schemes }
    }

    pub(super) fn has_schemes(&self) -> bool {
        !self.schemes.is_empty()
    }

    /// Judges a 401 with this `WWW-Authenticate`.
    pub(super) fn judge_refusal(
        &self,
        log: &mut Log<'_>,
        check: &'static str,
        at: &str,
        challenge: Option<&str>,
    ) {
        let Challenges { schemes: asked, is_cut_short, .. } = Challenges::of(challenge);
        let declared = listed(&self.schemes);
        if self.admits_anyone {
            let detail = "one declared alternative needs no credentials, and an anonymous caller \
                is refused with 401";
            log.failed(check, &AUTHENTICATION, at, detail);
        } else if self.schemes.iter().any(|scheme| fits(scheme, &asked)) {
            let detail = format!("an anonymous caller is refused with 401, which fits {declared}");
            log.passed(check, detail);
        } else if (asked.is_empty() || is_cut_short) && self.has_schemes() {
            let detail =
                "an anonymous caller is refused with a 401 that names no scheme that can be read";
            log.inconclusive(check, Severity::Warning, at, detail);
        } else {
            let detail = format!(
                "an anonymous caller is asked for {}, and what is declared is {declared}",
                listed(&asked)
            );
            log.failed(check, &AUTHENTICATION, at, detail);
        }
    }
}

/// Whether a declared scheme explains a challenge for the `asked` ones.
fn fits(scheme: &str, asked: &[String]) -> bool {
    let asks_for = |names: &[&str]| asked.iter().any(|name| names.contains(&name.as_str()));
    match scheme {
        "oauth2" | "openidconnect" => asks_for(&["bearer", "dpop"]),
        // No standard names their challenge, so any will do that is not another scheme's.
        "apikey" | "mutualtls" => {
            asks_for(&[scheme]) || !asks_for(&["basic", "bearer", "digest", "dpop", "negotiate"])
        }
        _ => asks_for(&[scheme]),
    }
}
