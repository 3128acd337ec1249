//! What an index needs to pass over the Descriptors that cannot meet some requirements.
//!
//! A Descriptor that meets them has an offering that, together with the agent, states one fact of each
//! condition. The reverse need not hold, so `meets` still decides.

use std::{collections::BTreeSet, fmt::Display};

use agent_descriptor_checker::{Conforming, SignatureState, kinds::Kind};
use agent_descriptor_model::{
    Contact, DataUse, Descriptor, Effects, JobMemory, LearnsFrom, List, Offering, Promises,
    ReportingLevel, Scope, Sealing, Stated, SystemAccess, Triggers,
};

use super::{Requirements, kinds::Kinds};

/// The value of a fact that has no other, and the first entry of an empty list.
const BARE: &str = "";

pub(crate) fn fact(name: &str, value: impl Display) -> String {
    format!("{name}={value}")
}

/// Facts, or the alternatives of one condition.
fn facts<T: Display>(name: &str, values: impl IntoIterator<Item = T>) -> Vec<String> {
    values.into_iter().map(|value| fact(name, value)).collect()
}

/// Where every entry must be allowed, the first must be. So a list is one fact, however long.
fn first_entry<T>(list: &Stated<List<T>>, name: impl Fn(&T) -> String) -> Option<String> {
    Some(list.get()?.readable().next().map_or(BARE.into(), name))
}

fn is_so(holds: bool) -> Option<&'static str> {
    holds.then_some(BARE)
}

/// The facts that hold whichever offering is meant.
pub(crate) fn of_the_agent(conforming: &Conforming) -> Vec<String> {
    let descriptor = conforming.descriptor();
    let mut all = facts("signed", is_so(conforming.signature() == SignatureState::Verified));
    all.extend(of_agent(descriptor));
    all.extend(descriptor.data_use.get().into_iter().flat_map(of_data_use));
    all.extend(descriptor.triggers.get().into_iter().flat_map(of_triggers));
    all
}

fn of_agent(agent: &Descriptor) -> Vec<String> {
    let most_access = agent.systems.readable().filter_map(|system| system.access.get()).max();
    let most_access = agent.systems.get().map(|_| most_access.map_or(BARE, |most| most.as_str()));
    [
        facts("hosted_in", first_entry(&agent.hosted_in, |region| region.to_ascii_lowercase())),
        facts("acts_for", agent.acts_for.get()),
        facts("compliance", agent.compliance.readable().map(|claim| &claim.standard)),
        facts("sealing", agent.sealing.get()),
        facts("admission", agent.access.get().and_then(|access| access.admission.get())),
        facts("interaction", agent.interaction.get()),
        facts("role", agent.role.get()),
        facts("interfaces", agent.interfaces.readable()),
        facts("system_access", most_access),
    ]
    .concat()
}

fn of_data_use(data_use: &DataUse) -> Vec<String> {
    let promises = data_use.promises.get().into_iter().flat_map(Promises::made);
    let retention = data_use.retention.get().map(|retention| retention.max_days.ilog2());
    let processor = first_entry(&data_use.processors, |one| one.service.to_ascii_lowercase());
    [
        facts("promise", promises),
        facts("retention_log2", retention),
        facts("processed_in", first_entry(&data_use.processed_in, ToString::to_string)),
        facts("processor", processor),
        facts("memory", data_use.memory.get()),
        facts("learns_from", data_use.learns_from.get()),
    ]
    .concat()
}

fn of_triggers(triggers: &Triggers) -> Vec<String> {
    [
        facts("contact", first_entry(&triggers.contacts, ToString::to_string)),
        facts("only_when_asked", is_so(triggers.acts_only_when_asked())),
    ]
    .concat()
}

/// What an offering takes and returns.
pub(crate) fn of_kinds(offering: &Offering) -> BTreeSet<String> {
    let takes = facts("accepts", Kinds::taken_by(offering).keys());
    takes.into_iter().chain(facts("produces", Kinds::returned_by(offering).keys())).collect()
}

