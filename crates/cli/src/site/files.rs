//! Reads files and folders that may not exist.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::Context as _;

use crate::input::{cannot_read, refuse_special};

pub(super) fn read_if_there(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    refuse_special(path)?;
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| cannot_read(path)),
    }
}

/// The name and path of each entry, in order of name.
pub(super) fn entries_of(folder: &Path) -> anyhow::Result<Vec<(String, PathBuf)>> {
    let entries: Vec<_> = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => entries.and_then(Iterator::collect).with_context(|| cannot_read(folder))?,
    };
    let named = |entry: &fs::DirEntry| (entry.file_name().to_string_lossy().into(), entry.path());
    let mut entries: Vec<_> = entries.iter().map(named).collect();
    entries.sort();
    Ok(entries)
}
