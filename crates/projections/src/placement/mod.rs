//! Where an AgentDoc has each fact of a Descriptor, as the member table decides. The JSON, the page,
//! the named silences and drift all start here.

use agent_descriptor_checker::json::{Node, Object, Value};
pub(crate) use agent_descriptor_model::__private::table::{
    self, Drawing, Form, Home, Look, Member, Section, Shown, Style, Table,
};
use agent_descriptor_model::{Descriptor, List, Offering};

use crate::projector::tree;

/// The tag of an assembler's signature. It is ours.
pub(crate) const ASSEMBLY_TAG: &str = "agentdoc-assembly-v1";

/// A member of a Descriptor that has a place of its own in an AgentDoc.
pub(crate) struct Fact {
    pub(crate) member: &'static Member,
    pub(crate) home: Home,
    /// Where the Descriptor states it.
    pub(crate) pointer: String,
    /// As the model reads it, with `null` for a lost entry. `None` when it is not stated.
    pub(crate) read: Option<Node<'static>>,
}

/// Every such member, stated or not, in the order of the table.
pub(crate) fn facts(descriptor: &Descriptor) -> Vec<Fact> {
    let mut facts = Vec::new();
    gather(table::of::<Descriptor>(), Some(&tree(descriptor)), "", &mut facts);
    facts
}

fn gather(table: &Table, object: Option<&Node<'static>>, pointer: &str, facts: &mut Vec<Fact>) {
    for member in table.members {
        let read = object.and_then(|object| object.get(member.name()));
        let pointer = format!("{pointer}/{}", member.name());
        match (member.decided.shown.home, member.form) {
            (Some(home), _) => {
                let fact = Fact { member, home, pointer, read: read.cloned() };
                // Of two members with one place, the first that is stated has it.
                match facts.iter_mut().find(|earlier| earlier.home == home) {
                    Some(earlier) if earlier.read.is_none() && read.is_some() => *earlier = fact,
                    Some(_) => {}
                    None => facts.push(fact),
                }
            }
            (None, Form::Record(parts)) => gather(parts, read, &pointer, facts),
            (None, _) => {}
        }
    }
}

impl Fact {
    pub(crate) fn shown(&self) -> &'static Shown {
        &self.member.decided.shown
    }

    pub(crate) fn is_the_offerings(&self) -> bool {
        matches!(self.shown().look, Look::Drawn(Drawing::Offerings))
    }

    /// The value that the JSON has, and whether a list in it lost an entry.
    pub(crate) fn json(&self, descriptor: &Descriptor) -> (Option<Node<'static>>, bool) {
        let Some(read) = &self.read else { return (None, false) };
        if self.is_the_offerings() {
            let (entries, losses): (Vec<_>, Vec<_>) =
                descriptor.offerings.readable().map(|one| offering(descriptor, one)).unzip();
            return (Some(entries.into()), losses.contains(&true));
        }
        let mut is_incomplete = false;
        let value = without_silence(read, &mut is_incomplete).map(|value| match value.as_array() {
            Some(names) if matches!(self.shown().style, Style::Names) => {
                let named = |name: &Node<'static>| Object::new().with("name", name.clone()).into();
                names.iter().map(named).collect::<Vec<_>>().into()
            }
            _ => value,
        });
        (value, is_incomplete)
    }
}

/// The members of an entry of `sells.offerings` that state something of the offering.
pub(crate) fn offering_members() -> impl Iterator<Item = &'static str> {
    table::of::<Offering>().members.iter().map(Member::name).chain(["state"])
}

/// An entry of `sells.offerings`, and whether a list in it lost an entry.
pub(crate) fn offering(descriptor: &Descriptor, offering: &Offering) -> (Node<'static>, bool) {
    let mut shown = offering.clone();
    shown.input_modes =
        descriptor.input_modes(offering).map(|modes| List::from_iter(modes.types)).into();
    shown.output_modes =
        descriptor.output_modes(offering).map(|modes| List::from_iter(modes.types)).into();
    // The one default: later drafts define it so, and current AgentDoc checkers require a scope.
    shown.scope = offering.scope.text().unwrap_or("task-specific").into();
    if let Some(outputs) = offering.outputs.complete() {
        let part = |working| {
            outputs.readable().filter(move |output| output.working.is_true() == working).cloned()
        };
        shown.outputs = part(false).chain(part(true)).collect();
    }
    let mut is_incomplete = false;
    let mut node =
        without_silence(&tree(&shown), &mut is_incomplete).unwrap_or_else(|| Object::new().into());
    if let Some(object) = node.as_object_mut() {
        object.insert("state", "declared");
    }
    (node, is_incomplete)
}

/// The value without the `null`s that stand for silence. A list that lost every entry is silence too.
fn without_silence(node: &Node<'static>, is_incomplete: &mut bool) -> Option<Node<'static>> {
    match node.value() {
        Value::Null => None,
        Value::Array(entries) if !entries.is_empty() => {
            let kept: Vec<_> =
                entries.iter().filter_map(|entry| without_silence(entry, is_incomplete)).collect();
            *is_incomplete |= kept.len() < entries.len();
            (!kept.is_empty()).then(|| kept.into())
        }
        Value::Object(object) => {
            let kept = object.members().iter().filter_map(|member| {
                Some((member.name().to_owned(), without_silence(member.value(), is_incomplete)?))
            });
            Some(kept.collect::<Object<'_>>().into())
        }
        _ => Some(node.clone()),
    }
}
