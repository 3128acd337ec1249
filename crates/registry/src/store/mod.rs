//! The store. It only grows: nothing here changes or deletes a sound version.
#![cfg_attr(
    not(any(feature = "postgres", feature = "sqlite")),
    allow(dead_code, unused_variables, clippy::unused_async, reason = "no store can be opened")
)]

mod counts;
mod database;
mod entry;
mod error;
mod migrations;
mod notices;
mod open;
#[cfg(feature = "postgres")]
mod postgres;
mod present;
mod reads;
#[cfg(feature = "sqlite")]
mod sqlite;
mod statement;
mod takedowns;
mod transfer;
mod writes;

pub(crate) use entry::{Entry, Kind, Logged, MARK_DIGITS, mark};
pub use error::StoreError;
pub(crate) use error::Wait;
pub(crate) use notices::Bars;
pub use open::Store;
pub(crate) use present::Present;
pub(crate) use reads::{Found, unless_damaged};
pub(crate) use statement::{DEFAULT_TIMEOUT, Unmet};
pub use takedowns::{TakedownError, Target};
pub use transfer::Loss;
pub(crate) use writes::{Addition, Quota};
