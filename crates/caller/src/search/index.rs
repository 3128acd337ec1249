//! What a registry's index holds and is asked. It is no part of the public API.
//!
//! Whenever a search matches a Descriptor, each of its [`conditions`] has one of that Descriptor's
//! [`terms`]. The index only narrows, and [`Search::matches`] decides.

use std::collections::{BTreeMap, BTreeSet};

use agent_descriptor_checker::Conforming;

pub use super::handle::{handle, handle_term};
use super::{Search, words::Vocabulary};
use crate::meets::facts::{self, fact};

/// Raise it whenever a Descriptor's terms change, and each registry builds its index again. A test in
/// the registry's `store/index.rs` fails until you do.
pub const VERSION: u64 = 2;

/// The most terms of one sort, such as words or offerings' ids. Past that, one term stands for them all.
const MOST_OF_A_SORT: usize = 4096;

/// The term that stands for all of the same sort. A word has no `=`.
fn any_like(term: &str) -> String {
    format!("any {}", term.split_once('=').map_or("word", |(name, _)| name))
}

/// Everything that a Descriptor can be found by.
pub fn terms(conforming: &Conforming) -> BTreeSet<String> {
    let descriptor = conforming.descriptor();
    let of_offerings = descriptor.offerings.readable().map(Vocabulary::of);
    let words = of_offerings.chain([Vocabulary::of(descriptor)]).flat_map(|words| words.0);
    let handle = handle(descriptor).map(handle_term);
    words.chain(handle).chain(facts::stated(conforming)).collect()
}

/// No more terms than a limit, which meet every condition that `terms` do.
pub fn abridged(terms: &BTreeSet<String>) -> BTreeSet<String> {
    let mut sorts = BTreeMap::<_, BTreeSet<_>>::new();
    for term in terms {
        sorts.entry(any_like(term)).or_default().insert(term.clone());
    }
    let bounded = |(any, terms): (String, BTreeSet<String>)| {
        if terms.len() > MOST_OF_A_SORT { [any].into() } else { terms }
    };
    sorts.into_iter().flat_map(bounded).collect()
}

/// For each condition, the terms that meet it.
pub fn conditions(search: &Search) -> Vec<BTreeSet<String>> {
    let words = search.words.iter().map(|word| word.forms.clone());
    let handles = search.handles.iter().map(|handle| vec![handle.clone()]);
    let scopes = search.scopes.iter().map(|scope| vec![fact("scope", scope)]);
    let required = [&search.filters].into_iter().chain(&search.requirements);
    let nothing = search.has_only_signs.then(Vec::new);
    let exact = words.chain(handles).chain(scopes).chain(nothing);
    (exact.chain(required.flat_map(facts::conditions)))
        .map(|terms| terms.into_iter().flat_map(|term| [any_like(&term), term]).collect())
        .collect()
}
