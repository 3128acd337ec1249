//! The changes after which a requirement that was met may fail. Falling silent is one of them.

use std::collections::{BTreeMap, HashSet};

use agent_descriptor_checker::__private::{listed, quoted};
use agent_descriptor_model::{
    Compliance, DataUse, Descriptor, List, Need, Offering, Promises, ResourceAccess, Stated,
    SystemAccess,
};

use super::{At, Notices, matched, only_in};

pub(super) fn compare(notices: &mut Notices<'_, '_>, old: &Descriptor, new: &Descriptor) {
    let root = At::default();
    let nothing = DataUse::new();
    data_use(
        notices,
        old.data_use.get().unwrap_or(&nothing),
        new.data_use.get().unwrap_or(&nothing),
    );
    widened(notices, "/hosted_in", "region", &old.hosted_in, &new.hosted_in, String::as_str);
    widened(notices, "/systems", "system", &old.systems, &new.systems, |system| &system.name);
    let before = most_access(old);
    for (name, (index, is)) in most_access(new) {
        // Access that is not stated may be any, and so may access that was not.
        if let Some((old_index, was)) = before.get(name).filter(|(_, was)| {
            *was != is && (is.is_none() || is > was.or(Some(SystemAccess::Read)))
        }) {
            let [was, is] =
                [*was, is].map(|access| access.map_or("not stated", SystemAccess::as_str));
            let at = At { old: format!("/systems/{old_index}"), new: format!("/systems/{index}") };
            notices.add(
                &at,
                "/access",
                format_args!("access to {} went from {was} to {is}", quoted(name)),
            );
        }
    }
    for (at, was, is) in
        matched(&root.member("/compliance"), &old.compliance, &new.compliance, |claim| {
            claim.standard.as_str()
        })
    {
        let expiry = |claim: &Compliance| {
            claim
                .attestation
                .get()
                .and_then(|attestation| attestation.expires_at.text().map(str::to_owned))
        };
        if let Some((was, is)) = was.zip(is)
            && let Some(ends) =
                expiry(is).filter(|ends| expiry(was).is_none_or(|ended| *ends < ended))
        {
            notices.add(
                &at,
                "/attestation/expires_at",
                format_args!("`{}` now expires on {ends}", is.standard),
            );
        }
    }
    for standard in only_in(&old.compliance, &new.compliance, |claim| claim.standard.as_str()) {
        notices.add(&root, "/compliance", format_args!("`{standard}` is no longer claimed"));
    }
    if new.sealing.get() < old.sealing.get() {
        notices.add(
            &root,
            "/sealing",
            format_args!("sealing is now {}", new.sealing.text().unwrap_or("not stated")),
        );
    }
    for (member, was, is) in [
        ("refusals", old.refusals.text(), new.refusals.text()),
        ("handling_ref", old.handling_ref.text(), new.handling_ref.text()),
    ] {
        if was.is_some() && is.is_none() {
            notices.add(
                &root,
                &format!("/{member}"),
                format_args!("`{member}` is no longer stated"),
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

/// A list that says where content can go: each new entry reaches further, and so does silence.
fn widened<T>(
    notices: &mut Notices<'_, '_>,
    pointer: &str,
    noun: &str,
    old: &Stated<List<T>>,
    new: &Stated<List<T>>,
    key: fn(&T) -> &str,
) {
    let added = only_in(new, old, key);
    if !added.is_empty() {
        notices.add(
            &At::default(),
            pointer,
            format_args!("there is a new {noun}: {}", listed(added)),
        );
    } else if old.complete().is_some() && new.complete().is_none() {
        notices.add(
            &At::default(),
            pointer,
            format_args!("the list of each {noun} is no longer stated in full"),
        );
    }
}

fn data_use(notices: &mut Notices<'_, '_>, old: &DataUse, new: &DataUse) {
    let root = At::default();
    for promise in old.promises.get().into_iter().flat_map(Promises::made) {
        if !new.promises.get().is_some_and(|promises| promises.contains(promise)) {
            notices.add(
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
        notices.add(
            &root,
            "/data_use/retention",
            format_args!("retention went from {was} days to {is}"),
        );
    }
    widened(
        notices,
        "/data_use/processors",
        "processor",
        &old.processors,
        &new.processors,
        |processor| &processor.service,
    );
    widened(
        notices,
        "/data_use/processed_in",
        "jurisdiction",
        &old.processed_in,
        &new.processed_in,
        |place| place.as_str(),
    );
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

fn offering(notices: &mut Notices<'_, '_>, at: &At, old: Option<&Offering>, new: &Offering) {
    let before: HashSet<_> =
        old.into_iter().flat_map(|old| old.needs.readable()).filter_map(reach).collect();
    for need in new.needs.readable().filter_map(reach).filter(|need| !before.contains(need)) {
        notices.add(at, "/needs", format_args!("{} now needs {need}", quoted(&new.id)));
    }
    let level = |offering: &Offering| offering.reporting.get().map(|reporting| reporting.level);
    if level(new) < old.and_then(level) {
        notices.add(at, "/reporting", format_args!("{} now reports less", quoted(&new.id)));
    }
}
