//! The members that describe an offering as a tool: `json_schema` and `effects`. They are ours.

use agent_descriptor_diagnostics::{Findings, declare_rules};
use agent_descriptor_json_schema::Vetter;
use agent_descriptor_model::{Descriptor, Input, List, Output, Stated, ValueSchema};

declare_rules! {
    /// A `json_schema` is invalid, does not stand alone, or is too costly to match.
    ///
    /// The member is this toolkit's own. It is JSON Schema 2020-12 with no `$schema` or `$id`, and each `$ref`
    /// names a part of the same schema. It may nest 48 levels deep and have 10,000 subschemas. A pattern
    /// must match in linear time, so it has no backreference or lookbehind, and lookaheads only directly after
    /// a leading `^`.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "n", "kind": "text",
    /// "json_schema": {"type": "text"}}]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "inputs": [{"name": "n", "kind": "text",
    /// "json_schema": {"type": "string"}}]}]`
    pub(super) JSON_SCHEMA_INVALID("json-schema-invalid", "agent-descriptor", Error, Decides::Always)
        => "correct the schema, or simplify it";

    /// An offering's `effects` say that it only reads, and also that it can delete or overwrite.
    ///
    /// The member is this toolkit's own. Such an offering meets no requirement that it be `read_only`.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "effects": {"read_only": true, "destructive": true}}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "effects": {"read_only": true, "destructive": false}}]`
    EFFECTS_CONTRADICT("effects-contradict", "agent-descriptor", Warning, Decides::Never)
        => "set one of the two to `false`";
}

pub(crate) fn check(descriptor: &Descriptor, findings: &mut Findings<'_>) {
    let mut vetter = Vetter::default();
    for (index, offering) in descriptor.offerings.indexed() {
        let of_steps = offering.steps.readable().flat_map(|step| of(&step.inputs, &step.outputs));
        let own = offering.json_schema.get().into_iter();
        for schema in own.chain(of(&offering.inputs, &offering.outputs)).chain(of_steps) {
            if let Err(fault) = vetter.vet(schema.as_node()) {
                let span = schema.as_node().nearest(&fault.pointer).span();
                findings.report(&JSON_SCHEMA_INVALID, span, fault);
            }
        }
        let effects = offering.effects.get();
        if effects.is_some_and(|it| it.read_only.is_true() && it.destructive.is_true()) {
            findings.report(
                &EFFECTS_CONTRADICT,
                &format!("/offerings/{index}/effects"),
                "the offering is both `read_only` and `destructive`",
            );
        }
    }
}

fn of<'d>(
    inputs: &'d Stated<List<Input>>,
    outputs: &'d Stated<List<Output>>,
) -> impl Iterator<Item = &'d ValueSchema> {
    let inputs = inputs.readable().filter_map(|input| input.json_schema.get());
    inputs.chain(outputs.readable().filter_map(|output| output.json_schema.get()))
}
