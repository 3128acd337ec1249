//! Which member of which section holds each fact of a Descriptor. Assembling, naming silences and
//! finding drift all read this one table.

use agent_descriptor_checker::json::{Node, Object, Value};
use agent_descriptor_model::{Descriptor, List, Offering};
use serde::Serialize;
use serde_json::json;

use crate::projector::tree;

/// Who may state a fact.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Descriptor,
    /// The Descriptor, or else another source.
    Any,
}

pub(crate) struct Fact {
    pub(crate) section: &'static str,
    pub(crate) member: &'static str,
    /// Where the Descriptor states it.
    pub(crate) pointer: &'static str,
    pub(crate) origin: Origin,
    /// `None` when it is not stated.
    pub(crate) value: Option<Node<'static>>,
    /// Whether a list in it lost an entry.
    pub(crate) is_incomplete: bool,
}

pub(crate) fn facts(descriptor: &Descriptor) -> Vec<Fact> {
    use Origin::{Any, Descriptor as Own};

    let (shape, config, access) =
        (descriptor.shape.get(), descriptor.run_config.get(), descriptor.access.get());
    let fleet = shape.and_then(|shape| shape.fleet.get()).or(descriptor.fleet.get());
    let offerings = descriptor
        .offerings
        .get()
        .map(|all| all.readable().map(|one| offering(descriptor, one)).collect::<Vec<_>>());
    let interfaces = descriptor.interfaces.get().map(|all| {
        all.readable()
            .map(|name| json!({"name": name}))
            .chain(std::iter::repeat_n(json!(null), all.lost()))
            .collect::<Vec<_>>()
    });
    let mut facts = vec![
        fact("identity", "name", "/name", Any, &descriptor.name),
        fact("identity", "does", "/does", Own, &descriptor.does),
        fact("identity", "agent_version", "/agent_version", Own, &descriptor.agent_version),
        fact("identity", "acts_for", "/acts_for", Own, &descriptor.acts_for),
        fact("identity", "standing", "/standing", Any, &descriptor.standing),
        fact("shape", "interaction", "/interaction", Own, &descriptor.interaction),
        fact("shape", "harness", "/shape/harness", Own, &shape.map(|shape| &shape.harness)),
        fact("shape", "model", "/shape/model", Own, &shape.map(|shape| &shape.model)),
        fact("shape", "steps", "/shape/steps", Own, &shape.map(|shape| &shape.steps)),
        fact("shape", "memory", "/shape/memory", Own, &shape.map(|shape| &shape.memory)),
        fact(
            "shape",
            "tools_runtime",
            "/shape/tools_runtime",
            Own,
            &shape.map(|shape| &shape.tools_runtime),
        ),
        fact("shape", "fleet", "/shape/fleet", Own, &fleet),
        fact("shape", "kind", "/shape/kind", Own, &shape.map(|shape| &shape.kind)),
        fact("shape", "hosted_in", "/hosted_in", Own, &descriptor.hosted_in),
        fact("shape", "limits", "/limits", Own, &descriptor.limits),
        fact(
            "sells",
            "offerings",
            "/offerings",
            Own,
            &offerings.as_ref().map(|all| all.iter().map(|(node, _)| node).collect::<Vec<_>>()),
        ),
        fact("sells", "price_ref", "/price_ref", Own, &descriptor.price_ref),
        fact("sells", "samples_ref", "/samples_ref", Own, &descriptor.samples_ref),
        fact("asked", "interfaces", "/interfaces", Own, &interfaces),
        fact("role", "name", "/role", Own, &descriptor.role),
        fact("access", "schemes", "/access/schemes", Any, &access.map(|access| &access.schemes)),
        fact(
            "access",
            "admission",
            "/access/admission",
            Any,
            &access.map(|access| &access.admission),
        ),
        fact("access", "sealing", "/sealing", Any, &descriptor.sealing),
        fact("refuses", "statement", "/refusals", Own, &descriptor.refusals),
        fact("refuses", "hands_over", "/escalates", Own, &descriptor.escalates),
        fact("reaches", "systems", "/systems", Own, &descriptor.systems),
        fact("leaves", "records", "/records", Own, &descriptor.records),
        fact(
            "configs",
            "settings",
            "/run_config/settings",
            Own,
            &config.map(|config| &config.settings),
        ),
        fact(
            "configs",
            "tested_models",
            "/run_config/tested_models",
            Own,
            &config.map(|config| &config.tested_models),
        ),
        fact("configs", "named", "/run_config/named", Own, &config.map(|config| &config.named)),
        fact("configs", "replay", "/run_config/replay", Own, &config.map(|config| &config.replay)),
        fact("handling", "data_use", "/data_use", Any, &descriptor.data_use),
        fact("handling", "compliance", "/compliance", Any, &descriptor.compliance),
        fact("handling", "handling_ref", "/handling_ref", Own, &descriptor.handling_ref),
    ];
    if let Some(fact) = facts.iter_mut().find(|fact| fact.member == "offerings") {
        fact.is_incomplete =
            offerings.into_iter().flatten().any(|(_, is_incomplete)| is_incomplete);
    }
    facts
}

