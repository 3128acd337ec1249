//! A store, and the ways to open one.

use std::{
    path::PathBuf,
    sync::atomic::AtomicUsize,
    time::{Duration, Instant},
};

use tokio::sync::Mutex;

use super::{database::Database, error::StoreError, migrations, statement::Access};

/// Every version of every subject, in SQLite or PostgreSQL.
#[derive(Debug)]
pub struct Store {
    pub(super) database: Database,
    /// Only a store of an earlier release that is opened to be read has no table for them.
    pub(super) has_notices: bool,
    /// The size of the last write if the database failed it, and otherwise 0.
    pub(super) failed_bytes: AtomicUsize,
    /// When all versions were last summed without finding their count wrong.
    pub(super) summed_in_vain: Mutex<Option<Instant>>,
}

impl Store {
    /// Opens a `postgres://` URL or the path of an SQLite file, which is created if need be, and brings
    /// its layout up to date. A store that is up to date, or from a newer release, is left untouched.
    pub async fn open(location: &str) -> Result<Self, StoreError> {
        Self::connect(location, Access::Create).await
    }

    /// Opens a store of this or an earlier release to [`export`](Self::export) it. It changes nothing,
    /// and needs no right but to read.
    pub async fn open_read_only(location: &str) -> Result<Self, StoreError> {
        Self::connect(location, Access::Read).await
    }

    async fn connect(location: &str, access: Access) -> Result<Self, StoreError> {
        let database = Database::open(location, access).await?;
        let layout = database.query(migrations::CURRENT_VERSION, Vec::new()).await?.pop();
        let has_notices = layout.and_then(|mut row| row.number()) >= Some(migrations::WITH_NOTICES);
        Ok(Self {
            database,
            has_notices,
            failed_bytes: AtomicUsize::new(0),
            summed_in_vain: Mutex::default(),
        })
    }

    /// Where a registry keeps its index unless it is told: `registry.db-index` for `registry.db`.
    pub(crate) fn index_folder(&self) -> Option<PathBuf> {
        let mut name = self.database.file()?.as_os_str().to_owned();
        name.push("-index");
        Some(name.into())
    }

    pub(crate) fn set_timeout(&mut self, timeout: Duration) {
        self.database.set_timeout(timeout);
    }
}
