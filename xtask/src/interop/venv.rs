//! A Python virtual environment with pinned packages.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use super::{command, folders};

/// The environment for one folder of scripts.
pub(crate) struct Venv {
    source: PathBuf,
    dir: PathBuf,
}

impl Venv {
    /// Installs `<source>/requirements.txt`, which must pin indirect dependencies too, under `name`.
    pub(crate) fn install(source: &Path, name: &str) -> anyhow::Result<Self> {
        let venv = Self { source: source.to_owned(), dir: folders::target(name) };
        let requirements = venv.source.join("requirements.txt");
        let version = command::run(Command::new("python3").arg("--version"))?;
        folders::install_once(&venv.dir, &(version + &folders::read(&requirements)?), || {
            command::run(Command::new("python3").args(["-m", "venv"]).arg(&venv.dir))?;
            let install = ["-m", "pip", "install", "--no-deps", "--requirement"];
            command::run(venv.python().args(install).arg(&requirements))?;
            command::run(venv.python().args(["-m", "pip", "check"])).map(drop)
        })?;
        Ok(venv)
    }

    /// An empty environment in `dir`, whose programs run in `working_folder`.
    pub(crate) fn empty(dir: PathBuf, working_folder: &Path) -> anyhow::Result<Self> {
        command::run(Command::new("python3").args(["-m", "venv"]).arg(&dir))?;
        Ok(Self { source: working_folder.to_owned(), dir })
    }

    /// The folder of the environment's programs.
    pub(crate) fn programs(&self) -> PathBuf {
        self.dir.join(if cfg!(windows) { "Scripts" } else { "bin" })
    }

    pub(crate) fn program(&self, name: &str) -> PathBuf {
        self.programs().join(name).with_extension(env::consts::EXE_EXTENSION)
    }

    /// Installs a wheel of ours, in place of any earlier build.
    pub(crate) fn add_wheel(&self, wheel: &Path) -> anyhow::Result<()> {
        let install = ["-m", "pip", "install", "--no-index", "--force-reinstall"];
        command::run(self.python().args(install).arg(wheel)).map(drop)
    }

    /// The environment's interpreter, run in the folder of scripts and writing no bytecode there.
    pub(crate) fn python(&self) -> Command {
        let mut command = Command::new(self.program("python"));
        command.current_dir(&self.source).arg("-B");
        command
    }

    /// Runs ruff and mypy, which the requirements must pin, over the scripts.
    pub(crate) fn lint(&self) -> anyhow::Result<()> {
        self.lint_with(&[])
    }

    /// The same, for scripts that import from the folders in `imports`, which are linted too.
    pub(crate) fn lint_with(&self, imports: &[PathBuf]) -> anyhow::Result<()> {
        for task in [&["check"][..], &["format", "--diff"]] {
            let mut ruff = self.python();
            ruff.args(["-m", "ruff"]).args(task).args(["--no-cache", "--config"]);
            command::run(ruff.arg(folders::source("ruff.toml")).arg(&self.source).args(imports))?;
        }
        let mut mypy = self.python();
        mypy.args(["-m", "mypy", "--strict", "--cache-dir"]).arg(self.dir.join("mypy-cache"));
        command::run(mypy.arg(&self.source).args(imports)).map(drop)
    }
}
