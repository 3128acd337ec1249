//! One offering, as a person is shown it.

use std::collections::HashMap;

use agent_descriptor_model::{
    Delivers, Input, Modes, Need, Offering, Output, Price, PriceModel, Reporting, ReportingLevel,
    Revisions, Scope, Stated, When,
};

use super::{
    bounds,
    outline::{Entry, Group, NOT_STATED, Row, Style, joined},
    rows::{self, details},
    trying,
    view::View,
    words,
};
use crate::{
    placement::{Drawing, offering::shown_members, table},
    projector::tree,
};

pub(super) fn group(view: &View, offering: &Offering) -> Group {
    let draw = |drawing| draw(drawing, view, offering);
    let read = tree(offering);
    let rows = shown_members(offering)
        .flat_map(|(member, shown)| rows::as_shown(member, &shown, read.get(member.name()), &draw))
        .collect();
    let sign_in = |need: &Need| {
        let scope = need.scope.text().unwrap_or(NOT_STATED);
        Some(format!(
            "Needs a credential: your sign-in to {} (scope: {scope})",
            need.credential.get()?
        ))
    };
    let sign_ins = offering.needs.readable().filter_map(sign_in);
    let retirement =
        view.published.retirements.get(&offering.id).map(|retirement| format!("It {retirement}"));
    let alerts = bounds::alert(offering).into_iter().chain(sign_ins).chain(retirement).collect();
    let lead = offering.does.get().filter(|_| offering.effective_scope() != Scope::OpenEnded);
    Group { title: offering.name.clone(), lead: lead.cloned(), alerts, rows }
}

fn draw(drawing: Drawing, view: &View, offering: &Offering) -> Vec<Row> {
    let descriptor = &view.descriptor;
    let row = match drawing {
        Drawing::Inputs => return inputs(offering, view.descriptions.get(&offering.id)),
        Drawing::Outputs => {
            let entries =
                offering.outputs.readable().map(|one| (one.working.is_true(), output(one)));
            return two_rows(["You get", "Working pieces"], !offering.outputs.is_silent(), entries);
        }
        Drawing::Needs => Row::list("Needs", Some(&offering.needs), "nothing", need),
        Drawing::Delivers => Row::of("Delivers", offering.delivers.get().map(delivers)),
        Drawing::Reporting => Row::of("Reporting", offering.reporting.get().map(reporting)),
        Drawing::Revisions => match &offering.revisions {
            Stated::Is(revisions) => Row::of("Revisions", priced(offering, revisions)),
            Stated::Absent => Row::text("Revisions", Some("not offered")),
            Stated::Unreadable => Row::of("Revisions", []),
        },
        Drawing::InputModes => Row::of("Input modes", modes(descriptor.input_modes(offering))),
        Drawing::OutputModes => Row::of("Output modes", modes(descriptor.output_modes(offering))),
        Drawing::Scope => bounds::scope(offering),
        Drawing::Workspace => bounds::workspace(offering),
        Drawing::Ceilings => bounds::ceilings(offering),
        Drawing::Example => return trying::example(offering),
        Drawing::Trial => trying::trial(offering),
        _ => return Vec::new(),
    };
    vec![row]
}

/// A `one_of` group is one entry, which stands where its first member does.
fn inputs(offering: &Offering, descriptions: Option<&HashMap<String, String>>) -> Vec<Row> {
    let (mut entries, mut groups) = (Vec::<(bool, Entry)>::new(), HashMap::new());
    for one in offering.inputs.readable() {
        let entry = input(one, descriptions.and_then(|all| all.get(&one.name)));
        let Some(group) = one.one_of.text() else {
            entries.push((one.is_grant(), entry));
            continue;
        };
        let index = *groups.entry(group).or_insert_with(|| {
            entries.push((false, Entry::new(format!("{group}, as any one of:"))));
            entries.len() - 1
        });
        entries[index]
            .1
            .choices
            .push(entry.detail(one.is_grant().then_some("you grant access to it")));
    }
    two_rows(["You send", "You grant"], !offering.inputs.is_silent(), entries.into_iter())
}

