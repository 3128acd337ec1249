//! One result. The API, the page, ARD and MCP all show this.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::index::{Card, Offered, Shown, as_number};

#[derive(Serialize)]
pub(in crate::http) struct Hit {
    #[serde(flatten)]
    pub(in crate::http) card: Card,
    /// `None` if no other is known to claim it, and the index lacks some writes.
    pub(in crate::http) handle_shared: Option<bool>,
    #[serde(flatten, serialize_with = "offerings")]
    pub(in crate::http) offerings: Vec<Offered>,
    /// How well the words fit, if there are any. It says nothing of how good the agent is.
    pub(in crate::http) score: Option<f64>,
    /// The words of the query that it has.
    pub(in crate::http) matched: Vec<String>,
    /// Whether it has none of them, and was found by the model.
    pub(in crate::http) by_meaning: bool,
    /// About how much of a page it takes.
    #[serde(skip)]
    pub(super) text_bytes: usize,
}

impl Hit {
    pub(super) fn new(shown: Shown, score: Option<u32>, is_index_whole: bool) -> Self {
        let Shown { card, offerings, words, is_named, shares_handle } = shown;
        let is_known = shares_handle || is_index_whole || card.handle.is_none();
        let of_offerings = offerings.iter().map(|one| 2 * one.id.len() + one.name.len());
        Self {
            text_bytes: card.text_bytes() + of_offerings.sum::<usize>(),
            card,
            handle_shared: is_known.then_some(shares_handle),
            offerings,
            score: score.map(|score| (as_number(score) * 1e4).round() / 1e4),
            by_meaning: score.is_some() && words.is_empty() && !is_named,
            matched: words,
        }
    }
}

fn offerings<S: Serializer>(all: &[Offered], serializer: S) -> Result<S::Ok, S::Error> {
    let names: BTreeMap<_, _> = all.iter().map(|one| (&one.id, &one.name)).collect();
    let scopes: BTreeMap<_, _> =
        all.iter().filter_map(|one| Some((&one.id, one.scope.as_ref()?))).collect();
    let mut members = serializer.serialize_map(Some(3))?;
    members.serialize_entry("offerings", &all.iter().map(|one| &one.id).collect::<Vec<_>>())?;
    members.serialize_entry("offering_names", &names)?;
    members.serialize_entry("scopes", &scopes)?;
    members.end()
}
