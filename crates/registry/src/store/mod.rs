//! The store. It only grows: nothing here changes or deletes a sound version.
#![cfg_attr(
    not(any(feature = "postgres", feature = "sqlite")),
    allow(dead_code, unused_variables, clippy::unused_async, reason = "no store can be opened")
)]

mod candidates;
mod counts;
mod database;
mod entry;
mod error;
mod index;
mod migrations;
mod notices;
mod open;
#[cfg(feature = "postgres")]
mod postgres;
mod reads;
mod sieve;
#[cfg(feature = "sqlite")]
mod sqlite;
mod statement;
mod takedowns;
mod transfer;
mod writes;

pub(crate) use candidates::{Candidate, Conditions};
pub(crate) use entry::{Entry, Kind, Logged, MARK_DIGITS, mark};
pub use error::StoreError;
pub(crate) use error::Wait;
pub(crate) use index::{Backlog, Indexed};
pub(crate) use notices::Bars;
pub use open::Store;
pub(crate) use reads::{Found, unless_damaged};
pub(crate) use statement::{DEFAULT_TIMEOUT, Unmet};
pub use takedowns::{TakedownError, Target};
pub use transfer::Loss;
pub(crate) use writes::{Addition, Quota};
