//! The members of edition 0.42 that bound a request, where it takes code to compare them. The member
//! table marks these `InCode`.

use std::collections::{BTreeMap, HashSet};

use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_model::{
    Descriptor, InputLimit, Offering, ResourceAccess, Scope, Starter, Stated, Trial, TrialShape,
};

use super::{
    notices::Notices,
    pairing::{At, matched, only_in},
};
use crate::boundary::Workspaces;

pub(super) fn compare(notices: &mut Notices<'_>, old: &Descriptor, new: &Descriptor) {
    let root = At::default();
    let workspaces = [old, new].map(Workspaces::new);
    // To state a system's access for the first time gains nothing.
    let promised = Workspaces::filled_from(old, new);
    let mut stated =
        old.offerings.readable().map(|offering| !offering.authority.is_silent()).peekable();
    let was_all_authority_stated = stated.peek().is_some() && stated.all(|is_stated| is_stated);
    for (at, was, is) in
        matched(&root.member("/offerings"), &old.offerings, &new.offerings, |offering| &offering.id)
    {
        let Some(is) = is.filter(|_| !old.offerings.is_silent()) else { continue };
        scope(notices, &at, was, is);
        if was.is_none() {
            let reach = workspaces[1].of(is).unwrap_or_default();
            workspace(notices, &at, &is.id, [Some(Reach::new()), Some(reach)], None);
            if was_all_authority_stated && is.authority.is_silent() {
                notices.weakens(
                    &at,
                    "",
                    format_args!("the new offering {} states no `authority`", quoted(&is.id)),
                );
            }
        }
        if let Some(was) = was {
            let reaches = [workspaces[0].of(was), workspaces[1].of(is)];
            workspace(notices, &at, &is.id, reaches, promised.of(was));
            starters(notices, &at, was, is);
            if let Some(before) = was.trial.get() {
                for smaller in trial(before, is.trial.get()) {
                    notices.breaks(
                        &at,
                        "/trial",
                        format_args!("the trial of {} {smaller}", quoted(&is.id)),
                    );
                }
            }
        }
    }
    for (at, was, is) in
        matched(&root.member("/can_use"), &old.can_use, &new.can_use, |entry| entry.schema.as_str())
    {
        let may_be_required =
            |required: &Stated<bool>| required.is_true() || required.is_unreadable();
        if let Some(is) = is.filter(|is| may_be_required(&is.required))
            && !was.is_some_and(|was| may_be_required(&was.required))
        {
            let schema = quoted(is.schema.as_str());
            notices.breaks(
                &at,
                "",
                format_args!("a job is now refused without material of {schema}"),
            );
        }
    }
}

fn scope(notices: &mut Notices<'_>, at: &At, old: Option<&Offering>, new: &Offering) {
    let (id, is) = (quoted(&new.id), new.effective_scope());
    match old.map(Offering::effective_scope) {
        None if is > Scope::TaskSpecific => {
            notices.weakens(at, "/scope", format_args!("the new offering {id} is `{is}`"));
        }
        Some(was) if is > was => {
            notices.weakens(at, "/scope", format_args!("{id} went from `{was}` to `{is}`"));
        }
        Some(was) if is < was => {
            let message =
                format!("{id} went from `{was}` to `{is}`, and may refuse work that it took");
            notices.breaks(at, "/scope", message);
        }
        _ => {}
    }
}

type Reach<'d> = BTreeMap<&'d str, ResourceAccess>;

/// `promised` is the most that the old version may have reached.
fn workspace(
    notices: &mut Notices<'_>,
    at: &At,
    id: &str,
    [old, new]: [Option<Reach<'_>>; 2],
    promised: Option<Reach<'_>>,
) {
    let beyond = |reach: &Reach<'_>, other: &Reach<'_>| -> Vec<_> {
        let wider = reach.iter().filter(|(name, access)| other.get(*name) < Some(*access));
        wider.map(|(name, access)| format!("{name}: {access}")).collect()
    };
    let id = quoted(id);
    match (old, new) {
        (None, None) => {}
        (None, Some(_)) => {
            notices.breaks(at, "/workspace", format_args!("{id} now limits its workspace"));
        }
        (Some(_), None) => {
            notices.weakens(at, "/workspace", format_args!("{id} no longer limits its workspace"));
        }
        (Some(old), Some(new)) => {
            let (lost, gained) = (beyond(&old, &new), beyond(&new, &promised.unwrap_or_default()));
            if !lost.is_empty() {
                notices.breaks(
                    at,
                    "/workspace",
                    format_args!("the workspace of {id} loses {}", listed(lost)),
                );
            }
            if !gained.is_empty() {
                notices.weakens(
                    at,
                    "/workspace",
                    format_args!("the workspace of {id} gains {}", listed(gained)),
                );
            }
        }
    }
}

/// Pages offer a silent offering to people, so naming only agents takes that away.
fn starters(notices: &mut Notices<'_>, at: &At, old: &Offering, new: &Offering) {
    let mut lost = only_in(&old.started_by, &new.started_by, AsRef::as_ref);
    let is_for_people = new.started_by.readable().any(|starter| *starter == Starter::Person);
    if old.started_by.is_silent() && !new.started_by.is_silent() && !is_for_people {
        lost.push(Starter::Person.as_str());
    }
    if !lost.is_empty() {
        let message = format!("{} is no longer started by {}", quoted(&new.id), listed(lost));
        notices.breaks(at, "/started_by", message);
    }
}

/// Each way in which a trial gives less than it did.
fn trial(old: &Trial, new: Option<&Trial>) -> Vec<String> {
    let Some(new) = new else { return vec!["is gone".into()] };
    let [was, is] =
        [old, new].map(|trial| trial.shape.get().cloned().unwrap_or_else(TrialShape::new));
    let mut smaller = Vec::new();
    let mut compare = |name: &str, was: &Stated<u64>, is: &Stated<u64>| {
        if let Some(is) = is.get().filter(|is| was.get().is_none_or(|was| *is < was)) {
            smaller.push(format!("now has {name} at {is}"));
        }
    };
    for ((name, was), (_, is)) in old.limits.counts().into_iter().zip(new.limits.counts()) {
        compare(&format!("`{name}`"), was, is);
    }
    compare("`live_seconds`", &was.live_seconds, &is.live_seconds);
    compare("`keeps_days`", &was.keeps_days, &is.keeps_days);
    let unlimited = InputLimit::new();
    let before: BTreeMap<_, _> =
        was.inputs.readable().filter_map(|input| Some((&input.name, input.limit.get()?))).collect();
    for input in is.inputs.readable() {
        let limits = [before.get(&input.name).copied(), input.limit.get()];
        let [was, is] = limits.map(|limit| limit.unwrap_or(&unlimited).measures());
        for ((measure, was), (_, is)) in was.into_iter().zip(is) {
            compare(&format!("`{measure}` of {}", quoted(&input.name)), was, is);
        }
    }
    if new.who > old.who {
        smaller.push(format!("is now only for `{}`", new.who));
    }
    let omitted: HashSet<_> = was.omits.readable().collect();
    let newly_omitted = is.omits.readable().filter(|output| !omitted.contains(output));
    smaller.extend(newly_omitted.map(|output| format!("now omits {}", quoted(output))));
    if is.marked.is_true() && !was.marked.is_true() {
        smaller.push("now marks its result".into());
    }
    smaller
}
