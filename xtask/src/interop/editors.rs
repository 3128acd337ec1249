//! The language server in a real Neovim, set up as the manual says, and the VS Code extension's package.

use std::{env, fs, path::Path, process::Command};

use anyhow::{Context, ensure};

use super::{binary::Binary, command, folders, tally::Tally};
use crate::{dist::vscode, root};

pub(super) fn run() -> anyhow::Result<()> {
    let (binary, mut tally) = (Binary::build()?, Tally::default());
    let endings = [("lf", "", "\n"), ("crlf", "\u{FEFF}", "\r\n")];
    tally.claim(
        "Neovim opens, edits, completes and fixes all, and saves what `check --fix` does",
        endings.map(|(name, mark, ending)| edit(&binary, name, mark, ending)),
    );
    let extension = vscode::build(&folders::scratch("editors/vscode")?)?;
    tally.claim(
        "the VS Code extension is packed, passes its linters and finds the program",
        [extension.lint(), extension.run_script("test")],
    );
    tally.finish()
}

fn edit(binary: &Binary, name: &str, mark: &str, ending: &str) -> anyhow::Result<()> {
    let folder = folders::scratch(&format!("editors/{name}"))?;
    let draft = folders::read(&root().join("crates/wasm/playground/examples/mistakes.json"))?;
    fs::write(folder.join("agent.json"), [mark, &draft.replace('\n', ending)].concat())?;
    let page = folders::read(&root().join("docs/editors.md"))?;
    let block = page.split_once("```lua\n").and_then(|(_, rest)| rest.split_once("```"));
    fs::write(folder.join("init.lua"), block.context("docs/editors.md has no block of Lua")?.0)?;

    let program = binary.command();
    let own = Path::new(program.get_program()).parent().map(Path::to_owned);
    let others = env::var_os("PATH").unwrap_or_default();
    let mut neovim = Command::new("nvim");
    neovim.env("PATH", env::join_paths(own.into_iter().chain(env::split_paths(&others)))?);
    neovim.env("XDG_STATE_HOME", &folder).current_dir(&folder);
    neovim.args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l"]);
    command::run(neovim.arg(folders::source("editors").join("edit.lua")))?;

    let unfixed = fs::read(folder.join("typed.json"))?;
    command::output(binary.command().current_dir(&folder).args(["check", "--fix", "typed.json"]))?;
    let [saved, fixed] = ["agent.json", "typed.json"].map(|file| fs::read(folder.join(file)));
    let (saved, fixed) = (saved?, fixed?);
    ensure!(fixed != unfixed, "{name}: `check --fix` changed nothing");
    // An editor keeps a byte order mark to itself, where `check --fix` takes it out.
    ensure!(
        saved == [mark.as_bytes(), &fixed].concat(),
        "{name}: agent.json and typed.json differ in {}",
        folder.display()
    );
    Ok(())
}
