//! The rules, each declared beside the code that applies it.

pub(crate) mod access;
pub(crate) mod bytes;
mod choices;
pub(crate) mod declarations;
pub(crate) mod evidence;
mod example;
pub(crate) mod floor;
pub(crate) mod hidden;
mod inputs;
pub(crate) mod leaks;
pub(crate) mod materials;
pub(crate) mod members;
pub(crate) mod offerings;
pub(crate) mod other_formats;
mod position;
pub(crate) mod prose;
mod random;
mod remedies;
pub(crate) mod retired;
pub(crate) mod run_config;
pub(crate) mod scope;
pub(crate) mod signature;
pub(crate) mod stray;
pub(crate) mod tools;
pub(crate) mod work;

use agent_descriptor_diagnostics::Rule;
use agent_descriptor_model::__private::{
    DocumentModes, Read, expected, is_slip, read_leniently, read_strictly, table,
};

/// Whether a warning of the rule means that a member is read otherwise than its author will have meant.
pub fn changes_the_reading(rule: &Rule) -> bool {
    static RULES: [&Rule; 18] = [
        &stray::MEMBER_MISPLACED,
        &members::MEMBER_UNREADABLE,
        &members::MEMBER_INVALID,
        &members::MEMBER_MISSPELT,
        &members::DECLARATION_DROPPED,
        &members::MEDIA_TYPE_UNREGISTERED,
        &members::VIA_UNKNOWN,
        &declarations::DATA_USE_MISPLACED,
        &declarations::ATTESTATION_STALE,
        &offerings::STEP_REPEATED,
        &inputs::ACCEPTS_MISPLACED,
        &inputs::GRANT_IGNORED,
        &inputs::MEMBER_NOT_STANDARD,
        &choices::RANGE_UNMET,
        &choices::MULTIPLE_UNMET,
        &scope::SCOPE_MISPLACED,
        &scope::SYSTEM_UNDECLARED,
        &work::TRIAL_NAME_UNKNOWN,
    ];
    RULES.contains(&rule)
}
