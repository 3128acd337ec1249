//! The paths that an AgentDoc names as not stated.

use agent_descriptor_checker::json::Node;
use agent_descriptor_model::{Descriptor, Offering};

use super::check::offerings::missing_ceilings;
use crate::placement::{
    Drawing, Fact, Look, Section, offering::shown_members, paths::with_a_value, remembers, table,
};

/// The silence of a fact whose JSON is `value` at `path`, or the silences inside it.
pub(super) fn of_fact(
    fact: &Fact,
    path: &str,
    value: Option<&Node<'_>>,
    descriptor: &Descriptor,
) -> Vec<String> {
    let Some(value) = value else {
        let is_beside_the_point = fact.is_drawn_as(Drawing::Learning) && !remembers(descriptor)
            || fact.home.section == Section::Configs && descriptor.run_config.is_absent();
        let is_named = fact.shown().names_silence && !is_beside_the_point;
        return Vec::from_iter(is_named.then(|| path.to_owned()));
    };
    let holders = value.as_array().unwrap_or(std::slice::from_ref(value));
    let parts = if fact.is_drawn_as(Drawing::Offerings) {
        of_offerings(descriptor, holders)
    } else {
        of_parts(fact, holders)
    };
    parts.iter().map(|part| format!("{path}.{part}")).collect()
}

/// The members that none of the objects has.
fn of_parts(fact: &Fact, holders: &[Node<'_>]) -> Vec<String> {
    let are_objects = holders.first().is_some_and(|holder| holder.as_object().is_some());
    let members = fact.member.form.table().filter(|_| are_objects).map(|table| table.members);
    let silent = members.unwrap_or_default().iter().filter(|member| {
        let shown = &member.decided.shown;
        let is_named =
            shown.names_silence && shown.home.is_none() && !matches!(shown.look, Look::Detail(_));
        is_named && holders.iter().all(|holder| holder.get(member.name()).is_none())
    });
    silent.map(|member| member.name().to_owned()).collect()
}

/// A member on which every offering is silent is named once. Any other is named under the id of each
/// offering that is.
fn of_offerings(descriptor: &Descriptor, entries: &[Node<'_>]) -> Vec<String> {
    let mut silences = Vec::new();
    for (offering, entry) in descriptor.offerings.readable().zip(entries) {
        let named = shown_members(offering).filter(|(_, shown)| shown.names_silence);
        let silent =
            named.map(|(member, _)| member.name()).filter(|name| entry.get(name).is_none());
        silences.extend(silent.map(|name| (name, &offering.id)));
    }
    let mut paths = Vec::new();
    for member in table::of::<Offering>().members {
        let silent: Vec<_> = silences.iter().filter(|(name, _)| *name == member.name()).collect();
        if !silent.is_empty() && silent.len() == entries.len() {
            paths.push(member.name().to_owned());
        } else {
            paths.extend(silent.iter().map(|(name, id)| format!("{id}.{name}")));
        }
    }
    for (offering, entry) in descriptor.offerings.readable().zip(entries) {
        // Where there are no `ceilings` at all, they are named as a whole.
        let missing = missing_ceilings(entry).filter(|_| entry.get("ceilings").is_some());
        paths.extend(missing.map(|name| format!("{}.ceilings.{name}", offering.id)));
    }
    paths
}

/// Without any path that an author's id makes read as another, which has a value.
pub(super) fn unambiguous<'p>(paths: &'p [String], sections: &Node<'_>) -> Vec<&'p str> {
    let paths = paths.iter().map(String::as_str);
    let misread = with_a_value(paths.clone(), &[sections]);
    paths.filter(|path| !misread.contains(path)).collect()
}
