//! Lets one build at a time write a site.
//!
//! The lock is the operating system's, so it ends with its process however that ends. It is no file in the site.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use crate::{error::Error, note::Note, release::Observer};

const PAUSE: Duration = Duration::from_millis(20);

pub(crate) struct Lock {
    folder: PathBuf,
    /// The folders that were made in order to take it, innermost first.
    created: Vec<PathBuf>,
    _held: File,
}

impl Lock {
    /// Makes the folder if need be, and waits at most `patience` for another build to finish.
    pub(crate) fn take(
        folder: &Path,
        patience: Duration,
        observer: &dyn Observer,
        notes: &mut Vec<Note>,
    ) -> Result<Self, Error> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let is_missing = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
        let (started, mut has_waited) = (Instant::now(), false);
        loop {
            let created = folder.ancestors().take_while(is_missing).map(PathBuf::from).collect();
            if let Some(held) = try_lock(folder, notes).map_err(Error::writing(folder))? {
                return Ok(Self { folder: folder.into(), created, _held: held });
            }
            if started.elapsed() >= patience {
                return Err(Error::Busy { folder: folder.into(), waited: patience });
            }
            if !std::mem::replace(&mut has_waited, true) {
                observer.waits_for(folder);
            }
            thread::sleep(PAUSE);
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        for folder in &self.created {
            // Only an empty folder goes, which is what a failed first build leaves.
            let _ = fs::remove_dir(folder);
        }
    }
}

/// `None` means that it is worth trying again.
fn try_lock(folder: &Path, notes: &mut Vec<Note>) -> io::Result<Option<File>> {
    fs::create_dir_all(folder)?;
    let file = match open(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    match file.try_lock() {
        // A failed first build removes the folder that it made, and a lock on that one guards nothing.
        Ok(()) => Ok(is_still_there(&file, folder).then_some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => {
            notes.push(Note::NotLocked { folder: folder.into(), reason: error.to_string() });
            Ok(Some(file))
        }
    }
}

#[cfg(unix)]
fn open(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Only Unix can lock a folder, so an empty file outside it stands in.
#[cfg(not(unix))]
fn open(folder: &Path) -> io::Result<File> {
    let path = fs::canonicalize(folder)?;
    let digest = agent_descriptor_checker::json::Digest::of(path.as_os_str().as_encoded_bytes());
    let name = format!("agent-descriptor-{}.lock", digest.to_hex());
    File::options().write(true).create(true).truncate(false).open(std::env::temp_dir().join(name))
}

#[cfg(unix)]
fn is_still_there(opened: &File, folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let identity = |found: io::Result<fs::Metadata>| found.map(|found| (found.dev(), found.ino()));
    identity(opened.metadata()).is_ok_and(|opened| identity(folder.metadata()).ok() == Some(opened))
}

#[cfg(not(unix))]
fn is_still_there(_: &File, folder: &Path) -> bool {
    folder.is_dir()
}