pub(crate) fn of_offering(offering: &Offering) -> Vec<String> {
    [
        facts("offering", [&offering.id]),
        of_kinds(offering).into_iter().collect(),
        facts("reporting", offering.reporting.get().map(|reporting| reporting.level)),
        facts("trial", is_so(offering.trial.get().is_some())),
        facts("scope", [offering.effective_scope()]),
        facts("authority", first_entry(&offering.authority, ToString::to_string)),
        of_effects(&offering.effects),
    ]
    .concat()
}

fn of_effects(effects: &Stated<Effects>) -> Vec<String> {
    let each = effects.get().into_iter().flat_map(Effects::each);
    each.flat_map(|(name, stated)| facts(name, stated.get())).collect()
}

/// The words of a vocabulary whose values compare so with the required one.
macro_rules! ranked {
    ($vocabulary:ty, $comparison:tt $required:expr) => {
        <$vocabulary>::WORDS.iter().copied().filter(move |word| {
            <$vocabulary>::from_word(word).is_some_and(|value| value $comparison *$required)
        })
    };
}

/// The condition on a list of which every entry must be allowed.
fn starts_with_one_of<T>(
    name: &str,
    allowed: &Stated<List<T>>,
    spelling: impl Fn(&T) -> String,
) -> Option<Vec<String>> {
    Some(facts(name, allowed.get()?.readable().map(spelling).chain([BARE.into()])))
}

pub(crate) fn conditions(required: &Requirements) -> Vec<Vec<String>> {
    // Named one by one, so that a new requirement is decided here too. Nearly all meet `not_guest`.
    #[rustfmt::skip]
    let Requirements {
        promises, max_retention_days, jurisdictions, processors, memory, learns_from, contacts,
        only_when_asked, acts_for, hosted_in, compliance, sealing, admission, interaction, not_guest: _,
        role, interfaces, max_system_access, signed, offering, accepts, produces, reporting, trial,
        max_scope, authority, effects,
    } = required;

    let each_of = [
        facts("promise", promises.readable()),
        facts("compliance", compliance.readable()),
        facts("interfaces", interfaces.readable()),
        facts("interaction", interaction.get()),
        facts("role", role.get()),
        facts("offering", offering.get()),
        facts("produces", produces.readable().map(Kind::usual_name)),
        facts("signed", is_so(signed.is_true())),
        facts("trial", is_so(trial.is_true())),
        facts("only_when_asked", is_so(only_when_asked.is_true())),
        of_effects(effects),
    ];
    let lower_case = |name: &String| name.to_ascii_lowercase();
    let allows_any_contact = contacts.readable().any(|contact| *contact == Contact::Anyone);
    let starts_clean = fact("memory", JobMemory::StartsCleanEachJob);
    let one_of = [
        starts_with_one_of("processed_in", jurisdictions, ToString::to_string),
        starts_with_one_of("processor", processors, lower_case),
        starts_with_one_of("hosted_in", hosted_in, lower_case),
        starts_with_one_of("authority", authority, ToString::to_string),
        starts_with_one_of("contact", contacts, ToString::to_string)
            .filter(|_| !allows_any_contact),
        acts_for.get().map(|allowed| facts("acts_for", allowed.readable())),
        admission.get().map(|allowed| facts("admission", allowed.readable())),
        max_retention_days.get().map(|most| facts("retention_log2", 0..=most.ilog2())),
        memory.get().map(|most| facts("memory", ranked!(JobMemory, <= most))),
        sealing.get().map(|least| facts("sealing", ranked!(Sealing, >= least))),
        reporting.get().map(|least| facts("reporting", ranked!(ReportingLevel, >= least))),
        max_scope.get().map(|most| facts("scope", ranked!(Scope, <= most))),
        learns_from.get().map(|most| {
            [facts("learns_from", ranked!(LearnsFrom, <= most)), vec![starts_clean]].concat()
        }),
        max_system_access
            .get()
            .map(|most| facts("system_access", ranked!(SystemAccess, <= most).chain([BARE]))),
    ];
    let each_of = each_of.into_iter().flatten().map(|fact| vec![fact]);
    let kinds = accepts.readable().map(|kind| facts("accepts", kind.covered_by()));
    each_of.chain(kinds).chain(one_of.into_iter().flatten()).collect()
}
