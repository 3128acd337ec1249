//! What may not change while `agent_version` stays the same (6.5, 12.6). The member table says which members those are.

use std::{cmp::Ordering, collections::BTreeMap, fmt};

use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_json::{Node, Value, to_node};
use agent_descriptor_model::{
    __private::table::{self, Form, Member, Table, Version},
    Descriptor, Edition,
};

use crate::Conforming;

declare_rules! {
    /// The agent changed, and `agent_version` did not.
    ///
    /// Other offerings, inputs, outputs, systems or settings make another agent. Any other edit may keep the
    /// version, and then only the digest tells the two documents apart.
    ///
    /// Example: a new input under an `agent_version` that was already published.
    ///
    /// Use instead: a new `agent_version`.
    pub VERSION_REUSED("version-reused", "6.5", Error, Decides::Always)
        => "give the changed agent a new `agent_version`";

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

/// `first` and `new` have the same `agent_version`.
pub(super) fn check(first: &Conforming, new: &Conforming, findings: &mut Findings<'_>) {
    let roots = [first, new].map(|side| as_read(side.descriptor()));
    let mut changes = Changes::default();
    let sides = roots.each_ref().map(|root| root.iter().collect());
    changes.record(table::of::<Descriptor>(), &sides, &Place::ROOT);

    let mut report = |rule, what| {
        let version = quoted(new.agent_version());
        let message =
            format!("{version} is already the version of an agent that differs in {what}");
        findings
            .report(rule, "/agent_version", message)
            .related(first.document().place("/agent_version"));
    };
    if let Some(what) = changes.agent {
        return report(&VERSION_REUSED, what);
    }
    if let Some(what) = changes.behaviour {
        report(&BEHAVIOUR_CHANGED, what);
    }
    for (pointer, name) in changes.raised {
        let message = format_args!("`{name}` allows more than this version did");
        findings.report(&CEILING_RAISED, &pointer, message);
    }
}

/// The tree that the model writes, with each offering's scope as a reader must take it.
fn as_read(descriptor: &Descriptor) -> Option<Node<'static>> {
    let mut root = to_node(descriptor).ok()?;
    let offerings = descriptor.offerings.get().map(|_| root.as_object_mut()?.get_mut("offerings"));
    if let Some(list) = offerings.flatten() {
        let mut entries = list.as_array()?.to_vec();
        for (index, offering) in descriptor.offerings.indexed() {
            let entry = entries.get_mut(index)?.as_object_mut()?;
            entry.insert("scope", offering.effective_scope().as_str());
        }
        *list = entries.into();
    }
    Some(root)
}

/// The values at one place, in the first version and in the new. Entries with the same key share a place.
type Sides<'n> = [Vec<&'n Node<'n>>; 2];

/// Where a comparison stands.
struct Place<'p> {
    /// The pointer into the new version.
    pointer: String,
    /// The latest edition that brought any member on the way here.
    edition: Edition,
    /// The entry of a list that this is in: its noun, its key, and the place of that list.
    entry: Option<(&'static str, &'p str, &'p Self)>,
}

impl Place<'_> {
    const ROOT: Self = Self { pointer: String::new(), edition: Edition::V0_26, entry: None };

    /// Edition 0.26 compares what an agent has, so there an empty list is like none and a repeat adds nothing.
    fn counts_each_value(&self) -> bool {
        self.edition > Edition::V0_26
    }
}

/// ` of the input "contract" of the offering "review"`.
impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entry
            .map_or(Ok(()), |(noun, key, list)| write!(f, " of the {noun} {}{list}", quoted(key)))
    }
}

#[derive(Default)]
struct Changes {
    /// The first change to a member of edition 0.26, in words.
    agent: Option<String>,
    /// The first change to a later member.
    behaviour: Option<String>,
    /// The pointer and the name of each ceiling that is higher, gone, or in another currency.
    raised: Vec<(String, &'static str)>,
}

impl Changes {
    fn note(&mut self, at: &Place<'_>, what: impl FnOnce() -> String) {
        let first = if at.edition > Edition::V0_26 { &mut self.behaviour } else { &mut self.agent };
        first.get_or_insert_with(|| format!("{}{at}", what()));
    }

