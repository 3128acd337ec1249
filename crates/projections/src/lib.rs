#![doc = include_str!("../README.md")]

mod address;
mod agentdoc;
mod card;
mod deployment;
mod drift;
mod inspector;
mod manifest;
mod pointer;
mod projector;
mod registration;
mod repetition;
mod sow;

pub use agent_descriptor_checker as checker;
use agent_descriptor_checker::Rule;
pub use agentdoc::{AgentDoc, Source, describe};
pub use card::{CardVersion, Jwks, draft_from_card};
pub use deployment::Deployment;
pub use inspector::Inspector;
pub use manifest::manifest_is_stale;
pub use projector::{Projection, Projector, is_impossible};
pub use sow::Reference;

/// Every rule of this crate.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let modules = [
        projector::RULES,
        repetition::RULES,
        deployment::RULES,
        sow::RULES,
        drift::RULES,
        inspector::RULES,
        address::RULES,
        card::CHECK_RULES,
        card::SIGNATURE_RULES,
        card::IMPORT_RULES,
        manifest::RULES,
        registration::RULES,
    ];
    modules.into_iter().flatten().copied()
}

/// The JSON Schemas (2020-12) of the documents that this crate reads and writes, as indented JSON.
pub mod schema {
    use agent_descriptor_model::__private::schema_of;

    /// The deployment file.
    pub fn deployment() -> String {
        crate::deployment::schema()
    }

    /// The SoW reference.
    pub fn sow_reference() -> String {
        schema_of::<crate::Reference>()
    }

    /// The registration manifest.
    pub fn registration() -> String {
        schema_of::<crate::registration::Registration>()
    }

    /// The capability manifest.
    pub fn manifest() -> String {
        schema_of::<crate::manifest::Manifest>()
    }
}

/// What the other `agent-descriptor` crates need to read projections. It is no part of the public
/// API and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::{
        address::{is_private_host, is_private_ip},
        card::{Card, Interface, major_minor},
        drift::{ProjectionKind, endings},
        manifest::{Manifest, Protocol},
        pointer::DescriptorPointer,
    };
}
