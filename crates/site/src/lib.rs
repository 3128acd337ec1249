#![doc = include_str!("../README.md")]

mod build;
mod changes;
mod derived;
mod discovery;
mod error;
mod files;
mod history;
mod hosting;
pub mod layout;
mod list;
mod listing;
mod lock;
mod manifest;
mod note;
mod previous;
mod release;
mod revocation;
mod seeds;
mod shared;
mod source;
mod staging;

pub use agent_descriptor_checker as checker;
pub use agent_descriptor_operations::Input;
pub use build::Built;
pub use error::Error;
pub use note::Note;
pub use release::{Observer, Previous, Release};
pub use revocation::revoke;
pub use shared::share_catalogs;

/// The refusals that a program may want to handle, for [`Report::find`](checker::Report::find).
pub mod refusal {
    pub use crate::{derived::SIGNATURE_DROPPED, seeds::KEY_IN_SITE};
}

/// What the command needs to write its other files in the same way. It is no part of the public API and may
/// change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::{
        seeds::holds_a_seed,
        staging::{beside, inherit, stage},
    };
}
