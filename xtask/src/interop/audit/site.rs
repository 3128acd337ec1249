//! The recipes that serve a built site from inside an SDK agent, and verify its card with the SDK.

use std::{fs, path::Path};

use anyhow::ensure;
use serde_json::json;

use super::servers::Servers;
use crate::interop::{binary::Binary, command, folders, tally::Tally, venv::Venv};

const RECIPES: [&str; 2] = ["site_routes.py", "verify_card.py"];

pub(super) fn run(binary: &Binary, venv: &Venv, tally: &mut Tally) -> anyhow::Result<()> {
    let page = folders::read(&crate::root().join("docs/recipes.md"))?;
    let is_shown = |script| {
        let text = folders::read(&folders::source("audit/current").join(script))?;
        ensure!(page.contains(&text), "docs/recipes.md does not show {script}");
        Ok(())
    };
    tally.claim("the recipes are the scripts that run here", RECIPES.map(is_shown));

    let dir = folders::scratch("audit/site")?;
    let agent = Servers::start("site", venv, "site_agent.py", &dir)?;
    let origin = agent.origin("site")?;
    write_sources(origin, &dir)?;
    let run = |line: &str| {
        let mut ours = binary.command();
        command::run(ours.args(line.split(' ')).arg("--allow-private").current_dir(&dir))
    };
    let build = "build agent.json --deployment deployment.json --key agent.key";
    run("keygen -o agent.key")?;
    let digest = run(&format!("{build} --out site --no-previous"))?;
    let hex = digest.trim().trim_start_matches("sha256:");
    let readers = [
        format!("audit {origin}"),
        format!("fetch {origin}"),
        format!("fetch {origin}/v1/descriptors/{hex}"),
        format!("digest {origin}/agentdoc.html"),
        format!("digest {origin}/v1/versions.json"),
        format!("digest {origin}/.well-known/oauth-protected-resource"),
        format!("{build} --out again --previous-live"),
    ];
    tally.claim(
        "an SDK agent serves its site, and its own well-known routes",
        readers.map(|line| run(&line).map(drop)),
    );

    let verify = || {
        let mut python = venv.python();
        python.args(["verify_card.py", origin]).env("no_proxy", "*");
        python
    };
    tally.claim("the SDK verifies the card by its `jku`", [command::run(&mut verify()).map(drop)]);

    run("keygen -o other.key")?;
    let refuses = |(name, text): (&str, String)| {
        let path = dir.join("site/.well-known").join(name);
        let intact = folders::read(&path)?;
        fs::write(&path, text)?;
        let stderr = command::output(&mut verify())?.stderr;
        fs::write(&path, intact)?;
        let stderr = String::from_utf8_lossy(&stderr);
        ensure!(stderr.contains("InvalidSignaturesError"), "with another {name}: {stderr}");
        Ok(())
    };
    let card = folders::read(&dir.join("site/.well-known/agent-card.json"))?;
    let forgeries = [
        ("agent-card.json", card.replace("Sorter", "Forger")),
        ("jwks.json", run("pubkey --key other.key --jwks")?),
    ];
    tally.claim("the SDK refuses a changed card, and another key", forgeries.map(refuses));
    Ok(())
}

pub(crate) fn write_sources(origin: &str, dir: &Path) -> anyhow::Result<()> {
    let deployment = json!({
        "name": "Sorter",
        "operator": {"name": "Example Post", "contact": "ops@mail.example"},
        "descriptor_url": format!("{origin}/.well-known/agent-descriptor.json"),
        "cache_seconds": 60,
        "a2a": {
            "card_url": format!("{origin}/.well-known/agent-card.json"),
            "interfaces": [{"url": format!("{origin}/a2a"), "binding": "JSONRPC", "version": "1.0"}],
        },
        "manifest": {"namespace": "example.mail"},
    });
    fs::write(dir.join("deployment.json"), deployment.to_string())?;
    fs::copy(crate::root().join("docs/examples/clause-reviewer.json"), dir.join("agent.json"))?;
    Ok(())
}
