//! What a caller meets: an agent from the official A2A SDK that serves its own site, and a registry
//! that holds its Descriptor. Both are on loopback.

use std::path::PathBuf;

use super::{
    audit::{Servers, write_sources},
    binary::Binary,
    command,
    daemon::Daemon,
    folders,
    venv::Venv,
};

/// The agent of `docs/examples/clause-reviewer.json`. It answers every message with `Sorted.`
pub(super) struct LiveAgent {
    agent: Servers,
    registry: Daemon,
    /// It holds `agent.key`, and the files that the agent serves under `site/`.
    pub(super) dir: PathBuf,
}

impl LiveAgent {
    /// Its files go into the scratch folder `name`.
    pub(super) fn start(binary: &Binary, name: &str) -> anyhow::Result<Self> {
        let venv = Venv::install(&folders::source("audit/current"), "audit/current")?;
        let dir = folders::scratch(name)?;
        let agent = Servers::start("site", &venv, "site_agent.py", &dir)?;
        write_sources(agent.origin("site")?, &dir)?;
        let registry = Daemon::registry(binary.command().current_dir(&dir), &[])?;
        for line in [
            "keygen -o agent.key",
            "build agent.json --deployment deployment.json --key agent.key --out site \
                --handle reviewer@clauses.example --no-previous",
            &format!(
                "publish site/.well-known/agent-descriptor.json --key agent.key --registry {}",
                registry.origin()
            ),
        ] {
            let mut ours = binary.command();
            ours.args(line.split(' ')).args(["--allow-private", "--no-project"]);
            command::run(ours.current_dir(&dir))?;
        }
        Ok(Self { agent, registry, dir })
    }

    pub(super) fn registry(&self) -> String {
        self.registry.origin()
    }

    /// Where the agent serves its card and its Descriptor, under `/.well-known/`.
    pub(super) fn origin(&self) -> anyhow::Result<&str> {
        self.agent.origin("site")
    }

    /// Whether the agent has been sent exactly so many messages.
    pub(super) fn expect_messages(&self, count: usize) -> anyhow::Result<()> {
        self.agent.expect_runs(count).collect()
    }
}
