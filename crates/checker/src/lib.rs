#![doc = include_str!("../README.md")]

mod binding;
mod check;
mod document;
mod finding;
mod findings;
mod options;
mod proof;
mod report;
mod rule;
mod rules;
mod scan;
mod succession;

pub use agent_descriptor_json as json;
pub use agent_descriptor_kinds as kinds;
pub use agent_descriptor_model as model;
pub use agent_descriptor_signing as signing;
pub use binding::{bind, sign};
pub use check::{check, read};
pub use finding::{Finding, Place};
pub use options::{Options, Profile};
pub use proof::{Bound, Conforming, Pins, Verified};
pub use report::{Report, SignatureState, State};
pub use rule::{Rule, Severity};
pub use rules::rules;
pub use scan::redact;
pub use succession::{Succession, compare_versions};

/// What the other `agent-descriptor` crates need to write rules of their own. It is no part of the
/// public API and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::{
        binding::OTHER_SIGNATURES_STALE,
        document::{Document, Locate},
        findings::{Findings, Reported, listed, quoted, shown},
        rules::{
            access::{check_access, has_binding},
            declarations::{GUEST_SELLS, SEALING_WITHOUT_KEY},
            hidden::{escape, is_hidden},
            leaks::{check_credentials, check_signable, secret_spans},
            other_formats::{FILE_INVALID, parse_own_format, read_foreign_format, report_problems},
        },
        scan::without_addresses,
    };
}
