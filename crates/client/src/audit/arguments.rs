//! Each MCP tool's required arguments against the inputs of the offering that it stands for.

use std::collections::{BTreeSet, HashMap};

use agent_descriptor_checker::{Conforming, Severity, json::Node};
use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_model::{Input, Offering};
use agent_descriptor_projections::__private::endings;

use super::{log::Log, mcp::Listing, rules::ARGUMENTS};
use crate::mcp::Entry;

const CHECK: &str = "mcp.arguments";

/// The keywords by which a schema can require more than its own `required` says.
const INDIRECT: [&str; 9] = [
    "$ref",
    "$dynamicRef",
    "allOf",
    "anyOf",
    "oneOf",
    "if",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
];

pub(super) fn audit(log: &mut Log<'_>, listing: &Listing, descriptor: Option<&Conforming>) {
    log.start_anew();
    let at = &listing.at;
    let Some(descriptor) = descriptor else {
        let detail = "no Descriptor was read, so there are no inputs to compare the tools' with";
        return log.not_checked(CHECK, at, detail);
    };
    if listing.tools.is_empty() {
        return log.not_checked(CHECK, at, "no tool was seen");
    }
    let offerings = descriptor.descriptor().offerings.readable();
    let offerings: HashMap<_, _> =
        offerings.map(|offering| (offering.id.as_str(), offering)).collect();
    let mut unmatched = Vec::new();
    for tool in &listing.tools {
        match endings(&tool.name).find_map(|id| offerings.get(id)) {
            Some(offering) => compare(log, at, tool, offering),
            None => unmatched.push(&tool.name),
        }
    }
    if !unmatched.is_empty() {
        log.not_checked(CHECK, at, format_args!("no offering has the id of {}", listed(unmatched)));
    }
}

fn compare(log: &mut Log<'_>, at: &str, tool: &Entry, offering: &Offering) {
    let name = quoted(&tool.name);
    let is_clear = |input: &Input| !input.required.is_unreadable();
    let inputs = offering.inputs.complete().filter(|inputs| inputs.readable().all(is_clear));
    let Some(inputs) = inputs else {
        let detail = format!("the offering of {name} does not state all of its inputs");
        return log.not_checked(CHECK, at, detail);
    };
    let schema = tool.definition.get("inputSchema").filter(|schema| schema.as_object().is_some());
    let Some((schema, arguments)) = schema.and_then(|schema| Some((schema, required(schema)?)))
    else {
        let detail = format!("the tool {name} has no input schema that can be read");
        return log.not_checked(CHECK, at, detail);
    };

    let inputs: Vec<_> = inputs.readable().collect();
    let always_sent = always_sent(&inputs);
    let (optional, unknown): (Vec<&str>, Vec<&str>) = arguments
        .iter()
        .filter(|argument| !always_sent.contains_key(*argument))
        .partition(|argument| inputs.iter().any(|input| input.name == **argument));
    // A grant reaches the agent by other means than a call.
    let unasked: BTreeSet<_> = always_sent
        .iter()
        .filter(|(name, input)| !input.is_grant() && !arguments.contains(*name))
        .map(|(name, _)| *name)
        .collect();

    let faults = [(unknown, "does not have"), (optional, "does not require")];
    let faults = faults.iter().filter(|(names, _)| !names.is_empty());
    let faults: Vec<_> =
        faults.map(|(names, how)| format!("{}, which its offering {how}", listed(names))).collect();
    if !faults.is_empty() {
        let detail = format!("the tool {name} requires {}", faults.join(", and "));
        log.failed(CHECK, &ARGUMENTS, at, detail);
    } else if let Some(keyword) = INDIRECT.iter().find(|keyword| schema.get(keyword).is_some()) {
        let detail = format!("the schema of {name} may require more through `{keyword}`");
        log.not_checked(CHECK, at, detail);
    } else if !unasked.is_empty() {
        let detail = format!(
            "the offering requires {}, which the schema of {name} does not; the tool may still \
            ask for it",
            listed(unasked)
        );
        log.inconclusive(CHECK, Severity::Warning, at, detail);
    } else {
        let detail = format!("the tool {name} and its offering both require {}", listed(arguments));
        log.passed(CHECK, detail);
    }
}

/// `None` if `required` is there and is not a list of names.
fn required<'n>(schema: &'n Node<'_>) -> Option<BTreeSet<&'n str>> {
    match schema.get("required") {
        Some(names) => names.as_array()?.iter().map(Node::as_str).collect(),
        None => Some(BTreeSet::new()),
    }
}

/// The inputs that every task has: the required ones, and any that is alone in its `one_of` group.
fn always_sent<'i>(inputs: &[&'i Input]) -> HashMap<&'i str, &'i Input> {
    let mut group_sizes = HashMap::<_, usize>::new();
    for group in inputs.iter().filter_map(|input| input.one_of.text()) {
        *group_sizes.entry(group).or_default() += 1;
    }
    let is_alone = |input: &Input| input.one_of.text().is_some_and(|group| group_sizes[group] == 1);
    let sent = inputs.iter().filter(|input| input.required.is_true() || is_alone(input));
    sent.map(|input| (input.name.as_str(), *input)).collect()
}
