use agent_descriptor_checker::{Edition, Severity, SignatureState, json::Node};
use agent_descriptor_model::Descriptor;

use super::{key_claim::verify, write::from_descriptor};
use crate::{
    drift::{
        comparison::Comparison,
        members::{Members, Ours, Writer},
        modes::Side,
    },
    placement::table,
    projector::tree,
};

/// Each member, its place in the Descriptor, and how much it matters when only one side has it. A
/// registration must project the first four. It may carry the others itself, or leave them out (6.9).
const MEMBERS: [(&str, &str, Severity); 7] = [
    ("interaction", "/interaction", Severity::Error),
    ("harness", "/shape/harness", Severity::Error),
    ("model", "/shape/model", Severity::Error),
    ("standing", "/standing", Severity::Error),
    ("sealing", "/sealing", Severity::Warning),
    ("encryption_key", "/encryption_key", Severity::Warning),
    ("compliance", "/compliance", Severity::Warning),
];

pub(super) fn compare(comparison: &mut Comparison<'_, '_>) -> SignatureState {
    let (manifest, derived) = (comparison.root(), tree(&from_descriptor(comparison.descriptor)));
    comparison.subject(manifest, "id");
    comparison.text(manifest, "description", "/does", comparison.conforming.does());
    comparison.text(manifest, "version", "/agent_version", comparison.conforming.agent_version());
    comparison.digest(manifest.get("descriptor"));
    if let Some(inbox) = derived.text("endpoint").filter(|_| {
        manifest.text("endpoint").is_some_and(|endpoint| endpoint.starts_with("mesh.agent."))
    }) {
        comparison.text(manifest, "endpoint", "/subject/id", inbox);
    }
    let ignores_shape = comparison.conforming.edition().at_least(Edition::V0_42);
    for (member, ours, one_sided) in MEMBERS {
        if !(ignores_shape && ours.starts_with("/shape/")) {
            comparison.member(one_sided, manifest, member, ours, derived.get(member));
        }
    }
    compare_later_members(comparison);
    comparison.default_modes(Side::Input, "default_input_modes");
    comparison.default_modes(Side::Output, "default_output_modes");
    match derived.get("public") {
        Some(public) => comparison.member(
            Severity::Warning,
            manifest.get("public").unwrap_or(manifest),
            "access",
            "/access",
            public.get("access"),
        ),
        None if manifest.get("public").is_some() => {
            comparison.not_compared(manifest, "the manifest's access is not in the Descriptor");
        }
        None => {}
    }

    let list = if manifest.get("offerings").is_none() && manifest.get("skills").is_some() {
        "skills"
    } else {
        "offerings"
    };
    for pair in comparison.pair(manifest, list, |id| vec![id]) {
        comparison.text(pair.entry, "name", &pair.ours("name"), &pair.offering.name);
        comparison.sentence(&pair);
        comparison.offering_modes(Side::Input, &pair, "input_modes", "default_input_modes");
        comparison.offering_modes(Side::Output, &pair, "output_modes", "default_output_modes");
        if pair.entry.get("scope").is_some() {
            let scope = pair.offering.effective_scope();
            comparison.text(pair.entry, "scope", &pair.ours("scope"), scope.as_str());
        }
        let entry: Option<&Node<'_>> = derived.items("offerings").get(pair.index);
        for member in ["tags", "needs", "delivers", "reporting"] {
            comparison.member(
                Severity::Warning,
                pair.entry,
                member,
                &pair.ours(member),
                entry.and_then(|entry| entry.get(member)),
            );
        }
    }
    verify(comparison.findings)
}

/// Data use, which has grown, and the members for which only some manifests have a field.
fn compare_later_members(comparison: &mut Comparison<'_, '_>) {
    let (manifest, read) = (comparison.root(), tree(comparison.descriptor));
    let whole = Ours::whole(comparison.document.root(), &read);
    let mut members = Members::new(comparison, Writer::Earlier);
    for member in table::of::<Descriptor>().members {
        let (name, ours) = (member.name(), whole.member(member));
        if name == "data_use"
            || ["acts_for", "fleet"].contains(&name) && manifest.get(name).is_some()
        {
            members.compare(Severity::Warning, manifest, name, &ours);
        }
    }
    members.finish();
}
