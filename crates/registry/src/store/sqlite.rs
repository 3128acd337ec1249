use std::{
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use rusqlite::{
    Connection, OpenFlags, ToSql, TransactionBehavior, params_from_iter, types::ValueRef,
};
use tokio::{sync::Semaphore, task::spawn_blocking};

use super::{
    StoreError,
    database::{Cell, Row, Statement},
    migrations,
};

/// Each reader has its own page cache of 2 MB, so their number bounds the memory.
const READERS: usize = 4;

/// How long to wait for another process that is writing to the same file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(super) struct Sqlite {
    writer: Arc<tokio::sync::Mutex<Connection>>,
    idle_readers: Arc<Mutex<Vec<Connection>>>,
    reader_permits: Arc<Semaphore>,
}

fn bind(cell: &Cell) -> &dyn ToSql {
    match cell {
        Cell::Number(number) => number,
        Cell::Text(text) => text,
        Cell::Bytes(bytes) => bytes,
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, StoreError> + Send + 'static,
) -> Result<T, StoreError> {
    spawn_blocking(work).await.map_err(StoreError::database)?
}

#[doc(hidden)]
impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Database(error.to_string())
    }
}

impl Sqlite {
    pub(super) async fn open(path: PathBuf, may_create: bool) -> Result<Self, StoreError> {
        // A bare name such as `:memory:` or an empty one would give a store that is lost at exit.
        let path = PathBuf::from(".").join(path);
        let connect = move || -> Result<_, StoreError> {
            let create =
                if may_create { OpenFlags::SQLITE_OPEN_CREATE } else { OpenFlags::empty() };
            let connection = Connection::open_with_flags(
                &path,
                OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | create,
            )?;
            connection.busy_timeout(BUSY_TIMEOUT)?;
            Ok(connection)
        };
        blocking(move || {
            let mut writer = connect()?;
            migrate(&mut writer)?;
            // FULL syncs the log on every commit, so an acknowledged write survives a power cut.
            writer.execute_batch(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON",
            )?;
            let readers = (0..READERS).map(|_| connect()).collect::<Result<_, _>>()?;
            Ok(Self {
                writer: Arc::new(writer.into()),
                idle_readers: Arc::new(Mutex::new(readers)),
                reader_permits: Arc::new(Semaphore::new(READERS)),
            })
        })
        .await
    }

    pub(super) async fn query(
        &self,
        sql: &'static str,
        parameters: Vec<Cell>,
    ) -> Result<Vec<Row>, StoreError> {
        blocking(self.reading(sql, parameters).await?).await
    }

    /// Reads on the calling thread, as a static file server does. One row is a few pages, and handing
    /// the work to another thread takes several times as long as doing it.
    pub(super) async fn look_up(
        &self,
        sql: &'static str,
        key: Cell,
    ) -> Result<Vec<Row>, StoreError> {
        self.reading(sql, vec![key]).await?()
    }

    /// Waits for a free reader, and returns the work to do with it.
    async fn reading(
        &self,
        sql: &'static str,
        parameters: Vec<Cell>,
    ) -> Result<impl FnOnce() -> Result<Vec<Row>, StoreError> + use<>, StoreError> {
        let permit =
            self.reader_permits.clone().acquire_owned().await.map_err(StoreError::database)?;
        let readers = self.idle_readers.clone();
        Ok(move || {
            let idle = || readers.lock().unwrap_or_else(PoisonError::into_inner);
            let connection =
                idle().pop().ok_or_else(|| StoreError::Database("no reader is free".into()))?;
            let rows = read_rows(&connection, sql, &parameters);
            idle().push(connection);
            drop(permit);
            Ok(rows?)
        })
    }

    pub(super) async fn transact<U: Send + 'static>(
        &self,
        statements: Vec<Statement<U>>,
    ) -> Result<Result<(), U>, StoreError> {
        let mut writer = self.writer.clone().lock_owned().await;
        blocking(move || {
            let transaction = writer.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for Statement { sql, parameters, unmet } in statements {
                let changed = transaction
                    .prepare_cached(&sql.replace('$', "?"))?
                    .execute(params_from_iter(parameters.iter().map(bind)))?;
                if let Some(unmet) = unmet.filter(|_| changed == 0) {
                    return Ok(Err(unmet));
                }
            }
            transaction.commit()?;
            Ok(Ok(()))
        })
        .await
    }
}

fn migrate(connection: &mut Connection) -> Result<(), StoreError> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let count = |sql| transaction.query_row(sql, [], |row| row.get::<_, i64>(0));
    let is_ours =
        count("SELECT count(*) FROM sqlite_schema WHERE name = 'registry_migrations'")? > 0;
    if !is_ours && count("SELECT count(*) FROM sqlite_schema")? > 0 {
        return Err(StoreError::Foreign);
    }
    transaction.execute_batch(migrations::CREATE_VERSION_TABLE)?;
    transaction.execute_batch(&migrations::from_version(count(migrations::CURRENT_VERSION)?)?)?;
    Ok(transaction.commit()?)
}

fn read_rows(
    connection: &Connection,
    sql: &str,
    parameters: &[Cell],
) -> rusqlite::Result<Vec<Row>> {
    let mut statement = connection.prepare_cached(&sql.replace('$', "?"))?;
    let columns = statement.column_count();
    let cell = |row: &rusqlite::Row<'_>, index| {
        Ok(match row.get_ref(index)? {
            ValueRef::Integer(number) => Cell::Number(number),
            ValueRef::Blob(bytes) => Cell::Bytes(bytes.into()),
            _ => Cell::Text(row.get(index)?),
        })
    };
    let row = |row: &rusqlite::Row<'_>| {
        Ok(Row((0..columns)
            .map(|index| cell(row, index))
            .collect::<rusqlite::Result<Vec<_>>>()?
            .into_iter()))
    };
    statement.query_map(params_from_iter(parameters.iter().map(bind)), row)?.collect()
}
