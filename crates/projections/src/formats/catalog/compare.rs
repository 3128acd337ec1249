//! Compares an agent's entries with its Descriptor. A catalog may list much else, which is left alone.

use std::collections::{BTreeMap, HashSet};

use agent_descriptor_checker::{
    Severity,
    json::{Digest, Node},
};
use agent_descriptor_diagnostics::quoted;

use super::{
    entry::{kind_of, parts},
    write::described,
};
use crate::{
    access::is_mesh_only,
    discovery::leads::Target,
    drift::{DIGEST_STALE, DRIFT, comparison::Comparison},
    format::Format,
    scrutiny::Scrutiny,
};

pub(super) fn compare(
    format: &dyn Format,
    scrutiny: &Scrutiny,
    comparison: &mut Comparison<'_, '_>,
) {
    let (root, facts) = (comparison.root(), "the entries' names and addresses");
    let derived = comparison.derived(format, scrutiny, facts);
    let expected = derived.as_ref().map(|catalog| catalog.items("entries")).unwrap_or_default();
    let entries = entries_of_the_agent(comparison, expected);
    if entries.is_empty() {
        // `build` takes an agent that has retired out of the catalog.
        let last_day = scrutiny.deployment.as_ref().and_then(|it| it.facts.last_day());
        if last_day.zip(scrutiny.options.now).is_some_and(|(day, now)| day.has_passed(now)) {
            return;
        }
        let at = root.get("entries").unwrap_or(root);
        return comparison.disagree(Severity::Error, at, "", "no entry is for this agent");
    }
    let lists_the_descriptor = entries.iter().any(|(kind, _)| *kind == Target::Descriptor);
    if !lists_the_descriptor {
        comparison.digest(None);
    }
    for (kind, entry) in &entries {
        compare_words(comparison, entry, lists_the_descriptor);
        let ours = expected.iter().find(|ours| kind_of(ours) == Some(*kind));
        if *kind == Target::Descriptor {
            comparison.digest(Some(entry));
        } else {
            compare_card(comparison, (*kind, entry), &scrutiny.linked, ours);
        }
        match ours {
            Some(ours) => {
                for member in ["identifier", "displayName", "type", "url"] {
                    comparison.deployed(entry, ours, member);
                }
            }
            None if derived.is_some() && *kind != Target::Descriptor => {
                let message = format!("the deployment file gives the agent no `{kind}`");
                comparison.findings.report(&DRIFT, *entry, message);
            }
            None => {}
        }
    }
    for ours in
        expected.iter().filter(|ours| entries.iter().all(|(kind, _)| kind_of(ours) != Some(*kind)))
    {
        let identifier = quoted(ours.text("identifier").unwrap_or_default());
        let message = format!("the entry {identifier} is derived, and is not here");
        comparison.findings.report(&DRIFT, "/entries", message);
    }
    // In a catalog that lists more, the host is not this agent's to name.
    if let Some(host) = derived.as_ref().and_then(|catalog| catalog.get("host"))
        && entries.len() == root.items("entries").len()
    {
        comparison.deployed(root.get("host").unwrap_or(root), host, "displayName");
    }
}

type Listed<'f> = (Target, &'f Node<'f>);

