//! Changes to a site's files, made all together or not at all.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::{
    error::Error,
    files::{entries_of, read_if_there},
    layout,
    lock::Lock,
    staging::{TEMPORARY_PREFIX, stage_replacement},
};

pub(crate) struct Changes<'a> {
    root: &'a Path,
    /// Each file's new content, or `None` to remove it.
    files: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl<'a> Changes<'a> {
    pub(crate) fn under(lock: &'a Lock) -> Self {
        Self { root: lock.folder(), files: Vec::new() }
    }

    /// Files are moved into place in the order in which they are set.
    pub(crate) fn set(&mut self, path: &str, content: Option<Vec<u8>>) {
        self.files.push((self.root.join(path), content));
    }

    /// Writes every change to disk first, then moves each into place. On a failure, whatever was
    /// moved is put back.
    pub(crate) fn commit(self) -> Result<(), Error> {
        let (mut created, mut replaced) = (Vec::new(), Vec::new());
        let Err(mut error) = self.apply(&mut created, &mut replaced) else { return Ok(()) };
        for (path, earlier) in replaced.into_iter().rev() {
            let staged = earlier.map(|bytes| stage_replacement(&path, &bytes)).transpose();
            if staged.and_then(|file| put_in_place(&path, file)).is_err() {
                error = Error::NotRestored { path, cause: error.into() };
            }
        }
        for folder in created.iter().rev() {
            // Only an empty folder goes, and one that stays does no harm.
            let _ = fs::remove_dir(folder);
        }
        Err(error)
    }

    fn apply(
        self,
        created: &mut Vec<PathBuf>,
        replaced: &mut Vec<(PathBuf, Option<Vec<u8>>)>,
    ) -> Result<(), Error> {
        remove_leftovers(self.root)?;
        let mut staged = Vec::new();
        for (path, content) in self.files {
            if path.is_dir() {
                return Err(Error::Write { path, cause: io::Error::other("it is a folder") });
            }
            let earlier = read_if_there(&path)?;
            if earlier == content {
                continue;
            }
            let missing: Vec<_> = path
                .ancestors()
                .skip(1)
                .take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists())
                .collect();
            for folder in missing.into_iter().rev() {
                fs::create_dir(folder).map_err(Error::writing(folder))?;
                created.push(folder.into());
            }
            let file = content
                .map(|bytes| stage_replacement(&path, &bytes))
                .transpose()
                .map_err(Error::writing(&path))?;
            staged.push((path, file, earlier));
        }
        for (path, file, earlier) in staged {
            put_in_place(&path, file).map_err(Error::writing(&path))?;
            // So that a power cut keeps the order too. Not every system can do this for a folder.
            let _ = path.parent().map(|folder| fs::File::open(folder)?.sync_all());
            replaced.push((path, earlier));
        }
        Ok(())
    }
}

/// Moves `staged` to `path`, or for `None` removes the file there.
fn put_in_place(path: &Path, staged: Option<NamedTempFile>) -> io::Result<()> {
    match staged {
        Some(file) => file.persist(path).map(drop).map_err(|failure| failure.error),
        None => fs::remove_file(path),
    }
}

/// Removes the temporary files of builds that were killed. Under the lock, no living build has any.
fn remove_leftovers(root: &Path) -> Result<(), Error> {
    for folder in layout::FOLDERS {
        for (name, path) in entries_of(&root.join(folder))? {
            if !name.starts_with(TEMPORARY_PREFIX) {
                continue;
            }
            match fs::remove_file(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                removed => removed.map_err(Error::writing(&path))?,
            }
        }
    }
    Ok(())
}
