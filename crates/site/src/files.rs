//! Reads files and folders that may not exist.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::error::Error;

pub(crate) fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    let read = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        // Opening one of those could wait for ever.
        Ok(found) if !found.is_file() && !found.is_dir() => {
            Err(io::Error::other("it is a pipe, a socket or a device"))
        }
        _ => fs::read(path),
    };
    read.map(Some).map_err(Error::reading(path))
}

/// The name and path of each entry, in order of name.
pub(crate) fn entries_of(folder: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let entries: Vec<_> = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        entries => entries.and_then(Iterator::collect).map_err(Error::reading(folder))?,
    };
    let named = |entry: &fs::DirEntry| (entry.file_name().to_string_lossy().into(), entry.path());
    let mut entries: Vec<_> = entries.iter().map(named).collect();
    entries.sort();
    Ok(entries)
}
