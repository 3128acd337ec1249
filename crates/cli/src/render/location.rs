//! Where a code host finds the file that a finding is in.

use std::{
    env, fs,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use agent_descriptor_checker::redact;

use crate::{
    git,
    input::{as_url, is_stdin},
};

/// The file's path from its repository's root, with forward slashes. Outside a repository it stays as it was
/// given. A URL and stdin have none.
pub(super) fn of(name: &str) -> Option<String> {
    let path = Path::new(name);
    if name.is_empty() || is_stdin(path) || !matches!(as_url(path), Ok(None)) {
        return None;
    }
    let path = from_the_root(path).unwrap_or_else(|| path.into());
    let text = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    Some(redact(text.trim_start_matches("./")).into_owned())
}

fn from_the_root(file: &Path) -> Option<PathBuf> {
    let real = fs::canonicalize(file).ok()?;
    let working = env::current_dir().and_then(fs::canonicalize).unwrap_or_default();
    // The working folder's repository comes first, because the file may be in one of its submodules.
    let roots = [git::root_of(&working), git::root_of(&real)];
    roots.into_iter().flatten().find_map(|root| real.strip_prefix(root).ok()).map(Into::into)
}
