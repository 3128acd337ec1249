use std::collections::{BTreeSet, HashMap};

use agent_descriptor_checker::{
    Severity, SignatureState,
    json::{Member, Node},
    signing::PublicKey,
};
use agent_descriptor_diagnostics::{listed, quoted};
use agent_descriptor_model::{List, SchemeType, Stated, Transport};

use super::{read::Card, signature::verify};
use crate::{
    access::{is_mesh_only, label, schemes_over},
    adopt::importer::is_fit_for_a_descriptor,
    drift::{
        comparison::{Comparison, Pair},
        modes::Side,
    },
    jwks::Jwks,
};

pub(super) fn compare(comparison: &mut Comparison<'_, '_>, jwks: Option<&Jwks>) -> SignatureState {
    let card = comparison.root();
    comparison.text(card, "description", "/does", comparison.conforming.does());
    comparison.text(card, "version", "/agent_version", comparison.conforming.agent_version());
    comparison.default_modes(Side::Input, "defaultInputModes");
    comparison.default_modes(Side::Output, "defaultOutputModes");
    for pair in comparison.pair(card, "skills", |id| vec![id]) {
        comparison.text(pair.entry, "name", &pair.ours("name"), &pair.offering.name);
        comparison.sentence(&pair);
        comparison.offering_modes(Side::Input, &pair, "inputModes", "defaultInputModes");
        comparison.offering_modes(Side::Output, &pair, "outputModes", "defaultOutputModes");
        compare_words(comparison, &pair, "tags", &pair.offering.tags);
        if pair.entry.items("examples").is_empty() && pair.offering.examples.readable().count() > 0
        {
            comparison.not_compared(pair.entry, "the skill has none of the offering's `examples`");
        } else {
            compare_words(comparison, &pair, "examples", &pair.offering.examples);
        }
    }
    let mut pointers = Card(card).pointers();
    comparison.digest(pointers.next());
    pointers.for_each(|pointer| comparison.digest(Some(pointer)));
    compare_access(comparison, Card(card));

    let (state, signers) = verify(jwks, comparison.findings);
    if let Some(subject) =
        comparison.descriptor.subject.get().filter(|_| !signers.is_empty() && jwks.is_none())
        && !signers.contains(&subject.id)
        && let Some(other) = signers.iter().find(|kid| kid.parse::<PublicKey>().is_ok())
    {
        let message = format!(
            "the card is signed by {}, and the subject is {}",
            quoted(other),
            quoted(&subject.id)
        );
        comparison.disagree(
            Severity::Error,
            card.get("signatures").unwrap_or(card),
            "/subject/id",
            message,
        );
        return SignatureState::Failed;
    }
    state
}

/// Other tools add tags and examples of their own, so a difference is only a warning.
fn compare_words(
    comparison: &mut Comparison<'_, '_>,
    pair: &Pair<'_, '_>,
    name: &str,
    ours: &Stated<List<String>>,
) {
    let ours: BTreeSet<_> = ours.readable().map(String::as_str).collect();
    let mut theirs: BTreeSet<_> = pair.entry.items(name).iter().filter_map(Node::as_str).collect();
    // An example that holds an address can only come from the deployment file.
    theirs
        .retain(|text| name != "examples" || ours.contains(text) || is_fit_for_a_descriptor(text));
    if !ours.is_empty() && ours != theirs {
        let message =
            format!("`{name}` has {} here, and {} in the Descriptor", listed(theirs), listed(ours));
        let at = pair.entry.get(name).unwrap_or(pair.entry);
        comparison.disagree(Severity::Warning, at, &pair.ours(name), message);
    }
}

fn compare_access(comparison: &mut Comparison<'_, '_>, card: Card<'_>) {
    let access = comparison.descriptor.access.get().filter(|access| !access.schemes.is_silent());
    if access.is_none() {
        return comparison.not_compared(
            card.0,
            "the card's name, endpoints and security are not in the Descriptor",
        );
    }
    comparison.not_compared(card.0, "the card's name and endpoints are not in the Descriptor");
    if is_mesh_only(access, false) && !card.interfaces().is_empty() {
        let message = "the card names an outside endpoint, and the Descriptor says that the \
            agent is reachable only on its mesh";
        return comparison.disagree(Severity::Error, card.0, "/access/schemes", message);
    }
    let placed = |label: String, place: Option<(&str, &str)>| {
        place.map_or(label.clone(), |(location, name)| format!("{label} in {location} {name}"))
    };
    let ours: BTreeSet<_> = schemes_over(access, Transport::Http)
        .map(|scheme| {
            placed(
                label(scheme.kind, scheme.scheme.text()),
                scheme
                    .location
                    .text()
                    .zip(scheme.name.text())
                    .filter(|_| scheme.kind == SchemeType::ApiKey),
            )
        })
        .collect();
    let labels: HashMap<_, _> = card
        .schemes()
        .filter_map(|scheme| {
            let location = scheme.body.text("location").or(scheme.body.text("in"));
            Some((scheme.id, placed(scheme.label()?, location.zip(scheme.body.text("name")))))
        })
        .collect();
    let theirs: BTreeSet<_> = labels.values().cloned().collect();
    if !ours.is_empty() && ours == theirs && card.requires_credentials() {
        compare_alternatives(comparison, card, &labels);
    }
    if !ours.is_empty() && ours == theirs && !card.requires_credentials() {
        comparison.disagree(
            Severity::Error,
            card.0,
            "/access/schemes",
            "the card requires no scheme, and the Descriptor requires one",
        );
    }
    if ours != theirs {
        let message = format!(
            "the schemes are {} here, and {} in the Descriptor",
            listed(theirs),
            listed(ours)
        );
        comparison.disagree(
            Severity::Error,
            card.0.get("securitySchemes").unwrap_or(card.0),
            "/access/schemes",
            message,
        );
    }
}

/// In a Descriptor, any one scheme is enough. `labels` says what each scheme of the card is, by its id.
fn compare_alternatives(
    comparison: &mut Comparison<'_, '_>,
    card: Card<'_>,
    labels: &HashMap<&str, String>,
) {
    for list in card.requirement_lists().filter(|list| list.alternatives().next().is_some()) {
        let label = |scheme: &Member<'_>| labels.get(scheme.name());
        let alone = list.alternatives().filter(|schemes| schemes.len() == 1).flatten();
        let enough: BTreeSet<_> = alone.filter_map(label).collect();
        let is_enough = |scheme| label(scheme).is_some_and(|label| enough.contains(label));
        let together =
            list.alternatives().find(|schemes| schemes.len() > 1 && !schemes.iter().any(is_enough));
        let fault = if let Some(schemes) = together {
            format!("{} are demanded at once here", listed(schemes.iter().map(Member::name)))
        } else if !list.is_of_a_skill && labels.values().any(|label| !enough.contains(label)) {
            format!("only {} is enough here", listed(enough))
        } else {
            continue;
        };
        let message = format!("{fault}, and any one scheme is enough in the Descriptor");
        comparison.disagree(Severity::Error, list.node, "/access/schemes", message);
    }
}
