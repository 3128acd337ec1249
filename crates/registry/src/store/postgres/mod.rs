//! A store on PostgreSQL.
//!
//! Nothing outlasts a transaction: no named statement, and no setting of the session. So a pooler may
//! give each transaction to another connection.

mod connections;
mod server;
mod settings;
mod tls;
mod user_files;
mod verifier;

use std::{env, sync::Arc, time::Duration};

use connections::{Connections, Lease};
use settings::Settings;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio_postgres::{
    error::SqlState,
    types::{ToSql, Type},
};

use super::{
    error::{StoreError, Wait},
    migrations,
    statement::{Access, Cell, DEFAULT_TIMEOUT, Dialect, Row, Statement, Unmet},
};

/// Replicas that start together queue on this advisory lock, so that only one migrates.
const MIGRATION_LOCK: &str = "SELECT pg_advisory_xact_lock(8470)";

/// A migration may rewrite a large table, or wait for a replica that does.
const MIGRATION_TIMEOUT: Duration = Duration::from_mins(5);

const IS_OURS: &str = "SELECT count(to_regclass('registry_migrations'))";

/// An acknowledged write must be on disk, whatever the server's default.
const DURABLE: &str = "SELECT set_config('synchronous_commit', 'on', true) WHERE \
    current_setting('synchronous_commit') = 'off'";

/// Its `Debug` would show the connection's settings.
pub(super) struct Postgres {
    connections: Connections,
    /// Only one of this replica's transactions holds the writers' lock or waits for it. If the replica
    /// stalled with several in the queue, each would get the lock in turn, and keep it until it timed out.
    turn: Arc<Mutex<()>>,
    timeouts: Timeouts,
    access: Access,
}

impl std::fmt::Debug for Postgres {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Postgres").finish_non_exhaustive()
    }
}

#[doc(hidden)]
impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::database(error)
    }
}

/// Each is longer than the one before, so that the first to run out names the cause.
#[derive(Clone, Copy)]
struct Timeouts {
    /// The server ends a stalled replica's transaction before those that wait for its lock give up.
    idle: Duration,
    lock: Duration,
    statement: Duration,
    /// Ours, for a server or a network that no longer answers at all.
    silence: Duration,
}

impl Timeouts {
    fn new(lock: Duration) -> Self {
        // PostgreSQL takes 0 for no limit, and counts milliseconds in 31 bits.
        let lock = lock.clamp(Duration::from_millis(10), Duration::from_hours(24));
        Self { idle: lock * 3 / 5, lock, statement: lock * 6 / 5, silence: lock * 7 / 5 }
    }

    /// Each statement must see what the writer before it committed, whatever the default isolation.
    fn begin(self, mode: &str) -> String {
        format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED {mode};
             SET LOCAL idle_in_transaction_session_timeout = {};
             SET LOCAL lock_timeout = {};
             SET LOCAL statement_timeout = {}",
            self.idle.as_millis(),
            self.lock.as_millis(),
            self.statement.as_millis()
        )
    }

    async fn answer<T>(
        self,
        lease: &Lease,
        request: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T, StoreError> {
        let answer = Wait::SILENCE.at_most(self.silence, request).await;
        answer.inspect_err(|_| lease.distrust_all())?.map_err(|error| match error.code() {
            Some(&SqlState::LOCK_NOT_AVAILABLE) => Wait::LOCK.ran_out(self.lock),
            Some(&SqlState::QUERY_CANCELED) => Wait::STATEMENT.ran_out(self.statement),
            Some(&SqlState::DATA_CORRUPTED | &SqlState::INDEX_CORRUPTED) => {
                StoreError::damaged_page()
            }
            Some(_) => error.into(),
            None => {
                lease.distrust_all();
                error.into()
            }
        })
    }
}

impl Postgres {
    pub(super) async fn open(url: &str, access: Access) -> Result<Self, StoreError> {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        let connections = Connections::new(&Settings::read(url, env::home_dir(), &variable)?)?;
        let (turn, timeouts) = (Arc::default(), Timeouts::new(DEFAULT_TIMEOUT));
        let store = Self { connections, turn, timeouts, access };
        let version = match store.number(IS_OURS).await? {
            0 => 0,
            _ => store.number(migrations::CURRENT_VERSION).await?,
        };
        if migrations::pending(version, access, Dialect::Postgres)?.is_some() {
            store.migrate().await.map_err(|error| match error {
                StoreError::Database(cause) => StoreError::Database(format!(
                    "its layout must be made or brought up to date, by a role that owns it: {cause}"
                )),
                error => error,
            })?;
        }
        Ok(store)
    }

    pub(super) fn set_timeout(&mut self, timeout: Duration) {
        self.timeouts = Timeouts::new(timeout);
    }

    async fn number(&self, sql: &'static str) -> Result<i64, StoreError> {
        let row = self.query(sql, Vec::new()).await?.pop();
        row.and_then(|mut row| row.number()?.try_into().ok()).ok_or(StoreError::Damaged)
    }

