//! An offering's example and its trial, as a person is shown them.

use agent_descriptor_model::{
    InputLimit, Map, Offering, Sample, Stated, Trial, TrialAudience, TrialInput, TrialShape,
};

use super::outline::{Entry, Row, joined};

pub(super) fn example(offering: &Offering) -> Vec<Row> {
    let Some(example) = offering.example.get() else { return Vec::new() };
    let given = example.inputs.get().into_iter().flat_map(Map::entries);
    let mut entries: Vec<_> = given.map(|(name, value)| sample(name, value)).collect();
    if entries.is_empty() && !example.inputs.is_silent() {
        entries.push(Entry::new("no input"));
    }
    vec![Row::of("Example", entries), Row::text("A good result", example.good_result.get())]
}

fn sample(name: &str, sample: &Sample) -> Entry {
    match sample {
        Sample::Text(text) => Entry::new(format!("{name}: {text}")),
        Sample::File(file) => {
            let place = file.url.text().or(file.file.text()).unwrap_or_default();
            Entry::new(format!("{name}: {place}"))
                .detail(Some(&file.media_type))
                .detail(file.name.get().map(|name| format!("sent as {name}")))
        }
        _ => Entry::new(name),
    }
}

pub(super) fn trial(offering: &Offering) -> Row {
    let Some(trial) = offering.trial.get() else {
        let caution = offering.trial.is_unreadable().then_some("its terms could not be read");
        return Row::of("Trial", [Entry::new("not offered").caution(caution)]);
    };
    let differences = trial.shape.get().map(differences).unwrap_or_default();
    Row::of("Trial", [terms(trial)].into_iter().chain(differences.into_iter().map(Entry::new)))
}

fn terms(trial: &Trial) -> Entry {
    let who = match trial.who {
        TrialAudience::Anyone => "for anyone",
        TrialAudience::SignedIn => "for those who are signed in",
        _ => "for those whose identity has been checked",
    };
    let at_most =
        |count: &Stated<u64>, per| count.get().map(|count| format!("at most {count} {per}"));
    Entry::new(who)
        .detail(at_most(&trial.limits.per_requester_per_day, "a day for each requester"))
        .detail(at_most(&trial.limits.per_requester_ever, "ever for each requester"))
        .detail(at_most(&trial.limits.per_day, "a day in all"))
}

fn differences(shape: &TrialShape) -> Vec<String> {
    let marked = |marked: &bool| if *marked { "marked" } else { "not marked" };
    let others = [
        joined(shape.omits.readable(), ", ").map(|outputs| format!("leaves out {outputs}")),
        shape.live_seconds.get().map(|seconds| format!("a live session lasts {seconds} seconds")),
        shape.keeps_days.get().map(|days| format!("the result is kept {days} days")),
        shape.marked.get().map(|flag| format!("the result is {} as a trial's", marked(flag))),
    ];
    shape.inputs.readable().map(smaller).chain(others.into_iter().flatten()).collect()
}

fn smaller(input: &TrialInput) -> String {
    let measure = |(name, most): (&str, &Stated<u64>)| {
        let unit = if name == "max_chars" { "characters" } else { name.trim_start_matches("max_") };
        let most = *most.get()?;
        Some(format!("{most} {}", if most == 1 { unit.trim_end_matches('s') } else { unit }))
    };
    let measures = input.limit.get().into_iter().flat_map(InputLimit::measures);
    match joined(measures.filter_map(measure), ", ") {
        Some(most) => format!("takes at most {most} of {}", input.name),
        None => format!("takes {}, with no limit stated", input.name),
    }
}
