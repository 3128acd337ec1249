//! An offering's `example` (edition 0.42, 6.13.8).

use std::collections::{BTreeMap, HashMap, HashSet};

use agent_descriptor_diagnostics::{Findings, declare_rules, listed, quoted};
use agent_descriptor_json::{Node, Object};
use agent_descriptor_kinds::Kind;
use agent_descriptor_model::{Edition, Input, Location, Offering, Sample, Starter};

use super::{DocumentModes, prose};

declare_rules! {
    /// An offering that a person starts has no `example`.
    ///
    /// Without a request that is known to work, nobody can tell their own mistake from the agent's.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "started_by": ["person"]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "started_by": ["person"],
    /// "example": {"inputs": {}, "good_result": "A sorted list."}}]`
    EXAMPLE_MISSING("example-missing", "6.13 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "add `\"example\": {\"inputs\": {\"NAME\": \"a value\"}, \"good_result\": \"One sentence.\"}`";

    /// Under edition 0.42, an offering has neither `started_by` nor `example`.
    ///
    /// Pages offer it to people all the same.
    ///
    /// Example: an offering that says nothing of who starts it.
    ///
    /// Use instead: an `example`, or a `started_by` that has only `agent`.
    EXAMPLE_ADVISED("example-advised", "6.13 of 0.42", Warning, Decides::Never)
        => "add `\"example\": {\"inputs\": {\"NAME\": \"a value\"}, \"good_result\": \"One sentence.\"}`, \
            or `\"started_by\": [\"agent\"]` if no person starts it";

    /// An `example` is not a request that the offering would take.
    ///
    /// It names only the offering's inputs, has each required one and one of each `one_of` group, and gives
    /// a string for a value and an object for a file of a type that is taken.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "inputs": [],
    /// "example": {"inputs": {"topic": "tides"}, "good_result": "A list."}}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "topic", "kind": "text"}],
    /// "example": {"inputs": {"topic": "tides"}, "good_result": "A list."}}]`
    EXAMPLE_UNFIT("example-unfit", "6.13 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "make the example a whole request";
}

pub(crate) fn check(offering: &Offering, node: &Node<'_>, findings: &mut Findings<'_>) {
    if offering.example.is_absent() {
        if offering.started_by.readable().any(|starter| *starter == Starter::Person) {
            findings.report(
                &EXAMPLE_MISSING,
                node,
                "a person starts the offering, and it has no `example`",
            );
        } else if offering.started_by.is_absent() && findings.edition().at_least(Edition::V0_42) {
            findings.report(&EXAMPLE_ADVISED, node, "the offering has no `example`");
        }
        return;
    }
    let (Some(example), Some(written)) = (offering.example.get(), node.get("example")) else {
        return;
    };
    if let Some(good_result) = written.get("good_result") {
        prose::check_one_sentence("good_result", good_result, findings);
    }
    let (Some(samples), Some(written)) = (example.inputs.get(), written.get("inputs")) else {
        return;
    };
    let inputs: HashMap<_, _> =
        offering.inputs.readable().map(|input| (input.name.as_str(), input)).collect();
    let modes = DocumentModes::of(offering);
    let members = written.as_object().map(Object::members).unwrap_or_default();
    for ((name, sample), member) in samples.entries().zip(members) {
        match inputs.get(name) {
            Some(input) => {
                if let Some(misfit) = misfit(input, sample, &modes) {
                    let message = format!("the input {} {misfit}", quoted(name));
                    findings.report(&EXAMPLE_UNFIT, member.value(), message);
                }
            }
            // An input that could not be read has a finding of its own.
            None if offering.inputs.lost_any() => {}
            None => {
                let message = format!("the offering has no input {}", quoted(name));
                findings.report(&EXAMPLE_UNFIT, member, message);
            }
        }
    }
    check_cover(offering, &samples.entries().map(|(name, _)| name).collect(), written, findings);
}

fn check_cover(
    offering: &Offering,
    given: &HashSet<&str>,
    place: &Node<'_>,
    findings: &mut Findings<'_>,
) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for input in offering.inputs.readable() {
        if let Some(group) = input.one_of.text() {
            groups.entry(group).or_default().push(input.name.as_str());
        } else if input.required.is_true() && !given.contains(input.name.as_str()) {
            let message = format!("the example lacks the required input {}", quoted(&input.name));
            findings.report(&EXAMPLE_UNFIT, place, message);
        }
    }
    for names in groups.values().filter(|names| !names.iter().any(|name| given.contains(name))) {
        let message = format!("the example needs one of the inputs {}", listed(names));
        findings.report(&EXAMPLE_UNFIT, place, message);
    }
}

/// Why the input would not take the sample, as the rest of a sentence about the input.
fn misfit(input: &Input, sample: &Sample, modes: &DocumentModes<'_>) -> Option<String> {
    match sample {
        Sample::File(_) if !input.kind.is_file() => Some("takes a string, not a file".into()),
        Sample::File(file) => {
            let is_taken =
                input.kind.accepts_file(&file.media_type) && input.lists(&file.media_type);
            // Modes that cannot be read have a finding of their own.
            let is_a_mode = input.kind != Kind::Document
                || modes.types.is_empty()
                || modes.allow(&file.media_type);
            (!is_taken || !is_a_mode)
                .then(|| format!("does not take `{}`", file.media_type.essence()))
        }
        _ if input.kind.is_file() => Some(
            "takes a file, which is an object with a `media_type` and a `file` or `url`".into(),
        ),
        Sample::Text(text) if input.kind == Kind::Url && Location::new(text).is_none() => {
            Some("takes an absolute URL".into())
        }
        Sample::Text(text) => {
            let most = input.max_bytes.get().filter(|most| text.len() as u64 > **most)?;
            Some(format!("takes at most {most} bytes"))
        }
        _ => None,
    }
}

/// Where each string starts that may be an address: a file's `url`, and the value of a `url` input.
pub(super) fn links(root: &Node<'_>) -> HashSet<usize> {
    let mut links = HashSet::new();
    for offering in root.items("offerings") {
        let samples =
            offering.get("example").and_then(|example| example.get("inputs")?.as_object());
        let Some(samples) = samples else { continue };
        let of_kind_url =
            offering.items("inputs").iter().filter(|input| input.text("kind") == Some("url"));
        let url_inputs: HashSet<_> = of_kind_url.filter_map(|input| input.text("name")).collect();
        for sample in samples.members() {
            let value = url_inputs.contains(sample.name()).then_some(sample.value());
            links.extend(sample.value().get("url").or(value).map(|link| link.span().start()));
        }
    }
    links
}
