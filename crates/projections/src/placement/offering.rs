//! An offering in an AgentDoc, where its scope decides what is shown.

use std::collections::BTreeSet;

use agent_descriptor_checker::json::{Node, Object};
use agent_descriptor_model::{
    __private::table::{self, Form, Member, Shown, WhenOpen},
    Descriptor, ModeSource, Modes, Offering, Scope,
};

use super::value;
use crate::projector::tree;

/// Whether the member says what the offering can do, and the offering is open-ended.
pub(crate) fn withholds(offering: &Offering, member: &Member) -> bool {
    member.decided.shown.when_open == WhenOpen::Claims
        && offering.effective_scope() == Scope::OpenEnded
}

/// Each member that is shown of this offering, and how.
pub(crate) fn shown_members(offering: &Offering) -> impl Iterator<Item = (&'static Member, Shown)> {
    let is_open = offering.effective_scope() != Scope::TaskSpecific;
    let members = table::of::<Offering>().members.iter();
    members.filter(|member| !withholds(offering, member)).map(move |member| {
        let shown = member.decided.shown;
        let bounds_it = is_open && shown.when_open == WhenOpen::Bounds;
        (member, if bounds_it { shown.even_if_silent() } else { shown })
    })
}

/// An entry of `sells.offerings`, and whether a list in it lost an entry.
pub(crate) fn entry(descriptor: &Descriptor, offering: &Offering) -> (Node<'static>, bool) {
    let (mut entry, is_incomplete) = with_its_claims(descriptor, offering);
    let members = table::of::<Offering>().members.iter();
    for member in members.filter(|member| withholds(offering, member)) {
        entry.remove(member.name());
    }
    (entry.into(), is_incomplete)
}

/// The same, before anything is withheld.
pub(crate) fn with_its_claims(
    descriptor: &Descriptor,
    offering: &Offering,
) -> (Object<'static>, bool) {
    let mut shown = offering.clone();
    // Modes that are coarsened from kinds stand in no source, so they are left out.
    let are_the_agents =
        |modes: Option<Modes>| modes.is_some_and(|modes| modes.source == ModeSource::Agent);
    if are_the_agents(descriptor.input_modes(offering)) {
        shown.input_modes.clone_from(&descriptor.default_input_modes);
    }
    if are_the_agents(descriptor.output_modes(offering)) {
        shown.output_modes.clone_from(&descriptor.default_output_modes);
    }
    shown.scope = offering.effective_scope().as_str().into();
    if let Some(outputs) = offering.outputs.complete() {
        let part = |working| {
            outputs.readable().filter(move |output| output.working.is_true() == working).cloned()
        };
        shown.outputs = part(false).chain(part(true)).collect();
    }
    let mut is_incomplete = false;
    let form = Form::Record(table::of::<Offering>());
    let node = value::written(form, &tree(&shown), &mut is_incomplete);
    let entry = node.as_ref().and_then(Node::as_object).cloned().unwrap_or_default();
    let terms = entry.get("trial").and_then(Node::as_object);
    let mut trial = Object::new().with("offered", terms.is_some());
    for term in terms.map(Object::members).unwrap_or_default() {
        trial.insert(term.name().to_owned(), term.value().clone());
    }
    (entry.with("trial", trial).with("state", "declared"), is_incomplete)
}

/// `sells.scopes`: each scope that some offering has, narrowest first.
pub(crate) fn scopes(descriptor: &Descriptor) -> Option<Node<'static>> {
    let offerings = descriptor.offerings.get()?.readable();
    Some(tree(&offerings.map(Offering::effective_scope).collect::<BTreeSet<_>>()))
}
