//! What the commands need to know about Git: where a repository starts, and how to keep a file out of it.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    process::Command,
};

use anyhow::{Context as _, ensure};

use crate::input::refuse_special;

pub(crate) const IGNORE_FILE: &str = ".gitignore";

/// The pattern that `init` adds.
const EVERY_KEY: &str = "*.key";

/// The root of the repository that holds `real`, which is a path without links.
pub(crate) fn root_of(real: &Path) -> Option<&Path> {
    real.ancestors().find(|folder| folder.join(".git").exists())
}

/// Makes Git ignore every `*.key` below `folder`.
pub(crate) fn ignore_keys(folder: &Path) -> anyhow::Result<()> {
    add_pattern(folder, EVERY_KEY, &[]).map(drop)
}

/// Makes Git ignore `file`, also in a repository that is made later. Returns whether that took a new line.
pub(crate) fn ignore(file: &Path) -> anyhow::Result<bool> {
    let name = file.file_name().and_then(|name| name.to_str());
    let name = name
        .filter(|name| !name.contains(char::is_control))
        .with_context(|| format!("{IGNORE_FILE} cannot hold that name; choose a plainer one"))?;
    let folder = &Path::new(".").join(file).with_file_name("");
    ensure!(
        !is_tracked(folder, name),
        "Git tracks that name, and would commit the file whatever {IGNORE_FILE} says; \
        run `git rm --cached` on it, or choose another name"
    );
    let mut pattern = String::from("/");
    for letter in name.chars() {
        pattern.extend("\\*?[]{} ".contains(letter).then_some('\\'));
        pattern.push(letter);
    }
    let has_the_ending = name.ends_with(EVERY_KEY.trim_start_matches('*'));
    add_pattern(folder, &pattern, has_the_ending.then_some(EVERY_KEY).as_slice())
}

/// Without Git, or outside a repository, nothing is tracked.
fn is_tracked(folder: &Path, name: &str) -> bool {
    let mut git = Command::new("git");
    git.current_dir(folder).args([
        "--literal-pathspecs",
        "ls-files",
        "--error-unmatch",
        "--",
        name,
    ]);
    git.output().is_ok_and(|output| output.status.success())
}

/// Adds `pattern` to the folder's own ignore file, unless that or one of `as_good` is there with no exception
/// after it. Git goes by the last matching line of the nearest file, so no other rule can undo it.
fn add_pattern(folder: &Path, pattern: &str, as_good: &[&str]) -> anyhow::Result<bool> {
    let path = folder.join(IGNORE_FILE);
    ensure!(!path.is_symlink(), "{} is a link, and Git does not follow it", path.display());
    refuse_special(&path)?;
    let add = || {
        let present = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read?,
        };
        let text = String::from_utf8_lossy(&present);
        let mut in_force = text.lines().rev().take_while(|line| !line.starts_with('!'));
        if in_force.any(|line| line == pattern || as_good.contains(&line)) {
            return Ok(false);
        }
        let start = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        let mut file = File::options().append(true).create(true).open(&path)?;
        file.write_all(format!("{start}{pattern}\n").as_bytes()).map(|()| true)
    };
    add().with_context(|| format!("cannot write {}", path.display()))
}
