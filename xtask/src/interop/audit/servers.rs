//! Servers from the official SDKs, each script in a process of its own.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Stdio},
};

use anyhow::{Context, ensure};

use crate::interop::{folders, venv::Venv};

/// Scripts that both environments import.
pub(super) const COMMON: &str = "audit/common";

/// What one script serves. `common/serving.py` describes what it prints and records.
pub(crate) struct Servers {
    label: &'static str,
    process: Child,
    origins: BTreeMap<String, String>,
    runs: PathBuf,
}

impl Servers {
    /// Its log and its record of runs go in `dir`, named after `label`.
    pub(crate) fn start(
        label: &'static str,
        venv: &Venv,
        script: &str,
        dir: &Path,
    ) -> anyhow::Result<Self> {
        let (runs, log) = (dir.join(format!("{label}.runs")), dir.join(format!("{label}.log")));
        File::create(&runs)?;
        let mut python = venv.python();
        python.arg(script).arg(&runs).env("PYTHONPATH", folders::source(COMMON));
        python.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&log)?);
        let process = python.spawn().with_context(|| format!("cannot start {script}"))?;
        let mut servers = Self { label, process, origins: BTreeMap::new(), runs };

        let mut line = String::new();
        let stdout = servers.process.stdout.as_mut().context("stdout is not a pipe")?;
        BufReader::new(stdout).read_line(&mut line)?;
        servers.origins = serde_json::from_str(&line).with_context(|| {
            format!("{script} did not start\n{}", folders::read(&log).unwrap_or_default())
        })?;
        Ok(servers)
    }

    pub(super) fn label(&self) -> &'static str {
        self.label
    }

    pub(crate) fn origin(&self, name: &str) -> anyhow::Result<&str> {
        let origin = self.origins.get(name).map(String::as_str);
        origin.with_context(|| format!("{} has no server `{name}`", self.label))
    }

    pub(super) fn origins(&self) -> impl Iterator<Item = &str> {
        self.origins.values().map(String::as_str)
    }

    /// For each server, whether its executor or tool has run exactly so often.
    pub(crate) fn expect_runs(&self, expected: usize) -> impl Iterator<Item = anyhow::Result<()>> {
        self.origins.keys().map(move |name| {
            let found = folders::read(&self.runs)?.lines().filter(|line| line == name).count();
            ensure!(found == expected, "{} `{name}` ran {found} time(s)", self.label);
            Ok(())
        })
    }
}

impl Drop for Servers {
    fn drop(&mut self) {
        // Either fails only if the process is already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
