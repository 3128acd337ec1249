#![doc = include_str!("../README.md")]

mod binding;
mod check;
mod door;
mod options;
mod proof;
mod rollback;
mod rules;
mod succession;

pub use agent_descriptor_diagnostics as diagnostics;
pub use agent_descriptor_diagnostics::{
    Finding, Place, Report, Rule, Severity, SignatureState, State,
};
pub use agent_descriptor_json as json;
pub use agent_descriptor_kinds as kinds;
pub use agent_descriptor_model as model;
pub use agent_descriptor_model::Edition;
pub use agent_descriptor_scan as scan;
pub use agent_descriptor_scan::redact;
pub use agent_descriptor_signing as signing;
pub use binding::{Binding, sign};
pub use check::{check, read};
pub use door::{Origin, Pins, Trust, Trusted, Wanted};
pub use options::{Options, Profile};
pub use proof::{Bound, Conforming, Verified};
pub use rollback::Latest;
pub use rules::leaks::check_credentials;
pub use succession::{Succession, compare_versions};

/// Every rule that this crate reports. [`diagnostics::rules`] has those of the whole program.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let crates = [module_path!(), diagnostics::JSON_SYNTAX.crate_name()];
    diagnostics::rules().filter(move |rule| crates.contains(&rule.crate_name()))
}

/// The rules that judge one document by itself, as [`check`] does.
pub fn document_rules() -> impl Iterator<Item = &'static Rule> {
    rules().filter(|rule| {
        rule.is_declared_in(concat!(module_path!(), "::rules"))
            || rule.crate_name() != module_path!()
    })
}

/// The rules of [`Succession`].
pub fn succession_rules() -> impl Iterator<Item = &'static Rule> {
    rules().filter(|rule| rule.is_declared_in(concat!(module_path!(), "::succession")))
}

/// The refusals that a program may want to handle, for [`Report::find`].
pub mod refusal {
    pub use agent_descriptor_diagnostics::{
        JSON_AMBIGUOUS, JSON_ENCODING, JSON_LIMIT, JSON_SYNTAX,
    };

    pub use crate::{
        binding::ALREADY_BOUND,
        door::{DIGEST_MISMATCH, SUBJECT_MISMATCH},
        proof::{DESCRIPTOR_IS_DRAFT, SIGNATURE_REQUIRED},
        rollback::ROLLBACK,
        rules::{
            declarations::{GUEST_SELLS, SEALING_WITHOUT_KEY},
            floor::FLOOR_ACTS_FOR,
            leaks::{ADDRESS, CREDENTIAL},
            members::{FORMAT_UNKNOWN, REQUIRED_MEMBER},
            other_formats::FILE_INVALID,
            signature::SIGNATURE_INVALID,
        },
        succession::{SUBJECT_CHANGED, VERSION_REUSED},
    };
}

/// The warnings that bear on what a program does with a Descriptor, for [`Report::find`].
pub mod warning {
    pub use crate::rules::floor::DRAFT_LACKS_ACTS_FOR;
    pub use crate::{
        binding::OTHER_SIGNATURES_STALE,
        rules::{
            members::{DECLARATION_DROPPED, MEMBER_INVALID, MEMBER_MISSPELT, MEMBER_UNREADABLE},
            signature::UNSIGNED,
            stray::MEMBER_UNKNOWN,
        },
        succession::SUCCESSOR_IS_DRAFT,
    };
}

/// What the other `agent-descriptor` crates need to read formats of their own. It is no part of the
/// public API and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::rules::{
        access::{check_access, has_binding},
        changes_the_reading,
        leaks::check_signable,
        other_formats::{parse_own_format, read_foreign_format, report_problems},
        prose::first_sentence,
    };
}
