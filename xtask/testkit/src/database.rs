//! An empty database for one test.
//!
//! It is an SQLite file. With `AGENT_DESCRIPTOR_TEST_POSTGRES` set to a server's URL, it is a new database
//! there; `cargo xtask interop postgres` does that.

use std::{any::Any, env};

use tempfile::TempDir;
use tokio::runtime::Runtime;
use tokio_postgres::Client;

pub struct Database {
    /// What `Store::open` takes. A file is made only when it is first opened.
    pub location: String,
    /// The folder of an SQLite file.
    folder: Option<TempDir>,
}

impl Database {
    pub fn empty() -> Self {
        let Ok(server) = env::var("AGENT_DESCRIPTOR_TEST_POSTGRES") else { return Self::sqlite() };
        let name = format!("test_{}", getrandom::u64().unwrap());
        on_postgres(&format!("{server}/postgres"), &format!("CREATE DATABASE {name}"));
        Self { location: format!("{server}/{name}"), folder: None }
    }

    /// For a test that only PostgreSQL can take.
    pub fn postgres() -> Self {
        let database = Self::empty();
        assert!(database.folder.is_none(), "AGENT_DESCRIPTOR_TEST_POSTGRES is not set");
        database
    }

    /// A file, whatever the environment says.
    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self {
            location: folder.path().join("store.db").display().to_string(),
            folder: Some(folder),
        }
    }

    pub fn execute(&self, statement: &str) {
        drop(self.hold(statement));
    }

    /// Leaves the store as a backup from just after this event would have it, but for its counts of bytes.
    pub fn rewind(&self, event: u64) {
        self.execute(&format!(
            "BEGIN;
             UPDATE registry_totals SET events = {event};
             DELETE FROM registry_history WHERE event > {event};
             DELETE FROM registry_notices WHERE event > {event};
             DELETE FROM registry_subjects;
             INSERT INTO registry_subjects (subject, sequence, digest)
             SELECT subject, sequence, digest FROM registry_history AS entry
             WHERE sequence = (SELECT max(sequence) FROM registry_history WHERE subject = entry.subject);
             COMMIT"
        ));
    }

    /// Leaves the store as the first release would have it, but for its count of bytes.
    pub fn back_to_layout_1(&self) {
        self.execute(
            "DROP TABLE registry_notices;
             ALTER TABLE registry_subjects DROP COLUMN bytes;
             ALTER TABLE registry_totals DROP COLUMN probe;
             DELETE FROM registry_migrations WHERE version > 1",
        );
    }

    /// Takes the lock that writers need, until the result is dropped.
    pub fn lock(&self) -> impl Any {
        self.hold("BEGIN; UPDATE registry_totals SET events = events")
    }

    /// Runs the statement, and keeps its connection open.
    pub fn hold(&self, statement: &str) -> Box<dyn Any> {
        if self.folder.is_none() {
            return Box::new(on_postgres(&self.location, statement));
        }
        let connection = rusqlite::Connection::open(&self.location).unwrap();
        connection.execute_batch(statement).unwrap();
        Box::new(connection)
    }

    /// The number that a query gives.
    pub fn count(&self, query: &str) -> i64 {
        if self.folder.is_some() {
            let connection = rusqlite::Connection::open(&self.location).unwrap();
            return connection.query_row(query, [], |row| row.get(0)).unwrap();
        }
        let (client, runtime) = on_postgres(&self.location, "");
        runtime.block_on(client.query_typed_one(query, &[])).unwrap().get(0)
    }
}

fn on_postgres(url: &str, statement: &str) -> (Client, Runtime) {
    let runtime = Runtime::new().unwrap();
    let (client, connection) =
        runtime.block_on(tokio_postgres::connect(url, tokio_postgres::NoTls)).unwrap();
    runtime.spawn(connection);
    runtime.block_on(client.batch_execute(statement)).unwrap();
    (client, runtime)
}
