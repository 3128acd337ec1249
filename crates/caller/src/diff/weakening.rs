//! The changes after which a requirement that was met may fail, where it takes code to tell. The member
//! table marks these `InCode`. Falling silent is such a change.

use std::collections::{BTreeMap, HashSet};

use agent_descriptor_diagnostics::quoted;
use agent_descriptor_model::{
    DataUse, Descriptor, Need, Offering, Promises, ResourceAccess, SystemAccess,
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
    let before = most_access(old);
    for (name, (index, is)) in most_access(new) {
        // Access that is not stated may be any, so silence is a weakening. Only `read` is none after it.
        if let Some((old_index, was)) = before.get(name).filter(|(_, was)| {
            *was != is && (is.is_none() || is > was.or(Some(SystemAccess::Read)))
        }) {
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
        if let Some(is) = is {
            offering(notices, &at, was, is);
        }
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

/// What a need lets the agent into, in words, if anything.
fn reach(need: &Need) -> Option<String> {
    if let Some(service) = need.credential.get() {
        return Some(format!(
            "a credential for {} (scope: {})",
            quoted(service),
            need.scope.text().map_or("not stated".into(), quoted)
        ));
    }
    let resource =
        need.resource.get().filter(|_| need.access.get() == Some(&ResourceAccess::ReadWrite))?;
    Some(format!("write access to {}", quoted(resource)))
}

fn offering(notices: &mut Notices<'_>, at: &At, old: Option<&Offering>, new: &Offering) {
    let before: HashSet<_> =
        old.into_iter().flat_map(|old| old.needs.readable()).filter_map(reach).collect();
    for need in new.needs.readable().filter_map(reach).filter(|need| !before.contains(need)) {
        notices.weakens(at, "/needs", format_args!("{} now needs {need}", quoted(&new.id)));
    }
    let level = |offering: &Offering| offering.reporting.get().map(|reporting| reporting.level);
    if level(new) < old.and_then(level) {
        notices.weakens(at, "/reporting", format_args!("{} now reports less", quoted(&new.id)));
    }
}
