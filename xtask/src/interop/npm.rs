//! An npm package with pinned dependencies.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::ensure;

use super::{command, folders};

/// A copy of one folder of scripts, beside its `node_modules`.
pub(crate) struct Package {
    dir: PathBuf,
}

impl Package {
    /// Copies the files of `source`, but no folders, under `name`, and runs `npm ci` on the copy.
    pub(crate) fn install(source: &Path, name: &str) -> anyhow::Result<Self> {
        let dir = folders::target(name);
        let lock = folders::read(&source.join("package-lock.json"))?;
        ensure!(
            !lock.contains("\"resolved\""),
            "{name}/package-lock.json names a registry: write it with `--omit-lockfile-registry-resolved`"
        );
        let pins = folders::read(&source.join("package.json"))? + &lock;
        folders::install_once(&dir, &pins, || {
            copy_files(source, &dir)?;
            let ci = ["ci", "--engine-strict", "--ignore-scripts", "--include=dev", "--no-audit"];
            command::run(Command::new("npm").current_dir(&dir).args(ci)).map(drop)
        })?;
        // The scripts change more often than the pins.
        copy_files(source, &dir)?;
        Ok(Self { dir })
    }

    /// Node.js, run in the copy.
    pub(crate) fn node(&self) -> Command {
        let mut command = Command::new("node");
        command.current_dir(&self.dir);
        command
    }

    /// Runs the package's `lint` script.
    pub(crate) fn lint(&self) -> anyhow::Result<()> {
        command::run(Command::new("npm").current_dir(&self.dir).args(["run", "lint"])).map(drop)
    }
}

fn copy_files(from: &Path, to: &Path) -> anyhow::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
