//! Holds the binary against programs that other people wrote.
//!
//! A suite is a function in [`SUITES`]. Its scripts and pinned versions are in `xtask/interop/`, or
//! in `conformance/` if they are published. Whatever it installs or writes goes under `target/interop/`.

mod agents;
mod audit;
pub(crate) mod binary;
mod cards;
pub(crate) mod command;
pub(crate) mod daemon;
mod directory;
mod editors;
mod events;
pub(crate) mod folders;
mod harnesses;
pub(crate) mod javascript;
mod live_agent;
mod mcp;
pub(crate) mod nginx;
pub(crate) mod npm;
mod openapi;
pub(crate) mod postgres;
pub(crate) mod programs;
pub(crate) mod python;
mod tally;
pub(crate) mod venv;
pub(crate) mod wasm;

use std::{env, process::Command, sync::Mutex, thread};

use anyhow::ensure;
use clap::builder::PossibleValuesParser;

type Suite = fn() -> anyhow::Result<()>;

const SUITES: &[(&str, Suite)] = &[
    ("agents", agents::run),
    ("audit", audit::run),
    ("cards", cards::run),
    ("directory", directory::run),
    ("editors", editors::run),
    ("events", events::run),
    ("harnesses", harnesses::run),
    ("javascript", javascript::run),
    ("nginx", nginx::run),
    ("openapi", openapi::run),
    ("pgbouncer", postgres::through_pgbouncer),
    ("postgres", postgres::run),
    ("postgres-tls", postgres::over_tls),
    ("python", python::run),
    ("wasm", wasm::run),
];

pub(crate) fn suite_names() -> PossibleValuesParser {
    SUITES.iter().map(|(name, _)| *name).into()
}

/// These take longest, so they start first.
const LONGEST: [&str; 3] = ["javascript", "python", "postgres"];

/// Runs the chosen suites, or all if none is chosen. One that fails does not stop the others.
pub(crate) fn run(chosen: &[String]) -> anyhow::Result<()> {
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|choice| choice == name);
    let mut suites: Vec<_> = SUITES.iter().filter(|(name, _)| is_chosen(name)).collect();
    if let [(name, only)] = suites[..] {
        println!("interop: {name}");
        return only();
    }
    suites.sort_by_key(|(name, _)| !LONGEST.contains(name));
    let waiting = Mutex::new(suites.into_iter());
    let work = || {
        let names = std::iter::from_fn(|| Some(waiting.lock().ok()?.next()?.0));
        names
            .filter(|name| run_apart(name).inspect_err(|error| eprintln!("{error:#}")).is_err())
            .collect()
    };
    let failed: Vec<_> = thread::scope(|scope| {
        let workers = LONGEST.map(|_| scope.spawn(work));
        workers.into_iter().flat_map(|worker| worker.join().unwrap_or(vec!["a worker"])).collect()
    });
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

/// Runs one suite in a process of its own, so that its output stays in one piece.
fn run_apart(name: &str) -> anyhow::Result<()> {
    let started = std::time::Instant::now();
    let output = command::run(Command::new(env::current_exe()?).args(["interop", name]))?;
    println!("{output}  it took {} s", started.elapsed().as_secs());
    Ok(())
}
