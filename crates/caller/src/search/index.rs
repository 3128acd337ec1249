//! What a registry's index holds and is asked. It is no part of the public API.
//!
//! Whenever a search matches a Descriptor, one [`Part`] of its [`Entry`] meets all the conditions of the
//! search's [`Plan`]. The plan says whether the reverse holds too. If not, [`Search::matches`] decides.

use std::collections::BTreeSet;

use super::Search;
pub use super::{
    entry::{Entry, Part},
    handle::{handle, handle_term},
    passage::FULL_WEIGHT,
};
use crate::{
    Requirements,
    meets::facts::{self, fact},
};

/// Leaving out a requirement's condition only gives more candidates, so a plan can be kept this small.
const MOST_CONDITIONS: usize = 64;
const MOST_ALTERNATIVES: usize = 72;

/// When a part that meets a plan is sure to be a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sure {
    /// The facts say all.
    Always,
    /// Unless the part is approximate.
    IfExact,
    /// Only the Descriptor can tell.
    Never,
}

/// A search, in the terms of an index.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The query, or nothing if no words were asked for.
    pub text: String,
    /// The term of each word, and the word as it was typed.
    pub words: Vec<(String, String)>,
    /// The terms of an agent whose title, or whose key, is the whole query.
    pub naming: [String; 2],
    /// A part must have one fact of each.
    pub conditions: BTreeSet<Vec<String>>,
    /// The facts that must not have lapsed.
    pub lasting: Vec<String>,
    /// Whether agents that have retired are found too.
    pub includes_retired: bool,
    /// Whether an open-ended part counts only if the query names its agent.
    pub hides_open_ended: bool,
    /// Whether the conditions say all.
    pub sure: Sure,
}

impl Plan {
    /// The plan of a search.
    pub fn of(search: &Search) -> Self {
        let handles = search.handles.iter().map(|handle| vec![handle.clone()]);
        let scopes: Vec<_> = search.scopes.iter().map(|scope| fact("scope", scope)).collect();
        let required = (search.requirements.iter().flat_map(facts::conditions))
            .filter(|facts| facts.len() <= MOST_ALTERNATIVES)
            .take(MOST_CONDITIONS);
        let has_several_scopes = scopes.iter().any(|scope| *scope != scopes[0]);
        let sure = if search.requirements.is_some() || has_several_scopes {
            Sure::Never
        } else if search.filters == Requirements::new() {
            Sure::Always
        } else {
            Sure::IfExact
        };
        Self {
            text: search.query.clone(),
            words: search.words.iter().map(|it| (it.term.clone(), it.text.to_string())).collect(),
            naming: search.naming_terms(),
            conditions: (handles.chain((!scopes.is_empty()).then_some(scopes)))
                .chain(facts::conditions(&search.filters))
                .chain(required)
                .collect(),
            lasting: search
                .filters
                .compliance
                .readable()
                .map(|it| fact("compliance", it))
                .collect(),
            includes_retired: search.includes_retired,
            hides_open_ended: search.scopes.is_empty() && search.asks_for_work(),
            sure,
        }
    }

    /// Those of the offerings that have the most of the words, given each one's terms.
    pub fn best<T>(&self, offerings: Vec<(T, Vec<String>)>) -> Vec<T> {
        let asked: BTreeSet<_> = self.words.iter().map(|(term, _)| term).collect();
        let count = |terms: &[String]| terms.iter().filter(|term| asked.contains(term)).count();
        super::with_the_most(offerings.into_iter().map(|(it, terms)| (it, count(&terms))).collect())
    }
}
