#![doc = include_str!("../README.md")]

mod case;
mod cases;
mod clauses;
mod files;
mod harness;
mod judge;
mod protocol;

use agent_descriptor_model::__private::schema_of;
pub use case::{Case, Operation, Tag};
pub use cases::cases;
pub use files::index_schema;
pub use harness::answer;
pub use judge::Outcome;
pub use protocol::answered_number;

/// What the workspace's `xtask` needs to write the suite out. It is no part of the public API and may
/// change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::{
        clauses::{CLAUSES, Clause, Held},
        files::vector_files,
    };
}
