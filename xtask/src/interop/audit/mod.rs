//! `audit` against real servers from the official Python SDKs of A2A and MCP.
//!
//! A truthful manifest must pass, each lie must fail under its own rule, and no server may do any work.
//! The site of an adopted server must pass too.

mod a2a;
mod adopt;
mod auditor;
mod listed;
mod mcp;
mod servers;
mod site;

use self::{adopt::Adopter, auditor::Auditor, servers::COMMON};
pub(super) use self::{servers::Servers, site::write_sources};
use super::{binary::Binary, command, folders, tally::Tally, venv::Venv};

pub(super) fn run() -> anyhow::Result<()> {
    let binary = Binary::build()?;
    // The two major versions of `mcp` cannot share an environment.
    let current = Venv::install(&folders::source("audit/current"), "audit/current")?;
    let legacy = Venv::install(&folders::source("audit/legacy"), "audit/legacy")?;
    let dir = folders::scratch("audit/run")?;
    let mut tally = Tally::default();
    let lints = [&current, &legacy].map(|venv| venv.lint_with(&[folders::source(COMMON)]));
    tally.claim("the scripts pass their linters", lints);

    let agents = Servers::start("a2a-sdk", &current, "a2a_agents.py", &dir)?;
    let mcp_2 = Servers::start("mcp-2", &current, "mcp_servers.py", &dir)?;
    let mcp_1 = Servers::start("mcp-1", &legacy, "mcp_servers.py", &dir)?;
    let auditor = Auditor::new(&binary, &dir);
    a2a::run(&auditor, &agents, &mut tally)?;
    mcp::current(&auditor, &mcp_2, &mut tally);
    mcp::legacy(&auditor, &mcp_1, &mut tally);

    let sites = Servers::start("sites", &current, "sites.py", &dir)?;
    let adopter =
        Adopter { binary: &binary, auditor: &auditor, dir: &dir, host: sites.origin("host")? };
    adopter.a2a(&agents, &mut tally);
    adopter.mcp(&mcp_2, &mut tally);
    adopter.mcp(&mcp_1, &mut tally);

    let all = [("a2a", &agents), ("mcp", &mcp_2), ("mcp", &mcp_1)];
    let runs = |expected| all.iter().flat_map(move |(_, servers)| servers.expect_runs(expected));
    tally.claim("no audit or adoption ran an executor or a tool", runs(0));
    for (protocol, servers) in all {
        let mut work = current.python();
        work.args(["work.py", protocol]).args(servers.origins()).env("no_proxy", "*");
        command::run(&mut work)?;
    }
    tally.claim("a real message or tool call is counted", runs(1));
    super::mcp::run(&binary, &current, &mut tally)?;
    site::run(&binary, &current, &mut tally)?;
    listed::run(&binary, &current, &mut tally)?;
    tally.finish()
}
