//! The store. It only grows: nothing here changes or deletes a sound version.
#![cfg_attr(
    not(any(feature = "postgres", feature = "sqlite")),
    allow(dead_code, unused_variables, clippy::unused_async, reason = "no store can be opened")
)]

mod candidates;
mod database;
mod entry;
mod error;
mod index;
mod migrations;
#[cfg(feature = "postgres")]
mod postgres;
mod reads;
mod sieve;
#[cfg(feature = "sqlite")]
mod sqlite;
mod statement;
mod transfer;
mod writes;

use std::{sync::atomic::AtomicUsize, time::Duration};

pub(crate) use candidates::{Candidate, Conditions};
use database::Database;
pub(crate) use entry::{Entry, Logged, MARK_DIGITS, mark};
pub use error::StoreError;
pub(crate) use error::Wait;
pub(crate) use index::{Backlog, Indexed};
pub(crate) use reads::{Found, unless_damaged};
use statement::Access;
pub(crate) use statement::{DEFAULT_TIMEOUT, Unmet};
pub(crate) use writes::{Addition, Quota};

/// Every version of every subject, in SQLite or PostgreSQL.
#[derive(Debug)]
pub struct Store {
    database: Database,
    /// The size of the last write if the database failed it, and otherwise 0.
    failed_bytes: AtomicUsize,
}

impl Store {
    /// Opens a `postgres://` URL or the path of an SQLite file, which is created if need be, and brings
    /// its layout up to date. A store that is up to date, or from a newer release, is left untouched.
    pub async fn open(location: &str) -> Result<Self, StoreError> {
        Self::connect(location, Access::Create).await
    }

    /// As [`Self::open`], but it is an error if there is no store yet.
    pub async fn open_existing(location: &str) -> Result<Self, StoreError> {
        Self::connect(location, Access::Write).await
    }

    /// Opens a store of this or an earlier release to [`export`](Self::export) it. It changes nothing,
    /// and needs no right but to read.
    pub async fn open_read_only(location: &str) -> Result<Self, StoreError> {
        Self::connect(location, Access::Read).await
    }

    async fn connect(location: &str, access: Access) -> Result<Self, StoreError> {
        let database = Database::open(location, access).await?;
        Ok(Self { database, failed_bytes: AtomicUsize::new(0) })
    }

    pub(crate) fn set_timeout(&mut self, timeout: Duration) {
        self.database.set_timeout(timeout);
    }
}
