//! The registry as real processes on loopback. Its routes and its store are tested in `registry`.
//!
//! `cargo xtask interop postgres` runs the same tests on PostgreSQL.

mod backups;
mod commands;
mod durability;
mod listings;
mod releases;
mod search;
mod stalls;

use std::{
    io::{self, BufRead, BufReader},
    ops::Deref,
    process::{Child, Command, Stdio},
    thread,
};

use testkit::{database::Database, endpoint::Endpoint, eventually};

use crate::sandbox::{BINARY, Run, Sandbox};

/// An empty store, and a folder to run in.
struct Store {
    sandbox: Sandbox,
    database: Database,
}

impl Store {
    fn new() -> Self {
        Self { sandbox: Sandbox::new(), database: Database::empty() }
    }

    /// `line` with this store as its `--store`, whose path may hold spaces.
    fn command(&self, line: &str) -> Command {
        let mut command = self.sandbox.command(line);
        command.args(["--store", &self.database.location]);
        command
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line), b"")
    }

    /// Starts one more replica.
    fn serve(&self, flags: &str) -> Replica {
        Replica::start(self.command(format!("serve --listen 127.0.0.1:0 {flags}").trim()))
    }
}

struct Replica {
    process: Child,
    endpoint: Endpoint,
}

impl Replica {
    fn start(mut command: Command) -> Self {
        let mut process = command.spawn().unwrap();
        let (mut log, mut line) = (BufReader::new(process.stderr.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        let origin = line.trim().strip_prefix("listening on ").unwrap_or_else(|| panic!("{line}"));
        Self { process, endpoint: Endpoint { origin: origin.into() } }
    }

    /// Starts it on a new SQLite store, after a shell has set limits on it.
    fn limited(sandbox: &Sandbox, limits: &str) -> Self {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("{limits}; exec $0 serve --listen 127.0.0.1:0"), BINARY]);
        shell.current_dir(sandbox.path("")).stderr(Stdio::piped());
        Self::start(shell)
    }

    fn signal(&self, name: &str) {
        let arguments = [format!("-{name}"), self.process.id().to_string()];
        assert!(Command::new("kill").args(arguments).status().unwrap().success());
    }

    /// `kill` returns before the process has stopped, and until then its threads go on working.
    fn suspend(&self) {
        self.signal("STOP");
        let mut state = Command::new("ps");
        state.args(["-o", "state=", "-p", &self.process.id().to_string()]);
        eventually(|| state.output().unwrap().stdout.starts_with(b"T"));
    }
}

impl Deref for Replica {
    type Target = Endpoint;

    fn deref(&self) -> &Endpoint {
        &self.endpoint
    }
}

/// SIGKILL.
impl Drop for Replica {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
