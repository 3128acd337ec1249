//! The workspace's own tasks. Run `cargo xtask --help`.

mod bench;
mod codegen;
mod corpus;
mod corpus_adoption;
mod corpus_agentdoc;
mod corpus_arguments;
mod corpus_discovery;
mod corpus_edition;
mod corpus_tally;
mod corpus_tools;
mod coverage_page;
mod dist;
mod interop;
mod package;
mod python_package;
mod retrieval;
mod rules_page;
#[cfg(test)]
mod weight;

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use clap::Parser;

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Measure the release build beside its references
    Bench {
        /// The benchmarks to run; all by default
        #[arg(value_parser = bench::names())]
        benchmarks: Vec<String>,
        /// Also measure `search` with the model in this folder
        #[arg(long, value_name = "DIR")]
        model: Option<PathBuf>,
    },
    /// Package every crate, then install and use the packages outside the checkout
    Package,
    /// Build the packages for other languages into target/dist
    Dist {
        /// The parts to build; all by default
        #[arg(value_name = "PART", value_parser = dist::part_names())]
        parts: Vec<String>,
    },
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
    /// Measure how well a search ranks, on a folder with a tools.json and a queries.tsv
    Retrieval {
        /// The folder
        dir: PathBuf,
        /// Search with the model in this folder
        #[arg(long, value_name = "DIR")]
        model: Option<PathBuf>,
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
        Task::Bench { benchmarks, model } => bench::run(&benchmarks, model.as_deref()),
        Task::Package => package::run(),
        Task::Dist { parts } => dist::run(&parts),
        Task::Codegen { check: true } => codegen::check(),
        Task::Codegen { check: false } => codegen::write(),
        Task::Corpus { dir } => corpus::check(&dir),
        Task::Retrieval { dir, model } => retrieval::run(&dir, model.as_deref()),
        Task::Interop { suites } => interop::run(&suites),
    }
}

/// The workspace's folder.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new(".."))
}

/// Cargo, run in the workspace.
fn cargo() -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    without_our_package(&mut cargo).current_dir(root());
    cargo
}

/// Takes out the variables that `cargo run` sets for xtask. The build script of ring watches them, and
/// would run again.
fn without_our_package(command: &mut Command) -> &mut Command {
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(&name);
        }
    }
    command
}
