//! An offering's scope and what bounds it, as a person is shown them.
//!
//! Only a deployment record could show that a bound is enforced. We hold none, so each is the
//! operator's word.

use agent_descriptor_model::{
    Authority, Ceiling, DecidedBy, JobCeilings, MoneyCeiling, Offering, Scope, Stated, Workspace,
};

use super::outline::{Entry, NOT_STATED, Row};

/// What a reader must not miss about an open offering.
pub(super) fn alert(offering: &Offering) -> Option<String> {
    match (offering.effective_scope(), offering.focus.get()) {
        (Scope::TaskSpecific, _) => None,
        (Scope::OpenWithFocus, Some(focus)) => {
            Some(format!("Open: it takes any instruction in the field of {focus}"))
        }
        _ => Some("Open-ended: it takes any instruction, and what it can do is not shown".into()),
    }
}

pub(super) fn scope(offering: &Offering) -> Row {
    let scope = offering.effective_scope();
    let meaning = match scope {
        Scope::TaskSpecific => "only the job described",
        Scope::OpenWithFocus => "any instruction in one field",
        _ => "any instruction",
    };
    let is_assumed = scope == Scope::OpenEnded && offering.scope.text() != Some(scope.as_str());
    let caution = is_assumed.then_some("read so, because its scope or focus is not understood");
    Row::of("Scope", [Entry::new(scope).detail(Some(meaning)).caution(caution)])
}

pub(super) fn workspace(offering: &Offering) -> Row {
    let entry = |place: &Workspace| {
        let system = place.system.get().map(|system| format!("the system “{system}”"));
        let mut names = place.kind.get().cloned().into_iter().chain(system);
        // A system's own access applies to it.
        let access = place.access.text().or(place.system.is_silent().then_some(NOT_STATED));
        Entry::new(names.next().unwrap_or_default())
            .detail(names.next())
            .detail(access.map(|access| format!("access: {access}")))
            .detail(place.purpose.get())
    };
    Row::list("Works in", Some(&offering.workspace), "nothing of yours", entry)
}

/// Whether the offering may pay others, or is open and does not rule that out, with no ceiling on it.
pub(super) fn may_spend_without_a_ceiling(offering: &Offering) -> bool {
    let is_unbounded = is_open(offering) && offering.authority.complete().is_none();
    (may(offering, Authority::SpendsMoney) || is_unbounded)
        && offering.ceilings.get().is_none_or(|ceilings| ceilings.spend_per_job.is_silent())
}

fn is_open(offering: &Offering) -> bool {
    offering.effective_scope() != Scope::TaskSpecific
}

fn may(offering: &Offering, authority: Authority) -> bool {
    offering.authority.readable().any(|word| *word == authority)
}

/// Each stated ceiling, then each missing one that a reader would look for.
pub(super) fn ceilings(offering: &Offering) -> Row {
    let none = JobCeilings::new();
    let (ceilings, is_open) = (offering.ceilings.get().unwrap_or(&none), is_open(offering));
    if offering.ceilings.is_unreadable() {
        return Row::of(
            "Each job",
            [Entry::new("its ceilings").caution(Some("could not be read"))],
        );
    }
    let (sends, spends) =
        (may(offering, Authority::SendsMessages), may(offering, Authority::SpendsMoney));
    let missing = [
        ("its time", "job_seconds", is_open && ceilings.job_seconds.is_absent()),
        (
            "its messages",
            "messages_per_job",
            (is_open || sends) && ceilings.messages_per_job.is_absent(),
        ),
        ("its running costs", "cost_per_job", is_open && ceilings.cost_per_job.is_absent()),
        (
            "what it spends",
            "spend_per_job",
            (is_open || spends) && ceilings.spend_per_job.is_absent(),
        ),
    ];
    let missing =
        missing.into_iter().filter(|(.., is_missing)| *is_missing).map(|(what, member, _)| {
            Entry::new(format!("a ceiling on {what} is {NOT_STATED}")).detail(Some(member))
        });
    Row::of("Each job", each_ceiling(ceilings).into_iter().chain(missing))
}

fn each_ceiling(ceilings: &JobCeilings) -> Vec<Entry> {
    let count = |ceiling: &Ceiling| {
        (ceiling.to_string(), ceiling.decided_by.text().and_then(DecidedBy::from_word))
    };
    let money =
        |ceiling: &MoneyCeiling| (ceiling.most.to_string(), ceiling.decided_by.get().copied());
    let entries = [
        ceiling("seconds", &ceilings.job_seconds, count),
        ceiling("messages", &ceilings.messages_per_job, count),
        ceiling("in running costs", &ceilings.cost_per_job, money),
        ceiling("paid to others", &ceilings.spend_per_job, money),
    ];
    entries.into_iter().flatten().collect()
}

fn ceiling<T>(
    unit: &str,
    ceiling: &Stated<T>,
    parts: impl Fn(&T) -> (String, Option<DecidedBy>),
) -> Option<Entry> {
    if ceiling.is_unreadable() {
        return Some(Entry::new(unit).caution(Some("its ceiling could not be read")));
    }
    let (most, decided_by) = parts(ceiling.get()?);
    let held = decided_by.map_or("what decides it is not stated".into(), |decider| {
        format!("decided by a {decider}, on the operator's word")
    });
    Some(Entry::new(format!("at most {most} {unit}")).detail(Some(held)))
}
