//! The AgentDoc as JSON.

use agent_descriptor_checker::{
    SignatureState,
    json::{Node, Object},
    signing::{self, SecretKey},
};

use super::{
    endpoint::Endpoint,
    silences,
    view::{DESCRIPTOR_ID, Listed, View},
};
use crate::{
    placement::{ASSEMBLY_TAG, Fact, Section, facts, offering},
    projector::tree,
};

/// One member of a section.
struct Entry {
    section: Section,
    name: &'static str,
    /// `None` when it is not stated.
    value: Option<Node<'static>>,
    /// The paths that are named as not stated: its own, or those of members inside it.
    silences: Vec<String>,
    /// Whether a list in it lost an entry.
    is_incomplete: bool,
}

impl Entry {
    fn of(fact: &Fact, view: &View) -> Option<Self> {
        let (section, name) = (fact.home.section, fact.home.name?);
        let (value, is_incomplete) = fact.json(&view.descriptor);
        let path = format!("{}.{name}", section.name());
        let silences = silences::of_fact(fact, &path, value.as_ref(), &view.descriptor);
        Some(Self { section, name, value, silences, is_incomplete })
    }

    fn path(&self) -> String {
        format!("{}.{}", self.section.name(), self.name)
    }
}

pub(super) fn write(view: &View, key: Option<&SecretKey>) -> Node<'static> {
    let facts = facts(&view.descriptor, view.edition);
    let mut entries: Vec<_> = facts.iter().filter_map(|fact| Entry::of(fact, view)).collect();
    entries.extend(entries_of_the_assembly(view));

    let (mut sections, mut not_stated) = (Object::new(), Vec::new());
    for section in Section::ALL {
        let members = || entries.iter().filter(|entry| entry.section == section);
        if members().all(|entry| entry.value.is_none()) {
            not_stated.push(section.name().to_owned());
            continue;
        }
        let mut object = Object::new().with("from", tree(&view.sources_of(section)));
        for entry in members() {
            if let Some(value) = &entry.value {
                object.insert(entry.name, value.clone());
            }
            not_stated.extend_from_slice(&entry.silences);
        }
        sections.insert(section.name(), object);
    }
    // We resolve no interface's exchanges.
    not_stated.extend(view.descriptor.interfaces.readable().map(|name| format!("asked.{name}")));
    let sections = Node::from(sections);
    let not_stated = silences::unambiguous(&not_stated, &sections);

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
    let incomplete: Vec<_> = Section::ALL
        .iter()
        .flat_map(|section| entries.iter().filter(|entry| entry.section == *section))
        .filter(|entry| entry.is_incomplete)
        .map(Entry::path)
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
fn entries_of_the_assembly(view: &View) -> [Entry; 7] {
    let fact = |section: Section, name, value: Option<&str>| Entry {
        section,
        name,
        value: value.map(|text| text.to_owned().into()),
        silences: Vec::from_iter(value.is_none().then(|| format!("{}.{name}", section.name()))),
        is_incomplete: false,
    };
    let is_verified = view
        .sources
        .first()
        .is_some_and(|descriptor| descriptor.signature == SignatureState::Verified);
    let (address, protocol) = view.address.as_ref().and_then(Endpoint::shown).unzip();
    let has_prose = !view.descriptor.refusals.is_silent()
        || view.descriptor.will_not.readable().next().is_some();
    let scopes = Entry {
        value: offering::scopes(&view.descriptor),
        silences: Vec::new(),
        ..fact(Section::Sells, "scopes", None)
    };
    [
        scopes,
        fact(Section::Identity, "operator", view.operator.as_deref()),
        fact(
            Section::Identity,
            "signed_by",
            view.descriptor.subject.get().filter(|_| is_verified).map(|subject| &*subject.id),
        ),
        // Only a deployment record could say, and we hold none.
        fact(Section::Shape, "visibility", None),
        fact(Section::Access, "address", address),
        fact(Section::Access, "protocol", protocol),
        fact(Section::Refuses, "kind", has_prose.then_some("prose")),
    ]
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
    let entry = |source: &Listed| {
        let mut entry = Object::new()
            .with("id", source.id.clone())
            .with("kind", source.kind)
            .with("url", source.citation())
            .with("fetched_at", view.now.to_string())
            .with("digest", source.digest.to_string())
            .with("signature", source.signature.as_str());
        if source.id == DESCRIPTOR_ID {
            entry.insert("agent_version", tree(&view.descriptor.agent_version));
        }
        if !source.disagreements.is_empty() {
            entry.insert("disagreements", tree(&source.disagreements));
        }
        entry.into()
    };
    view.sources.iter().map(entry).collect()
}
