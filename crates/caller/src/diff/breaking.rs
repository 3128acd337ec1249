//! The changes after which a request that fitted may fail, where several members bear on each other.
//! The member table marks these `InCode`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use agent_descriptor_checker::json::Number;
use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_model::{
    Access, Admission, Descriptor, Input, Offering, Range, RunConfig, Scheme, Setting, SettingKind,
    SettingValue,
};

use super::{
    notices::Notices,
    pairing::{At, matched, only_in},
};

pub(super) fn compare(notices: &mut Notices<'_>, old: &Descriptor, new: &Descriptor) {
    let root = At::default();
    for (at, was, is) in
        matched(&root.member("/offerings"), &old.offerings, &new.offerings, |offering| &offering.id)
    {
        match (was, is) {
            (Some(was), None) => {
                notices.breaks(&at, "", format_args!("the offering {} is gone", quoted(&was.id)));
            }
            (Some(was), Some(is)) => offering(notices, &at, was, is),
            _ => {}
        }
    }

    let nothing = RunConfig::new();
    let [was, is] = [old, new].map(|descriptor| descriptor.run_config.get().unwrap_or(&nothing));
    for (at, was, is) in
        matched(&root.member("/run_config/settings"), &was.settings, &is.settings, |setting| {
            &setting.name
        })
    {
        let Some(was) = was else { continue };
        if let Some(narrowing) = is.map_or(Some("is gone".into()), |is| narrowing(was, is)) {
            notices.breaks(&at, "", format_args!("the setting {} {narrowing}", quoted(&was.name)));
        }
    }
    let unstated = Access::new();
    access(notices, old.access.get().unwrap_or(&unstated), new.access.get().unwrap_or(&unstated));
}

fn access(notices: &mut Notices<'_>, old: &Access, new: &Access) {
    let root = At::default();
    if let Some(admission) = new
        .admission
        .get()
        .filter(|new| **new != Admission::Open && old.admission.get() == Some(&Admission::Open))
    {
        notices.breaks(
            &root,
            "/access/admission",
            format_args!("admission went from open to {admission}"),
        );
    }
    if new.schemes.readable().next().is_none() {
        return;
    }
    if old.schemes.get().is_some_and(agent_descriptor_model::List::is_empty) {
        notices.breaks(&root, "/access/schemes", "a caller must now present identity");
    }
    for (at, was, is) in
        matched(&root.member("/access/schemes"), &old.schemes, &new.schemes, |scheme| &scheme.id)
    {
        let presented = |scheme: &Scheme| {
            (scheme.kind, scheme.location.clone(), scheme.name.clone(), scheme.scheme.clone())
        };
        if let Some(was) = was.filter(|was| is.map(presented) != Some(presented(was))) {
            notices.breaks(
                &at,
                "",
                format_args!("the scheme {} is gone, or takes something else", quoted(&was.id)),
            );
        }
    }
}

fn offering(notices: &mut Notices<'_>, at: &At, old: &Offering, new: &Offering) {
    let id = quoted(&old.id);
    for (at, was, is) in
        matched(&at.member("/outputs"), &old.outputs, &new.outputs, |output| &output.name)
    {
        let Some(was) = was else { continue };
        let mut add = |member, what: &str| {
            notices.breaks(
                &at,
                member,
                format_args!("the output {} of {id} {what}", quoted(&was.name)),
            );
        };
        match is {
            None => add("", "is gone"),
            Some(is) if was.when.get().zip(is.when.get()).is_some_and(|(was, is)| was != is) => {
                add("/when", "is produced at another time");
            }
            Some(_) => {}
        }
    }
    for (at, was, is) in
        matched(&at.member("/inputs"), &old.inputs, &new.inputs, |input| &input.name)
    {
        let Some(was) = was else { continue };
        for (member, what) in is.map_or_else(|| vec![("", "is gone".into())], |is| input(was, is)) {
            notices.breaks(
                &at,
                member,
                format_args!("the input {} of {id} {what}", quoted(&was.name)),
            );
        }
    }

    // An old request has a member of each old demand. It meets a new demand only if that covers one of them.
    let old_demands = demands(old);
    let by_member: HashMap<_, _> =
        old_demands.iter().filter_map(|(_, names)| Some((*names.first()?, names))).collect();
    for (index, names) in demands(new) {
        if !names
            .iter()
            .any(|name| by_member.get(name).is_some_and(|demand| demand.is_subset(&names)))
        {
            let what = if names.len() == 1 { "the input" } else { "one of the inputs" };
            let at =
                At { old: format!("{}/inputs", at.old), new: format!("{}/inputs/{index}", at.new) };
            notices.breaks(&at, "", format_args!("{id} now requires {what} {}", listed(&names)));
        }
    }
}

