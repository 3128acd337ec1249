//! Builds what is measured, and times it.

use std::{
    path::PathBuf,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, ensure};

use crate::interop::command;

/// Builds one executable for release, and returns its path.
pub(super) fn build(target: &[&str]) -> anyhow::Result<PathBuf> {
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

pub(super) fn binary() -> anyhow::Result<PathBuf> {
    build(&["--package", "agent-descriptor"])
}

/// Measures each subject in turn, round after round, so that noise falls on all alike. Returns the medians.
pub(super) fn alternate<const N: usize>(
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
pub(super) fn timed(command: &mut Command, status: i32) -> anyhow::Result<f64> {
    let started = Instant::now();
    let ended = command.stdout(Stdio::null()).status()?;
    ensure!(ended.code() == Some(status), "{command:?} ended with {ended}");
    Ok(started.elapsed().as_secs_f64())
}

/// A running process's peak memory in MB, on Linux.
pub(super) fn peak_megabytes(pid: u32) -> Option<u64> {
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
