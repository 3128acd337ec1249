//! The documents below a folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow};

use crate::{
    input::{cannot_read, refuse_special},
    output,
};

pub(super) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Every `*.json` below `folder`, or the reason that it cannot be read.
pub(crate) fn json_files(folder: &Path) -> Vec<anyhow::Result<PathBuf>> {
    let mut walk = Walk::default();
    walk.enter(folder);
    walk.files
}

#[derive(Default)]
struct Walk {
    files: Vec<anyhow::Result<PathBuf>>,
    /// The real paths of the first folder and of each that a link led to.
    roots: Vec<PathBuf>,
}

impl Walk {
    /// Ignore files are not honoured, since a built folder is usually ignored and still wanted.
    fn enter(&mut self, folder: &Path) {
        self.roots.extend(fs::canonicalize(folder));
        let entries = ignore::WalkBuilder::new(folder)
            .standard_filters(false)
            .filter_entry(|entry| entry.file_name() != ".git")
            .sort_by_file_name(Ord::cmp)
            .build();
        for entry in entries {
            match entry {
                Err(error) => self.files.push(Err(anyhow!("cannot read {error}"))),
                Ok(entry) if entry.depth() == 0 => {}
                Ok(entry) if entry.path_is_symlink() && entry.path().is_dir() => {
                    self.follow(entry.path());
                }
                Ok(entry) if !has_extension(entry.path(), "json") => {}
                Ok(entry) => match entry.file_type() {
                    Some(kind) if kind.is_dir() => {}
                    Some(kind) if kind.is_file() => self.files.push(Ok(entry.into_path())),
                    _ => self.files.push(refuse_special(entry.path()).map(|()| entry.into_path())),
                },
            }
        }
    }

    /// No folder is entered twice, so links cannot make a walk endless.
    fn follow(&mut self, link: &Path) {
        let target = match fs::canonicalize(link).with_context(|| cannot_read(link)) {
            Ok(target) => target,
            Err(error) => return self.files.push(Err(error)),
        };
        let reason = if self.roots.iter().any(|root| target.starts_with(root)) {
            "its folder is read under another name"
        } else if self.roots.first().is_some_and(|first| first.starts_with(&target)) {
            "it leads above the folder that was named"
        } else {
            return self.enter(link);
        };
        output::remark(&format!("note: the link {} is not followed: {reason}", link.display()));
    }
}
