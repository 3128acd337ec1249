//! Search over each subject's current version.
//!
//! The index ranks, and answers words and filters by itself. For a requirements file it only chooses
//! candidates, each of which is then held to the search by the code that a client runs.

mod api;
pub(super) mod ard;
mod finder;
mod hit;
mod indexer;
pub(super) mod mcp;
mod position;
mod query;
mod stored;
mod tools;
mod view;

pub(super) use api::{get, post};
pub(super) use finder::{Finder, Results};
pub(super) use hit::Hit;
pub(super) use indexer::follow;
pub(super) use query::{Query, pairs};
pub(super) use view::View;
