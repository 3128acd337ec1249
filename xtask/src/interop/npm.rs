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
    /// Copies `source` under `name`, and runs `npm ci` on the copy.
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

    /// The copy's folder.
    pub(crate) fn dir(&self) -> &Path {
        &self.dir
    }

    /// Node.js, run in the copy.
    pub(crate) fn node(&self) -> Command {
        let mut command = Command::new("node");
        command.current_dir(&self.dir);
        command
    }

    /// Runs the package's `lint` script.
    pub(crate) fn lint(&self) -> anyhow::Result<()> {
        self.run_script("lint")
    }

    pub(crate) fn run_script(&self, name: &str) -> anyhow::Result<()> {
        command::run(Command::new("npm").current_dir(&self.dir).args(["run", name])).map(drop)
    }
}

/// Installs a tarball that has no dependency into the project in `dir`, and leaves its pins as they are.
pub(crate) fn install_tarball(tarball: &Path, dir: &Path) -> anyhow::Result<()> {
    let install =
        ["install", "--no-save", "--offline", "--ignore-scripts", "--include=dev", "--no-audit"];
    command::run(Command::new("npm").current_dir(dir).args(install).arg(tarball)).map(drop)
}

fn copy_files(from: &Path, to: &Path) -> anyhow::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.file_type()?.is_file() {
            fs::copy(entry.path(), copy)?;
        } else if entry.file_name() != "node_modules" {
            folders::empty(&copy)?;
            copy_files(&entry.path(), &copy)?;
        }
    }
    Ok(())
}
