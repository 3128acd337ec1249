//! How an offering's work is done (edition 0.42, 12.3), and its trial (7.7).

use std::collections::HashSet;

use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_json::Node;
use agent_descriptor_model::{
    Contract, Control, Descriptor, Edition, How, Intelligence, Offering, Stated,
};

use super::{example, inputs, prose};

declare_rules! {
    /// The members of `how` contradict each other, or `run` is on an offering that no script controls.
    ///
    /// Work that a model steers cannot be specified in `full`, and a script leaves no model `open` to decide.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "how": {"control": "model", "contract": "full"}}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "how": {"control": "model", "contract": "ends"}}]`
    HOW_CONTRADICTORY("how-contradictory", "12.3 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "correct whichever is wrong";

    /// A step has `steps` of its own.
    ///
    /// Steps are one level deep, so the inner ones are ignored.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "steps": [{"id": "s", "steps": []}]}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "steps": [{"id": "s"}, {"id": "t"}]}]`
    STEPS_NESTED("steps-nested", "12.3 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "list them among the offering's own steps";

    /// A trial's `shape` names an input or an output that the offering lacks.
    ///
    /// The limit would bind nothing.
    ///
    /// Example: `"offerings": [{"id": "a", "name": "A", "outputs": [],
    /// "trial": {"who": "anyone", "limits": {"per_day": 9}, "shape": {"omits": ["poster"]}}}]`
    ///
    /// Use instead: `"offerings": [{"id": "a", "name": "A", "outputs": [],
    /// "trial": {"who": "anyone", "limits": {"per_day": 9}}}]`
    pub(super) TRIAL_NAME_UNKNOWN("trial-name-unknown", "7.7 of 0.42", Warning, Decides::Since(Edition::V0_42))
        => "use the name that the offering gives it";
}

/// Applies to each offering and step the rules that edition 0.42 has for it alone.
pub(crate) fn check(descriptor: &Descriptor, findings: &mut Findings<'_>) {
    let nodes = findings.root().items("offerings");
    for (index, offering) in descriptor.offerings.indexed() {
        let node = &nodes[index];
        inputs::check(&offering.inputs, &offering.outputs, node, findings);
        example::check(offering, node, findings);
        prose::check_does(node, findings);
        if findings.edition().at_least(Edition::V0_42) {
            inputs::check_kinds(node, findings);
        }
        check_how(&offering.how, node, findings);
        check_run(offering, node, findings);
        if !offering.trial.is_absent() {
            check_trial(node, findings);
        }
        for (index, step) in offering.steps.indexed() {
            let node = &node.items("steps")[index];
            inputs::check(&step.inputs, &step.outputs, node, findings);
            check_how(&step.how, node, findings);
            if let Some(inner) = node.as_object().and_then(|step| step.member("steps")) {
                findings.report(&STEPS_NESTED, inner, "a step may not have `steps`");
            }
        }
    }
}

fn check_how(how: &Stated<How>, work: &Node<'_>, findings: &mut Findings<'_>) {
    let Some(how) = how.get() else { return };
    let contradiction = match how.control.get() {
        Some(Control::Model) if how.contract == Stated::Is(Contract::Full) => {
            "`control` is `model`, so `contract` cannot be `full`"
        }
        Some(Control::Script) if how.intelligence == Stated::Is(Intelligence::Open) => {
            "`control` is `script`, so `intelligence` cannot be `open`"
        }
        _ => return,
    };
    findings.report(&HOW_CONTRADICTORY, work.get("how").unwrap_or(work), contradiction);
}

fn check_run(offering: &Offering, node: &Node<'_>, findings: &mut Findings<'_>) {
    let is_scripted =
        offering.how.get().is_some_and(|how| how.control == Stated::Is(Control::Script));
    if !offering.run.is_absent() && !is_scripted {
        let message = "`run` needs a `how` whose `control` is `script`";
        findings.report(&HOW_CONTRADICTORY, node.get("run").unwrap_or(node), message);
    }
}

fn check_trial(offering: &Node<'_>, findings: &mut Findings<'_>) {
    let Some(shape) = offering.get("trial").and_then(|trial| trial.get("shape")) else { return };
    let limited: Vec<_> =
        shape.items("inputs").iter().filter_map(|input| input.get("name")).collect();
    let omitted: Vec<_> = shape.items("omits").iter().collect();
    for (list, noun, named) in [("inputs", "input", limited), ("outputs", "output", omitted)] {
        let declared: HashSet<_> =
            offering.items(list).iter().filter_map(|entry| entry.text("name")).collect();
        for node in named {
            if let Some(name) = node.as_str().filter(|name| !declared.contains(name)) {
                let message = format!("the offering has no {noun} {}", quoted(name));
                findings.report(&TRIAL_NAME_UNKNOWN, node, message);
            }
        }
    }
}
