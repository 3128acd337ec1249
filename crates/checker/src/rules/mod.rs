//! The rules, each declared beside the code that applies it.

pub(crate) mod access;
pub(crate) mod bytes;
pub(crate) mod declarations;
pub(crate) mod evidence;
pub(crate) mod floor;
pub(crate) mod hidden;
pub(crate) mod leaks;
pub(crate) mod members;
pub(crate) mod offerings;
pub(crate) mod other_formats;
mod position;
pub(crate) mod run_config;
pub(crate) mod signature;

use crate::{Rule, binding, findings, proof, succession};

/// Every rule of this crate.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let modules = [
        bytes::RULES,
        hidden::RULES,
        members::RULES,
        offerings::RULES,
        run_config::RULES,
        declarations::RULES,
        leaks::RULES,
        access::RULES,
        evidence::RULES,
        signature::RULES,
        floor::RULES,
        binding::RULES,
        proof::RULES,
        succession::RULES,
        other_formats::RULES,
        findings::RULES,
    ];
    modules.into_iter().flatten().copied()
}
