//! The workspace's own tasks. Run `cargo xtask --help`.

mod codegen;
mod corpus;
mod coverage_page;
mod interop;
mod rules_page;

use std::path::{Path, PathBuf};

use clap::Parser;

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Write every generated file
    Codegen {
        /// Write nothing, and fail if a file is stale
        #[arg(long)]
        check: bool,
    },
    /// Check a folder of documents against its expected.json
    Corpus {
        /// The folder
        dir: PathBuf,
    },
    /// Test against outside programs, installing pinned versions under target/interop
    Interop {
        /// The suites to run. Without any, all run
        #[arg(value_name = "SUITE", value_parser = interop::suite_names())]
        suites: Vec<String>,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Codegen { check: true } => codegen::check(),
        Task::Codegen { check: false } => codegen::write(),
        Task::Corpus { dir } => corpus::check(&dir),
        Task::Interop { suites } => interop::run(&suites),
    }
}

/// The workspace's folder.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new(".."))
}
