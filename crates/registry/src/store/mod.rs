//! The store. It only grows: nothing here updates or deletes a version.
#![cfg_attr(
    not(any(feature = "postgres", feature = "sqlite")),
    allow(dead_code, unused_variables, clippy::unused_async, reason = "no store can be opened")
)]

mod database;
mod migrations;
#[cfg(feature = "postgres")]
mod postgres;
#[cfg(feature = "sqlite")]
mod sqlite;
mod transfer;

use agent_descriptor_checker::{json::Digest, redact, signing::PublicKey};
use database::{Database, Row, Statement};
use jiff::Timestamp;

/// Every version of every subject, in SQLite or PostgreSQL.
#[derive(Debug)]
pub struct Store(Database);

/// Why a store cannot be opened, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum StoreError {
    #[error("{0}")]
    Database(String),
    #[error(
        "it has layout version {found}, from a newer release, and this release knows up to {known}; \
         upgrade agent-descriptor"
    )]
    Newer { found: usize, known: usize },
    #[error("it is a database of some other program's")]
    Foreign,
    #[error("it holds a row that no release writes")]
    Damaged,
    #[error("line {line}: {reason}")]
    Import { line: u64, reason: &'static str },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(
        "it needs the `{feature}` feature of agent-descriptor-registry, which this build leaves out"
    )]
    FeatureOff { feature: &'static str },
}

impl StoreError {
    /// The error with its causes, and without any password.
    fn database(error: impl std::error::Error) -> Self {
        let mut message = error.to_string();
        for cause in
            std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string)
        {
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        Self::Database(redact(&message).into_owned())
    }
}

/// One entry of a subject's history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) subject: PublicKey,
    /// Its place in that history, from 1.
    pub(crate) sequence: u64,
    pub(crate) digest: Digest,
    pub(crate) stored_at: Timestamp,
}

/// An entry to add, with what it points at.
pub(crate) struct Addition {
    pub(crate) entry: Entry,
    pub(crate) agent_version: String,
    pub(crate) bytes: Vec<u8>,
}

/// Why entries were not added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unmet {
    /// The entry is not the next of its subject's history.
    Sequence,
    Full,
}

/// The last entry of a subject's history.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Head {
    pub(crate) subject: PublicKey,
    pub(crate) sequence: u64,
    pub(crate) digest: Digest,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Totals {
    /// The number of the latest entry over all histories.
    pub(crate) events: u64,
    pub(crate) bytes: u64,
}

fn head(mut row: Row) -> Result<Head, StoreError> {
    Ok(Head { subject: row.text()?, sequence: row.number()?, digest: row.text()? })
}

fn entry(mut row: Row) -> Result<(u64, Entry), StoreError> {
    Ok((
        row.number()?,
        Entry {
            subject: row.text()?,
            sequence: row.number()?,
            digest: row.text()?,
            stored_at: row.text()?,
        },
    ))
}

fn version_hash(agent_version: &str) -> String {
    Digest::of(agent_version.as_bytes()).to_hex()
}

impl Store {
    /// Opens a `postgres://` URL or the path of an SQLite file, which is created if need be, and brings
    /// its layout up to date. A store from a newer release is refused untouched.
    pub async fn open(location: &str) -> Result<Self, StoreError> {
        Self::connect(location, true).await
    }

    /// As [`Self::open`], but a file that does not exist is an error.
    pub async fn open_existing(location: &str) -> Result<Self, StoreError> {
        Self::connect(location, false).await
    }

    #[cfg_attr(not(feature = "sqlite"), allow(unused_variables, reason = "only a file is created"))]
    async fn connect(location: &str, may_create: bool) -> Result<Self, StoreError> {
        match location.split_once("://") {
            #[cfg(feature = "postgres")]
            Some(("postgres" | "postgresql", _)) => {
                Ok(Self(Database::Postgres(postgres::Postgres::open(location).await?)))
            }
            #[cfg(not(feature = "postgres"))]
            Some(("postgres" | "postgresql", _)) => {
                Err(StoreError::FeatureOff { feature: "postgres" })
            }
            Some(_) => {
                Err(StoreError::Database("a store is a file's path or a `postgres://` URL".into()))
            }
            None if ["host=", "dbname=", "password="]
                .iter()
                .any(|keyword| location.contains(keyword)) =>
            {
                Err(StoreError::Database(
                    "write a PostgreSQL connection as a `postgres://` URL".into(),
                ))
            }
            #[cfg(feature = "sqlite")]
            None => {
                Ok(Self(Database::Sqlite(sqlite::Sqlite::open(location.into(), may_create).await?)))
            }
            #[cfg(not(feature = "sqlite"))]
            None => Err(StoreError::FeatureOff { feature: "sqlite" }),
        }
    }

