//! Benchmarks of the release build. Each reports ratios from one run, and none fails on a time.

mod check;
mod documents;
mod node;
mod overload;
mod python;
mod registry;
mod scaling;
mod search;
mod tools;
mod writes;

use std::{
    path::PathBuf,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, ensure};
use clap::builder::PossibleValuesParser;

use crate::interop::command;

type Benchmark = fn() -> anyhow::Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("check", check::documents),
    ("process", check::process),
    ("stream", check::stream),
    ("node", node::run),
    ("python", python::run),
    ("scaling", scaling::run),
    ("tools", tools::run),
    ("registry", registry::run),
    ("writes", writes::run),
    ("search", search::run),
    ("overload", overload::run),
];

pub(crate) fn names() -> PossibleValuesParser {
    BENCHMARKS.iter().map(|(name, _)| *name).into()
}

pub(crate) fn run(chosen: &[String]) -> anyhow::Result<()> {
    for (name, benchmark) in BENCHMARKS
        .iter()
        .filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|choice| choice == name))
    {
        println!("bench: {name}");
        benchmark()?;
    }
    Ok(())
}

/// Builds one executable for release, and returns its path.
fn build(target: &[&str]) -> anyhow::Result<PathBuf> {
    let messages = command::run(
        crate::cargo()
            .args(["build", "--release", "--message-format=json-render-diagnostics"])
            .args(target),
    )?;
    let executable = |line| {
        serde_json::from_str::<serde_json::Value>(line).ok()?["executable"]
            .as_str()
            .map(PathBuf::from)
    };
    messages.lines().rev().find_map(executable).context("Cargo named no executable")
}

fn binary() -> anyhow::Result<PathBuf> {
    build(&["--package", "agent-descriptor"])
}

/// Measures each subject in turn, round after round, so that noise falls on all alike. Returns the medians.
fn alternate<const N: usize>(
    rounds: usize,
    mut measure: impl FnMut(usize) -> anyhow::Result<f64>,
) -> anyhow::Result<[f64; N]> {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (subject, samples) in samples.iter_mut().enumerate() {
            samples.push(measure(subject)?);
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[samples.len() / 2]
    }))
}

/// The seconds from a command's start to its end, which must have this exit status.
fn timed(command: &mut Command, status: i32) -> anyhow::Result<f64> {
    let started = Instant::now();
    let ended = command.stdout(Stdio::null()).status()?;
    ensure!(ended.code() == Some(status), "{command:?} ended with {ended}");
    Ok(started.elapsed().as_secs_f64())
}

/// A running process's peak memory in MB, on Linux.
fn peak_megabytes(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kilobytes: u64 = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(kilobytes.div_ceil(1000))
}
