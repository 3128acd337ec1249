//! The wheel and the source distribution.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, bail};

use super::notices;
use crate::{
    interop::{command, venv::Venv},
    root, without_our_package,
};

/// The file of other people's licences. `pyproject.toml` takes it into the wheel by its name.
pub(crate) const NOTICES: &str = "LICENSE-THIRD-PARTY-NOTICES.txt";

/// Writes [`NOTICES`] for this machine. The wheel holds the whole command, so it serves the binary too.
pub(super) fn notices() -> anyhow::Result<()> {
    let text = notices::of("agent-descriptor-python", "host-tuple")?;
    fs::write(root().join(NOTICES), text).with_context(|| format!("cannot write {NOTICES}"))
}

pub(super) fn wheel(out: &Path) -> anyhow::Result<()> {
    Maturin::install()?.wheel("release", out).map(drop)
}

pub(super) fn sdist(out: &Path) -> anyhow::Result<()> {
    Maturin::install()?.sdist(out).map(drop)
}

/// The pinned maturin, in an environment of its own.
pub(crate) struct Maturin(Venv);

impl Maturin {
    pub(crate) fn install() -> anyhow::Result<Self> {
        Venv::install(&root().join("xtask/dist"), "maturin").map(Self)
    }

    /// Builds the wheel for this machine under one of Cargo's profiles.
    pub(crate) fn wheel(&self, profile: &str, out: &Path) -> anyhow::Result<PathBuf> {
        notices()?;
        self.make(&["build", "--locked", "--strip", "--profile", profile], ".whl", out)
    }

    pub(crate) fn sdist(&self, out: &Path) -> anyhow::Result<PathBuf> {
        self.make(&["sdist"], ".tar.gz", out)
    }

    /// Leaves one file with this ending in `out`, and returns it.
    fn make(&self, arguments: &[&str], ending: &str, out: &Path) -> anyhow::Result<PathBuf> {
        for earlier in packages(out, ending)? {
            fs::remove_file(earlier)?;
        }
        let mut maturin = Command::new(self.0.program("maturin"));
        without_our_package(&mut maturin).current_dir(root());
        command::run(maturin.args(arguments).arg("--out").arg(out))?;
        match &*packages(out, ending)? {
            [only] => Ok(only.clone()),
            others => bail!("maturin wrote {} files that end in {ending}", others.len()),
        }
    }
}

fn packages(folder: &Path, ending: &str) -> anyhow::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("agent_descriptor-") && name.ends_with(ending) {
            found.push(entry.path());
        }
    }
    Ok(found)
}
