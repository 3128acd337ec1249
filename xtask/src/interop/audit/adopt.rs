//! Adopts running servers, builds their sites with no edit, serves those, and audits them.

use std::path::Path;

use super::{auditor::Auditor, servers::Servers};
use crate::interop::{binary::Binary, command, tally::Tally};

/// What must pass for an A2A agent, with or without a capability manifest.
const A2A_CHECKS: [&str; 4] = ["a2a.card", "a2a.authentication", "descriptor", "drift.card"];
const MCP_CHECKS: [&str; 7] = [
    "mcp.version",
    "mcp.tools",
    "mcp.arguments",
    "mcp.tool_digest",
    "skill",
    "descriptor",
    "drift.manifest",
];

/// What no server says of itself, and a capability manifest needs.
const MANIFEST_FACTS: [&str; 4] = ["--operator", "Example Post", "--namespace", "example.mail"];

pub(super) struct Adopter<'a> {
    pub(super) binary: &'a Binary,
    pub(super) auditor: &'a Auditor<'a>,
    /// Where the projects are written.
    pub(super) dir: &'a Path,
    /// The origin at which `dir` is served.
    pub(super) host: &'a str,
}

impl Adopter<'_> {
    pub(super) fn a2a(&self, agents: &Servers, tally: &mut Tally) {
        let cases = ["open", "guarded"].into_iter().flat_map(|name| {
            [&[][..], &MANIFEST_FACTS].map(|facts| {
                let folder = format!("adopted-{name}-{}", facts.len());
                self.adopt(&folder, agents.origin(name)?, facts, &A2A_CHECKS)
            })
        });
        tally.claim("A2A: an adopted agent's site passes", cases);
    }

    pub(super) fn mcp(&self, servers: &Servers, tally: &mut Tally) {
        let label = servers.label();
        let cases = servers.origins().enumerate().map(|(index, origin)| {
            let folder = format!("adopted-{label}-{index}");
            self.adopt(&folder, &format!("{origin}/mcp"), &MANIFEST_FACTS, &MCP_CHECKS)
        });
        tally.claim(&format!("{label}: an adopted server's site passes"), cases);
    }

    fn adopt(
        &self,
        folder: &str,
        source: &str,
        facts: &[&str],
        checks: &[&str],
    ) -> anyhow::Result<()> {
        let project = self.dir.join(folder);
        let mut init = self.binary.command();
        init.args(["init", "--allow-private", "--from", source, "--out"]).arg(&project);
        command::run(init.args(facts))?;
        let build = "build agent.json --deployment deployment.json --out site --key agent.key";
        for line in ["keygen -o agent.key", build] {
            command::run(self.binary.command().current_dir(&project).args(line.split(' ')))?;
        }
        self.auditor.passes_at(&format!("{}/{folder}/site", self.host), checks)
    }
}
