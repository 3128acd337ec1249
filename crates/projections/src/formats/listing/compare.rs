//! Where a listing disagrees with its Descriptor.

use agent_descriptor_checker::{Severity, json::Node};
use agent_descriptor_model::Transport;

use crate::{
    access::{is_mesh_only, schemes_over},
    drift::comparison::Comparison,
    projector::tree,
};

pub(super) fn compare(comparison: &mut Comparison<'_, '_>) {
    let (listing, descriptor) = (comparison.root(), comparison.descriptor);
    comparison.subject(listing, "subject");
    if let Some(digest) = listing.get("descriptor") {
        comparison.digest_at(digest.as_str(), digest);
    }
    let access = descriptor.access.get();
    if let Some(admission) = access.and_then(|access| access.admission.get()) {
        let expected = Node::from(admission.as_str());
        let ours = "/access/admission";
        comparison.member(Severity::Warning, listing, "admission", ours, Some(&expected));
    }
    if is_mesh_only(access, false) {
        if let Some(endpoint) = listing.items("endpoints").first() {
            let message = "this is an outside endpoint, and the Descriptor says that the agent \
                is reachable only on its mesh";
            comparison.disagree(Severity::Error, endpoint, "/access/schemes", message);
        }
    } else if access.is_some_and(|access| !access.schemes.is_silent()) {
        let expected = tree(&schemes_over(access, Transport::Http).collect::<Vec<_>>());
        let ours = "/access/schemes";
        comparison.member(Severity::Warning, listing, "sign_in", ours, Some(&expected));
    }
    comparison.not_compared(
        listing,
        "the listing's name, operator, endpoints and status come from the deployment file",
    );
}
