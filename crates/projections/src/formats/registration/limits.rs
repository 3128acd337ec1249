//! Text that is too long for the reference registry.

use agent_descriptor_checker::json::Node;
use agent_descriptor_diagnostics::{Findings, declare_rules};

declare_rules! {
    /// The reference registry would refuse this registration, or drop part of it without a word.
    ///
    /// It refuses a credential need whose description passes 400 characters. It drops a declaration whose
    /// `purpose` or `scope` passes 300, and a scheme whose id passes 60. Without its last scheme, an agent
    /// seems to need no credentials.
    ///
    /// Example: a scheme with an id of 61 characters.
    ///
    /// Use instead: a shorter id.
    REGISTRATION_LIMIT("registration-limit", "Agent Messaging", Warning, Decides::Never)
        => "shorten it";
}

/// A Descriptor, a deployment file and a manifest have these members at the same places, but for `access`.
pub(super) fn check<'n>(findings: &mut Findings<'n>) {
    let root = findings.root();
    let mut limit = |owner: &Node<'_>, member: &str, most: usize, fate: &str| {
        // The registry is written in JavaScript, which counts so.
        let length = owner.text(member).map_or(0, |text| text.encode_utf16().count());
        if let Some(node) = owner.get(member).filter(|_| length > most) {
            let message = format!(
                "`{member}` has {length} characters, and past {most} the reference registry {fate}"
            );
            findings.report(&REGISTRATION_LIMIT, node, message);
        }
    };
    let within = |parent: Option<&'n Node<'n>>, list| {
        parent.map(|node| node.items(list)).unwrap_or_default()
    };

    let offerings = root.items("offerings").iter().chain(root.items("skills"));
    let needs = offerings.flat_map(|offering| offering.items("needs"));
    for need in needs.filter(|need| need.get("credential").is_some()) {
        limit(need, "description", 400, "refuses the registration");
    }
    for processor in within(root.get("data_use"), "processors") {
        limit(processor, "purpose", 300, "drops all of `data_use`");
    }
    for claim in root.items("compliance") {
        limit(claim, "scope", 300, "drops all of `compliance`");
    }
    for scheme in within(root.get("public").unwrap_or(root).get("access"), "schemes") {
        limit(scheme, "id", 60, "drops the scheme");
    }
}
