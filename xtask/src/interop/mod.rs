//! Holds the binary against programs that other people wrote.
//!
//! A suite is a function in [`SUITES`]. Its scripts and pinned versions are in `xtask/interop/`, or
//! in `conformance/` if they are published. Whatever it installs or writes goes under `target/interop/`.

mod audit;
mod binary;
mod cards;
pub(crate) mod command;
pub(crate) mod daemon;
mod directory;
pub(crate) mod folders;
mod harnesses;
pub(crate) mod javascript;
mod live_agent;
pub(crate) mod nginx;
pub(crate) mod npm;
mod openapi;
pub(crate) mod postgres;
pub(crate) mod python;
mod tally;
pub(crate) mod venv;
pub(crate) mod wasm;

use anyhow::ensure;
use clap::builder::PossibleValuesParser;

type Suite = fn() -> anyhow::Result<()>;

const SUITES: &[(&str, Suite)] = &[
    ("audit", audit::run),
    ("cards", cards::run),
    ("directory", directory::run),
    ("harnesses", harnesses::run),
    ("javascript", javascript::run),
    ("nginx", nginx::run),
    ("openapi", openapi::run),
    ("pgbouncer", postgres::through_pgbouncer),
    ("playground", javascript::playground),
    ("postgres", postgres::run),
    ("postgres-tls", postgres::over_tls),
    ("python", python::run),
    ("wasm", wasm::run),
];

pub(crate) fn suite_names() -> PossibleValuesParser {
    SUITES.iter().map(|(name, _)| *name).into()
}

/// Runs the chosen suites, or all if none is chosen. One that fails does not stop the next.
pub(crate) fn run(chosen: &[String]) -> anyhow::Result<()> {
    let mut failed = Vec::new();
    for (name, suite) in SUITES {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            println!("interop: {name}");
            if let Err(error) = suite() {
                eprintln!("{name}: {error:#}");
                failed.push(*name);
            }
        }
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}
