#![doc = include_str!("../README.md")]

mod access;
mod address;
mod adopt;
mod assembly;
pub mod deployment;
mod discovery;
mod drift;
mod format;
mod formats;
mod inspector;
mod jwks;
mod kind;
mod placement;
mod pointer;
mod projector;
mod protocol;
mod repetition;
mod scrutiny;
mod standing;
mod statement;
mod sync;

pub use address::{WebUrlError, web_url};
pub use adopt::Adoption;
pub use agent_descriptor_checker as checker;
use agent_descriptor_checker::Rule;
pub use assembly::Source;
pub use deployment::Deployment;
pub use discovery::leads::Package;
#[doc(hidden)]
pub use formats::agentdoc::{
    html::PAGE_STYLE,
    statements::{Statement, statements},
};
pub use formats::{
    DocumentKind,
    agentdoc::write::{AgentDoc, describe, describe_listed},
    card::{import::draft_from_card, versions::CardVersion},
    listing::{
        reach::Reach,
        signed::Listing,
        wire::{Endpoint, ListingStatus},
    },
    revocation::signed::Revocation,
    sow::reference::Reference,
};
pub use inspector::Inspector;
pub use jwks::Jwks;
pub use projector::{Projection, Projector, is_impossible};
pub use standing::{Beside, Standing, Unchecked};
pub use sync::{SyncFiles, SyncOptions, Synced};

/// Every rule of this crate.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    agent_descriptor_diagnostics::rules().filter(|rule| rule.crate_name() == module_path!())
}

/// The refusals that a program may want to handle, for [`Report::find`](checker::Report::find).
pub mod refusal {
    pub use crate::{
        adopt::importer::IMPORT_IMPOSSIBLE,
        drift::{DIGEST_STALE as DRIFT_DIGEST, DRIFT, UNRECOGNISED as PROJECTION_UNRECOGNISED},
        formats::revocation::signed::KEY_REVOKED,
        formats::sow::reference::{
            MEMBER_UNRESOLVED as SOW_MEMBER_UNRESOLVED, PROPOSAL_INVALID as SOW_INVALID,
        },
        projector::{
            FACT_MISSING as DEPLOYMENT_FACT_MISSING, IMPOSSIBLE as PROJECTION_IMPOSSIBLE,
            KEY_WRONG as PROJECTION_KEY,
        },
        repetition::TOO_LARGE as PROJECTION_LIMIT,
        scrutiny::SIGNATURE_INVALID as PROJECTION_SIGNATURE_INVALID,
        sync::changes::CONFLICT as SYNC_CONFLICT,
    };
}

/// The warnings that a program may want to handle, for [`Report::find`](checker::Report::find).
pub mod warning {
    pub use crate::{
        address::URL_PRIVATE,
        drift::NOT_COMPARED as DRIFT_NOT_COMPARED,
        formats::card::signature::SIGNATURE_UNCHECKED as CARD_SIGNATURE_UNCHECKED,
        formats::listing::breaks::LISTING_BREAKS as LISTING_BREAKS_CALLERS,
        standing::{AGENT_RETIRED, LISTING_OUT_OF_DATE},
    };
}

/// The JSON Schemas (2020-12) of the documents that this crate reads and writes, as indented JSON.
pub mod schema {
    pub use crate::format::Schema;

    /// The deployment file.
    pub fn deployment() -> String {
        crate::deployment::schema()
    }

    /// The SoW reference.
    pub fn sow_reference() -> String {
        crate::formats::sow::reference::schema()
    }

    /// The registration manifest.
    pub fn registration() -> String {
        crate::formats::registration::wire::schema()
    }

    /// The capability manifest.
    pub fn manifest() -> String {
        crate::formats::manifest::wire::schema()
    }
}

/// What `client` and `site` need to read cards, catalogs and manifests. It is no part of the public API and may change
/// in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::{
        address::is_private_host,
        adopt::mcp::tool_digest,
        discovery::leads::{Content, Entry, Leads, Target},
        formats::{
            card::read::{Card, Interface},
            catalog::file::{Catalog, MOST_NESTED_CATALOGS},
            manifest::{
                compare::endings,
                wire::{Manifest, Protocol},
            },
            server_card::is_derived_server_card,
        },
        pointer::DescriptorPointer,
        protocol::major_minor,
    };
}