    fn record(&mut self, table: &Table, objects: &Sides<'_>, at: &Place<'_>) {
        for member in counted(table) {
            let sides = objects.each_ref().map(|objects| {
                let values = objects.iter().filter_map(|object| object.get(member.name()));
                values.filter(|value| value.as_bool() != Some(false)).collect()
            });
            if sides.iter().all(Vec::is_empty) {
                continue;
            }
            let inner = Place {
                pointer: format!("{}/{}", at.pointer, member.name()),
                edition: at.edition.max(member.decided.since),
                entry: at.entry,
            };
            self.member(member, &sides, &inner);
        }
    }

    fn member(&mut self, member: &Member, sides: &Sides<'_>, at: &Place<'_>) {
        let [was, is] = sides;
        let differs = match (member.version(), member.form) {
            (Version::NeverRaised, _) => {
                let order = table::compare_limits(is.first().copied(), was.first().copied());
                if order.is_none_or(Ordering::is_gt) {
                    self.raised.push((at.pointer.clone(), member.name()));
                }
                return;
            }
            (Version::OnceStated, _) if was.is_empty() => return,
            (Version::InOrder, _) => was != is,
            (_, Form::Record(table)) => {
                self.record(table, sides, at);
                false
            }
            (_, Form::List(Form::Record(table))) => {
                self.entries(member, table, sides, at);
                false
            }
            (_, form) => values(form, was, at) != values(form, is, at),
        };
        let comes_or_goes = at.counts_each_value() && was.is_empty() != is.is_empty();
        if differs || comes_or_goes && member.version() != Version::Inside {
            self.note(at, || format!("`{}`", member.name()));
        }
    }

    fn entries(&mut self, list: &Member, table: &Table, lists: &Sides<'_>, at: &Place<'_>) {
        // For each key, its index in the new version, and its entries.
        let mut by_key = BTreeMap::<_, (usize, Sides<'_>)>::new();
        for (side, lists) in lists.iter().enumerate() {
            for (index, entry) in lists.iter().flat_map(|list| readable(list)) {
                let (last_index, sides) = by_key.entry(key(table, entry)).or_default();
                *last_index = index;
                sides[side].push(entry);
            }
        }
        for (key, (index, sides)) in &by_key {
            let [was, is] = sides.each_ref().map(Vec::len);
            let comes_or_goes = was != is && (was == 0 || is == 0 || at.counts_each_value());
            if comes_or_goes && list.version() != Version::Inside {
                self.note(at, || format!("the {} {}", table.noun, quoted(key)));
            }
            let pointer = format!("{}/{index}", at.pointer);
            let inner = Place { pointer, edition: at.edition, entry: Some((table.noun, key, at)) };
            self.record(table, sides, &inner);
        }
    }
}

/// The members that are not free to change. A key is compared where the entries of its list are matched.
fn counted(table: &Table) -> impl Iterator<Item = &'static Member> {
    let is_a_key = |member: &Member| matches!(member.decided.diff, table::Diff::Key);
    table
        .members
        .iter()
        .filter(move |member| member.version() != Version::Free && !is_a_key(member))
}

/// What tells an entry from the others: its key, or without one every word in it that counts.
fn key(table: &Table, entry: &Node<'_>) -> String {
    let word = |member: &Member| entry.text(member.name());
    let mut words: Vec<_> = table.keys().filter_map(word).collect();
    if words.is_empty() {
        words.extend(counted(table).filter_map(word));
    }
    words.join(": ")
}

/// The entries of a list, with their indices. One that could not be read is `null`.
fn readable<'n>(list: &'n Node<'n>) -> impl Iterator<Item = (usize, &'n Node<'n>)> {
    let entries = list.as_array().unwrap_or_default().iter().enumerate();
    entries.filter(|(_, entry)| *entry.value() != Value::Null)
}

/// The values, or the entries of those that are lists, without their order.
fn values(form: Form, nodes: &[&Node<'_>], at: &Place<'_>) -> Vec<String> {
    let mut values: Vec<_> = if matches!(form, Form::List(_)) {
        nodes.iter().flat_map(|list| readable(list)).map(|(_, one)| one.to_canonical()).collect()
    } else {
        nodes.iter().map(|node| node.to_canonical()).collect()
    };
    values.sort_unstable();
    if !at.counts_each_value() {
        values.dedup();
    }
    values
}
