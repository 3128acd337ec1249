//! What an agent is looked up by: its key, its handle and its name.

use agent_descriptor_model::Descriptor;

use super::folding::folded;
use crate::meets::facts::fact;

/// The handle that a Descriptor claims.
pub fn handle(descriptor: &Descriptor) -> Option<&str> {
    descriptor.subject.get()?.handle.text()
}

/// The same for handles that differ only in case, accents or invisible characters.
pub fn handle_term(handle: &str) -> String {
    fact("handle", folded(handle.trim()))
}

/// The term of a whole name or handle, and of a query that is just that.
pub(super) fn title_term(title: &str) -> String {
    fact("title", folded(&title.split_whitespace().collect::<Vec<_>>().join(" ")))
}

/// It differs from a title's, so that no agent is found first by naming itself after another's key.
pub(super) fn key_term(key: &str) -> String {
    fact("key", key.trim().to_ascii_uppercase())
}

/// The terms of the queries that name this agent.
pub(super) fn naming_terms<'d>(
    descriptor: &'d Descriptor,
    listed_name: Option<&'d str>,
) -> impl Iterator<Item = String> {
    let titles = descriptor.name.text().or(listed_name).into_iter().chain(handle(descriptor));
    titles.map(title_term).chain(descriptor.subject.get().map(|subject| key_term(&subject.id)))
}
