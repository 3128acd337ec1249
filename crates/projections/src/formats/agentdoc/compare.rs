//! An AgentDoc of either layout, ours or another assembler's, against its Descriptor.

use std::collections::BTreeSet;

use agent_descriptor_checker::{
    Edition, Severity, SignatureState,
    json::Node,
    signing::{PublicKey, entries, verify},
};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_model::{Descriptor, List, Offering};

use crate::{
    drift::{
        comparison::{Comparison, Pair},
        members::{Members, Ours, Writer, is_an_assemblers_remark},
    },
    placement::{
        ASSEMBLY_TAG, Drawing, Fact, Look, Style, facts, offering,
        paths::{NotStated, with_a_value},
        table,
    },
    projector::tree,
    scrutiny::SIGNATURE_INVALID,
};

/// The members of edition 0.42 that our AgentDocs have always had.
const ALWAYS_WRITTEN: [&str; 6] = ["name", "acts_for", "fleet", "escalates", "records", "scope"];

/// The AgentDoc's parts.
struct Theirs<'f> {
    sections: &'f Node<'f>,
    /// The Descriptor, among its sources.
    source: Option<&'f Node<'f>>,
    not_stated: NotStated<'f>,
}

impl<'f> Theirs<'f> {
    fn section(&self, name: &str) -> &'f Node<'f> {
        self.sections.get(name).unwrap_or(self.sections)
    }

    fn writer(&self) -> Writer {
        let names_the_version = self.source.is_some_and(|one| one.get("agent_version").is_some());
        if self.section("identity").get("description").is_some() {
            Writer::Reference
        } else if names_the_version || self.section("sells").get("scopes").is_some() {
            Writer::Current
        } else {
            Writer::Earlier
        }
    }

    fn has_the_later_layout(&self) -> bool {
        self.writer() == Writer::Reference
            || self.section("identity").get("fleet").is_some()
            || self.not_stated.names("identity.fleet")
    }

    /// The section that has a fact, and each name under which it does.
    fn places(&self, fact: &Fact) -> impl Iterator<Item = (&'f Node<'f>, &'static str)> {
        let section = self.sections.get(fact.home.section.name());
        let names = fact.home.name.into_iter().chain(fact.shown().other_name);
        names.filter_map(move |name| section?.get(name).and(Some((section?, name))))
    }

    /// Whether the member `name` of a section is cited from a source other than the Descriptor.
    fn cites_another(&self, section: &Node<'_>, name: &str) -> bool {
        let Some(id) = self.source.and_then(|source| source.get("id")) else { return false };
        let from = section.items("from");
        let cited = section.get(&format!("{name}_from"));
        cited.map_or(!from.is_empty() && !from.contains(id), |cited| cited != id)
    }
}

pub(super) fn compare(comparison: &mut Comparison<'_, '_>) -> SignatureState {
    let (root, descriptor) = (comparison.root(), comparison.descriptor);
    let sources = root.items("sources");
    let theirs = Theirs {
        sections: root.get("sections").unwrap_or(root),
        source: sources.iter().find(|source| source.text("kind") == Some("agent-descriptor")),
        not_stated: NotStated::of(root),
    };
    compare_identity(comparison, &theirs);

    let read = tree(descriptor);
    let whole = Ours::whole(comparison.document.root(), &read);
    let mut members = Members::new(comparison, theirs.writer());
    compare_facts(&mut members, &theirs, &whole);
    let sells = theirs.section("sells");
    let offerings = table::of::<Descriptor>().member("offerings");
    if let Some(offerings) = offerings.map(|member| whole.member(member)) {
        for pair in members.comparison.pair(sells, "offerings", |id| vec![id]) {
            compare_offering(&mut members, &theirs, &pair, &offerings);
        }
    }
    members.finish();
    if sells.get("scopes").is_some() {
        let scopes = offering::scopes(descriptor);
        comparison.member(Severity::Error, sells, "scopes", "/offerings", scopes.as_ref());
    }

    let named = root.items("not_stated");
    let stated = with_a_value(named.iter().filter_map(Node::as_str), &[theirs.sections]);
    for node in named {
        if let Some(path) = node.as_str().filter(|path| stated.contains(path)) {
            let message = format!("{} is named as not stated, and has a value", quoted(path));
            comparison.disagree(Severity::Error, node, "", message);
        }
    }
    comparison.not_compared(root, "what the AgentDoc takes from its other sources is not compared");
    signature(comparison)
}

