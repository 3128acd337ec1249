#![doc = include_str!("../README.md")]

mod address;
mod adopt;
mod agentdoc;
mod agentdoc_check;
mod card;
pub mod deployment;
mod drift;
mod inspector;
mod jwks;
mod kind;
mod manifest;
mod placement;
mod pointer;
mod projector;
mod protocol;
mod registration;
mod repetition;
mod scrutiny;
mod sow;

pub use adopt::Adoption;
pub use agent_descriptor_checker as checker;
use agent_descriptor_checker::Rule;
#[doc(hidden)]
pub use agentdoc::PAGE_STYLE;
pub use agentdoc::{AgentDoc, Source, describe};
pub use card::{CardVersion, draft_from_card};
pub use deployment::Deployment;
pub use inspector::Inspector;
pub use jwks::Jwks;
pub use kind::ProjectionKind;
pub use manifest::manifest_is_stale;
pub use projector::{Projection, Projector, is_impossible};
pub use sow::Reference;

/// Every rule of this crate.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    agent_descriptor_diagnostics::rules().filter(|rule| rule.crate_name() == module_path!())
}

/// The refusals that a program may want to handle, for [`Report::find`](checker::Report::find).
pub mod refusal {
    pub use crate::{
        card::IMPORT_IMPOSSIBLE,
        drift::{DIGEST_STALE as DRIFT_DIGEST, DRIFT, UNRECOGNISED as PROJECTION_UNRECOGNISED},
        projector::{
            FACT_MISSING as DEPLOYMENT_FACT_MISSING, IMPOSSIBLE as PROJECTION_IMPOSSIBLE,
            KEY_WRONG as PROJECTION_KEY,
        },
        repetition::TOO_LARGE as PROJECTION_LIMIT,
        scrutiny::SIGNATURE_INVALID as PROJECTION_SIGNATURE_INVALID,
        sow::{MEMBER_UNRESOLVED as SOW_MEMBER_UNRESOLVED, PROPOSAL_INVALID as SOW_INVALID},
    };
}

/// The warnings that a program may want to handle, for [`Report::find`](checker::Report::find).
pub mod warning {
    pub use crate::{
        card::SIGNATURE_UNCHECKED as CARD_SIGNATURE_UNCHECKED,
        drift::NOT_COMPARED as DRIFT_NOT_COMPARED,
    };
}

/// The JSON Schemas (2020-12) of the documents that this crate reads and writes, as indented JSON.
pub mod schema {
    /// The deployment file.
    pub fn deployment() -> String {
        crate::deployment::schema()
    }

    /// The SoW reference.
    pub fn sow_reference() -> String {
        crate::sow::schema()
    }

    /// The registration manifest.
    pub fn registration() -> String {
        crate::registration::schema()
    }

    /// The capability manifest.
    pub fn manifest() -> String {
        crate::manifest::schema()
    }
}

/// What `client` needs to read cards and manifests. It is no part of the public API and may change
/// in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::{
        address::is_private_host,
        adopt::from_mcp as adopt_mcp,
        card::{Card, Interface},
        drift::endings,
        manifest::{Manifest, Protocol},
        pointer::DescriptorPointer,
        protocol::major_minor,
    };
}
