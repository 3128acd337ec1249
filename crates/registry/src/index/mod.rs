//! The directory's index, in tantivy. Each replica has its own, and all of it is derived from the log.
//!
//! A document is one part of an agent, which as a rule is one offering. An agent's documents are always
//! written together, so they lie side by side.

mod card;
mod documents;
mod model;
mod question;
mod ranking;
mod snapshot;
mod terms;
mod writer;

pub(crate) use card::{Card, Offered};
pub(crate) use documents::{Documents, Origin, SPEAKS_A2A, SPEAKS_MCP};
pub use model::{Model, ModelError};
pub(crate) use question::{Question, Weights, as_number};
pub(crate) use ranking::{Ranking, Row, Shown};
pub(crate) use snapshot::{Progress, Snapshot};
pub(crate) use tantivy::{Result, TantivyError as Error};
pub(crate) use writer::Writer;
