//! Members of one version of A2A in a card of the other.

use agent_descriptor_checker::json::{Member, Node, Number, Object};
use agent_descriptor_diagnostics::Findings;

use super::{
    layout::Field,
    rules::{CARD_INVALID, CARD_NONSTANDARD},
};

/// The layout of a card.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CardVersion {
    /// A2A 1.0.
    #[default]
    V1,
    /// A2A 0.3.
    V0_3,
}

/// Whose rules a card is held to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    V1,
    /// 0.3 or earlier.
    Legacy,
    /// 1.0, with the members of 0.3 beside their counterparts, as official servers write it.
    Hybrid,
}

impl Layout {
    pub(crate) fn of(card: &Node<'_>) -> Self {
        let has_interfaces = card.get("supportedInterfaces").is_some();
        match (states_legacy(card), card.get("url")) {
            (Some(true), _) | (None, Some(_)) if !has_interfaces => Self::Legacy,
            (Some(true), _) | (_, Some(_)) => Self::Hybrid,
            _ => Self::V1,
        }
    }

    /// Whether a member that 1.0 lacks passes without a word.
    pub(super) fn tolerates(self, name: &str) -> bool {
        match self {
            Self::V1 => false,
            Self::Legacy => true,
            Self::Hybrid => LEGACY_MEMBERS.contains(&name),
        }
    }
}

/// Whether the card's `protocolVersion` is below 1.0. `None` if it has no version that can be read.
fn states_legacy(card: &Node<'_>) -> Option<bool> {
    let stated = card.get("protocolVersion")?;
    let text = stated.as_str().or(stated.as_number().map(Number::literal))?;
    let major = text.trim().trim_start_matches(['v', 'V']).split('.').next()?;
    major.parse::<u64>().ok().map(|major| major == 0)
}

const LEGACY_MEMBERS: [&str; 8] = [
    "url",
    "protocolVersion",
    "preferredTransport",
    "additionalInterfaces",
    "security",
    "supportsAuthenticatedExtendedCard",
    "stateTransitionHistory",
    "transport",
];

const USE_REQUIREMENTS: &str =
    "use `securityRequirements`; as it is, a 1.0 client sees no requirement";
const USE_EXTENDED_CARD: &str = "use `capabilities.extendedAgentCard`";

/// What to write for a member that 1.0 lacks, in an object that may have `fields`.
pub(super) fn in_version_1(member: &Member<'_>, fields: &[Field]) -> Option<&'static str> {
    let may_have = |name| fields.iter().any(|field| field.0 == name);
    Some(match member.name() {
        "security" if may_have("securityRequirements") => USE_REQUIREMENTS,
        "supportsAuthenticatedExtendedCard" | "supportsExtendedAgentCard" | "extendedAgentCard" => {
            USE_EXTENDED_CARD
        }
        "protocolVersion" if may_have("skills") => {
            "use `protocolVersion` in each of `supportedInterfaces`"
        }
        "preferredTransport" => "use `protocolBinding` in the first of `supportedInterfaces`",
        "additionalInterfaces" => "list them in `supportedInterfaces`",
        "authentication" if may_have("skills") => {
            "use `securitySchemes` and `securityRequirements`"
        }
        "stateTransitionHistory" => "remove it; 1.0 has nothing in its place",
        "transport" if may_have("protocolBinding") => "use `protocolBinding`",
        "in" if may_have("location") => "use `location`",
        _ if may_have("schemes") => {
            "write `{\"schemes\": {ID: {\"list\": [SCOPES]}}}`; as it is, a 1.0 client sees no requirement"
        }
        _ => return None,
    })
}

/// For a card that 0.3 clients read: reports a missing `url`, and each fact that clients of only one
/// version would see.
pub(super) fn check(card: &Node<'_>, layout: Layout, findings: &mut Findings<'_>) {
    if layout == Layout::V1 {
        return;
    }
    if card.get("url").is_none() {
        let help = if layout == Layout::Hybrid {
            "add the endpoint as `url`, or remove `protocolVersion` if the server speaks only 1.0"
        } else {
            "add the endpoint as `url`"
        };
        let message = "the card has no `url`, which its `protocolVersion` requires";
        findings.report(&CARD_INVALID, card, message).help(help);
    }
    let mut unseen =
        |member: Option<&Member<'_>>, counterpart: Option<&Member<'_>>, version, help| {
            if let (Some(member), None) = (member, counterpart) {
                let message =
                    format!("a client of A2A {version} does not read `{}`", member.name());
                findings.report(&CARD_NONSTANDARD, member, message).help(help);
            }
        };
    for owner in [card].into_iter().chain(card.items("skills")) {
        let (old, new) = (stated(owner, "security"), stated(owner, "securityRequirements"));
        unseen(new, old, "0.3", "use `security`; as it is, a 0.3 client sees no requirement");
        if layout == Layout::Hybrid {
            unseen(old, new, "1.0", USE_REQUIREMENTS);
        }
    }
    let old = stated(card, "supportsAuthenticatedExtendedCard");
    let new = card.get("capabilities").and_then(|all| stated(all, "extendedAgentCard"));
    if layout == Layout::Hybrid {
        unseen(old, new, "1.0", USE_EXTENDED_CARD);
    } else {
        let new = new.or(stated(card, "supportsExtendedAgentCard"));
        unseen(new, old, "0.3", "use `supportsAuthenticatedExtendedCard`");
    }
    for interface in card.items("additionalInterfaces") {
        let (old, new) = (stated(interface, "transport"), stated(interface, "protocolBinding"));
        unseen(new, old, "0.3", "use `transport`");
    }
}

/// The member, unless it says no more than its absence would.
fn stated<'n>(owner: &'n Node<'n>, name: &str) -> Option<&'n Member<'n>> {
    let members = owner.as_object().map(Object::members)?;
    members.iter().find(|member| member.name() == name).filter(|member| {
        let value = member.value();
        value.as_bool() == Some(true)
            || value.as_str().is_some()
            || value.as_array().is_some_and(|entries| !entries.is_empty())
    })
}
