//! The top of the page: what a buyer needs before deciding to read on.

use std::collections::BTreeSet;

use agent_descriptor_checker::SignatureState;
use agent_descriptor_model::{Authority, Descriptor, Input, Offering, Scope, SystemAccess};

use super::{
    bounds,
    outline::{Entry, Row, joined},
    view::View,
};

/// Who signed it, and what it can be hired for.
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
    let on_offer =
        descriptor.offerings.readable().filter(|one| !view.published.has_retired(&one.id));
    let offerings = few(on_offer.map(|offering| offering.name.as_str()));
    let nothing = descriptor.offerings.get().map(|_| "nothing".to_owned());
    vec![Row::of("Signed by", [signer]), Row::text("Hire it for", offerings.or(nothing))]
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
