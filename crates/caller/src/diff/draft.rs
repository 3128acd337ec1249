//! A draft against a bound version: what binding adds is compared as it will be, and not as missing.

use agent_descriptor_checker::{
    Binding, Conforming, Finding, Succession,
    json::{Node, Object},
    refusal::SUBJECT_CHANGED,
    signing::PublicKey,
};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_model::ActsFor;

/// The draft's tree with the members that binding will give it. Those that nobody states are the
/// old version's.
pub(super) fn as_bound<'n>(draft: &Node<'n>, old: &Node<'n>, binding: Binding<'_>) -> Node<'n> {
    let mut object = draft.as_object().cloned().unwrap_or_else(Object::new);
    if let Some(acts_for) = binding.acts_for {
        if acts_for != ActsFor::Organization && is_for_an_organization(&object) {
            object.remove("organization_name");
        }
        object.insert("acts_for", acts_for.as_str());
    }
    if let Some(name) = binding.organization_name {
        object.insert("organization_name", name.to_owned());
    }
    for name in ["subject", "acts_for", "organization_name"] {
        let applies = name != "organization_name" || is_for_an_organization(&object);
        if let Some(value) = old.get(name).filter(|_| applies && object.get(name).is_none()) {
            object.insert(name, value.clone());
        }
    }
    object.into()
}

fn is_for_an_organization(object: &Object<'_>) -> bool {
    object.get("acts_for").and_then(Node::as_str) == Some(ActsFor::Organization.as_str())
}

/// The refusal of a draft that is to be bound to another subject than the old version's.
pub(super) fn check_subject(
    (old, draft): (&Conforming, &Conforming),
    key: Option<PublicKey>,
    binding: Binding<'_>,
    succession: Succession,
) -> Option<Finding> {
    let was = old.descriptor().subject.get()?;
    let key = key.map(|key| key.to_string()).filter(|key| *key != *was.id);
    let may_rename = succession == succession.allow_handle_change(true);
    let handle = binding.handle.filter(|handle| !may_rename && Some(*handle) != was.handle.text());
    let (what, was, will_be) = match (&key, handle) {
        (Some(key), _) => ("key", quoted(&was.id), quoted(key)),
        (None, handle) => {
            ("handle", was.handle.text().map_or("not stated".into(), quoted), quoted(handle?))
        }
    };
    let message =
        format!("the subject's {what} was {was}, and this draft is to be bound with {will_be}");
    let mut finding = Finding::new(&SUBJECT_CHANGED, draft.document().place(""), message);
    finding.related = Some(Box::new(old.document().place("/subject")));
    Some(finding)
}
