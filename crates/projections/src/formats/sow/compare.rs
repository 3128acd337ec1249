use std::collections::HashSet;

use agent_descriptor_checker::{Severity, SignatureState, json::Pointer};
use agent_descriptor_diagnostics::{quoted, shown};

use super::reference::{MEMBER_UNRESOLVED, PROPOSAL_INVALID, verify};
use crate::drift::comparison::Comparison;

pub(super) fn compare(comparison: &mut Comparison<'_, '_>) -> SignatureState {
    let root = comparison.root();
    let is_proposal = root.get("sow").is_some();
    let reference = if is_proposal { root.get("descriptor") } else { Some(root) };
    comparison.digest(reference);
    if let Some(reference) = reference {
        if comparison.descriptor.subject.is_silent() {
            comparison
                .findings
                .report(&PROPOSAL_INVALID, reference, "nothing may reference a draft")
                .help("compare it with the bound Descriptor");
        }
        comparison.subject(reference, "subject");
        for member in reference.items("members") {
            let pointer = member.as_str().and_then(|text| text.parse::<Pointer>().ok());
            if pointer
                .as_ref()
                .and_then(|pointer| comparison.document.root().resolve(pointer))
                .is_none()
            {
                let nearest = comparison.document.place(&pointer.unwrap_or_default());
                let message = format!("the Descriptor has nothing at {}", shown("members", member));
                comparison.findings.report(&MEMBER_UNRESOLVED, member, message).related(nearest);
            }
        }
    }
    if is_proposal {
        comparison.subject(
            root.get("parties").and_then(|parties| parties.get("provider")).unwrap_or(root),
            "agent",
        );
        let ids: HashSet<_> =
            comparison.descriptor.offerings.readable().map(|offering| &*offering.id).collect();
        for node in root.get("scope").map(|scope| scope.items("offerings")).unwrap_or_default() {
            let id = node.as_str().unwrap_or_default();
            if !ids.contains(id) {
                comparison.disagree(
                    Severity::Error,
                    node,
                    "/offerings",
                    format_args!(
                        "{} is in scope here, and not offered in the Descriptor",
                        quoted(id)
                    ),
                );
            }
        }
        comparison.not_compared(
            root,
            "the proposal's own clauses are not compared; where they differ from a \
            declaration, they win",
        );
    }
    verify(comparison.findings)
}
