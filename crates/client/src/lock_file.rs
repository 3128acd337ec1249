//! `agents.lock` on disk.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use agent_descriptor_pins::{Lock, Pin};

use crate::error::Error;

/// The path of a lock file. The default is `agents.lock` in the working folder.
#[derive(Clone, Debug)]
pub struct LockFile(PathBuf);

impl Default for LockFile {
    fn default() -> Self {
        Self::new(Lock::FILE)
    }
}

impl LockFile {
    /// The file need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// Its path.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The pins. A file that is not there is an error, so that a check in the wrong folder cannot pass.
    pub fn read(&self) -> Result<Lock, Error> {
        Ok(Lock::parse(&self.0.to_string_lossy(), &self.bytes()?)?)
    }

    /// The file's content, cut a byte past the limit.
    pub fn bytes(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let read = File::open(&self.0)
            .and_then(|file| file.take(Lock::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(|cause| self.failed(cause))
    }

    /// The pins, or none if there is no file yet.
    pub fn read_or_start(&self) -> Result<Lock, Error> {
        if self.0.symlink_metadata().is_ok() { self.read() } else { Ok(Lock::default()) }
    }

    /// Writes pins that were judged against `judged`. One that another program has moved since is an error.
    pub fn record<'p>(
        &self,
        judged: &Lock,
        pins: impl IntoIterator<Item = (&'p str, &'p Pin)>,
    ) -> Result<(), Error> {
        self.edit(|lock| {
            for (name, pin) in pins {
                let was_left_alone = lock.agrees_on(name, judged);
                let before = (!was_left_alone).then(|| lock.clone());
                lock.insert(name, pin);
                if before.is_some_and(|before| !lock.agrees_on(name, &before)) {
                    return Err(self.failed(io::Error::other(
                        "another program changed a pin meanwhile; try again",
                    )));
                }
            }
            Ok(())
        })
    }

    /// Changes the file as it is now, and replaces it in one step.
    pub fn edit(&self, change: impl FnOnce(&mut Lock) -> Result<(), Error>) -> Result<(), Error> {
        // A link stays a link.
        let path = self
            .0
            .canonicalize()
            .or_else(|_| std::path::absolute(&self.0))
            .map_err(|it| self.failed(it))?;
        let folder = path.parent().unwrap_or(&path);
        // Writers take turns where a folder can be locked, as on Unix.
        let _turn = File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
        let mut lock = self.read_or_start()?;
        let before = lock.to_text()?;
        change(&mut lock)?;
        let text = lock.to_text()?;
        if text == before {
            return Ok(());
        }
        replace(folder, &path, text.as_bytes()).map_err(|cause| self.failed(cause))
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::LockFile { path: self.0.display().to_string(), cause }
    }
}

fn replace(folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(path) {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(path).map(drop).map_err(|failure| failure.error)
}
