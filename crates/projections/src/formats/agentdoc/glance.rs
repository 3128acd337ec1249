//! The top of the page: what a buyer needs before deciding to read on.

use std::collections::{BTreeMap, BTreeSet};

use agent_descriptor_checker::SignatureState;
use agent_descriptor_model::{Authority, Descriptor, Input, Offering, Scope, SystemAccess};

use super::{
    bounds,
    outline::{Entry, Row, joined},
    view::View,
};

/// So many offerings have their needs at the top.
const MOST_NEEDS: usize = 2;

/// Who signed it, what it can be hired for, and what that needs.
pub(super) fn rows(view: &View) -> Vec<Row> {
    let descriptor = &view.descriptor;
    let is_signed =
        view.sources.first().is_some_and(|own| own.signature == SignatureState::Verified);
    let signer = match descriptor.subject.get() {
        None => Entry::new("nobody: this is a draft"),
        Some(_) if !is_signed => Entry::new("nobody").caution(Some("unsigned")),
        Some(subject) => {
            let key = format!("key {}…", &subject.id[..subject.id.floor_char_boundary(12)]);
            match subject.handle.get() {
                Some(handle) => Entry::new(handle).detail(Some(key)),
                None => Entry::new(key),
            }
            .detail(Some("the signature holds"))
        }
    };
    let on_offer: Vec<_> = descriptor
        .offerings
        .readable()
        .filter(|one| !view.published.has_retired(&one.id))
        .collect();
    let offerings = few(on_offer.iter().map(|offering| offering.name.as_str()));
    let nothing = descriptor.offerings.get().map(|_| "nothing".to_owned());
    let mut rows =
        vec![Row::of("Signed by", [signer]), Row::text("Hire it for", offerings.or(nothing))];
    rows.extend((!on_offer.is_empty()).then(|| needs(&on_offer)));
    rows
}

fn needs(offerings: &[&Offering]) -> Row {
    let entry = |offering: &&Offering| {
        let purpose = (offerings.len() > 1).then(|| format!("for {}", offering.name));
        Entry::new(required_inputs(offering)).detail(purpose)
    };
    let others = offerings.len().checked_sub(MOST_NEEDS).filter(|others| *others > 0);
    let others = others.map(|others| Entry::new(format!("see below for {others} more")));
    Row::of("It needs", offerings.iter().take(MOST_NEEDS).map(entry).chain(others))
}

/// An input that is not said to be optional may be needed, so it is among them.
fn required_inputs(offering: &Offering) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for input in offering.inputs.readable() {
        let Some(group) = input.one_of.text() else { continue };
        let all = groups.entry(group).or_default();
        all.push(if all.len() < 2 {
            format!("{} ({})", input.name, input.kind)
        } else {
            "another".into()
        });
    }
    let needed = |input: &Input| match (input.one_of.text(), input.required.get()) {
        (Some(group), _) => {
            groups.remove(group).and_then(|all| joined(all.into_iter().take(3), " or "))
        }
        (None, Some(true)) => Some(format!("{} ({})", input.name, input.kind)),
        (None, Some(false)) => None,
        (None, None) => Some(format!("perhaps {} ({})", input.name, input.kind)),
    };
    let mut names: Vec<_> = offering.inputs.readable().filter_map(needed).collect();
    names.extend(offering.inputs.lost_any().then(|| "an input that could not be read".into()));
    let none = if offering.inputs.is_silent() { "inputs not stated" } else { "no required input" };
    few(names.iter().map(String::as_str)).unwrap_or_else(|| none.into())
}

/// What can harm the reader, a line for each sort of harm however many offerings there are.
pub(super) fn alerts(view: &View) -> Vec<String> {
    let descriptor = &view.descriptor;
    let offerings = || descriptor.offerings.readable();
    let with_scope = |scope| {
        let has_it = |offering: &&Offering| offering.effective_scope() == scope;
        few(offerings().filter(has_it).map(|offering| offering.name.as_str()))
    };
    let sign_ins = offerings()
        .flat_map(|offering| offering.needs.readable())
        .filter_map(|need| need.credential.text());
    let grants = offerings()
        .flat_map(|offering| offering.inputs.readable())
        .filter(|input| input.is_grant());
    let (changed, reached): (Vec<_>, Vec<_>) =
        grants.partition(|input| input.access.get() > Some(&SystemAccess::Read));
    let names = |inputs: Vec<&Input>| few(inputs.into_iter().map(|input| input.name.as_str()));
    let spenders = offerings().filter(|offering| bounds::may_spend_without_a_ceiling(offering));
    let alerts = [
        view.published.notice(false),
        view.published.reach.listing_out_of_date.then(|| {
            "The listing is out of date: it names another version, so the addresses may have changed"
                .to_owned()
        }),
        few(sign_ins).map(|services| format!("Needs your sign-in to {services}")),
        names(changed).map(|inputs| format!("Needs access to change your {inputs}")),
        names(reached).map(|inputs| format!("Needs access to your {inputs}")),
        with_scope(Scope::OpenEnded).map(|names| format!("Takes any instruction: {names}")),
        with_scope(Scope::OpenWithFocus)
            .map(|names| format!("Takes any instruction in its field: {names}")),
        authority(descriptor),
        few(spenders.map(|offering| offering.name.as_str()))
            .map(|names| format!("States no ceiling on what a job may spend: {names}")),
        view.sources
            .iter()
            .any(|source| !source.disagreements.is_empty())
            .then(|| "Another source disagrees with the Descriptor".to_owned()),
    ];
    alerts.into_iter().flatten().collect()
}

fn authority(descriptor: &Descriptor) -> Option<String> {
    let offerings = || descriptor.offerings.readable();
    let words: BTreeSet<_> =
        offerings().flat_map(|offering| offering.authority.readable()).collect();
    let deeds = words.into_iter().rev().map(|word| match word {
        Authority::ReadsFiles => "read files",
        Authority::WritesFiles => "write files",
        Authority::ReadsSystems => "read its systems",
        Authority::UpdatesSystems => "update its systems",
        Authority::TriggersSystems => "set off actions in its systems",
        Authority::RunsCommands => "run commands",
        Authority::ReachesNetwork => "reach the network",
        Authority::SendsMessages => "send messages",
        Authority::SpendsMoney => "spend money",
        other => other.as_str(),
    });
    let is_unknown = offerings().any(|offering| offering.authority.is_unreadable());
    let unknown = is_unknown.then_some("use an authority that could not be read");
    joined(deeds.chain(unknown), ", ").map(|deeds| format!("May {deeds}"))
}

/// The first few names, each once, and how many others there are.
fn few<'n>(names: impl Iterator<Item = &'n str>) -> Option<String> {
    const SHOWN: usize = 4;
    let mut seen = BTreeSet::new();
    let names: Vec<_> = names.filter(|name| seen.insert(*name)).collect();
    let first = joined(names.iter().take(SHOWN), ", ")?;
    Some(match names.len().saturating_sub(SHOWN) {
        0 => first,
        others => format!("{first} and {others} more"),
    })
}
