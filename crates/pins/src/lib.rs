#![doc = include_str!("../README.md")]

mod agent;
mod judge;
mod lock;
mod pin;
mod source;

pub use agent::Agent;
pub use agent_descriptor_checker as checker;
use agent_descriptor_checker::Rule;
pub use judge::{Expectation, Judgement, PinVerdict, Served, Summary};
pub use lock::Lock;
pub use pin::Pin;
pub use source::{Addresses, Source};

/// Every rule of this crate.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    agent_descriptor_diagnostics::rules().filter(|rule| rule.crate_name() == module_path!())
}

/// The refusals that a program may want to handle, for [`Report::find`](checker::Report::find).
pub mod refusal {
    pub use crate::{
        judge::{NEEDS_REVIEW as PIN_NEEDS_REVIEW, TOOL_CHANGED as PIN_TOOL_CHANGED},
        lock::LOCK_INVALID,
        source::PIN_UNUSABLE,
    };
}