fn compare_identity(comparison: &mut Comparison<'_, '_>, theirs: &Theirs<'_>) {
    let (root, identity) = (comparison.root(), theirs.section("identity"));
    let subject = root.get("subject").unwrap_or(root);
    comparison.subject(subject, "id");
    comparison.digest(theirs.source);
    if let Some(source) = theirs.source.filter(|source| source.get("agent_version").is_some()) {
        let version = comparison.conforming.agent_version();
        comparison.text(source, "agent_version", "/agent_version", version);
    }
    if let Some(ours) = comparison.descriptor.subject.get() {
        let handle = ours.handle.text().map(Node::from);
        for parent in [subject].into_iter().chain(identity.get("handle").and(Some(identity))) {
            comparison.member(
                Severity::Warning,
                parent,
                "handle",
                "/subject/handle",
                handle.as_ref(),
            );
        }
    }
    if identity.text("signed_by").is_some() {
        comparison.subject(identity, "signed_by");
    }
}

/// Compares each fact wherever either layout has it.
fn compare_facts(members: &mut Members<'_, '_, '_>, theirs: &Theirs<'_>, whole: &Ours<'_>) {
    let (descriptor, edition) =
        (members.comparison.descriptor, members.comparison.conforming.edition());
    let mut all = facts(descriptor, Edition::V0_26);
    for later in facts(descriptor, Edition::V0_42) {
        if all.iter().all(|fact| fact.home != later.home) {
            all.push(later);
        }
    }
    all.retain(|fact| !fact.is_drawn_as(Drawing::Offerings) && !fact.is_retired_in(edition));
    let names = |fact: &Fact| fact.path.iter().map(|member| member.name()).collect::<Vec<_>>();
    let carried: Vec<_> =
        all.iter().filter(|fact| theirs.places(fact).next().is_some()).map(names).collect();
    let mut reported = Vec::new();

    for fact in &all {
        let Some(name) = fact.home.name else { continue };
        let (value, _) = fact.json(descriptor);
        let mut ours = fact.path.iter().fold(whole.clone(), |outer, member| outer.member(member));
        ours.derived = value.as_ref();
        for (section, name) in theirs.places(fact) {
            compare_fact(members, theirs, fact, (section, name), &ours);
        }

        // A fact is also carried inside the member that holds it, or as its own parts.
        let path = names(fact);
        let is_inside = |outer: &Vec<&str>| {
            *outer == path || fact.shown().home.is_none() && path.starts_with(outer)
        };
        let has_parts =
            carried.iter().any(|inner| inner.len() > path.len() && inner.starts_with(&path));
        if has_parts || carried.iter().chain(&reported).any(is_inside) {
            continue;
        }
        let dotted = format!("{}.{name}", fact.home.section.name());
        ours.is_later &= !ALWAYS_WRITTEN.contains(&fact.member.name());
        ours.is_optional = fact.is_retired_in(Edition::V0_42) && theirs.has_the_later_layout();
        let is_named = fact.shown().names_silence && theirs.not_stated.names(&dotted);
        excuse_the_reference(members.writer, is_named, &mut ours);
        members.omitted(Severity::Warning, theirs.section(fact.home.section.name()), name, &ours);
        reported.push(path);
    }
}

/// The reference assembler may leave anything out, short of saying that it is not stated.
fn excuse_the_reference(writer: Writer, is_named_as_silent: bool, ours: &mut Ours<'_>) {
    if writer == Writer::Reference {
        ours.is_later = false;
        ours.is_optional |= !is_named_as_silent;
    }
}

