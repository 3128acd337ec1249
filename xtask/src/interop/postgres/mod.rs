//! The registry's own tests, on a real PostgreSQL in place of SQLite.

mod pgbouncer;
mod server;
mod tls;

use anyhow::{Context, ensure};

pub(crate) use self::server::{Server, without_settings};
pub(super) use self::tls::run as over_tls;
use super::{command, tally::Tally};

const RESTART_TEST: &str = "replicas_outlive_a_database_restart";

/// Each test target that uses a store, with the arguments that choose those tests.
type Targets<'a> = [(&'a str, &'a [&'a str]); 3];

/// These tests wait for time limits to run out, and leave the cores free meanwhile.
const SIDE_BY_SIDE: &str = "--test-threads=6";

pub(super) fn run() -> anyhow::Result<()> {
    let server = Server::start_without_fsync()?;
    let mut tally = Tally::default();
    // What the queues and the sockets do is the same on any store.
    let registry = ["--skip=overload::", "--skip=connections::"];
    let cli = ["registry::", "--skip=registry::stalls::"];
    let targets = [("registry", &registry[..]), ("client", &["registry::"]), ("cli", &cli)];
    claim_all_pass(&mut tally, &server, &server.url(), targets)?;

    let ignored = |target, filter| {
        tests(&server, &server.url(), target, &["--ignored", SIDE_BY_SIDE, filter])
    };
    tally.claim("roles, isolation, locks and a failing network", ignored("registry", "postgres::"));
    tally.claim("a stopped replica holds up no other", ignored("cli", "registry::stalls::"));
    // It takes the server away, so nothing may run beside it.
    tally
        .claim("two replicas outlive a restart of the database", ignored("registry", RESTART_TEST));
    tally.finish()
}

pub(super) fn through_pgbouncer() -> anyhow::Result<()> {
    let server = Server::start_without_fsync()?;
    server.query("ALTER ROLE ALL SET default_transaction_isolation = 'repeatable read'")?;
    let pooler = pgbouncer::start(&server)?;
    let mut tally = Tally::default();
    let targets: Targets<'_> = [
        ("registry", &["routes::", "writes::", "store::", "rewind::"]),
        ("client", &["registry::concurrent"]),
        ("cli", &["survives_sigkill"]),
    ];
    claim_all_pass(&mut tally, &server, &pgbouncer::url(&pooler), targets)?;
    tally.finish()
}

fn claim_all_pass(
    tally: &mut Tally,
    server: &Server,
    url: &str,
    targets: Targets<'_>,
) -> anyhow::Result<()> {
    for (target, choice) in targets {
        let before = count_databases(server)?;
        tally.claim(
            &format!("the store's tests in `{target}` pass"),
            tests(server, url, target, choice),
        );
        tally.claim("they used this server", [was_used_since(server, before)]);
    }
    Ok(())
}

/// A case for each chosen test, so that choosing none proves nothing. A failure is one case.
fn tests(server: &Server, url: &str, target: &str, choice: &[&str]) -> Vec<anyhow::Result<()>> {
    let mut cargo = crate::cargo();
    // These are the features of CI's test run, so nothing is compiled again.
    cargo.args(["test", "--workspace", "--all-features", "--test", target, "--"]).args(choice);
    without_settings(&mut cargo).env("AGENT_DESCRIPTOR_TEST_POSTGRES", url);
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
