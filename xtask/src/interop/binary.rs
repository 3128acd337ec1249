//! The `agent-descriptor` binary under test.

use std::{env, path::PathBuf, process::Command};

use anyhow::Context;
use serde_json::Value;

use super::command;

const NAME: &str = "agent-descriptor";

/// A debug build of the current sources.
pub(super) struct Binary {
    path: PathBuf,
}

impl Binary {
    /// Builds it if it is stale, and asks Cargo where it is.
    pub(super) fn build() -> anyhow::Result<Self> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(crate::root()).args(["build", "--package", NAME, "--bin", NAME]);
        cargo.arg("--message-format=json-render-diagnostics");
        // `cargo run` sets these for xtask. The build script of ring watches them, and would run again.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                cargo.env_remove(&name);
            }
        }
        let path = command::run(&mut cargo)?
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .find_map(|message| message["executable"].as_str().map(PathBuf::from))
            .context("Cargo named no executable")?;
        Ok(Self { path })
    }

    /// A command that runs it, without any seed that the developer has exported.
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.env_remove("AGENT_DESCRIPTOR_SEED");
        command
    }
}
