#![doc = include_str!("../README.md")]

mod document;
mod finding;
mod findings;
mod incoming;
mod place;
pub mod render;
mod report;
mod rule;
mod severity;
mod syntax;
mod wording;

pub use agent_descriptor_json as json;
pub use agent_descriptor_model::Edition;
pub use document::{Document, Locate};
pub use finding::Finding;
pub use findings::{Findings, Reported};
#[doc(hidden)]
pub use inventory::submit as __submit;
pub use place::Place;
pub use report::{Report, SignatureState, State};
pub use rule::{Decides, Declared, Rule, rules};
pub use severity::Severity;
pub use syntax::{JSON_AMBIGUOUS, JSON_ENCODING, JSON_LIMIT, JSON_SYNTAX};
pub use wording::{listed, quoted, shown};
