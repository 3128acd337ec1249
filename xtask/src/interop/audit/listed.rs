//! The official clients, and the page's own snippets, call live agents at the addresses that a search gave.

use std::{fs, process::Command};

use anyhow::ensure;
use serde_json::json;

use super::servers::Servers;
use crate::interop::{binary::Binary, command, daemon::Daemon, folders, tally::Tally, venv::Venv};

const PROJECT: &str =
    "[[agent]]\ndescriptor = 'agent.json'\ndeployment = 'deployment.json'\nout = 'site'";

pub(super) fn run(binary: &Binary, venv: &Venv, tally: &mut Tally) -> anyhow::Result<()> {
    let dir = folders::scratch("audit/listed")?;
    let agents = Servers::start("a2a", venv, "a2a_agents.py", &dir)?;
    let servers = Servers::start("mcp", venv, "mcp_servers.py", &dir)?;
    let registry = Daemon::registry(binary.command().current_dir(&dir), &[])?;
    let origin = agents.origin("open")?;
    let interfaces = [("rpc", "JSONRPC", "1.0"), ("rest", "HTTP+JSON", "1.0"), ("rpc", "JSONRPC", "0.3")]
        .map(|(path, binding, version)| json!({"url": format!("{origin}/{path}"), "binding": binding, "version": version}));
    let deployment = json!({
        "name": "Sorter",
        "a2a": {"interfaces": interfaces},
        "mcp": {"endpoint": format!("{}/mcp", servers.origin("json")?), "version": "2026-07-28"},
    });
    fs::write(dir.join("deployment.json"), deployment.to_string())?;
    fs::write(dir.join("agent-descriptor.toml"), PROJECT)?;
    fs::copy(crate::root().join("docs/examples/clause-reviewer.json"), dir.join("agent.json"))?;
    let run = |line: &str| {
        let mut ours = binary.command();
        command::run(ours.args(line.split(' ')).arg("--allow-private").current_dir(&dir))
    };
    run("keygen -o agent.key")?;
    run("build --key agent.key")?;
    run(&format!("publish --key agent.key --registry {}", registry.origin()))?;
    let hit = run(&format!("search contract --format json --registry {}", registry.origin()))?;

    let clients = || {
        let printed =
            command::run(venv.python().args(["call_listed.py", &hit]).env("no_proxy", "*"))?;
        ensure!(printed == "Sorted.\nSorted.\nSorted.\nCalled.\n", "they printed: {printed}");
        Ok(())
    };
    tally.claim("the official clients call the addresses that a search gave", [clients()]);

    // A page shows no private address, so its snippets are made for a public one and then pointed here.
    let public = "https://mail.example";
    fs::write(dir.join("deployment.json"), deployment.to_string().replace(origin, public))?;
    run("build --key agent.key")?;
    let shown = run("show site/.well-known/agent-descriptor.json")?;
    let snippets: Vec<_> = shown.lines().filter_map(|line| line.split_once("curl ")).collect();
    ensure!(snippets.len() == interfaces.len(), "a snippet is missing from:\n{shown}");
    let is_answered = |(_, arguments): (&str, &str)| {
        let line = format!("curl --noproxy '*' {}", arguments.replace(public, origin));
        let answer = command::run(Command::new("sh").args(["-c", &line]))?;
        ensure!(answer.contains("Sorted."), "`{line}` got {answer}");
        Ok(())
    };
    tally.claim("each A2A snippet gets the agent's answer", snippets.into_iter().map(is_answered));
    Ok(())
}
