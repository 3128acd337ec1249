//! The VS Code extension.

use std::{fs, path::Path, process::Command};

use agent_descriptor::catalog::VERSION;

use crate::{
    interop::{command, npm::Package},
    root,
};

/// Writes the `.vsix` to `out`, and returns the sources that it was built from.
pub(crate) fn build(out: &Path) -> anyhow::Result<Package> {
    let sources = Package::install(&root().join("xtask/vscode"), "vscode")?;
    fs::copy(root().join("LICENSE"), sources.dir().join("LICENSE"))?;
    command::run(sources.node().arg("build.mjs"))?;
    let mut vsce = Command::new(sources.dir().join("node_modules/.bin/vsce"));
    vsce.current_dir(sources.dir()).args(["package", VERSION, "--no-update-package-json"]);
    vsce.args(["--no-dependencies", "--allow-missing-repository", "--out"]);
    command::run(vsce.arg(out.join(format!("agent-descriptor-{VERSION}.vsix"))))?;
    Ok(sources)
}
