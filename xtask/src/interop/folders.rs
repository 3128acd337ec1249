//! Where suites read and write. A `name` is a relative path such as `cards/python`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Context;

/// The committed scripts and pins.
pub(crate) fn source(name: &str) -> PathBuf {
    crate::root().join("xtask/interop").join(name)
}

/// A place for what is installed or written. It may not exist yet.
pub(crate) fn target(name: &str) -> PathBuf {
    crate::root().join("target/interop").join(name)
}

/// An empty folder for one run's files. They stay until the next run, so a failure can be studied.
pub(crate) fn scratch(name: &str) -> anyhow::Result<PathBuf> {
    let dir = target(name);
    empty(&dir)?;
    Ok(dir)
}

/// Fills an empty `dir` with `install`, unless an earlier run finished doing so from the same `pins`.
pub(crate) fn install_once(
    dir: &Path,
    pins: &str,
    install: impl FnOnce() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // Another suite may be installing the same thing.
    fs::create_dir_all(dir)?;
    let lock = fs::File::create(dir.with_added_extension("lock"))?;
    lock.lock()?;
    // A virtual environment holds absolute paths, so one that was moved is stale too.
    let (stamp, wanted) = (dir.join(".installed"), format!("{}\n{pins}", dir.display()));
    if fs::read_to_string(&stamp).is_ok_and(|found| found == wanted) {
        return Ok(());
    }
    println!("  installing {}", dir.display());
    empty(dir)?;
    install()?;
    Ok(fs::write(stamp, wanted)?)
}

/// A text file, or an error that names it.
pub(crate) fn read(file: &Path) -> anyhow::Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

/// Makes `dir` an empty folder.
pub(crate) fn empty(dir: &Path) -> anyhow::Result<()> {
    if dir.exists() {
        fs::remove_dir_all(dir).with_context(|| format!("cannot remove {}", dir.display()))?;
    }
    fs::create_dir_all(dir).with_context(|| format!("cannot create {}", dir.display()))
}
