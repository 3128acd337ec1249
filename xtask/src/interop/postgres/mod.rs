//! The registry's own tests, on a real PostgreSQL in place of SQLite.

mod server;

use anyhow::{Context, ensure};

use self::server::Server;
use super::{command, tally::Tally};

const RESTART_TEST: &str = "replicas_outlive_a_database_restart";

pub(super) fn run() -> anyhow::Result<()> {
    let server = Server::start()?;
    let mut tally = Tally::default();
    tally.claim("the registry's tests pass on PostgreSQL", tests(&server, &["registry::"]));
    // It takes the server away, so nothing may run beside it.
    let restart = tests(&server, &["--ignored", RESTART_TEST]);
    tally.claim("two replicas outlive a restart of the database", restart);
    tally.claim("the replicas used this server", [was_used(&server)]);
    tally.finish()
}

/// A case for each chosen test, so that choosing none proves nothing. A failure is one case.
fn tests(server: &Server, choice: &[&str]) -> Vec<anyhow::Result<()>> {
    let mut cargo = crate::cargo();
    cargo.args(["test", "--package", "agent-descriptor", "--test", "cli", "--"]).args(choice);
    cargo.env("AGENT_DESCRIPTOR_TEST_POSTGRES", server.url());
    cargo.env("AGENT_DESCRIPTOR_TEST_POSTGRES_STOP", server.stop_script());
    cargo.env("AGENT_DESCRIPTOR_TEST_POSTGRES_START", server.start_script());
    match command::run(&mut cargo).and_then(|output| count_passed(&output)) {
        Ok(passed) => (0..passed).map(|_| Ok(())).collect(),
        Err(error) => vec![Err(error)],
    }
}

fn count_passed(output: &str) -> anyhow::Result<usize> {
    output
        .lines()
        .filter(|line| line.starts_with("test result:"))
        .find_map(|line| line.split_once(" passed;")?.0.rsplit(' ').next()?.parse().ok())
        .with_context(|| format!("the tests printed no result\n{output}"))
}

/// The tests fall back to SQLite, and would pass there if they overlooked the server.
fn was_used(server: &Server) -> anyhow::Result<()> {
    let databases = server.query("SELECT datname FROM pg_database WHERE datname LIKE 'test%'")?;
    ensure!(!databases.trim().is_empty(), "no test created a database");
    Ok(())
}
