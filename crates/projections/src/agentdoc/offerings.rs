//! One offering, as a person is shown it.

use agent_descriptor_model::{
    Descriptor, Input, Modes, Need, Offering, Output, Price, PriceModel, Revisions, When,
};

use super::outline::{Entry, Group, NOT_STATED, Row, Style, joined};

pub(super) fn group(descriptor: &Descriptor, offering: &Offering) -> Group {
    let is_grant = |input: &&Input| input.is_grant();
    let inputs = || offering.inputs.readable();
    let outputs = |working| {
        offering
            .outputs
            .readable()
            .filter(move |output| output.working.is_true() == working)
            .map(output)
    };

    let mut rows = vec![Row::of("Id", [Entry::styled(Style::Code, &offering.id)])];
    // A row that is stated and has no entries of its sort must not read as silence.
    let or_nothing = |mut entries: Vec<Entry>, is_stated: bool| {
        entries.extend((entries.is_empty() && is_stated).then(|| Entry::new("nothing")));
        entries
    };
    rows.push(Row::of(
        "You send",
        or_nothing(
            inputs().filter(|one| !is_grant(one)).map(input).collect(),
            !offering.inputs.is_silent(),
        ),
    ));
    if inputs().any(|one| is_grant(&one)) {
        rows.push(Row::of("You grant", inputs().filter(is_grant).map(input)));
    }
    rows.push(Row::of(
        "You get",
        or_nothing(outputs(false).collect(), !offering.outputs.is_silent()),
    ));
    if outputs(true).next().is_some() {
        rows.push(Row::of("Working pieces", outputs(true)));
    }
    rows.extend([
        Row::list("Needs", Some(&offering.needs), "nothing", need),
        Row::of(
            "Delivers",
            offering.delivers.get().map(|delivers| {
                let either =
                    |flag: Option<&bool>, yes, no| flag.map(|flag| if *flag { yes } else { no });
                Entry::new(delivers.deliverable.text().unwrap_or("final deliverable not stated"))
                    .detail(either(delivers.interim.get(), "with checkpoints", "no checkpoints"))
                    .detail(either(delivers.in_resource.get(), "into your resource", "sent back"))
            }),
        ),
        Row::of(
            "Reporting",
            offering.reporting.get().map(|reporting| {
                Entry::new(reporting.level)
                    .detail(reporting.every.get().map(|every| format!("every {every}")))
                    .detail(Some("self-declared"))
            }),
        ),
        Row::list("How it works", Some(&offering.steps), "no steps", |step| {
            Entry::new(step.name.get().unwrap_or(&step.id)).detail(step.does.get())
        }),
        Row::of(
            "Revisions",
            offering.revisions.get().map_or_else(
                || {
                    vec![Entry::new(if offering.revisions.is_absent() {
                        "not offered"
                    } else {
                        NOT_STATED
                    })]
                },
                |revisions| priced(offering, revisions),
            ),
        ),
        Row::of("Input modes", modes(descriptor.input_modes(offering))),
        Row::of("Output modes", modes(descriptor.output_modes(offering))),
    ]);
    let sign_in = |need: &Need| {
        let scope = need.scope.text().unwrap_or(NOT_STATED);
        Some(format!(
            "Needs a credential: your sign-in to {} (scope: {scope})",
            need.credential.get()?
        ))
    };
    let alerts = offering.needs.readable().filter_map(sign_in).collect();
    Group { title: offering.name.clone(), lead: offering.does.get().cloned(), alerts, rows }
}

fn input(input: &Input) -> Entry {
    let needed = match (input.one_of.get(), input.required.get()) {
        (Some(group), _) => format!("one of “{group}”"),
        (None, Some(true)) => "required".into(),
        (None, Some(false)) => "optional".into(),
        (None, None) => "whether required is not stated".into(),
    };
    Entry::new(&input.name)
        .detail(Some(&input.kind))
        .detail(Some(needed))
        .detail(input.max_bytes.get().map(|most| format!("at most {most} bytes")))
        .detail(joined(input.via.readable(), " or ").map(|via| format!("by {via}")))
        .detail(joined(input.fields.readable(), ", ").map(|fields| format!("reads {fields}")))
        .caution(input.max_bytes.is_unreadable().then_some("its size limit could not be read"))
}

fn output(output: &Output) -> Entry {
    let when = output
        .when
        .get()
        .map(|when| if *when == When::Standing { "kept up across tasks" } else { "for each task" });
    Entry::new(&output.name).detail(Some(&output.kind)).detail(when)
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
    entry.detail(need.description.get())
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
        (model, ..) => format!("metered ({model})"),
    }
}
