//! The registry as real processes on loopback.
//!
//! The tests run on SQLite. With `AGENT_DESCRIPTOR_TEST_POSTGRES` set to a server's URL, the same tests run on
//! a new database there; `cargo xtask interop postgres` does that.

mod durability;
mod routes;
mod writes;

use std::{
    env,
    io::{self, BufRead, BufReader},
    process::{Child, Command},
    thread,
};

use agent_descriptor_checker::{Options, json::Digest, sign, signing::SecretKey};

use crate::{
    mock::{Message, request},
    sandbox::{DRAFT, Sandbox},
};

fn key(byte: u8) -> SecretKey {
    SecretKey::from_bytes(&[byte; 32])
}

fn version(key: &SecretKey, version: impl std::fmt::Display) -> Vec<u8> {
    sign(DRAFT.replace("1.0.0", &version.to_string()).as_bytes(), key, None, &Options::new())
        .unwrap()
        .bytes()
        .into()
}

fn sql(url: &str, statement: &str) {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let (client, connection) =
            tokio_postgres::connect(url, tokio_postgres::NoTls).await.unwrap();
        tokio::spawn(connection);
        client.batch_execute(statement).await.unwrap();
    });
}

/// An empty store, and a folder to run in.
struct Store {
    sandbox: Sandbox,
    location: String,
}

impl Store {
    fn new() -> Self {
        let location =
            env::var("AGENT_DESCRIPTOR_TEST_POSTGRES").map_or("store.db".into(), |server| {
                let name = format!("test_{}", getrandom::u64().unwrap());
                sql(&format!("{server}/postgres"), &format!("CREATE DATABASE {name}"));
                format!("{server}/{name}")
            });
        Self { sandbox: Sandbox::new(), location }
    }

    fn execute(&self, statement: &str) {
        if self.location.contains("://") {
            sql(&self.location, statement);
        } else {
            rusqlite::Connection::open(self.sandbox.path(&self.location))
                .unwrap()
                .execute_batch(statement)
                .unwrap();
        }
    }

    /// Starts one more replica.
    fn serve(&self, flags: &str) -> Replica {
        Replica::start(self.sandbox.command(
            format!("serve --listen 127.0.0.1:0 --store {} {flags}", self.location).trim(),
        ))
    }
}

struct Replica {
    process: Child,
    origin: String,
}

impl Replica {
    fn start(mut command: Command) -> Self {
        let mut process = command.spawn().unwrap();
        let (mut log, mut line) = (BufReader::new(process.stderr.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        Self {
            process,
            origin: line
                .trim()
                .strip_prefix("listening on ")
                .unwrap_or_else(|| panic!("{line}"))
                .into(),
        }
    }

    fn get(&self, path: &str) -> Message {
        request(&self.origin, &format!("GET {path}"), &[], b"").unwrap()
    }

    fn by_digest(&self, bytes: &[u8]) -> Message {
        self.get(&format!("/v1/descriptors/{}", Digest::of(bytes).to_hex()))
    }

    fn length(&self, key: &SecretKey) -> u64 {
        self.get(&format!("/v1/agents/{}/history", key.public_key())).json()["length"]
            .as_u64()
            .unwrap_or(0)
    }

    fn put(&self, key: &SecretKey, bytes: &[u8], sequence: u64) -> Message {
        put(&self.origin, key, bytes, sequence, &proof(key, &self.origin, bytes, sequence)).unwrap()
    }

    #[track_caller]
    fn publish(&self, key: &SecretKey, bytes: &[u8]) {
        assert_eq!(self.put(key, bytes, self.length(key) + 1).target(), "200");
    }
}

/// SIGKILL.
impl Drop for Replica {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// Written out here, so that the tests hold the wire format.
fn proof(key: &SecretKey, origin: &str, bytes: &[u8], sequence: u64) -> String {
    let message = format!(
        "descriptor-put-v1\n{origin}\n{}\n{}\n{sequence}",
        key.public_key(),
        Digest::of(bytes).to_hex()
    );
    format!("Descriptor {}", key.sign(message.as_bytes()).to_base64())
}

fn put(
    origin: &str,
    subject: &SecretKey,
    bytes: &[u8],
    sequence: u64,
    authorization: &str,
) -> io::Result<Message> {
    let headers =
        [("authorization", authorization), ("x-descriptor-sequence", &sequence.to_string())];
    request(origin, &format!("PUT /v1/agents/{}/descriptor", subject.public_key()), &headers, bytes)
}
