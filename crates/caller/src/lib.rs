#![doc = include_str!("../README.md")]

mod advice;
mod arguments;
mod bearing;
mod boundary;
mod bump;
mod config;
mod decision;
mod diff;
mod file_type;
mod formats;
mod gate;
mod meets;
mod preflight;
mod quote;
mod request;
mod search;
mod words;

pub use advice::{Advice, CredentialNeed, Grant};
pub use agent_descriptor_checker as checker;
use agent_descriptor_checker::Rule;
pub use boundary::BoundaryRefusal;
pub use bump::{NotNumbered, needed_version};
pub use config::{Job, LayerError, Layers, Refusal, Resolution, Resolved, Statement, resolve};
pub use decision::Decision;
pub use diff::{Change, Diff, DiffOptions, diff, diff_as_bound};
pub use gate::Gate;
pub use meets::{Assessment, Requirement, Requirements, meets, parse_data_use};
pub use preflight::{preflight, preflight_request};
pub use quote::{Quote, Revision, quote};
pub use request::{Payload, Request, Resource};
#[doc(hidden)]
pub use search::index;
pub use search::{InvalidSearch, Search};
pub use words::{Layer, Reason, RefusalCode, ScopeReason, Seal, Verdict};

/// Every rule of this crate.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    agent_descriptor_diagnostics::rules().filter(|rule| rule.crate_name() == module_path!())
}

/// The refusals that a program may want to handle, for [`Report::find`](checker::Report::find).
pub mod refusal {
    pub use crate::{
        arguments::INPUT_SCHEMA,
        boundary::SCOPE_REFUSED,
        config::{NAMED_UNKNOWN as NAMED_CONFIG_UNKNOWN, SETTING_REFUSED},
        decision::{FIT_UNKNOWN, OFFERING_UNKNOWN},
        diff::{
            BREAKING as BREAKING_CHANGE, SCHEMA_UNDECIDED as SCHEMA_CHANGE_UNDECIDED,
            SIGNATURE_LOST,
        },
        meets::{NOT_MET as REQUIREMENT_NOT_MET, NOT_STATED as REQUIREMENT_NOT_STATED},
        preflight::{INPUT_KIND, INPUT_MISSING, INPUT_TOO_LARGE, INPUT_UNDECLARED},
        quote::{REVISION_REFUSED, REVISION_UNPRICED},
    };
}
