//! The caller that docs/python.md shows, against an agent from the official A2A SDK.

use std::fs;

use anyhow::ensure;

use crate::{
    interop::{binary::Binary, command, folders, live_agent::LiveAgent, tally::Tally, venv::Venv},
    root,
};

pub(super) fn run(binary: &Binary, venv: &Venv, tally: &mut Tally) -> anyhow::Result<()> {
    let is_shown = || {
        let script = folders::read(&folders::source("python/caller.py"))?;
        ensure!(folders::read(&root().join("docs/python.md"))?.contains(&script), "they differ");
        Ok(())
    };
    tally.claim("the caller in docs/python.md is the script that runs here", [is_shown()]);

    let agent = LiveAgent::start(binary, "python/agent")?;
    let caller = || -> anyhow::Result<_> {
        let mut python = venv.python();
        python.args(["caller.py", &agent.registry(), agent.origin()?]);
        python.env("ALLOW_PRIVATE", "1").env("no_proxy", "*");
        Ok(python)
    };
    let sends = || {
        let printed = command::run(&mut caller()?)?;
        ensure!(printed.trim() == "Sorted.", "it printed: {printed}");
        agent.expect_messages(1)
    };
    tally.claim("the caller finds the agent, and gets its answer", [sends()]);

    let holds_back = || {
        let card = agent.dir.join("site/.well-known/agent-card.json");
        fs::write(&card, folders::read(&card)?.replace("Sorter", "Forger"))?;
        let stderr = command::output(&mut caller()?)?.stderr;
        let stderr = String::from_utf8_lossy(&stderr);
        ensure!(stderr.contains("projection-signature-invalid"), "it printed: {stderr}");
        agent.expect_messages(1)
    };
    tally.claim("it sends nothing once the card has been changed", [holds_back()]);
    Ok(())
}
