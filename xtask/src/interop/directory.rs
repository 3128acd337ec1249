//! The registry's pages in a real browser. Its screenshots stay in `target/interop/directory/run/`.

use std::{env, path::PathBuf};

use anyhow::Context;
use serde_json::{Value, json};
use testkit::{
    documents::{key, listed, offering},
    endpoint::Endpoint,
};

use super::{binary::Binary, command, daemon::Daemon, folders, npm::Package, tally::Tally};

const HANDLE: Option<&str> = Some("reviewer@clauses.example");

fn chromium() -> anyhow::Result<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let mut places = env::split_paths(&path).flat_map(|folder| names.map(|name| folder.join(name)));
    places.find(|program| program.is_file()).context("there is no chromium on PATH")
}

pub(super) fn publish_agents(registry: &Endpoint) -> anyhow::Result<()> {
    for file in ["clause-reviewer.json", "clause-reviewer-1.3.json"] {
        let example = folders::read(&crate::root().join("docs/examples").join(file))?;
        let mut members: Value = serde_json::from_str(&example)?;
        members["name"] = "Clause Reviewer".into();
        registry.publish(&key(1), &listed(&key(1), HANDLE, &members));
    }
    let impostor = json!({
        "name": "<script>alert(1)</script>",
        "does": format!("Reviews contracts, {}.", "and-more".repeat(20)),
        "offerings": [offering("review", "Reads one.", "application/pdf")],
    });
    registry.publish(&key(2), &listed(&key(2), HANDLE, &impostor));
    let mut talk = offering("talk", "Talks about any contract.", "text");
    talk["scope"] = "open-ended".into();
    let talker = json!({"does": "Answers any question.", "offerings": [talk]});
    registry.publish(&key(3), &listed(&key(3), None, &talker));
    Ok(())
}

pub(super) fn run() -> anyhow::Result<()> {
    let package = Package::install(&folders::source("directory"), "directory/js")?;
    let (binary, folder, chromium) =
        (Binary::build()?, folders::scratch("directory/run")?, chromium()?);
    let registry = Daemon::registry(binary.command().current_dir(&folder), &[])?;
    publish_agents(&Endpoint { origin: registry.origin() })?;

    let visit = |screen: [&str; 2]| {
        let mut node = package.node();
        node.arg("visit.js").arg(&chromium).arg(registry.origin()).args(screen).arg(&folder);
        command::run(&mut node).map(drop)
    };
    let mut tally = Tally::default();
    tally.claim("the script passes its linter and type checker", [package.lint()]);
    tally.claim(
        "a desktop and a phone search, filter, page, go back, and open an agent and its history, without script",
        [["1280", "light"], ["390", "dark"]].map(visit),
    );
    tally.finish()
}
