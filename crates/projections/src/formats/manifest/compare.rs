use std::collections::HashSet;

use agent_descriptor_checker::{Severity, json::Node, signing::PublicKey};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_model::{Descriptor, Transport};

use super::write::{json_schemas, max_input_bytes, retention};
use crate::{
    access::{is_mesh_only, label, schemes_over},
    drift::{comparison::Comparison, modes::Side},
    projector::tree,
};

/// A skill's id, then each of its endings after a dot, longest first.
pub fn endings(id: &str) -> impl Iterator<Item = &str> {
    /// No real namespace has more parts.
    const MOST: usize = 16;
    [id].into_iter().chain(id.match_indices('.').take(MOST).map(|(dot, _)| &id[dot + 1..]))
}

/// The prefix under which most skills name an offering. It tells `a.b` + `c` from `a` + `b.c`.
fn namespace<'n>(manifest: &'n Node<'_>, descriptor: &Descriptor) -> Option<&'n str> {
    let offerings: HashSet<_> =
        descriptor.offerings.readable().map(|offering| offering.id.as_str()).collect();
    let ids = || manifest.items("skills").iter().filter_map(|skill| skill.text("id"));
    let first = ids().next()?;
    let matches = |prefix: &&str| {
        ids().filter_map(|id| id.strip_prefix(prefix)).filter(|id| offerings.contains(id)).count()
    };
    endings(first).filter_map(|ending| first.strip_suffix(ending)).max_by_key(matches)
}

pub(super) fn compare(comparison: &mut Comparison<'_, '_>) {
    let (manifest, descriptor) = (comparison.root(), comparison.descriptor);
    let within = |parent: &str| manifest.get(parent).unwrap_or(manifest);
    for (parent, member) in [(manifest, "agentId"), (within("operator"), "verificationKey")] {
        match parent.text(member) {
            Some(key)
                if key.parse::<PublicKey>().is_err()
                    && descriptor.subject.get().is_none_or(|subject| subject.id != key) =>
            {
                comparison.not_compared(
                    parent.get(member).unwrap_or(parent),
                    format_args!(
                        "`{member}` is not a key, so it cannot be compared with the subject"
                    ),
                );
            }
            Some(_) => comparison.subject(parent, member),
            None => {}
        }
    }
    comparison.text(
        manifest,
        "agentVersion",
        "/agent_version",
        comparison.conforming.agent_version(),
    );
    comparison.digest(manifest.get("descriptor"));

    let namespace = namespace(manifest, descriptor).unwrap_or_default();
    for pair in comparison.pair(manifest, "skills", |id| {
        id.strip_prefix(namespace).into_iter().chain(endings(id)).collect()
    }) {
        comparison.sentence(&pair);
        comparison.offering_modes(Side::Input, &pair, "inputModes", "defaultInputModes");
        comparison.offering_modes(Side::Output, &pair, "outputModes", "defaultOutputModes");
        let (limits, sum) = (
            pair.entry.get("limits").unwrap_or(pair.entry),
            max_input_bytes(pair.offering).map(Node::from),
        );
        comparison.member(
            Severity::Warning,
            limits,
            "maxInputBytes",
            &pair.ours("inputs"),
            sum.as_ref(),
        );
        for (member, ours, expected) in [
            ("jsonSchemas", "inputs", json_schemas(pair.offering)),
            ("effects", "effects", pair.offering.effects.get().map(tree)),
            ("toolDigest", "tool_digest", pair.offering.tool_digest.get().map(tree)),
        ] {
            let ours = pair.ours(ours);
            comparison.member(Severity::Warning, pair.entry, member, &ours, expected.as_ref());
        }
    }

    let per_hour = descriptor
        .limits
        .get()
        .and_then(|limits| limits.requests_per_hour.get())
        .map(|ceiling| ceiling.most.clone().into());
    let regions =
        descriptor.data_use.get().and_then(|data_use| data_use.processed_in.get()).map(tree);
    for (parent, member, ours, expected) in [
        ("limits", "requestsPerHour", "/limits/requests_per_hour", per_hour),
        ("authority", "regions", "/data_use/processed_in", regions),
        ("authority", "hostedIn", "/hosted_in", descriptor.hosted_in.complete().map(tree)),
    ] {
        comparison.member(Severity::Warning, within(parent), member, ours, expected.as_ref());
    }
    compare_retention(comparison, within("authority"));
    if let Some(access) = descriptor.access.get().filter(|access| !access.schemes.is_silent()) {
        let schemes: Vec<_> = schemes_over(Some(access), Transport::Http)
            .map(|scheme| label(scheme.kind, scheme.scheme.text()))
            .collect();
        for protocol in
            manifest.items("protocols").iter().filter(|protocol| protocol.get("endpoint").is_some())
        {
            comparison.member(
                Severity::Warning,
                protocol,
                "authentication",
                "/access/schemes",
                Some(&tree(&schemes)),
            );
        }
    }

    let outside = manifest
        .items("protocols")
        .iter()
        .find_map(|protocol| protocol.get("endpoint").or(protocol.get("cardUrl")));
    match outside.filter(|_| is_mesh_only(descriptor.access.get(), false)) {
        Some(endpoint) => {
            let message = "this is an outside endpoint, and the Descriptor says that the agent \
                is reachable only on its mesh";
            comparison.disagree(Severity::Error, endpoint, "/access/schemes", message);
        }
        None => comparison.not_compared(
            manifest,
            "the manifest's operator, endpoints, scopes and evidence are not in the Descriptor",
        ),
    }
}

/// Retention is prose here, so only a number of days in it can be compared.
fn compare_retention(comparison: &mut Comparison<'_, '_>, authority: &Node<'_>) {
    const OURS: &str = "/data_use/retention/max_days";
    let (Some(node), Some(days)) = (authority.get("retention"), retention(comparison.descriptor))
    else {
        let days = retention(comparison.descriptor).map(Node::from);
        return comparison.member(Severity::Warning, authority, "retention", OURS, days.as_ref());
    };
    let text = node.as_str().unwrap_or_default();
    let words: Vec<_> = text.split([' ', '-']).collect();
    match words
        .windows(2)
        .find_map(|pair| pair[0].parse::<u64>().ok().filter(|_| pair[1].starts_with("day")))
    {
        Some(stated) if stated == days => {}
        Some(_) => {
            let message =
                format!("`retention` is {} here, and {days} days in the Descriptor", quoted(text));
            comparison.disagree(Severity::Error, node, OURS, message);
        }
        None => comparison.not_compared(node, "`retention` names no number of days"),
    }
}