/// Each set of inputs of which a request must have one, with the index of its first member.
pub(super) fn demands(offering: &Offering) -> Vec<(usize, BTreeSet<&str>)> {
    let (mut demands, mut groups) = (Vec::new(), BTreeMap::new());
    for (index, input) in offering.inputs.indexed() {
        match input.one_of.text() {
            Some(group) => {
                let (_, names) = groups.entry(group).or_insert((index, BTreeSet::new()));
                names.insert(input.name.as_str());
            }
            None if input.required.is_true() || input.required.is_unreadable() => {
                demands.push((index, BTreeSet::from([input.name.as_str()])));
            }
            None => {}
        }
    }
    demands.extend(groups.into_values());
    demands
}

fn input(old: &Input, new: &Input) -> Vec<(&'static str, String)> {
    let mut changes = Vec::new();
    if let Some(most) =
        new.max_bytes.get().filter(|most| old.max_bytes.get().is_none_or(|before| *most < before))
    {
        changes.push(("/max_bytes", format!("is now limited to {most} bytes")));
    }
    if new.max_bytes.is_unreadable() && !old.max_bytes.is_unreadable() {
        changes.push(("/max_bytes", "now has a limit that cannot be read".into()));
    }
    if old.is_grant() != new.is_grant() {
        changes.push((
            "",
            if new.is_grant() { "is now granted, not sent" } else { "is now sent, not granted" }
                .into(),
        ));
    }
    if old.is_grant() && old.via.is_absent() && !new.via.is_absent() {
        changes.push(("/via", format!("is now granted only by {}", listed(new.via.readable()))));
    }
    let dropped = only_in(&old.via, &new.via, AsRef::as_ref);
    if !dropped.is_empty() && !new.via.is_silent() {
        changes.push(("/via", format!("is no longer granted by {}", listed(dropped))));
    }
    changes
}

fn narrowing(old: &Setting, new: &Setting) -> Option<String> {
    let kept: HashSet<_> = new.allowed.readable().map(ToString::to_string).collect();
    let dropped: Vec<_> = old
        .allowed
        .readable()
        .map(ToString::to_string)
        .filter(|value| !kept.contains(value))
        .collect();
    let (was_rule, is_rule) = (old.kind == SettingKind::Rule, new.kind == SettingKind::Rule);
    Some(match (&old.default, &new.default) {
        (was, is) if was.type_name() != is.type_name() => format!("now takes {}", is.type_name()),
        _ if old.multiple.is_true() != new.multiple.is_true() => {
            format!(
                "now takes {}",
                if new.multiple.is_true() { "several values" } else { "one value" }
            )
        }
        _ if is_range_narrower(old, new) => match new.range.get() {
            Some(range) => format!("now has a narrower range: {range}"),
            None => "now has a range that cannot be read".into(),
        },
        _ if old.job_may_set.is_true() && !new.job_may_set.is_true() => {
            "can no longer be set by a job".into()
        }
        _ if !new.allowed.is_silent() && old.allowed.is_silent() => {
            "now takes only the values on a list".into()
        }
        _ if !new.allowed.is_silent() && !dropped.is_empty() => {
            format!("no longer allows {}", listed(dropped))
        }
        (SettingValue::Number(was), SettingValue::Number(is))
            if is_rule && (!was_rule || is.as_f64() < was.as_f64()) =>
        {
            format!("now has a ceiling of {is}")
        }
        (SettingValue::Flag(was), SettingValue::Flag(false)) if is_rule && (!was_rule || *was) => {
            "can no longer be turned on".into()
        }
        _ => return None,
    })
}

fn is_range_narrower(old: &Setting, new: &Setting) -> bool {
    let (Some(is), SettingValue::Number(old_default), SettingValue::Number(default)) =
        (new.range.get(), &old.default, &new.default)
    else {
        return new.range.is_unreadable() && !old.range.is_unreadable();
    };
    let was = old.range.get().cloned().unwrap_or_else(Range::new);
    let lowest = was.min.get().map_or(f64::MIN, Number::as_f64);
    let highest = was.max.get().map_or(f64::MAX, Number::as_f64);
    // If two neighbouring old values are on the new steps, all are.
    let keeps_the_steps = is.step.is_silent()
        || was.step.get().is_some_and(|step| {
            let first = was.min.get().unwrap_or(old_default).as_f64();
            [first, first + step.as_f64()]
                .iter()
                .all(|value| is.is_on_a_step(*value, default.as_f64()))
        });
    !(is.contains(lowest) && is.contains(highest) && keeps_the_steps)
}
