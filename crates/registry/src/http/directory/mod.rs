//! Search over each subject's current version.
//!
//! The index only chooses candidates. Each is then held to the search by the code that a client runs.

mod api;
mod finder;
mod indexer;
mod query;
mod stored;

pub(super) use api::{get, post};
pub(super) use finder::{Finder, Hit, Results};
pub(super) use indexer::{INDEX_WAIT, caught_up, follow};
pub(super) use query::{Query, pairs};
