//! The folder that an operator publishes, changed all at once or not at all.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use agent_descriptor_checker::{Conforming, Succession, json};
use anyhow::{Context as _, ensure};

use crate::{context::Context, input::cannot_read, outcome::Outcome, output};

pub(crate) const DESCRIPTOR: &str = ".well-known/agent-descriptor.json";
pub(crate) const CARD: &str = ".well-known/agent-card.json";
pub(crate) const AGENTDOC: &str = ".well-known/agentdoc.json";
pub(crate) const MANIFEST: &str = ".well-known/capability-manifest.json";
pub(crate) const PAGE: &str = "agentdoc.html";

/// Each version is kept here under its bare hex digest, at the same path as in a registry.
const HISTORY: &str = "v1/descriptors";

pub(crate) struct Site {
    root: PathBuf,
    /// Each file's new content, or `None` to remove it.
    changes: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Site {
    pub(crate) fn new(root: &Path) -> Self {
        Self { root: root.into(), changes: Vec::new() }
    }

    pub(crate) fn read(&self, path: &str) -> anyhow::Result<Option<Vec<u8>>> {
        read_if_there(&self.root.join(path))
    }

    /// The Descriptor that the folder serves now.
    pub(crate) fn current(&self, context: &Context) -> Outcome<Option<Conforming>> {
        self.read(DESCRIPTOR)?
            .map(|bytes| stored(&self.root.join(DESCRIPTOR), &bytes, context))
            .transpose()
    }

    /// A published Descriptor with the `agent_version` of `new`. Each was held to the first, and can only
    /// have lowered its ceilings, so one that `new` may follow stands for the first.
    pub(crate) fn first_of_version(
        &self,
        new: &Conforming,
        current: Option<&Conforming>,
        context: &Context,
    ) -> Outcome<Option<Conforming>> {
        let version = new.agent_version();
        let mut found =
            Vec::from_iter(current.filter(|current| current.agent_version() == version).cloned());
        let folder = self.root.join(HISTORY);
        let entries = match fs::read_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            entries => entries.and_then(Iterator::collect).with_context(|| cannot_read(&folder))?,
        };
        for path in entries.iter().map(fs::DirEntry::path).filter(|path| path.is_file()) {
            let bytes = fs::read(&path).with_context(|| cannot_read(&path))?;
            if json::parse_with_limit(&bytes, usize::MAX)
                .is_ok_and(|root| root.text("agent_version") == Some(version))
            {
                found.push(stored(&path, &bytes, context)?);
            }
        }
        let objections = |earlier: &Conforming| {
            Succession::new().check_with_history(new, Some(earlier), new).len()
        };
        Ok(found.into_iter().min_by_key(objections))
    }

    /// Adds a version to the history.
    pub(crate) fn keep(&mut self, version: &Conforming) {
        self.set(&format!("{HISTORY}/{}", version.digest().to_hex()), Some(version.bytes().into()));
    }

    pub(crate) fn set(&mut self, path: &str, content: Option<Vec<u8>>) {
        self.changes.push((self.root.join(path), content));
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
        let mut staged = Vec::new();
        for (path, content) in self.changes {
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
            replaced.push((path, earlier));
        }
        Ok(())
    }
}

fn read_if_there(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    crate::input::refuse_special(path)?;
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| cannot_read(path)),
    }
}

fn stored(path: &Path, bytes: &[u8], context: &Context) -> Outcome<Conforming> {
    let input = context.remember(path.to_string_lossy().into_owned(), bytes);
    let checked = Conforming::accepted_earlier(bytes);
    Ok(checked.map_err(|report| report.with_path(&input.name))?.named(&input.name))
}
