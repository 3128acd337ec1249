//! Changes to a site's files, made all together or not at all.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, ensure};

use super::{
    files::{entries_of, read_if_there},
    layout,
    lock::Lock,
};
use crate::output;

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
    pub(crate) fn commit(self) -> anyhow::Result<()> {
        let (mut created, mut replaced) = (Vec::new(), Vec::new());
        let committed = self.apply(&mut created, &mut replaced);
        if committed.is_err() {
            for (path, earlier) in replaced.into_iter().rev() {
                let restored = match earlier {
                    Some(bytes) => output::replace_file(&path, &bytes),
                    None => fs::remove_file(&path).map_err(Into::into),
                };
                if let Err(error) = restored {
                    output::complain(
                        &error.context(format!("cannot put {} back as it was", path.display())),
                    );
                }
            }
            for folder in created.iter().rev() {
                // Only an empty folder goes, and one that stays does no harm.
                let _ = fs::remove_dir(folder);
            }
        }
        committed
    }

    fn apply(
        self,
        created: &mut Vec<PathBuf>,
        replaced: &mut Vec<(PathBuf, Option<Vec<u8>>)>,
    ) -> anyhow::Result<()> {
        let cannot_write = |path: &Path| format!("cannot write {}", path.display());
        remove_leftovers(self.root)?;
        let mut staged = Vec::new();
        for (path, content) in self.files {
            ensure!(!path.is_dir(), "{}: it is a folder", cannot_write(&path));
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
                fs::create_dir(folder).with_context(|| cannot_write(folder))?;
                created.push(folder.into());
            }
            let file = content
                .map(|bytes| output::stage_replacement(&path, &bytes))
                .transpose()
                .with_context(|| cannot_write(&path))?;
            staged.push((path, file, earlier));
        }
        for (path, file, earlier) in staged {
            let moved = match file {
                Some(file) => file.persist(&path).map(drop).map_err(|failure| failure.error),
                None => fs::remove_file(&path),
            };
            moved.with_context(|| cannot_write(&path))?;
            // So that a power cut keeps the order too. Not every system can do this for a folder.
            let _ = path.parent().map(|folder| fs::File::open(folder)?.sync_all());
            replaced.push((path, earlier));
        }
        Ok(())
    }
}

/// Removes the temporary files of builds that were killed. Under the lock, no living build has any.
fn remove_leftovers(root: &Path) -> anyhow::Result<()> {
    for folder in layout::FOLDERS {
        for (name, path) in entries_of(&root.join(folder))? {
            if !name.starts_with(output::TEMPORARY_PREFIX) {
                continue;
            }
            match fs::remove_file(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                removed => removed.with_context(|| format!("cannot remove {}", path.display()))?,
            }
        }
    }
    Ok(())
}
