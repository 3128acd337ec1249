#![doc = include_str!("../README.md")]

mod commitments;
mod document;
mod edits;
mod examine;
mod finding;
mod findings;
mod fix;
mod fixing;
mod incoming;
mod levels;
mod place;
pub mod render;
mod report;
mod rule;
mod severity;
mod slips;
mod syntax;
mod wording;
mod words;

pub use agent_descriptor_json as json;
pub use agent_descriptor_model::Edition;
pub use document::{Document, Locate};
#[doc(hidden)]
pub use examine::{Examination, Examined, masked};
pub use finding::Finding;
pub use findings::{Findings, Reported};
pub use fix::{Applicability, Edit, Fix};
pub use fixing::Fixed;
#[doc(hidden)]
pub use fixing::vet;
#[doc(hidden)]
pub use inventory::submit as __submit;
pub use levels::{DecidesConformance, Level, Levels, Waiver};
pub use place::Place;
pub use report::{Report, SignatureState, State};
pub use rule::{Decides, Declared, Rule, rules};
pub use severity::Severity;
pub use syntax::{JSON_AMBIGUOUS, JSON_ENCODING, JSON_LIMIT, JSON_SYNTAX};
pub use wording::{listed, quoted, shortened, shown};
#[doc(hidden)]
pub use words::Words;
