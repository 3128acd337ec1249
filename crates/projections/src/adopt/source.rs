//! Reads a source in which an empty value means nothing.

use agent_descriptor_checker::json::{Member, Node, Object};
use agent_descriptor_model::{List, Stated};

/// A blank text states nothing.
pub(crate) fn stated_text(owner: &Node<'_>, member: &str) -> Stated<String> {
    owner.text(member).filter(|text| !text.trim().is_empty()).map(str::to_owned).into()
}

/// No entries state nothing, where `[]` would say that there are none.
pub(crate) fn stated_list<T>(entries: impl IntoIterator<Item = T>) -> Stated<List<T>> {
    Some(List::from_iter(entries)).filter(|list| !list.is_empty()).into()
}

/// An object's members. Any other value has none.
pub(crate) fn members<'n>(node: &'n Node<'n>) -> impl Iterator<Item = &'n Member<'n>> {
    node.as_object().into_iter().flat_map(Object::members)
}
