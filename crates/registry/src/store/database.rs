//! The little that the store asks of a database.

use std::{path::Path, time::Duration};

use super::{
    error::StoreError,
    statement::{Access, Cell, Row, Statement, Unmet},
};

/// With both features off it has no variant, and only a `match` on `*self` compiles for that.
#[derive(Debug)]
pub(super) enum Database {
    #[cfg(feature = "sqlite")]
    Sqlite(super::sqlite::Sqlite),
    #[cfg(feature = "postgres")]
    Postgres(super::postgres::Postgres),
}

impl Database {
    pub(super) async fn open(location: &str, access: Access) -> Result<Self, StoreError> {
        let is_keyword_form =
            ["host=", "dbname=", "password="].iter().any(|keyword| location.contains(keyword));
        match location.split_once("://") {
            #[cfg(feature = "postgres")]
            Some(("postgres" | "postgresql", _)) => {
                Ok(Self::Postgres(super::postgres::Postgres::open(location, access).await?))
            }
            #[cfg(not(feature = "postgres"))]
            Some(("postgres" | "postgresql", _)) => {
                Err(StoreError::FeatureOff { feature: "postgres" })
            }
            Some(_) => {
                Err(StoreError::Database("a store is a file's path or a `postgres://` URL".into()))
            }
            None if is_keyword_form => Err(StoreError::Database(
                "write a PostgreSQL connection as a `postgres://` URL".into(),
            )),
            #[cfg(feature = "sqlite")]
            None => Ok(Self::Sqlite(super::sqlite::Sqlite::open(location.into(), access).await?)),
            #[cfg(not(feature = "sqlite"))]
            None => Err(StoreError::FeatureOff { feature: "sqlite" }),
        }
    }

    /// The path of a database that is a file.
    #[allow(clippy::unnecessary_wraps, reason = "only a build with SQLite alone always has one")]
    pub(super) fn file(&self) -> Option<&Path> {
        match *self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(ref database) => Some(&database.path),
            #[cfg(feature = "postgres")]
            Self::Postgres(_) => None,
        }
    }

    pub(super) fn set_timeout(&mut self, timeout: Duration) {
        match *self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(ref mut database) => database.timeout = timeout,
            #[cfg(feature = "postgres")]
            Self::Postgres(ref mut database) => database.set_timeout(timeout),
        }
    }

    pub(super) async fn query(
        &self,
        sql: &'static str,
        parameters: Vec<Cell>,
    ) -> Result<Vec<Row>, StoreError> {
        match *self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(ref database) => database.query(sql, parameters).await,
            #[cfg(feature = "postgres")]
            Self::Postgres(ref database) => database.query(sql, parameters).await,
        }
    }

    /// As [`Self::query`], for a few small rows that an index finds.
    pub(super) async fn look_up(
        &self,
        sql: &'static str,
        parameters: Vec<Cell>,
    ) -> Result<Vec<Row>, StoreError> {
        match *self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(ref database) => database.look_up(sql, parameters).await,
            #[cfg(feature = "postgres")]
            Self::Postgres(ref database) => database.query(sql, parameters).await,
        }
    }

    /// Runs all the statements or none, and returns once they are safely on disk. Dropping the future
    /// never leaves a transaction open, and may leave it to commit.
    pub(super) async fn transact(
        &self,
        statements: Vec<Statement>,
    ) -> Result<Result<(), Unmet>, StoreError> {
        match *self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(ref database) => database.transact(statements).await,
            #[cfg(feature = "postgres")]
            Self::Postgres(ref database) => database.transact(statements).await,
        }
    }
}
