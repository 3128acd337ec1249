//! The little that the store asks of a database. Both run the same SQL, with `$1` for parameters.

use super::StoreError;

/// A parameter, or a column of a row.
#[derive(Clone, Debug)]
pub(super) enum Cell {
    Number(i64),
    Text(String),
    Bytes(Vec<u8>),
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

/// The columns of one row, taken from left to right.
pub(super) struct Row(pub(super) std::vec::IntoIter<Cell>);

impl Row {
    pub(super) fn number(&mut self) -> Result<u64, StoreError> {
        if let Some(Cell::Number(number)) = self.0.next() { number.try_into().ok() } else { None }
            .ok_or(StoreError::Damaged)
    }

    pub(super) fn text<T: std::str::FromStr>(&mut self) -> Result<T, StoreError> {
        if let Some(Cell::Text(text)) = self.0.next() { text.parse().ok() } else { None }
            .ok_or(StoreError::Damaged)
    }

    pub(super) fn bytes(&mut self) -> Result<Vec<u8>, StoreError> {
        if let Some(Cell::Bytes(bytes)) = self.0.next() {
            Ok(bytes)
        } else {
            Err(StoreError::Damaged)
        }
    }
}

/// One step of a transaction.
pub(super) struct Statement<Unmet> {
    pub(super) sql: &'static str,
    pub(super) parameters: Vec<Cell>,
    /// If the statement changes no row, the transaction is rolled back with this.
    pub(super) unmet: Option<Unmet>,
}

/// With both features off it has no variant, and only a `match` on `*self` compiles for that.
#[derive(Debug)]
pub(super) enum Database {
    #[cfg(feature = "sqlite")]
    Sqlite(super::sqlite::Sqlite),
    #[cfg(feature = "postgres")]
    Postgres(super::postgres::Postgres),
}

impl Database {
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

    /// The row that has this primary key.
    pub(super) async fn look_up(
        &self,
        sql: &'static str,
        key: Cell,
    ) -> Result<Option<Row>, StoreError> {
        match *self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(ref database) => Ok(database.look_up(sql, key).await?.pop()),
            #[cfg(feature = "postgres")]
            Self::Postgres(ref database) => Ok(database.query(sql, vec![key]).await?.pop()),
        }
    }

    /// Runs all the statements or none, and returns once they are safely on disk. Dropping the future
    /// never leaves a transaction open.
    pub(super) async fn transact<U: Send + 'static>(
        &self,
        statements: Vec<Statement<U>>,
    ) -> Result<Result<(), U>, StoreError> {
        match *self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(ref database) => database.transact(statements).await,
            #[cfg(feature = "postgres")]
            Self::Postgres(ref database) => database.transact(statements).await,
        }
    }
}
