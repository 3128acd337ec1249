use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use rusqlite::{
    Connection, ErrorCode, OpenFlags, TransactionBehavior, params_from_iter, types::ValueRef,
};
use tokio::{sync::Semaphore, task::spawn_blocking};
use url::Url;

use super::{
    error::{StoreError, Wait},
    migrations,
    statement::{Access, Cell, DEFAULT_TIMEOUT, Dialect, Row, Statement, Unmet},
};

/// Each reader has its own page cache of 2 MB, so their number bounds the memory.
const READERS: usize = 4;

/// How long to wait for another process that is migrating or recovering the same file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(super) struct Sqlite {
    pub(super) path: PathBuf,
    writer: Arc<tokio::sync::Mutex<Connection>>,
    idle_readers: Arc<Mutex<Vec<Connection>>>,
    reader_permits: Arc<Semaphore>,
    pub(super) timeout: Duration,
}

fn bind(cell: &Cell) -> ValueRef<'_> {
    match cell {
        Cell::Number(number) => ValueRef::Integer(*number),
        Cell::Text(text) => ValueRef::Text(text.as_bytes()),
        Cell::Bytes(bytes) => ValueRef::Blob(bytes),
        Cell::Other => ValueRef::Null,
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
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt) => Self::damaged_page(),
            _ => Self::Database(error.to_string()),
        }
    }
}

impl Sqlite {
    pub(super) async fn open(path: PathBuf, access: Access) -> Result<Self, StoreError> {
        // A bare name such as `:memory:` or an empty one would give a store that is lost at exit.
        let path = PathBuf::from(".").join(path);
        // Asked once, since the first connection makes a log of its own.
        let (had_log, own_path) = (has_log(&path), path.clone());
        let connect = move || match access {
            Access::Create => {
                connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)
            }
            Access::Read => connect_to_read(&path, had_log),
        };
        blocking(move || {
            let mut writer = connect()?;
            if migrations::pending(version(&*writer.transaction()?)?, access, Dialect::Sqlite)?.is_some() {
                migrate(&mut writer, access)?;
            }
            if access != Access::Read {
                // FULL syncs the log on every commit, so an acknowledged write survives a power cut.
                writer.execute_batch(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON",
                )?;
            }
            // A first read opens the log, which could fail later for want of a file descriptor.
            let readers = (0..READERS).map(|_| connect().and_then(has_read)).collect::<Result<_, _>>()?;
            Ok(Self {
                path: own_path,
                writer: Arc::new(has_read(writer)?.into()),
                idle_readers: Arc::new(Mutex::new(readers)),
                reader_permits: Arc::new(Semaphore::new(READERS)),
                timeout: DEFAULT_TIMEOUT,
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
        parameters: Vec<Cell>,
    ) -> Result<Vec<Row>, StoreError> {
        self.reading(sql, parameters).await?()
    }

    /// Waits for a free reader, and returns the work to do with it.
    async fn reading(
        &self,
        sql: &'static str,
        parameters: Vec<Cell>,
    ) -> Result<impl FnOnce() -> Result<Vec<Row>, StoreError> + use<>, StoreError> {
        let permit = self.reader_permits.clone().acquire_owned();
        let permit =
            Wait::POOL.at_most(self.timeout, permit).await?.map_err(StoreError::database)?;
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

    pub(super) async fn transact(
        &self,
        statements: Vec<Statement>,
    ) -> Result<Result<(), Unmet>, StoreError> {
        let timeout = self.timeout;
        let mut writer = Wait::POOL.at_most(timeout, self.writer.clone().lock_owned()).await?;
        blocking(move || {
            writer.busy_timeout(timeout)?;
            let begun = writer.transaction_with_behavior(TransactionBehavior::Immediate);
            let transaction = begun.map_err(|error| match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseBusy) => Wait::LOCK.ran_out(timeout),
                _ => error.into(),
            })?;
            for Statement { sql, parameters, unmet, .. } in statements {
                let changed = transaction
                    .prepare_cached(&sql.replace('$', "?"))?
                    .execute(params_from_iter(parameters.iter().map(bind)))?;
                if let Some(unmet) = unmet.filter(|_| changed == 0) {
                    return Ok(Err(unmet));
                }
            }
            // A commit that reached the log and failed to sync may be found there after a restart.
            transaction.commit().map_err(|error| StoreError::from(error).uncertain())?;
            Ok(Ok(()))
        })
        .await
    }
}

fn connect(path: impl AsRef<Path>, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

fn has_read(connection: Connection) -> rusqlite::Result<Connection> {
    connection.query_row("SELECT count(*) FROM sqlite_schema", [], |_| Ok(()))?;
    Ok(connection)
}

fn has_log(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| {
        let mut log = real.into_os_string();
        log.push("-wal");
        Path::new(&log).exists()
    })
}

/// A connection that leaves the file and its folder as they are.
///
/// A reader takes its locks in files beside the store. Where it cannot make them, the store is a copy
/// that nobody writes, and is read without locks.
fn connect_to_read(path: &Path, has_log: bool) -> rusqlite::Result<Connection> {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    let open = |query: &str, pragma: &str| {
        let Ok(uri) = Url::from_file_path(&real) else {
            return connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
        };
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_URI;
        let connection = connect(format!("{uri}?{query}"), flags)?;
        connection.execute_batch(pragma)?;
        Ok(connection)
    };
    if has_log {
        let unlocked = |_| open("mode=ro&vfs=unix-none", "PRAGMA locking_mode = EXCLUSIVE");
        return open("mode=ro", "").and_then(has_read).or_else(unlocked);
    }
    // Only a connection that may write removes those files again when it closes.
    let tidy = open("mode=rw", "PRAGMA query_only = ON")?;
    let locked = if tidy.is_readonly(rusqlite::MAIN_DB)? { None } else { has_read(tidy).ok() };
    locked.map_or_else(|| open("mode=ro&immutable=1", ""), Ok)
}

fn version(connection: &Connection) -> Result<i64, StoreError> {
    let count = |sql| connection.query_row(sql, [], |row| row.get::<_, i64>(0));
    if count("SELECT count(*) FROM sqlite_schema WHERE name = 'registry_migrations'")? > 0 {
        Ok(count(migrations::CURRENT_VERSION)?)
    } else if count("SELECT count(*) FROM sqlite_schema")? > 0 {
        Err(StoreError::Foreign)
    } else {
        Ok(0)
    }
}

fn migrate(connection: &mut Connection, access: Access) -> Result<(), StoreError> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have done it while this one waited.
    if let Some(steps) = migrations::pending(version(&transaction)?, access, Dialect::Sqlite)? {
        transaction.execute_batch(migrations::CREATE_VERSION_TABLE)?;
        transaction.execute_batch(&steps)?;
    }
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
            ValueRef::Blob(bytes) => Cell::Bytes(bytes.to_vec().into()),
            ValueRef::Text(text) => Cell::Text(String::from_utf8_lossy(text).into()),
            ValueRef::Null | ValueRef::Real(_) => Cell::Other,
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
