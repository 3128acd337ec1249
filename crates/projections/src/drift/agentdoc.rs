use agent_descriptor_checker::{
    Severity, SignatureState,
    json::Node,
    signing::{PublicKey, entries, verify},
};
use agent_descriptor_diagnostics::quoted;

use super::comparison::Comparison;
use crate::{
    placement::{ASSEMBLY_TAG, facts, offering, offering_members},
    scrutiny::SIGNATURE_INVALID,
};

pub(super) fn compare(comparison: &mut Comparison<'_, '_>) -> SignatureState {
    let (root, descriptor) = (comparison.root(), comparison.descriptor);
    comparison.subject(root.get("subject").unwrap_or(root), "id");
    comparison.digest(
        root.items("sources").iter().find(|source| source.text("kind") == Some("agent-descriptor")),
    );

    let sections = root.get("sections").unwrap_or(root);
    let section = |name| sections.get(name).unwrap_or(sections);
    if let Some(subject) = descriptor.subject.get() {
        let handle = subject.handle.text().map(Node::from);
        comparison.member(
            Severity::Warning,
            root.get("subject").unwrap_or(root),
            "handle",
            "/subject/handle",
            handle.as_ref(),
        );
    }
    if section("identity").text("signed_by").is_some() {
        comparison.subject(section("identity"), "signed_by");
    }
    for fact in facts(descriptor).into_iter().filter(|fact| !fact.is_the_offerings()) {
        let Some(name) = fact.home.name else { continue };
        let (value, _) = fact.json(descriptor);
        let parent = sections.get(fact.home.section.name());
        // Another source may supply what the Descriptor leaves unsaid.
        if value.is_none() && (fact.shown().has_other_sources || parent.is_none()) {
            continue;
        }
        let one_sided = if value.is_some() { Severity::Warning } else { Severity::Error };
        comparison.member(
            one_sided,
            parent.unwrap_or(sections),
            name,
            &fact.pointer,
            value.as_ref(),
        );
    }
    for pair in comparison.pair(section("sells"), "offerings", |id| vec![id]) {
        let derived = offering(descriptor, pair.offering).0;
        for member in offering_members() {
            comparison.member(
                Severity::Warning,
                pair.entry,
                member,
                &pair.ours(member),
                derived.get(member),
            );
        }
    }
    for node in root.items("not_stated") {
        let path = node.as_str().unwrap_or_default();
        if path.split('.').try_fold(sections, |parent, name| parent.get(name)).is_some() {
            comparison.disagree(
                Severity::Error,
                node,
                "",
                format_args!("{} is named as not stated, and has a value", quoted(path)),
            );
        }
    }
    comparison.not_compared(root, "what the AgentDoc takes from its other sources is not compared");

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