fn compare_fact(
    members: &mut Members<'_, '_, '_>,
    theirs: &Theirs<'_>,
    fact: &Fact,
    (section, name): (&Node<'_>, &str),
    ours: &Ours<'_>,
) {
    let Some(found) = section.get(name) else { return };
    let agrees = match ours.derived {
        // Another source may supply what the Descriptor leaves unsaid.
        None if fact.has_other_sources() => true,
        // The reference assembler joins a list of refusals, which we do not read.
        None if matches!(fact.shown().style, Style::Lines) => {
            let lines = ours.written.and_then(Node::as_array).unwrap_or_default();
            let lines: Vec<_> = lines.iter().filter_map(Node::as_str).collect();
            found.as_str() == Some(&lines.join("\n"))
        }
        // The reference assembler writes `[]` for a `run_config` without `settings` too.
        None => {
            fact.is_drawn_as(Drawing::Settings) && found.as_array().is_some_and(<[_]>::is_empty)
        }
        // An assembler may add what it has resolved for each name.
        Some(derived) => {
            matches!(fact.shown().style, Style::Names) && names_in(found) == names_in(derived)
        }
    };
    // A card has a name of its own, and other words for a scheme.
    let is_a_cards = (fact.is_drawn_as(Drawing::Schemes) || fact.member.name() == "name")
        && theirs.cites_another(section, name);
    if is_a_cards && ours.derived.is_some_and(|derived| derived != found) {
        let message = format!("`{name}` is another source's, and is not the Descriptor's");
        members.comparison.not_compared(found, message);
    } else if !agrees {
        members.compare(Severity::Error, section, name, ours);
    }
}

fn names_in<'n>(list: &'n Node<'_>) -> Option<BTreeSet<&'n str>> {
    list.as_array()?.iter().map(|entry| entry.text("name")).collect()
}

fn compare_offering(
    members: &mut Members<'_, '_, '_>,
    theirs: &Theirs<'_>,
    pair: &Pair<'_, '_>,
    offerings: &Ours<'_>,
) {
    let (descriptor, entry) = (members.comparison.descriptor, pair.entry);
    let derived = offering::with_its_claims(descriptor, pair.offering).0.into();
    let whole = offerings.entry(pair.index, &derived);
    for member in table::of::<Offering>().members {
        let (name, mut ours) = (member.name(), whole.member(member));
        let look = member.decided.shown.look;
        let Some(found) = entry.get(name) else {
            if !offering::withholds(pair.offering, member) {
                let paths = [name.to_owned(), format!("{}.{name}", pair.offering.id)];
                let is_named = paths
                    .iter()
                    .any(|path| theirs.not_stated.names(&format!("sells.offerings.{path}")));
                ours.is_later &= !ALWAYS_WRITTEN.contains(&name);
                // The agent's default modes are written elsewhere than in the offering.
                if matches!(look, Look::Drawn(Drawing::InputModes | Drawing::OutputModes)) {
                    ours.written = ours.written.or(ours.derived);
                }
                excuse_the_reference(members.writer, is_named, &mut ours);
                members.omitted(Severity::Warning, entry, name, &ours);
            }
            continue;
        };
        let modes = match look {
            Look::Drawn(Drawing::InputModes) => descriptor.input_modes(pair.offering),
            Look::Drawn(Drawing::OutputModes) => descriptor.output_modes(pair.offering),
            // An earlier writer copied a scope that it did not know.
            Look::Drawn(Drawing::Scope) if members.writer == Writer::Earlier => {
                let is_verbatim = ours.written == Some(found);
                ours.derived = if is_verbatim { ours.written } else { ours.derived };
                None
            }
            _ => None,
        };
        // A copy may have the modes as a caller resolves them.
        let resolved = modes.map(|modes| tree(&List::from_iter(modes.types)));
        let derived = if ours.derived == Some(found) { ours.derived } else { resolved.as_ref() };
        let mut ours = ours.clone();
        ours.derived = derived.or(ours.derived);
        let invented = if ours.is_later { Severity::Error } else { Severity::Warning };
        members.compare(invented, entry, name, &ours);
    }
    if entry.get("state").is_some() && !is_an_assemblers_remark("state", entry) {
        members.comparison.text(entry, "state", &whole.pointer, "declared");
    }
}

fn signature(comparison: &mut Comparison<'_, '_>) -> SignatureState {
    let root = comparison.root();
    let Some(object) = root.as_object().filter(|_| !root.items("signatures").is_empty()) else {
        return SignatureState::Unsigned;
    };
    if entries(object, ASSEMBLY_TAG).next().is_none() {
        comparison.not_compared(
            root.get("signatures").unwrap_or(root),
            "the signatures are under a tag that this tool does not know",
        );
        return SignatureState::NotChecked;
    }
    let assembler = root.text("assembled_by").and_then(|key| key.parse::<PublicKey>().ok());
    if assembler.is_some_and(|key| verify(object, ASSEMBLY_TAG, &key).is_ok()) {
        return SignatureState::Verified;
    }
    comparison.findings.report(
        &SIGNATURE_INVALID,
        "/signatures",
        "the signature does not verify against `assembled_by`",
    );
    SignatureState::Failed
}
