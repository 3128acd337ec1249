//! Runs a program to its end.

use std::process::{Command, Output};

use anyhow::{Context, ensure};

/// What the command printed, whatever its exit status.
pub(crate) fn output(command: &mut Command) -> anyhow::Result<Output> {
    command.output().with_context(|| format!("cannot start {}", command.get_program().display()))
}

/// The command's stdout. If it fails, the error holds all that it printed.
pub(crate) fn run(command: &mut Command) -> anyhow::Result<String> {
    let Output { status, stdout, stderr } = output(command)?;
    ensure!(
        status.success(),
        "{command:?} failed ({status})\n{}{}",
        String::from_utf8_lossy(&stdout),
        String::from_utf8_lossy(&stderr)
    );
    String::from_utf8(stdout).with_context(|| format!("{command:?} did not print UTF-8"))
}

pub(crate) fn is_root() -> anyhow::Result<bool> {
    Ok(run(Command::new("id").arg("-u"))?.trim() == "0")
}
