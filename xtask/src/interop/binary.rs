//! The `agent-descriptor` binary under test.

use std::{path::PathBuf, process::Command};

use anyhow::Context;
use serde_json::Value;

use super::command;

const NAME: &str = "agent-descriptor";

/// A debug build of the current sources.
pub(crate) struct Binary {
    path: PathBuf,
}

impl Binary {
    /// Builds it if it is stale, and asks Cargo where it is.
    pub(crate) fn build() -> anyhow::Result<Self> {
        let mut cargo = crate::cargo();
        // `cargo test --workspace` builds it with these features, so nothing is compiled twice.
        cargo.args(["test", "--workspace", "--all-features", "--test=cli", "--no-run"]);
        cargo.arg("--message-format=json-render-diagnostics");
        let path = command::run(&mut cargo)?
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|message| message["target"]["name"] == NAME)
            .find_map(|message| message["executable"].as_str().map(PathBuf::from))
            .context("Cargo named no executable")?;
        Ok(Self { path })
    }

    /// A command that runs it, without any seed that the developer has exported.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.env_remove("AGENT_DESCRIPTOR_SEED");
        command
    }
}
