//! What an offering's scope and authority oblige it to declare (edition 0.42, 6.11).

use std::collections::{BTreeSet, HashSet};

use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_json::{Node, Object};
use agent_descriptor_model::{
    Authority, Descriptor, Edition, JobCeilings, Offering, Scope, SystemAccess,
};

declare_rules! {
    /// The Descriptor has a top-level `scope`.
    ///
    /// Each offering has its own. One at the top is ignored, so every offering would pass for
    /// `task-specific`.
    ///
    /// Example: `"scope": "open-ended"`
    ///
    /// Use instead: a `scope` on each offering that is open.
    pub(super) SCOPE_MISPLACED("scope-misplaced", "6.11 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "move it to the offerings that it describes";

    /// An open offering leaves out something that bounds it.
    ///
    /// Its words do not say what it will do, so `authority` and the ceilings `job_seconds` and
    /// `cost_per_job` must. `open-with-focus` also needs `focus`, `workspace` and an output. `open-ended`,
    /// once bound, also needs the agent's retention, processors and memory.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "scope": "open-ended"}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "scope": "open-ended", "authority": [], "ceilings":
    /// {"job_seconds": {"most": 60}, "cost_per_job": {"most": {"amount_micro": 5, "currency": "USD"}}}}]`
    OPEN_OFFERING_UNBOUNDED("open-offering-unbounded", "6.11 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "declare it, or make the offering `task-specific`";

    /// An `open-with-focus` offering names no `role`.
    ///
    /// The role is how a buyer compares it with others that do the same work.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "scope": "open-with-focus"}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "scope": "open-with-focus", "role": "role-editor"}]`
    ROLE_MISSING("role-missing", "6.11 of 0.42", Warning, Decides::Never)
        => "add `\"role\": \"…\"`, if a standard role fits";

    /// A word of `authority` lacks the system or the ceiling that goes with it.
    ///
    /// `reads-systems`, `updates-systems` and `triggers-systems` need a system whose `access` is `read`, `write`
    /// and `trigger`. `spends-money` needs `spend_per_job`, and `sends-messages` needs `messages_per_job`.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "authority": ["sends-messages"]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "authority": ["sends-messages"],
    /// "ceilings": {"messages_per_job": {"most": 3}}}]`
    AUTHORITY_UNBACKED("authority-unbacked", "6.11 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "declare what it needs, or remove the word";

    /// A workspace entry or a trigger's event names a system that is not in `systems`.
    ///
    /// `systems` is where a reader learns what the agent may do there.
    ///
    /// Example: `"triggers": {"events": [{"system": "crm", "kind": "lead-added"}]}`
    ///
    /// Use instead: `"systems": [{"name": "crm"}], "triggers": {"events": [{"system": "crm", "kind": "lead-added"}]}`
    pub(super) SYSTEM_UNDECLARED("system-undeclared", "6.11 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "add it to `systems`, or use the name that it has there";

    /// A workspace entry says where a resource is.
    ///
    /// It declares a sort of resource. Each request brings the resource itself.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "workspace": [{"kind": "folder", "path": "reports"}]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "workspace": [{"kind": "folder", "for": "reports"}]}]`
    WORKSPACE_LOCATED("workspace-located", "6.11 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "remove it";
}

/// The members by which a workspace entry would say where it is.
const LOCATIONS: [&str; 6] = ["uri", "url", "address", "endpoint", "host", "path"];

pub(crate) fn check(descriptor: &Descriptor, findings: &mut Findings<'_>) {
    let root = findings.root();
    if let Some(scope) = root.as_object().and_then(|root| root.member("scope")) {
        findings.report(&SCOPE_MISPLACED, scope, "`scope` belongs on an offering");
    }
    let access: BTreeSet<_> =
        descriptor.systems.readable().filter_map(|system| system.access.get()).collect();
    let mut named_systems = Vec::new();
    for (index, offering) in descriptor.offerings.indexed() {
        let node = &root.items("offerings")[index];
        if let Some(scope) = offering.scope.text().and_then(Scope::from_word) {
            check_open(descriptor, offering, scope, node, findings);
        }
        check_authority(offering, &access, node, findings);
        if !offering.workspace.is_absent() {
            node.items("workspace").iter().for_each(|entry| check_location(entry, findings));
            named_systems
                .extend(node.items("workspace").iter().filter_map(|entry| entry.get("system")));
        }
    }
    if !descriptor.triggers.is_silent() {
        let events = root.get("triggers").map(|triggers| triggers.items("events"));
        named_systems.extend(events.into_iter().flatten().filter_map(|event| event.get("system")));
    }
    check_systems(descriptor, &named_systems, findings);
}

fn check_open(
    descriptor: &Descriptor,
    offering: &Offering,
    scope: Scope,
    node: &Node<'_>,
    findings: &mut Findings<'_>,
) {
    if scope == Scope::TaskSpecific {
        return;
    }
    // What is there and cannot be read has a finding of its own.
    let mut lacking = vec![("`authority`", offering.authority.is_absent())];
    if !offering.ceilings.is_unreadable() {
        let ceilings = offering.ceilings.get().cloned().unwrap_or_else(JobCeilings::new);
        lacking.push(("the ceiling `job_seconds`", ceilings.job_seconds.is_absent()));
        lacking.push(("the ceiling `cost_per_job`", ceilings.cost_per_job.is_absent()));
    }
    if scope == Scope::OpenWithFocus {
        lacking.push(("`focus`", offering.focus.is_absent()));
        lacking.push(("`workspace`", offering.workspace.is_absent()));
        lacking.push(("an output", node.items("outputs").is_empty()));
        if offering.role.is_absent() {
            findings.report(&ROLE_MISSING, node, "the offering is open, and names no `role`");
        }
    } else if !descriptor.subject.is_absent() && descriptor.handling_ref.is_silent() {
        let data_use = descriptor.data_use.get();
        lacking.extend([
            ("`data_use.retention`", data_use.is_none_or(|stated| stated.retention.is_silent())),
            ("`data_use.processors`", data_use.is_none_or(|stated| stated.processors.is_silent())),
            ("`data_use.memory`", data_use.is_none_or(|stated| stated.memory.is_silent())),
        ]);
    }
    for (what, _) in lacking.into_iter().filter(|(_, is_lacking)| *is_lacking) {
        findings.report(
            &OPEN_OFFERING_UNBOUNDED,
            node,
            format_args!("an `{scope}` offering needs {what}"),
        );
    }
}

/// `access` holds each level that some system has.
fn check_authority(
    offering: &Offering,
    access: &BTreeSet<&SystemAccess>,
    node: &Node<'_>,
    findings: &mut Findings<'_>,
) {
    let lacks_ceiling = |name: &str| {
        let is_there = node.get("ceilings").is_some_and(|ceilings| ceilings.get(name).is_some());
        (!is_there).then(|| format!("the ceiling `{name}`"))
    };
    let lacks_system = |level: SystemAccess| {
        (!access.contains(&level)).then(|| format!("a system whose `access` is `{level}`"))
    };
    let mut seen = BTreeSet::new();
    for (index, word) in offering.authority.indexed().filter(|(_, word)| seen.insert(**word)) {
        let lacking = match word {
            Authority::ReadsSystems => lacks_system(SystemAccess::Read),
            Authority::UpdatesSystems => lacks_system(SystemAccess::Write),
            Authority::TriggersSystems => lacks_system(SystemAccess::Trigger),
            Authority::SpendsMoney => lacks_ceiling("spend_per_job"),
            Authority::SendsMessages => lacks_ceiling("messages_per_job"),
            _ => None,
        };
        if let Some(lacking) = lacking {
            let place = &node.items("authority")[index];
            findings.report(&AUTHORITY_UNBACKED, place, format_args!("`{word}` needs {lacking}"));
        }
    }
}

fn check_location(entry: &Node<'_>, findings: &mut Findings<'_>) {
    let members = entry.as_object().map(Object::members).unwrap_or_default();
    for member in members.iter().filter(|member| LOCATIONS.contains(&member.name())) {
        let message = format!("a workspace entry may not have a `{}`", member.name());
        findings.report(&WORKSPACE_LOCATED, member, message);
    }
}

fn check_systems(descriptor: &Descriptor, named: &[&Node<'_>], findings: &mut Findings<'_>) {
    if named.is_empty() {
        return;
    }
    let declared: HashSet<_> =
        descriptor.systems.readable().map(|system| system.name.as_str()).collect();
    for node in named {
        if let Some(name) = node.as_str().filter(|name| !declared.contains(name)) {
            let message = format!("{} is not one of the agent's `systems`", quoted(name));
            findings.report(&SYSTEM_UNDECLARED, *node, message);
        }
    }
}