/// Entries are grouped by agent, and the groups that are most like this agent are taken.
fn entries_of_the_agent<'f>(
    comparison: &Comparison<'_, 'f>,
    expected: &[Node<'_>],
) -> Vec<Listed<'f>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for entry in comparison.root().items("entries") {
        // An entry in our form is the agent's even if its type is wrong.
        let kind = kind_of(entry).or(parts(entry).map(|(_, role)| role.kind));
        if let Some(kind) = kind.filter(|kind| *kind != Target::Catalog) {
            let agent = parts(entry).map(|(stem, _)| stem).or(entry.text("displayName"));
            groups.entry(agent).or_default().push((kind, entry));
        }
    }
    let (descriptor, digest) = (comparison.descriptor, comparison.conforming.digest());
    let name =
        expected.first().and_then(|ours| ours.text("displayName")).or(descriptor.name.text());
    let likeness = |(_, entry): &Listed<'_>| {
        let is_derived =
            |member| expected.iter().any(|ours| ours.text(member) == entry.text(member));
        let mut offered = entry.items("capabilities").iter().filter_map(Node::as_str);
        [
            entry.text("digest").and_then(|text| text.parse().ok()) == Some(digest),
            is_derived("identifier") || is_derived("url"),
            entry.text("description") == Some(comparison.conforming.does())
                || name.is_some() && entry.text("displayName") == name,
            offered.any(|id| descriptor.offering(id).is_some()),
        ]
    };
    let ranked: Vec<_> =
        groups.into_values().map(|group| (group.iter().map(likeness).max(), group)).collect();
    let best = ranked.iter().map(|(rank, _)| *rank).max().flatten();
    let is_known = ranked.len() == 1 || best.is_some_and(|signs| signs.contains(&true));
    let chosen = ranked.into_iter().filter(|(rank, _)| is_known && *rank == best);
    let mut entries: Vec<_> = chosen.flat_map(|(_, group)| group).collect();
    // Beside an entry for this version, one with the same identifier is rightly for another.
    let version = Some(comparison.conforming.agent_version());
    let current = entries.iter().filter(|(_, entry)| entry.text("version") == version);
    let current: HashSet<_> = current.map(|(_, it)| it.text("identifier")).collect();
    entries.retain(|(_, it)| {
        it.text("version") == version || !current.contains(&it.text("identifier"))
    });
    entries
}

/// Other tools choose search words of their own, so only in entries that we derived are those held exactly.
fn compare_words(comparison: &mut Comparison<'_, '_>, entry: &Node<'_>, is_derived: bool) {
    for (member, ours, expected) in described(comparison.conforming, entry.text("displayName")) {
        let is_a_fact = matches!(member, "description" | "version");
        if is_derived || is_a_fact {
            let one_sided = if is_derived { Severity::Error } else { Severity::Warning };
            comparison.member(one_sided, entry, member, ours, expected.as_ref());
        } else if let Some(found) = entry.get(member).filter(|it| Some(*it) != expected.as_ref()) {
            let message = format!("`{member}` is not what the offerings give");
            comparison.disagree(Severity::Warning, found, ours, message);
        }
    }
}

/// An entry for a card or a server card. `ours` is that entry as it would be derived now.
fn compare_card(
    comparison: &mut Comparison<'_, '_>,
    (kind, entry): Listed<'_>,
    linked: &[(Target, Digest)],
    ours: Option<&Node<'_>>,
) {
    if is_mesh_only(comparison.descriptor.access.get(), false) {
        let message = "this leads to an outside endpoint, and the Descriptor says that the agent is \
            reachable only on its mesh";
        comparison.disagree(Severity::Error, entry, "/access/schemes", message);
    }
    let Some(node) = entry.get("digest") else {
        return comparison
            .not_compared(entry, format_args!("the `{kind}` is listed with no digest"));
    };
    let mut known: Vec<_> = linked.iter().filter(|it| it.0 == kind).map(|it| it.1).collect();
    // A card's bytes depend on the key, so only a server card can be derived again.
    if known.is_empty() && kind == Target::ServerCard {
        known.extend(ours.and_then(|ours| ours.text("digest")?.parse::<Digest>().ok()));
    }
    let stated = node.as_str().unwrap_or_default();
    match known.first() {
        None => {
            let message = format!("the `{kind}` was not given, so this digest was not compared");
            comparison.not_compared(node, message);
        }
        Some(_) if stated.parse().is_ok_and(|stated| known.contains(&stated)) => {}
        Some(actual) => {
            let message = format!(
                "the digest is {} here, and that of the `{kind}` is {actual}",
                quoted(stated)
            );
            comparison.findings.report(&DIGEST_STALE, node, message);
        }
    }
}
