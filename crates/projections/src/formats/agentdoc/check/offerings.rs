//! The rules on an AgentDoc's offerings.

use agent_descriptor_checker::json::Node;
use agent_descriptor_diagnostics::Findings;
use agent_descriptor_model::{Authority, Scope};

use super::rules::{OPEN_ENDED_NO_CLAIM, OPEN_OFFERING_MEMBERS, SELLS_SCOPE};

/// The keys under which an assembler might say what an offering can do.
const CLAIMS: [&str; 7] = ["does", "focus", "role", "examples", "can_do", "capabilities", "skills"];

pub(super) fn check(findings: &mut Findings<'_>) {
    let sells = findings.root().get("sections").and_then(|sections| sections.get("sells"));
    for entry in sells.map(|sells| sells.items("offerings")).unwrap_or_default() {
        if entry.text("scope").is_none_or(str::is_empty) {
            findings.report(&SELLS_SCOPE, entry, "this offering has no `scope`");
        }
        for missing in missing_bounds(entry) {
            let message = format!("this open offering lacks {missing}");
            findings.report(&OPEN_OFFERING_MEMBERS, entry, message);
        }
        let open_ended = entry.as_object().filter(|_| scope(entry) == Some(Scope::OpenEnded));
        for claim in CLAIMS.iter().filter_map(|name| open_ended?.member(name)) {
            let message = format!("an open-ended offering has `{}`", claim.name());
            findings.report(&OPEN_ENDED_NO_CLAIM, claim, message);
        }
    }
}

fn scope(entry: &Node<'_>) -> Option<Scope> {
    entry.text("scope").and_then(Scope::from_word)
}

/// In words, each thing that an entry of `sells.offerings` needs for its scope and lacks.
pub(crate) fn missing_bounds(entry: &Node<'_>) -> Vec<String> {
    let has_a_focus = scope(entry) == Some(Scope::OpenWithFocus);
    let no_list = |name| entry.get(name).and_then(Node::as_array).is_none();
    let no_output = entry.items("outputs").is_empty()
        && entry.get("deliverables").is_none_or(|all| all.items("per_task").is_empty());
    let bounds = [
        ("`focus`", has_a_focus && entry.text("focus").is_none_or(str::is_empty)),
        ("`workspace`", has_a_focus && no_list("workspace")),
        ("an output", has_a_focus && no_output),
        ("`authority`", is_open(entry) && no_list("authority")),
    ];
    let bounds = bounds.into_iter().filter(|(_, is_missing)| *is_missing);
    let ceilings = missing_ceilings(entry).map(|name| format!("`ceilings.{name}`"));
    bounds.map(|(bound, _)| bound.to_owned()).chain(ceilings).collect()
}

/// Each member of `ceilings` that an entry needs for its scope and its authority, and lacks.
pub(crate) fn missing_ceilings(entry: &Node<'_>) -> impl Iterator<Item = &'static str> {
    let may = |authority: Authority| {
        entry.items("authority").iter().any(|word| word.as_str() == Some(authority.as_str()))
    };
    let needed = [
        ("job_seconds", true),
        ("cost_per_job", true),
        ("spend_per_job", may(Authority::SpendsMoney)),
        ("messages_per_job", may(Authority::SendsMessages)),
    ];
    let lacks = |name| entry.get("ceilings").and_then(|all| all.get(name)).is_none();
    needed
        .into_iter()
        .filter(move |(name, is_needed)| *is_needed && is_open(entry) && lacks(*name))
        .map(|(name, _)| name)
}

fn is_open(entry: &Node<'_>) -> bool {
    matches!(scope(entry), Some(Scope::OpenWithFocus | Scope::OpenEnded))
}
