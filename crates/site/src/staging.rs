//! Temporary files, which are then moved into place in one step.

use std::{
    fs::{self, File, Metadata},
    io::{self, Write},
    path::Path,
};

use tempfile::NamedTempFile;

/// Starts the name of every temporary file, so that what a killed process left can be told from the user's own.
pub(crate) const TEMPORARY_PREFIX: &str = ".agent-descriptor-tmp-";

/// The next version of `path`, with its mode and, where this user may give it, its owner.
pub(crate) fn stage_replacement(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let Ok(existing) = fs::metadata(path) else { return stage(path, bytes, 0o666) };
    let staged = stage(path, bytes, 0o600)?;
    inherit(staged.as_file(), &existing)?;
    Ok(staged)
}

/// A temporary file beside `path` that holds `bytes`, safely on disk.
pub fn stage(path: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let mut staged = beside(path, mode)?;
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// An empty temporary file beside `path`.
pub fn beside(
    path: &Path,
    #[cfg_attr(not(unix), expect(unused_variables))] mode: u32,
) -> io::Result<NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Asked first, because tempfile's error would name its own random file.
    fs::metadata(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    builder.prefix(TEMPORARY_PREFIX).tempfile_in(folder)
}

/// Gives `staged` the mode and the owner of the file that it will replace. Returns false if this
/// user may not give a file to that owner.
pub fn inherit(staged: &File, existing: &Metadata) -> io::Result<bool> {
    #[cfg(unix)]
    let has_the_owner = {
        use std::os::unix::fs::{MetadataExt, fchown};
        let (ours, user, group) = (staged.metadata()?, existing.uid(), existing.gid());
        (ours.uid(), ours.gid()) == (user, group) || fchown(staged, Some(user), Some(group)).is_ok()
    };
    #[cfg(not(unix))]
    let has_the_owner = true;
    staged.set_permissions(existing.permissions())?;
    Ok(has_the_owner)
}
