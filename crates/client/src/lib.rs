#![doc = include_str!("../README.md")]

mod adopt;
mod audit;
mod challenge;
mod discovery;
mod error;
mod event_stream;
mod fetch;
mod history;
mod home;
mod http;
mod lock_file;
mod mcp;
mod pinning;
mod policy;
mod proxy;
mod publish;
mod registry;
mod reply;
mod search;
mod statements;
mod trail;
mod watch;

pub use adopt::Adopted;
pub use agent_descriptor_caller::{InvalidSearch, Search};
pub use agent_descriptor_checker as checker;
use agent_descriptor_checker::Rule;
pub use agent_descriptor_checker::Wanted;
pub use agent_descriptor_pins as pins;
use agent_descriptor_projections::__private::Card;
pub use agent_descriptor_projections::{
    DocumentKind, Endpoint, Listing, Reach, Revocation, Standing, web_url,
};
pub use audit::{Audit, Check, CheckOutcome, Exchange};
pub use discovery::Found;
pub use error::{Choice, Error, public_part};
pub use fetch::Fetched;
pub use http::Client;
pub use lock_file::LockFile;
pub use policy::Policy;
pub use proxy::{InvalidProxy, Proxy};
pub use publish::{Credential, Published};
pub use registry::Registry;
pub use search::{Hit, Hits};
pub use statements::Delivery;
pub use url::Url;
pub use watch::{Change, Relisting, Replacement, Watched};

/// Every rule of this crate. Each needs a network.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    agent_descriptor_diagnostics::rules().filter(|rule| rule.crate_name() == module_path!())
}

/// The refusals that a program may want to handle, for [`Report::find`](checker::Report::find).
pub mod refusal {
    pub use crate::{
        error::POINTER_UNUSABLE, fetch::COPIES_DISAGREE, publish::REGISTRY_REFUSED,
        search::HIT_WRONG, trail::DIGEST_WRONG as CATALOG_DIGEST,
    };
}

/// The warnings that a program may want to handle, for [`Report::find`](checker::Report::find).
pub mod warning {
    pub use crate::audit::NOT_CHECKED as AUDIT_NOT_CHECKED;
}

/// What the workspace's tests and fuzz targets need. It is no part of the public API and may change
/// in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::event_stream::{Event, EventStream};
}
