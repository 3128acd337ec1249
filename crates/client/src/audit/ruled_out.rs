//! Requests that a Descriptor rules out.

use agent_descriptor_caller::{Gate, Payload};
use agent_descriptor_checker::{
    kinds::Kind,
    model::{Input, Offering},
};
use agent_descriptor_diagnostics::quoted;
use serde_json::{Map, Value, json};

/// An offering or an input that no agent has.
pub(super) const UNDECLARED: &str = "agent-descriptor-probe";

/// No probe is larger.
const MOST_BYTES: u64 = 2 << 20;

pub(super) struct RuledOut {
    /// What is wrong with it, in words.
    pub(super) what: String,
    pub(super) inputs: Value,
}

impl RuledOut {
    /// Whether this offering would take it.
    pub(super) fn fits(&self, gate: &Gate, offering: &Offering) -> bool {
        let members = self.inputs.as_object().into_iter().flatten();
        let inputs: Vec<_> =
            members.map(|(name, value)| (name.as_str(), Payload::from(value.clone()))).collect();
        gate.faults(&offering.id, inputs.iter().map(|(name, payload)| (*name, payload))).is_empty()
    }
}

/// One request for each sort of fault that this offering can have, each with only that fault. The flag says
/// whether a request that fits could be made up to start from. If not, only the empty request is given.
pub(super) fn for_an_offering(
    gate: &Gate,
    (index, offering): (usize, &Offering),
) -> (Vec<RuledOut>, bool) {
    let fits = |input: (usize, &Input), value: &Value| {
        gate.faults_of_one((index, offering), input, &value.clone().into()).is_empty()
    };
    let mut groups = std::collections::HashSet::new();
    let mut usual = Map::new();
    for input @ (_, Input { name, required, one_of, .. }) in offering.inputs.indexed() {
        let value = guesses(input.1).find(|value| fits(input, value));
        if let Some(value) = value
            .filter(|_| required.is_true() || one_of.text().is_some_and(|it| groups.insert(it)))
        {
            usual.insert(name.clone(), value);
        }
    }
    let with = |what: &str, name: &str, value: Value| {
        let mut inputs = usual.clone();
        inputs.insert(name.into(), value);
        RuledOut { what: format!("{what} {}", quoted(name)), inputs: inputs.into() }
    };
    let oversized =
        offering.inputs.readable().filter(|input| input.kind == Kind::Text).find_map(|input| {
            let most =
                usize::try_from(*input.max_bytes.get().filter(|most| **most < MOST_BYTES)?).ok()?;
            Some(with("too large a value for", &input.name, "x".repeat(most + 1).into()))
        });
    let wrong = offering.inputs.indexed().find_map(|input| {
        let value =
            [json!(UNDECLARED), json!([false])].into_iter().find(|value| !fits(input, value))?;
        Some(with("a wrong value for", &input.1.name, value))
    });
    let mut all = vec![RuledOut { what: "no input".into(), inputs: json!({}) }];
    let has_a_start =
        RuledOut { what: String::new(), inputs: usual.clone().into() }.fits(gate, offering);
    if has_a_start {
        all.push(with("the undeclared input", UNDECLARED, "x".into()));
        all.extend(oversized.into_iter().chain(wrong));
    }
    all.retain(|request| !request.fits(gate, offering));
    (all, has_a_start)
}

fn guesses(input: &Input) -> impl Iterator<Item = Value> {
    let listed = input.json_schema.get().and_then(|schema| schema.as_node().items("enum").first());
    let usual = [
        json!("probe"),
        json!("https://probe.invalid/"),
        json!(1),
        json!(true),
        json!([]),
        json!({}),
    ];
    listed.map(|first| json!(first)).into_iter().chain(usual)
}