    async fn migrate(&self) -> Result<(), StoreError> {
        let timeouts = Timeouts { idle: self.timeouts.idle, ..Timeouts::new(MIGRATION_TIMEOUT) };
        let lease = self.connections.to_write(self.timeouts.lock).await?;
        let (begin, create) = (timeouts.begin(""), migrations::CREATE_VERSION_TABLE);
        let prepare = format!("{begin}; {MIGRATION_LOCK}; {create}");
        timeouts.answer(&lease, lease.batch_execute(&prepare)).await?;
        let version = lease.query_typed_one(migrations::CURRENT_VERSION, &[]);
        let version = timeouts.answer(&lease, version).await?.try_get(0)?;
        let steps =
            migrations::pending(version, self.access, Dialect::Postgres)?.unwrap_or_default();
        timeouts.answer(&lease, lease.batch_execute(&format!("{steps} COMMIT"))).await?;
        lease.give_back();
        Ok(())
    }

    /// A read whose connection turns out to be dead is tried once more, on a new one.
    pub(super) async fn query(
        &self,
        sql: &'static str,
        parameters: Vec<Cell>,
    ) -> Result<Vec<Row>, StoreError> {
        let attempt = async || {
            let lease = self.connections.to_read(self.timeouts.lock).await?;
            to_its_end(read(lease, self.timeouts, sql, parameters.clone())).await
        };
        let generation = self.connections.generation();
        match attempt().await? {
            Err(_) if self.connections.generation() != generation => attempt().await?,
            rows => rows,
        }
    }

    pub(super) async fn transact(
        &self,
        statements: Vec<Statement>,
    ) -> Result<Result<(), Unmet>, StoreError> {
        let mode = if self.access == Access::Read { "READ ONLY" } else { "" };
        let turn = if statements.iter().any(|statement| statement.is_locking) {
            Some(Wait::POOL.at_most(self.timeouts.lock, self.turn.clone().lock_owned()).await?)
        } else {
            None
        };
        let lease = self.connections.to_write(self.timeouts.lock).await?;
        to_its_end(write(lease, turn, self.timeouts, mode, statements)).await?
    }
}

/// Work that was dropped halfway would cost its connection, which any client could then make happen.
async fn to_its_end<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> Result<T, StoreError> {
    tokio::spawn(work).await.map_err(StoreError::database)
}

async fn read(
    lease: Lease,
    timeouts: Timeouts,
    sql: &'static str,
    parameters: Vec<Cell>,
) -> Result<Vec<Row>, StoreError> {
    let (begin, parameters) = (timeouts.begin("READ ONLY"), typed(&parameters));
    let parameters = borrowed(&parameters);
    // The three are sent in this order without waiting, so they take one round trip.
    let pipeline = async {
        tokio::try_join!(
            biased;
            lease.batch_execute(&begin),
            lease.query_typed(sql, &parameters),
            lease.batch_execute("COMMIT"),
        )
    };
    let ((), rows, ()) = timeouts.answer(&lease, pipeline).await?;
    lease.give_back();
    Ok(rows.iter().map(cells).collect())
}

async fn write(
    lease: Lease,
    turn: Option<OwnedMutexGuard<()>>,
    timeouts: Timeouts,
    mode: &str,
    statements: Vec<Statement>,
) -> Result<Result<(), Unmet>, StoreError> {
    let begin = format!("{}; {DURABLE}", timeouts.begin(mode));
    timeouts.answer(&lease, lease.batch_execute(&begin)).await?;
    for Statement { sql, parameters, unmet, .. } in statements {
        let parameters = typed(&parameters);
        let changed =
            timeouts.answer(&lease, lease.execute_typed(sql, &borrowed(&parameters))).await?;
        if let Some(unmet) = unmet.filter(|_| changed == 0) {
            timeouts.answer(&lease, lease.batch_execute("ROLLBACK")).await?;
            lease.give_back();
            return Ok(Err(unmet));
        }
    }
    // The next transaction begins while this one is written to disk.
    drop(turn);
    timeouts.answer(&lease, lease.batch_execute("COMMIT")).await.map_err(StoreError::uncertain)?;
    lease.give_back();
    Ok(Ok(()))
}

type Parameter<'a> = (Box<dyn ToSql + Send + Sync + 'a>, Type);

fn typed(cells: &[Cell]) -> Vec<Parameter<'_>> {
    fn one(cell: &Cell) -> Parameter<'_> {
        match cell {
            Cell::Number(number) => (Box::new(number), Type::INT8),
            Cell::Text(text) => (Box::new(text), Type::TEXT),
            Cell::Bytes(bytes) => (Box::new(&bytes[..]), Type::BYTEA),
            Cell::Other => (Box::new(None::<&str>), Type::TEXT),
        }
    }
    cells.iter().map(one).collect()
}

fn borrowed<'a>(parameters: &'a [Parameter<'_>]) -> Vec<(&'a (dyn ToSql + Sync), Type)> {
    parameters.iter().map(|(value, kind)| (&**value as _, kind.clone())).collect()
}

fn cells(row: &tokio_postgres::Row) -> Row {
    let cell = |(index, column): (usize, &tokio_postgres::Column)| match *column.type_() {
        Type::INT8 => row.try_get(index).map_or(Cell::Other, Cell::Number),
        Type::BYTEA => {
            row.try_get(index).map_or(Cell::Other, |bytes: Vec<u8>| Cell::Bytes(bytes.into()))
        }
        _ => row.try_get(index).map_or(Cell::Other, Cell::Text),
    };
    Row(row.columns().iter().enumerate().map(cell).collect::<Vec<_>>().into_iter())
}
