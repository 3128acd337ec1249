//! The registry's own tests, on a real PostgreSQL in place of SQLite.

mod server;

use anyhow::{Context, ensure};

use self::server::Server;
use super::{command, tally::Tally};

const RESTART_TEST: &str = "replicas_outlive_a_database_restart";

/// Each test target that uses a store, with the filter that chooses those tests.
const TARGETS: [(&str, &str); 3] =
    [("registry", ""), ("client", "registry::"), ("cli", "registry::")];

pub(super) fn run() -> anyhow::Result<()> {
    let server = Server::start()?;
    let mut tally = Tally::default();
    for (target, filter) in TARGETS {
        let before = count_databases(&server)?;
        let claim = format!("the store's tests in `{target}` pass on PostgreSQL");
        tally.claim(&claim, tests(&server, target, &[filter]));
        tally.claim("they used this server", [was_used_since(&server, before)]);
    }
    // It takes the server away, so nothing may run beside it.
    let restart = tests(&server, "registry", &["--ignored", RESTART_TEST]);
    tally.claim("two replicas outlive a restart of the database", restart);
    tally.finish()
}

/// A case for each chosen test, so that choosing none proves nothing. A failure is one case.
fn tests(server: &Server, target: &str, choice: &[&str]) -> Vec<anyhow::Result<()>> {
    let mut cargo = crate::cargo();
    // These are the features of CI's test run, so nothing is compiled again.
    cargo.args(["test", "--workspace", "--all-features", "--test", target, "--"]).args(choice);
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

fn count_databases(server: &Server) -> anyhow::Result<usize> {
    Ok(server.query("SELECT datname FROM pg_database")?.lines().count())
}

/// The tests fall back to SQLite, and would pass there if they overlooked the server.
fn was_used_since(server: &Server, databases_before: usize) -> anyhow::Result<()> {
    ensure!(count_databases(server)? > databases_before, "no test created a database");
    Ok(())
}
