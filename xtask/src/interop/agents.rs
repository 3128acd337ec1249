//! The directory, as other people's agents search it: through `hf-discover` and the official MCP client.

use std::process::Command;

use anyhow::ensure;
use serde_json::{Value, json};
use testkit::endpoint::Endpoint;

use super::{
    binary::Binary, command, daemon::Daemon, directory::publish_agents, folders, tally::Tally,
    venv::Venv,
};

const WORDS: &str = "can you review my supplier contract for risky clauses";
const BEST: &str = "Clause Reviewer";

/// Without `--registry-url` it would ask a public registry.
fn hf_discover(venv: &Venv, origin: &str, flags: &[&str]) -> anyhow::Result<String> {
    let mut search = Command::new(venv.program("hf-discover"));
    search.env("HF_HUB_OFFLINE", "1").env("no_proxy", "*").env("COLUMNS", "400");
    command::run(
        search.args(["search", WORDS, "--registry-url", &format!("{origin}/ard")]).args(flags),
    )
}

/// It holds each answer to its own model of ARD before it prints anything.
fn by_ard(venv: &Venv, origin: &str) -> anyhow::Result<()> {
    let table = hf_discover(venv, origin, &[])?;
    ensure!(table.contains(BEST), "{table}");
    let page: Value = serde_json::from_str(&hf_discover(venv, origin, &["--json", "--limit=1"])?)?;
    ensure!(page["results"][0]["displayName"] == BEST && page["pageToken"].is_string(), "{page}");
    let skills: Value =
        serde_json::from_str(&hf_discover(venv, origin, &["--json", "--kind=skill"])?)?;
    ensure!(skills["results"] == json!([]), "{skills}");
    Ok(())
}

fn by_mcp(venv: &Venv, origin: &str, (mode, version): (&str, &str)) -> anyhow::Result<()> {
    let mut ask = venv.python();
    ask.args(["ask_directory.py", &format!("{origin}/mcp"), mode, WORDS]).env("no_proxy", "*");
    let told: Value = serde_json::from_str(&command::run(&mut ask)?)?;
    let described = &told["described"];
    ensure!(
        told["version"] == version
            && told["tools"] == json!(["search_agents", "describe_agent"])
            && told["first"] == BEST
            && described["self_declared"] == true
            && described["agentdoc"].to_string().contains("Review a contract")
            && told["refuses"] == true,
        "{told}"
    );
    Ok(())
}

pub(super) fn run() -> anyhow::Result<()> {
    let ard = Venv::install(&folders::source("ard"), "ard/python")?;
    let mcp = Venv::install(&folders::source("audit/current"), "audit/current")?;
    let (binary, folder) = (Binary::build()?, folders::scratch("agents/run")?);
    let registry = Daemon::registry(binary.command().current_dir(&folder), &[])?;
    let origin = registry.origin();
    publish_agents(&Endpoint { origin: origin.clone() })?;

    let mut tally = Tally::default();
    tally.claim("hf-discover finds the right agent first", [by_ard(&ard, &origin)]);
    tally.claim(
        "the MCP client searches and describes, with and without `initialize`",
        [("auto", "2026-07-28"), ("legacy", "2025-11-25")].map(|mode| by_mcp(&mcp, &origin, mode)),
    );
    tally.finish()
}
