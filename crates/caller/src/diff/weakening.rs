//! The changes after which a requirement that was met may fail, where it takes code to tell. The member
//! table marks these `InCode`. Falling silent is such a change, and a first statement is not.

use std::collections::{BTreeMap, HashSet};

use agent_descriptor_diagnostics::quoted;
use agent_descriptor_model::{
    DataUse, Descriptor, JobMemory, LearnsFrom, Need, Offering, Promises, ResourceAccess, Stated,
    SystemAccess, Triggers,
};

use super::{
    notices::Notices,
    pairing::{At, matched},
};

pub(super) fn compare(notices: &mut Notices<'_>, old: &Descriptor, new: &Descriptor) {
    let root = At::default();
    let nothing = DataUse::new();
    data_use(
        notices,
        old.data_use.get().unwrap_or(&nothing),
        new.data_use.get().unwrap_or(&nothing),
    );
    schedules(notices, old, new);
    let before = most_access(old);
    for (name, (index, is)) in most_access(new) {
        // Access that is not stated may be any, so silence is more than every level.
        if let Some((old_index, was)) =
            before.get(name).filter(|(_, was)| was.is_some() && (is.is_none() || is > *was))
        {
            let [was, is] =
                [*was, is].map(|access| access.map_or("not stated", SystemAccess::as_str));
            let at = At { old: format!("/systems/{old_index}"), new: format!("/systems/{index}") };
            notices.weakens(
                &at,
                "/access",
                format_args!("access to {} went from {was} to {is}", quoted(name)),
            );
        }
    }
    for (at, was, is) in
        matched(&root.member("/offerings"), &old.offerings, &new.offerings, |offering| &offering.id)
    {
        if let Some(is) = is.filter(|_| !old.offerings.is_silent()) {
            offering(notices, &at, was, is);
        }
    }
}

/// Two schedules may have the same period, so they are counted.
fn schedules(notices: &mut Notices<'_>, old: &Descriptor, new: &Descriptor) {
    let nothing = Triggers::new();
    let [was, is] = [old, new].map(|side| &side.triggers.get().unwrap_or(&nothing).schedules);
    if was.is_silent() {
        return;
    }
    let mut growth = BTreeMap::<_, i64>::new();
    for (list, step) in [(was, -1), (is, 1)] {
        for schedule in list.readable() {
            *growth.entry(schedule.every).or_default() += step;
        }
    }
    let (root, member) = (At::default(), "/triggers/schedules");
    for (period, _) in growth.iter().filter(|(_, growth)| **growth > 0) {
        notices.weakens(&root, member, format_args!("there is a new schedule, for every {period}"));
    }
    if was.complete().is_some() && is.complete().is_none() {
        notices.weakens(&root, member, "`triggers.schedules` is no longer stated in full");
    }
}

/// For each system, the entry with the most access, which is one that states none if there is any.
fn most_access(descriptor: &Descriptor) -> BTreeMap<&str, (usize, Option<SystemAccess>)> {
    let mut systems: Vec<_> = descriptor
        .systems
        .indexed()
        .map(|(index, system)| (system.name.as_str(), (index, system.access.get().copied())))
        .collect();
    systems.sort_by_key(|(_, (_, access))| (access.is_none(), *access));
    systems.into_iter().collect()
}

fn data_use(notices: &mut Notices<'_>, old: &DataUse, new: &DataUse) {
    let root = At::default();
    for promise in old.promises.get().into_iter().flat_map(Promises::made) {
        if !new.promises.get().is_some_and(|promises| promises.contains(promise)) {
            notices.weakens(
                &root,
                "/data_use/promises",
                format_args!("the promise `{promise}` is dropped"),
            );
        }
    }
    // Of an agent that remembers, silence here may mean everybody's jobs.
    let learning = |data_use: &DataUse| {
        let remembers = data_use.memory == Stated::Is(JobMemory::RemembersAcrossJobs);
        remembers.then(|| data_use.learns_from.get().copied())
    };
    if let (Some(was), Some(is)) = (learning(old), learning(new))
        && was.is_some()
        && was != is
        && is != Some(LearnsFrom::EachCaller)
    {
        let [was, is] = [was, is].map(|whom| whom.map_or("not stated", LearnsFrom::as_str));
        let message = format!("`data_use.learns_from` went from {was} to {is}");
        notices.weakens(&root, "/data_use/learns_from", message);
    }
    let [was, is] =
        [old, new].map(|data_use| data_use.retention.get().map(|retention| retention.max_days));
    if let Some(was) = was.filter(|was| is.is_none_or(|is| is > *was)) {
        let is = is.map_or("not stated".into(), |days| format!("{days} days"));
        notices.weakens(
            &root,
            "/data_use/retention",
            format_args!("retention went from {was} days to {is}"),
        );
    }
}

/// What a need lets the agent into.
#[derive(PartialEq, Eq, Hash)]
enum Reach<'d> {
    Credential { service: &'d str, scope: Option<&'d str> },
    Writing(&'d str),
}

impl<'d> Reach<'d> {
    fn of(need: &'d Need) -> Option<Self> {
        if let Some(service) = need.credential.text() {
            return Some(Self::Credential { service, scope: need.scope.text() });
        }
        let writes = need.access == Stated::Is(ResourceAccess::ReadWrite);
        need.resource.text().filter(|_| writes).map(Self::Writing)
    }

    fn in_words(&self) -> String {
        match *self {
            Self::Credential { service, scope } => {
                let scope = scope.map_or("not stated".into(), quoted);
                format!("a credential for {} (scope: {scope})", quoted(service))
            }
            Self::Writing(resource) => format!("write access to {}", quoted(resource)),
        }
    }
}

/// A first `needs` counts too, because callers were served without granting anything.
fn offering<'d>(notices: &mut Notices<'_>, at: &At, old: Option<&'d Offering>, new: &'d Offering) {
    let before: HashSet<_> =
        old.into_iter().flat_map(|old| old.needs.readable()).filter_map(Reach::of).collect();
    // A credential whose scope was not stated may have had any.
    let had = |need: &Reach<'d>| {
        let is_unscoped = |service| before.contains(&Reach::Credential { service, scope: None });
        before.contains(need)
            || matches!(*need, Reach::Credential { service, .. } if is_unscoped(service))
    };
    for need in new.needs.readable().filter_map(Reach::of).filter(|need| !had(need)) {
        let message = format!("{} now needs {}", quoted(&new.id), need.in_words());
        notices.weakens(at, "/needs", message);
    }
    let level = |offering: &Offering| offering.reporting.get().map(|reporting| reporting.level);
    if level(new) < old.and_then(level) {
        notices.weakens(at, "/reporting", format_args!("{} now reports less", quoted(&new.id)));
    }
}