    pub(crate) async fn bytes(&self, digest: Digest) -> Result<Option<Vec<u8>>, StoreError> {
        let sql = "SELECT bytes FROM registry_descriptors WHERE digest = $1";
        let row = self.0.look_up(sql, digest.to_hex().into()).await?;
        let bytes = row.map(|mut row| row.bytes()).transpose()?;
        if bytes.as_ref().is_some_and(|bytes| Digest::of(bytes) != digest) {
            Err(StoreError::Damaged)
        } else {
            Ok(bytes)
        }
    }

    pub(crate) async fn head(&self, subject: PublicKey) -> Result<Option<Head>, StoreError> {
        let sql = "SELECT subject, sequence, digest FROM registry_subjects WHERE subject = $1";
        self.0.look_up(sql, subject.to_string().into()).await?.map(head).transpose()
    }

    pub(crate) async fn heads(
        &self,
        after: Option<PublicKey>,
        limit: u64,
    ) -> Result<Vec<Head>, StoreError> {
        let sql = "SELECT subject, sequence, digest FROM registry_subjects \
                   WHERE subject > $1 ORDER BY subject LIMIT $2";
        let after = after.map(|key| key.to_string()).unwrap_or_default();
        self.0.query(sql, vec![after.into(), limit.into()]).await?.into_iter().map(head).collect()
    }

    pub(crate) async fn history(
        &self,
        subject: PublicKey,
        after: u64,
        limit: u64,
    ) -> Result<Vec<Entry>, StoreError> {
        let sql = "SELECT event, subject, sequence, digest, stored_at FROM registry_history
                   WHERE subject = $1 AND sequence > $2 ORDER BY sequence LIMIT $3";
        let rows =
            self.0.query(sql, vec![subject.to_string().into(), after.into(), limit.into()]).await?;
        rows.into_iter().map(|row| Ok(entry(row)?.1)).collect()
    }

    /// The entries of all histories, in the order in which they were added, each with its number.
    pub(crate) async fn events(
        &self,
        after: u64,
        limit: u64,
    ) -> Result<Vec<(u64, Entry)>, StoreError> {
        let sql = "SELECT event, subject, sequence, digest, stored_at FROM registry_history \
                   WHERE event > $1 ORDER BY event LIMIT $2";
        self.0.query(sql, vec![after.into(), limit.into()]).await?.into_iter().map(entry).collect()
    }

    pub(crate) async fn first_of_version(
        &self,
        subject: PublicKey,
        agent_version: &str,
    ) -> Result<Option<Digest>, StoreError> {
        let sql = "SELECT digest FROM registry_history \
                   WHERE subject = $1 AND version_hash = $2 ORDER BY sequence LIMIT 1";
        let rows = self
            .0
            .query(sql, vec![subject.to_string().into(), version_hash(agent_version).into()])
            .await?;
        rows.into_iter().next().map(|mut row| row.text()).transpose()
    }

    pub(crate) async fn totals(&self) -> Result<Totals, StoreError> {
        let mut row = self
            .0
            .query("SELECT events, bytes FROM registry_totals", Vec::new())
            .await?
            .pop()
            .ok_or(StoreError::Damaged)?;
        Ok(Totals { events: row.number()?, bytes: row.number()? })
    }

    /// Adds all the entries or none. Each must be the next of its subject's history, so a writer that
    /// judged an entry against that history knows that it still stands.
    pub(crate) async fn append(
        &self,
        additions: Vec<Addition>,
        max_bytes: u64,
    ) -> Result<Result<(), Unmet>, StoreError> {
        let mut statements = Vec::new();
        for Addition { entry, agent_version, bytes } in additions {
            let head = || {
                vec![
                    entry.subject.to_string().into(),
                    entry.sequence.into(),
                    entry.digest.to_hex().into(),
                ]
            };
            statements.extend([
                Statement {
                    sql: "UPDATE registry_totals SET events = events + 1, bytes = bytes + $1 WHERE bytes + $1 <= $2",
                    parameters: vec![(bytes.len() as u64).into(), max_bytes.into()],
                    unmet: Some(Unmet::Full),
                },
                Statement {
                    sql: match entry.sequence {
                        1 => "INSERT INTO registry_subjects VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                        _ => "UPDATE registry_subjects SET sequence = $2, digest = $3 \
                              WHERE subject = $1 AND sequence + 1 = $2",
                    },
                    parameters: head(),
                    unmet: Some(Unmet::Sequence),
                },
                Statement {
                    sql: "INSERT INTO registry_descriptors VALUES ($1, $2) ON CONFLICT DO NOTHING",
                    parameters: vec![entry.digest.to_hex().into(), database::Cell::Bytes(bytes)],
                    unmet: None,
                },
                Statement {
                    sql: "INSERT INTO registry_history \
                          VALUES ((SELECT events FROM registry_totals), $1, $2, $3, $4, $5)",
                    parameters: [
                        head(),
                        vec![version_hash(&agent_version).into(), entry.stored_at.to_string().into()],
                    ]
                    .concat(),
                    unmet: None,
                },
            ]);
        }
        self.0.transact(statements).await
    }
}
