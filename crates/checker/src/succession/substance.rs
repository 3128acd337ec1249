//! What makes one agent differ from another, with prose and order left out.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use agent_descriptor_diagnostics::quoted;
use agent_descriptor_model::{Descriptor, Input, List, Offering, Output, Setting, Stated};

/// Something that one version has and the other lacks, or has otherwise.
pub(super) struct Part<'d> {
    sort: &'static str,
    name: &'d str,
    /// The id of the offering that has it.
    offering: Option<&'d str>,
}

impl fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.sort, quoted(self.name))?;
        self.offering.map_or(Ok(()), |id| write!(f, " of {}", quoted(id)))
    }
}

pub(super) fn changed_parts<'d>(old: &'d Descriptor, new: &'d Descriptor) -> Vec<Part<'d>> {
    let mut parts = Vec::new();
    let mut add = |sort, offering, names: Vec<&'d str>| {
        parts.extend(names.into_iter().map(|name| Part { sort, name, offering }));
    };

    // An offering's id is compared once, however many inputs it has.
    let mut offerings = BTreeMap::<_, [Option<&Offering>; 2]>::new();
    for (side, descriptor) in [old, new].into_iter().enumerate() {
        for offering in descriptor.offerings.readable() {
            offerings.entry(offering.id.as_str()).or_default()[side] = Some(offering);
        }
    }
    for (id, sides) in offerings {
        if sides.iter().any(Option::is_none) {
            add("offering", None, vec![id]);
        }
        add("input", Some(id), differing(sides.map(|side| side.map(|side| &side.inputs)), input));
        add(
            "output",
            Some(id),
            differing(sides.map(|side| side.map(|side| &side.outputs)), output),
        );
    }
    let settings = [old, new].map(|side| side.run_config.get().map(|config| &config.settings));
    add("setting", None, differing(settings, setting));
    let systems = [old, new].map(|side| Some(&side.systems));
    add("system", None, differing(systems, |system| (&system.name, system.access.get())));
    parts
}

/// The names under which two lists hold other facts. A name may stand several times in a list.
fn differing<'d, T, F: Ord>(
    lists: [Option<&'d Stated<List<T>>>; 2],
    facts: impl Fn(&'d T) -> (&'d str, F),
) -> Vec<&'d str> {
    let mut by_name = BTreeMap::<_, [BTreeSet<F>; 2]>::new();
    for (side, list) in lists.into_iter().enumerate() {
        for (name, facts) in list.into_iter().flat_map(Stated::readable).map(&facts) {
            by_name.entry(name).or_default()[side].insert(facts);
        }
    }
    by_name.into_iter().filter(|(_, [was, is])| was != is).map(|(name, _)| name).collect()
}

fn words<T: AsRef<str>>(list: &Stated<List<T>>) -> BTreeSet<&str> {
    list.readable().map(T::as_ref).collect()
}

fn input(input: &Input) -> (&str, impl Ord) {
    let flags = (input.required.is_true(), input.external.is_true());
    let lists = (words(&input.via), words(&input.fields));
    (&input.name, (input.kind.as_str(), flags, input.one_of.get(), input.max_bytes.get(), lists))
}

fn output(output: &Output) -> (&str, impl Ord) {
    (&output.name, (output.kind.as_str(), output.when.get(), output.working.is_true()))
}

fn setting(setting: &Setting) -> (&str, impl Ord) {
    let allowed: Option<BTreeSet<_>> =
        setting.allowed.get().map(|allowed| allowed.readable().map(ToString::to_string).collect());
    (
        &setting.name,
        (setting.kind, setting.default.to_string(), allowed, setting.job_may_set.is_true()),
    )
}
