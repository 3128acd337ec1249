//! What goes to a database and comes back. Parameters are written as `$1`.

use std::time::Duration;

use axum::body::Bytes;

/// How long the store waits for a connection or a lock, unless a registry's limits say otherwise.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

/// What opening a store may do to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    /// Makes the store if need be, and brings its layout up to date.
    Create,
    Read,
}

/// Both databases run the same SQL, apart from some steps of their layouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "either database may be left out of a build")]
pub(super) enum Dialect {
    Sqlite,
    Postgres,
}

impl Dialect {
    pub(super) fn either<T>(self, sqlite: T, postgres: T) -> T {
        if self == Self::Sqlite { sqlite } else { postgres }
    }
}

/// A parameter, or a column of a row.
#[derive(Clone, Debug)]
pub(super) enum Cell {
    Number(i64),
    Text(String),
    /// Shared, so that writes that wait hold no second copy.
    Bytes(Bytes),
    /// Null, or a value of a type that the store never writes.
    Other,
}

impl From<u64> for Cell {
    fn from(number: u64) -> Self {
        Self::Number(i64::try_from(number).unwrap_or(i64::MAX))
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// The columns of one row, taken from left to right. A damaged one is `None`.
pub(super) struct Row(pub(super) std::vec::IntoIter<Cell>);

impl Row {
    pub(super) fn number(&mut self) -> Option<u64> {
        if let Cell::Number(number) = self.0.next()? { number.try_into().ok() } else { None }
    }

    pub(super) fn text<T: std::str::FromStr>(&mut self) -> Option<T> {
        if let Cell::Text(text) = self.0.next()? { text.parse().ok() } else { None }
    }

    pub(super) fn bytes(&mut self) -> Option<Vec<u8>> {
        if let Cell::Bytes(bytes) = self.0.next()? { Some(bytes.into()) } else { None }
    }
}

/// Why a transaction was rolled back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unmet {
    /// Another writer came first: the entry is not the next of its subject's history.
    Sequence,
    StoreFull,
    SubjectFull,
    /// It was only a trial.
    Trial,
}

/// One step of a transaction.
pub(super) struct Statement {
    pub(super) sql: &'static str,
    pub(super) parameters: Vec<Cell>,
    /// If the statement changes no row, the transaction is rolled back with this.
    pub(super) unmet: Option<Unmet>,
    /// Whether it takes the lock on which the writers of all replicas queue.
    #[cfg_attr(not(feature = "postgres"), allow(dead_code, reason = "SQLite has one writer"))]
    pub(super) is_locking: bool,
}

impl Statement {
    pub(super) fn new(sql: &'static str, parameters: Vec<Cell>) -> Self {
        Self { sql, parameters, unmet: None, is_locking: false }
    }

    /// A statement that updates `registry_totals`, and is its transaction's first to do so.
    pub(super) fn locking(sql: &'static str, parameters: Vec<Cell>) -> Self {
        Self { is_locking: true, ..Self::new(sql, parameters) }
    }

    pub(super) fn or(self, unmet: Unmet) -> Self {
        Self { unmet: Some(unmet), ..self }
    }
}
