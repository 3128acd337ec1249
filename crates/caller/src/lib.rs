#![doc = include_str!("../README.md")]

mod advice;
mod config;
mod decision;
mod diff;
mod file_type;
mod meets;
mod preflight;
mod quote;

pub use advice::{Advice, CredentialNeed, Grant, Seal};
pub use agent_descriptor_checker as checker;
use agent_descriptor_checker::Rule;
pub use config::{Job, Layer, Layers, Reason, Refusal, Resolution, Resolved, resolve};
pub use decision::Decision;
pub use diff::{Change, Diff, DiffOptions, diff};
pub use meets::{Assessment, Requirement, Requirements, Verdict, meets, parse_data_use};
pub use preflight::{Payload, preflight};
pub use quote::{Quote, Revision, quote};

/// Every rule of this crate.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [decision::RULES, preflight::RULES, meets::RULES, config::RULES, quote::RULES, diff::RULES]
        .into_iter()
        .flatten()
        .copied()
}
