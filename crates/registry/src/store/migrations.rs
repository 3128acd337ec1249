//! The store's layout, as the steps that lead to it. A step that has been released never changes.

use super::StoreError;

pub(super) const CREATE_VERSION_TABLE: &str =
    "CREATE TABLE IF NOT EXISTS registry_migrations (version BIGINT PRIMARY KEY)";
pub(super) const CURRENT_VERSION: &str =
    "SELECT coalesce(max(version), 0) FROM registry_migrations";

/// SQLite gives a `BYTEA` column no type of its own, and stores bytes in it as they are.
const STEPS: [&str; 1] = ["
    CREATE TABLE registry_descriptors (
        digest TEXT PRIMARY KEY,
        bytes BYTEA NOT NULL
    );
    CREATE TABLE registry_history (
        event BIGINT PRIMARY KEY,
        subject TEXT NOT NULL,
        sequence BIGINT NOT NULL,
        digest TEXT NOT NULL REFERENCES registry_descriptors,
        -- The hash of agent_version, which may be long and hold any character.
        version_hash TEXT NOT NULL,
        stored_at TEXT NOT NULL,
        UNIQUE (subject, sequence)
    );
    CREATE INDEX registry_history_by_version ON registry_history (subject, version_hash, sequence);
    CREATE TABLE registry_subjects (
        subject TEXT PRIMARY KEY,
        sequence BIGINT NOT NULL,
        digest TEXT NOT NULL
    );
    -- One row. Every write updates it first, so writers queue on it and events commit in order.
    CREATE TABLE registry_totals (
        events BIGINT NOT NULL,
        bytes BIGINT NOT NULL
    );
    INSERT INTO registry_totals VALUES (0, 0);
"];

/// The SQL that brings a store from `version` to this release's.
pub(super) fn from_version(version: i64) -> Result<String, StoreError> {
    let found = usize::try_from(version).map_err(|_| StoreError::Damaged)?;
    if found > STEPS.len() {
        return Err(StoreError::Newer { found, known: STEPS.len() });
    }
    let steps = (1..).zip(STEPS).skip(found);
    Ok(steps
        .map(|(version, step)| {
            format!("{step} INSERT INTO registry_migrations VALUES ({version});")
        })
        .collect::<Vec<_>>()
        .concat())
}
