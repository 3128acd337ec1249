//! What edition 0.42 adds to the meaning of one `agent_version` (6.5, 12.6).

use std::collections::{BTreeMap, BTreeSet};

use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_json::{Node, Value, to_node};
use agent_descriptor_model::{
    Ceiling, Descriptor, Edition, JobCeilings, MoneyCeiling, Offering, Stated,
};

declare_rules! {
    /// A member of edition 0.42 that says how the agent behaves changed, and `agent_version` did not.
    ///
    /// Scope, focus, workspace, authority, `how`, `run`, triggers, `can_use`, grants, `accepts`, `range`,
    /// `multiple`, `leaves`, a trial and memory are part of what a version means. `acts_for`,
    /// `organization_name`, `interaction`, `fleet` and a lower ceiling are not.
    ///
    /// Example: a new word of `authority` under an `agent_version` that was already published.
    ///
    /// Use instead: a new `agent_version`.
    BEHAVIOUR_CHANGED("behaviour-changed", "6.5 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "give the changed agent a new `agent_version`";

    /// A ceiling is higher than in an earlier Descriptor of the same `agent_version`.
    ///
    /// Whoever runs an agent may hold it to less than its author did, never to more.
    ///
    /// Example: `job_seconds` going from 60 to 600 within one version.
    ///
    /// Use instead: a new `agent_version`.
    CEILING_RAISED("ceiling-raised", "6.5 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "keep the ceiling, or give the agent a new `agent_version`";
}

/// Members that are there for people, wherever they stand.
const PROSE: [&str; 3] = ["does", "for", "without"];

/// Each fact under what it is about. The first part of a key is an offering's id, if it has one.
type Facts<'d> = BTreeMap<(&'d str, &'d str, &'static str), BTreeSet<String>>;

/// `first` and `new` have the same `agent_version`, and agree in all that edition 0.26 compares.
pub(super) fn check(first: &Descriptor, new: &Descriptor, findings: &mut Findings<'_>) {
    let (mut before, mut after) = (facts(first), facts(new));
    // Memory moved out of `shape`, so stating it for the first time is no change.
    if let (Some(was), is) = (memory(first), memory(new)) {
        before.insert(("", "", "memory"), BTreeSet::from([was]));
        after.insert(("", "", "memory"), BTreeSet::from_iter(is));
    }
    let changed = before.keys().chain(after.keys()).find(|key| before.get(key) != after.get(key));
    if let Some((offering, owner, member)) = changed {
        let owners = [owner, offering].into_iter().filter(|name| !name.is_empty());
        let of: String = owners.map(|name| [" of ", &quoted(name)].concat()).collect();
        let message =
            format!("the version is already that of an agent with another `{member}`{of}");
        findings.report(&BEHAVIOUR_CHANGED, "/agent_version", message);
    }
    let earlier: BTreeMap<_, _> =
        first.offerings.readable().map(|offering| (&offering.id, offering)).collect();
    for (index, offering) in new.offerings.indexed() {
        let Some(was) = earlier.get(&offering.id) else { continue };
        for name in raised(was, offering) {
            let message = format!("`{name}` allows more than this version did");
            findings.report(
                &CEILING_RAISED,
                &format!("/offerings/{index}/ceilings/{name}"),
                message,
            );
        }
    }
}

fn memory(descriptor: &Descriptor) -> Option<String> {
    let data_use = descriptor.data_use.get()?;
    Some([data_use.memory.text()?, data_use.learns_from.text().unwrap_or_default()].concat())
}

fn facts(descriptor: &Descriptor) -> Facts<'_> {
    let mut facts = Facts::new();
    let mut add = |key, value: Option<Node<'_>>| {
        if let Some(value) = value.filter(|value| *value.value() != Value::Null) {
            facts.entry(key).or_default().insert(essence(&value));
        }
    };
    let turned_on = |flag: &Stated<bool>| flag.is_true().then(|| Node::from(true));
    add(("", "", "triggers"), to_node(&descriptor.triggers).ok());
    add(("", "", "can_use"), to_node(&descriptor.can_use).ok());
    for system in descriptor.systems.readable() {
        add(("", system.name.as_str(), "leaves"), turned_on(&system.leaves));
    }
    for setting in descriptor.run_config.get().iter().flat_map(|config| config.settings.readable())
    {
        add(("", &setting.name, "range"), to_node(&setting.range).ok());
        add(("", &setting.name, "multiple"), turned_on(&setting.multiple));
    }
    for offering in descriptor.offerings.readable() {
        let id = offering.id.as_str();
        add((id, "", "scope"), to_node(&offering.effective_scope()).ok());
        add((id, "", "focus"), to_node(&offering.focus).ok());
        add((id, "", "workspace"), to_node(&offering.workspace).ok());
        add((id, "", "authority"), to_node(&offering.authority).ok());
        add((id, "", "authority_decided_by"), to_node(&offering.authority_decided_by).ok());
        add((id, "", "trial"), to_node(&offering.trial).ok());
        add((id, "", "how"), to_node(&offering.how).ok());
        for step in offering.steps.readable() {
            add((id, &step.id, "how"), to_node(&step.how).ok());
        }
        add(
            (id, "", "run"),
            offering.run.get().and_then(|run| Some(to_node(run).ok()?.to_canonical().into())),
        );
        for input in offering.inputs.readable() {
            add((id, &input.name, "accepts"), to_node(&input.accepts).ok());
            add((id, &input.name, "access"), to_node(&input.access).ok());
            add((id, &input.name, "grant"), to_node(&input.grant).ok());
            add((id, &input.name, "provider"), to_node(&input.provider).ok());
        }
    }
    facts
}

/// The value as text, without prose and without the order of its lists.
fn essence(node: &Node<'_>) -> String {
    let mut parts: Vec<_> = match node.value() {
        Value::Array(entries) => entries.iter().map(essence).collect(),
        Value::Object(object) => {
            let members = object.members().iter().filter(|member| !PROSE.contains(&member.name()));
            members.map(|member| format!("{}:{}", member.name(), essence(member.value()))).collect()
        }
        _ => return node.to_canonical(),
    };
    parts.sort_unstable();
    format!("({})", parts.join(","))
}

/// The names of the ceilings that are gone, higher, or in another currency.
fn raised(was: &Offering, is: &Offering) -> impl Iterator<Item = &'static str> {
    let [was, is] =
        [was, is].map(|offering| offering.ceilings.get().cloned().unwrap_or_else(JobCeilings::new));
    let count = |was: &Stated<Ceiling>, is: &Stated<Ceiling>| {
        was.get().is_some_and(|was| is.get().is_none_or(|is| is.most.as_f64() > was.most.as_f64()))
    };
    let money = |was: &Stated<MoneyCeiling>, is: &Stated<MoneyCeiling>| {
        was.get().is_some_and(|was| is.get().is_none_or(|is| !is.most.is_within(&was.most)))
    };
    let all = [
        ("job_seconds", count(&was.job_seconds, &is.job_seconds)),
        ("messages_per_job", count(&was.messages_per_job, &is.messages_per_job)),
        ("cost_per_job", money(&was.cost_per_job, &is.cost_per_job)),
        ("spend_per_job", money(&was.spend_per_job, &is.spend_per_job)),
    ];
    all.into_iter().filter_map(|(name, is_raised)| is_raised.then_some(name))
}
