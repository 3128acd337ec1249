//! An empty database for one test.
//!
//! It is an SQLite file. With `AGENT_DESCRIPTOR_TEST_POSTGRES` set to a server's URL, it is a new database
//! there; `cargo xtask interop postgres` does that.

use std::env;

use tempfile::TempDir;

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

    /// A file, whatever the environment says.
    pub fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self {
            location: folder.path().join("store.db").display().to_string(),
            folder: Some(folder),
        }
    }

    pub fn execute(&self, statement: &str) {
        if self.folder.is_some() {
            rusqlite::Connection::open(&self.location).unwrap().execute_batch(statement).unwrap();
        } else {
            on_postgres(&self.location, statement);
        }
    }
}

fn on_postgres(url: &str, statement: &str) {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (client, connection) =
            tokio_postgres::connect(url, tokio_postgres::NoTls).await.unwrap();
        tokio::spawn(connection);
        client.batch_execute(statement).await.unwrap();
    });
}
