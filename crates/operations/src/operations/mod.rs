//! The requests and their answers. Doc comments here are also the descriptions in the schema.

mod assist;
mod bytes;
mod check;
mod compare;
mod decisions;
mod import;
mod keys;
mod listings;
mod payloads;
mod pins;
mod projections;
mod reading;
mod views;

pub use assist::*;
pub use bytes::*;
pub use check::*;
pub use compare::*;
pub use decisions::*;
pub use import::*;
pub use keys::*;
pub use listings::*;
pub use pins::*;
pub use projections::*;
pub use reading::*;
pub use views::*;