fn fact(
    section: &'static str,
    member: &'static str,
    pointer: &'static str,
    origin: Origin,
    value: &impl Serialize,
) -> Fact {
    let mut is_incomplete = false;
    Fact {
        section,
        member,
        pointer,
        origin,
        value: without_silence(&tree(value), &mut is_incomplete),
        is_incomplete,
    }
}

/// The members of an entry of `sells.offerings` that state something of the offering.
pub(crate) const OFFERING_MEMBERS: [&str; 14] = [
    "name",
    "does",
    "inputs",
    "outputs",
    "steps",
    "input_modes",
    "output_modes",
    "needs",
    "delivers",
    "reporting",
    "revisions",
    "tags",
    "scope",
    "state",
];

/// An entry of `sells.offerings`, and whether a list in it lost an entry.
pub(crate) fn offering(descriptor: &Descriptor, offering: &Offering) -> (Node<'static>, bool) {
    let mut shown = offering.clone();
    shown.input_modes =
        descriptor.input_modes(offering).map(|modes| List::from_iter(modes.types)).into();
    shown.output_modes =
        descriptor.output_modes(offering).map(|modes| List::from_iter(modes.types)).into();
    // The one default: later drafts define it so, and current AgentDoc checkers require a scope.
    shown.scope = offering.scope.text().unwrap_or("task-specific").into();
    if let Some(outputs) = offering.outputs.complete() {
        let part = |working| {
            outputs.readable().filter(move |output| output.working.is_true() == working).cloned()
        };
        shown.outputs = part(false).chain(part(true)).collect();
    }
    let mut is_incomplete = false;
    let mut node =
        without_silence(&tree(&shown), &mut is_incomplete).unwrap_or_else(|| Object::new().into());
    if let Some(object) = node.as_object_mut() {
        object.insert("state", "declared");
    }
    (node, is_incomplete)
}

/// The value without the `null`s that stand for silence. A list that lost every entry is silence too.
fn without_silence(node: &Node<'static>, is_incomplete: &mut bool) -> Option<Node<'static>> {
    match node.value() {
        Value::Null => None,
        Value::Array(entries) if !entries.is_empty() => {
            let kept: Vec<_> =
                entries.iter().filter_map(|entry| without_silence(entry, is_incomplete)).collect();
            *is_incomplete |= kept.len() < entries.len();
            (!kept.is_empty()).then(|| kept.into())
        }
        Value::Object(object) => {
            let kept = object.members().iter().filter_map(|member| {
                Some((member.name().to_owned(), without_silence(member.value(), is_incomplete)?))
            });
            Some(kept.collect::<Object<'_>>().into())
        }
        _ => Some(node.clone()),
    }
}