/// A row for the ordinary entries of a list, and one for those that are set apart, if there are any.
fn two_rows(
    [ordinary, apart]: [&'static str; 2],
    is_stated: bool,
    entries: impl Iterator<Item = (bool, Entry)>,
) -> Vec<Row> {
    let (mut first, mut second) = (Row::of(ordinary, []), Row::of(apart, []));
    for (is_apart, entry) in entries {
        if is_apart { &mut second } else { &mut first }.entries.push(entry);
    }
    // A list that is stated and has no ordinary entries must not read as silence.
    if first.entries.is_empty() && is_stated {
        first.entries.push(Entry::new("nothing"));
    }
    if second.entries.is_empty() { vec![first] } else { vec![first, second] }
}

fn delivers(delivers: &Delivers) -> Entry {
    let either = |flag: Option<&bool>, yes, no| flag.map(|flag| if *flag { yes } else { no });
    Entry::new(delivers.deliverable.text().unwrap_or("final deliverable not stated"))
        .detail(either(delivers.interim.get(), "with checkpoints", "no checkpoints"))
        .detail(either(delivers.in_resource.get(), "into your resource", "sent back"))
}

fn reporting(reporting: &Reporting) -> Entry {
    let level = match reporting.level {
        ReportingLevel::RecordsOnly => "it keeps records, and sends no reports",
        ReportingLevel::OnChange => "it reports when something changes",
        _ => "it checks in",
    };
    Entry::new(level)
        .detail(reporting.every.get().map(|every| format!("every {}", words::duration(every))))
        .detail(Some("self-declared"))
}

fn input(input: &Input, description: Option<&String>) -> Entry {
    let needed = match (input.one_of.get(), input.required.get()) {
        (Some(_), _) => None,
        (None, Some(true)) => Some("required"),
        (None, Some(false)) => Some("optional"),
        (None, None) => Some("whether required is not stated"),
    };
    let unreadable = [
        input.max_bytes.is_unreadable().then_some("its size limit could not be read"),
        input.accepts.lost_any().then_some("not all the types that it accepts could be read"),
    ];
    Entry::new(&input.name)
        .detail(Some(&input.kind))
        .detail(needed)
        .detail(input.max_bytes.get().map(|most| format!("at most {}", words::size(*most))))
        .detail(
            joined(input.via.readable(), " or ").map(|via| format!("by {}", words::spoken(&via))),
        )
        .detail(joined(input.fields.readable(), ", ").map(|fields| format!("reads {fields}")))
        .with_details(details(table::of::<Input>(), &tree(input)))
        .detail(description.filter(|_| input.about.is_silent()))
        .caution(joined(unreadable.into_iter().flatten(), "; "))
}

fn output(output: &Output) -> Entry {
    let when = output
        .when
        .get()
        .map(|when| if *when == When::Standing { "kept up across tasks" } else { "for each task" });
    Entry::new(&output.name)
        .detail(Some(&output.kind))
        .detail(when)
        .with_details(details(table::of::<Output>(), &tree(output)))
}

fn need(need: &Need) -> Entry {
    let entry = match (need.credential.get(), need.resource.get(), need.file.get()) {
        (Some(service), ..) => Entry::new(format!("a sign-in to {service}"))
            .detail(need.scope.get())
            .caution(Some("credential")),
        (_, Some(resource), _) => Entry::new(resource)
            .detail(Some(format!("access: {}", need.access.text().unwrap_or(NOT_STATED)))),
        (.., Some(file)) => Entry::new("a file").detail(Some(file)),
        _ => Entry::new(need.text.text().unwrap_or_default()),
    };
    entry.with_details(details(table::of::<Need>(), &tree(need)))
}

fn modes(modes: Option<Modes>) -> Option<Entry> {
    let modes = modes?;
    Some(
        Entry::styled(Style::Code, joined(&modes.types, ", ")?)
            .caution((!modes.complete).then_some("more could not be read")),
    )
}

fn priced(offering: &Offering, revisions: &Revisions) -> Vec<Entry> {
    let included = revisions.included.get().map(|included| {
        Entry::new(format!("{} included", included.count))
            .detail(Some(format!("within {} days of the first delivery", included.window_days)))
    });
    let flat =
        revisions.flat.get().map(|flat| Entry::new("any revision").detail(Some(price(flat))));
    let steps = revisions.steps.readable().map(|priced| {
        let name = offering
            .steps
            .readable()
            .find(|step| step.id == priced.id)
            .and_then(|step| step.name.get());
        Entry::new(format!("redo “{}”", name.unwrap_or(&priced.id)))
            .detail(Some(priced.price.get().map_or("price not stated".into(), price)))
    });
    included.into_iter().chain(flat).chain(steps).collect()
}

fn price(price: &Price) -> String {
    match (price.model, price.amount_micro.get(), price.currency.get()) {
        (PriceModel::Free, ..) => "free".into(),
        (PriceModel::Flat, Some(micro), Some(currency)) => currency.amount(*micro),
        (model, ..) => format!("metered ({})", words::spoken(model.as_str())),
    }
}
