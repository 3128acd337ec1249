//! The AgentDoc as JSON.

use agent_descriptor_checker::{
    SignatureState,
    json::{Node, Object},
    signing::{self, SecretKey},
};
use serde_json::json;

use super::{ASSEMBLY_TAG, Origin, facts, facts::Fact, sources::View};
use crate::projector::tree;

/// Every section, in order. We hold no third party's report, so the last two are never filled.
const SECTIONS: [&str; 13] = [
    "identity", "shape", "sells", "asked", "role", "access", "refuses", "reaches", "leaves",
    "configs", "handling", "standing", "triggers",
];

/// The parts of a declaration that are named when it is there and they are not.
const PARTS: [(&str, &[&str]); 3] = [
    (
        "offerings",
        &["does", "inputs", "outputs", "steps", "needs", "delivers", "reporting", "revisions"],
    ),
    ("limits", &["requests_per_hour", "model_budget_per_day", "past_them"]),
    ("data_use", &["promises", "retention", "processors", "processed_in"]),
];

pub(super) fn write(view: &View, key: Option<&SecretKey>) -> Node<'static> {
    let mut facts = facts(&view.descriptor);
    facts.extend(facts_of_the_assembly(view));

    let (mut sections, mut not_stated) = (Object::new(), Vec::new());
    for name in SECTIONS {
        let members = || facts.iter().filter(|fact| fact.section == name);
        if members().all(|fact| fact.value.is_none()) {
            not_stated.push(name.to_owned());
            continue;
        }
        let mut section = Object::new().with("from", tree(&view.sources_of(name)));
        for fact in members() {
            match &fact.value {
                Some(value) => section.insert(fact.member, value.clone()),
                None => not_stated.push(format!("{name}.{}", fact.member)),
            }
            not_stated
                .extend(silent_parts(fact).map(|part| format!("{name}.{}.{part}", fact.member)));
        }
        sections.insert(name, section);
    }
    // We resolve no interface's exchanges.
    not_stated.extend(view.descriptor.interfaces.readable().map(|name| format!("asked.{name}")));

    let mut document = Object::new()
        .with("agentdoc", "v1")
        .with("subject", subject(view))
        .with("assembled_at", view.now.to_string())
        .with(
            "assembled_by",
            key.map_or("agent-descriptor".into(), |key| key.public_key().to_string()),
        )
        .with("sources", sources(view))
        .with("sections", sections)
        .with("not_stated", tree(&not_stated));
    let incomplete: Vec<_> = facts
        .iter()
        .filter(|fact| fact.is_incomplete)
        .map(|fact| format!("{}.{}", fact.section, fact.member))
        .collect();
    if !incomplete.is_empty() {
        document.insert("incomplete", tree(&incomplete));
    }
    document.insert("signatures", Vec::new());
    if let Some(key) = key {
        // `signatures` is a list, which is all that signing asks.
        let _ = signing::sign(&mut document, ASSEMBLY_TAG, key);
    }
    document.into()
}

/// The facts that are not the Descriptor's own statements.
fn facts_of_the_assembly(view: &View) -> [Fact; 6] {
    let fact = |section, member, value: Option<&str>| Fact {
        section,
        member,
        pointer: "",
        origin: Origin::Any,
        value: value.map(|text| text.to_owned().into()),
        is_incomplete: false,
    };
    let is_verified = view
        .sources
        .first()
        .is_some_and(|descriptor| descriptor.signature == SignatureState::Verified);
    let (address, protocol) =
        view.address.as_ref().map(|(address, protocol)| (&**address, &**protocol)).unzip();
    [
        fact("identity", "operator", view.operator.as_deref()),
        fact(
            "identity",
            "signed_by",
            view.descriptor.subject.get().filter(|_| is_verified).map(|subject| &*subject.id),
        ),
        // Only a deployment record could say, and we hold none.
        fact("shape", "visibility", None),
        fact("access", "address", address),
        fact("access", "protocol", protocol),
        fact("refuses", "kind", view.descriptor.refusals.get().map(|_| "prose")),
    ]
}

/// For a list, the parts that none of its entries has.
fn silent_parts(fact: &Fact) -> impl Iterator<Item = &'static str> {
    let holders = fact
        .value
        .as_ref()
        .map(|value| value.as_array().unwrap_or(std::slice::from_ref(value)))
        .unwrap_or_default();
    let parts = PARTS
        .iter()
        .filter(move |(member, _)| *member == fact.member && !holders.is_empty())
        .flat_map(|(_, parts)| *parts);
    parts.copied().filter(move |part| holders.iter().all(|holder| holder.get(part).is_none()))
}

fn subject(view: &View) -> Object<'static> {
    let subject = view.descriptor.subject.get();
    let members = [
        ("id", subject.map(|subject| &*subject.id)),
        ("handle", subject.and_then(|subject| subject.handle.text())),
        ("name", view.descriptor.name.text()),
    ];
    members.into_iter().filter_map(|(name, text)| Some((name, text?.to_owned().into()))).collect()
}

fn sources(view: &View) -> Vec<Node<'static>> {
    let entry = |source: &super::sources::Listed| {
        let mut entry = json!({
            "id": source.id,
            "kind": source.kind,
            "url": source.citation(),
            "fetched_at": view.now.to_string(),
            "digest": source.digest,
            "signature": source.signature,
        });
        if !source.disagreements.is_empty() {
            entry["disagreements"] = json!(source.disagreements);
        }
        tree(&entry)
    };
    view.sources.iter().map(entry).collect()
}
