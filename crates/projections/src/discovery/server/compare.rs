//! Compares either document with the Descriptor, and with the deployment file if there is one.

use std::collections::BTreeSet;

use agent_descriptor_checker::{Severity, json::Node};
use agent_descriptor_diagnostics::listed;

use super::{
    POINTER,
    write::{description, fits, header_names},
};
use crate::{
    access::is_mesh_only,
    drift::{DRIFT, comparison::Comparison},
    format::Format,
    scrutiny::Scrutiny,
};

/// `meta` finds the object that holds the pointer, in a document of this `format`.
pub(crate) fn compare(
    format: &dyn Format,
    meta: for<'n> fn(&'n Node<'n>) -> Option<&'n Node<'n>>,
    scrutiny: &Scrutiny,
    comparison: &mut Comparison<'_, '_>,
) {
    let (root, descriptor) = (comparison.root(), comparison.conforming);
    // The older server card has these two one level down.
    let info = root.get("serverInfo").filter(|_| root.get("name").is_none()).unwrap_or(root);
    if !info.text("description").is_some_and(|text| stands_for(text, descriptor.does())) {
        comparison.text(info, "description", "/does", &description(descriptor));
    }
    comparison.text(info, "version", "/agent_version", descriptor.agent_version());
    let pointer = meta(root).and_then(|meta| meta.get(POINTER));
    comparison.digest(pointer);
    compare_access(comparison);

    let facts = "the server's name, site and remotes";
    let Some(derived) = comparison.derived(format, scrutiny, facts) else { return };
    for member in ["name", "title", "websiteUrl"] {
        comparison.deployed(root, &derived, member);
    }
    if let Some((theirs, ours)) = pointer.zip(meta(&derived).and_then(|meta| meta.get(POINTER))) {
        comparison.deployed(theirs, ours, "url");
    }
    for ours in derived.items("remotes") {
        compare_remotes(comparison, ours);
    }
}

/// Whether `text` is `does`, or the start of one that is too long. A cut is not drift.
fn stands_for(text: &str, does: &str) -> bool {
    /// Anything shorter is another sentence that happens to start alike.
    const SHORTEST_CUT: usize = 40;
    let start = text.trim_end_matches(['…', '.', ' ']);
    text == does || !fits(does) && start.chars().count() >= SHORTEST_CUT && does.starts_with(start)
}

/// The secret headers of a remote, in words that are equal where the headers are.
fn secret_headers(remote: &Node<'_>) -> BTreeSet<String> {
    let is = |header: &Node<'_>, flag| header.get(flag).and_then(Node::as_bool) == Some(true);
    let secret = remote.items("headers").iter().filter(|header| is(header, "isSecret"));
    secret.filter_map(|it| Some(in_words(it.text("name")?, is(it, "isRequired")))).collect()
}

fn in_words(name: &str, is_required: bool) -> String {
    format!("{}{}", name.to_ascii_lowercase(), if is_required { "" } else { " (optional)" })
}

fn compare_access(comparison: &mut Comparison<'_, '_>) {
    let access = comparison.descriptor.access.get().filter(|access| !access.schemes.is_silent());
    let ours: BTreeSet<_> =
        header_names(access).iter().map(|(name, _, required)| in_words(name, *required)).collect();
    for remote in comparison.root().items("remotes").iter().filter(|_| access.is_some()) {
        let theirs = secret_headers(remote);
        let message = if is_mesh_only(access, false) {
            "this is an outside endpoint, and the Descriptor says that the agent is reachable only \
            on its mesh"
                .into()
        } else if theirs != ours {
            let (theirs, ours) = (listed(theirs), listed(&ours));
            format!("the secret headers are {theirs} here, and {ours} in the Descriptor")
        } else {
            continue;
        };
        comparison.disagree(Severity::Error, remote, "/access/schemes", message);
    }
}

fn compare_remotes(comparison: &mut Comparison<'_, '_>, ours: &Node<'_>) {
    let root = comparison.root();
    if root.items("remotes").is_empty() {
        let message = "there is no remote here, and the deployment file has an `mcp.endpoint`";
        comparison.findings.report(&DRIFT, "/remotes", message);
    }
    for remote in root.items("remotes") {
        for member in ["type", "url", "supportedProtocolVersions"] {
            comparison.deployed(remote, ours, member);
        }
        let is_compared = comparison.descriptor.access.get().is_some();
        if !is_compared && secret_headers(remote) != secret_headers(ours) {
            comparison.deployed(remote, ours, "headers");
        }
    }
}
