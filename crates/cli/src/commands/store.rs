//! `export` and `import`, and the option that names a registry's store.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, BufWriter, Seek},
    path::{Path, PathBuf},
};

use agent_descriptor_checker::json::BYTE_ORDER_MARK;
use agent_descriptor_registry::{Loss, Store, StoreError};
use anyhow::{Context as _, ensure};
use tokio::runtime::Runtime;

use crate::{
    context::OutputArgs,
    destination,
    input::{cannot_read, is_stdin, open},
    outcome::{Outcome, Status},
    output, text_file,
};

#[derive(Debug, clap::Args)]
pub(crate) struct StoreArgs {
    /// An SQLite file, or a postgres:// URL. Put the password in `PGPASSWORD` or `~/.pgpass`
    #[arg(long, value_name = "PATH|URL", default_value = "registry.db")]
    pub(super) store: String,
}

impl StoreArgs {
    /// Whether `path` is the SQLite file, or one of those that SQLite keeps beside it.
    fn owns(&self, path: &Path) -> bool {
        let mut own = ["", "-wal", "-shm"]
            .into_iter()
            .filter_map(|suffix| fs::canonicalize(format!("{}{suffix}", self.store)).ok());
        fs::canonicalize(path).is_ok_and(|path| own.any(|own| own == path))
    }

    /// A URL is never shown, since it may hold a password.
    pub(super) fn describe(&self, error: StoreError) -> anyhow::Error {
        let name = if self.store.contains("://") || self.store.contains('=') {
            "that was given"
        } else {
            &self.store
        };
        anyhow::Error::new(error).context(format!("cannot open the store {name}"))
    }
}

pub(super) fn runtime() -> anyhow::Result<Runtime> {
    Runtime::new().context("cannot start the runtime")
}

#[derive(Debug, clap::Args)]
pub(crate) struct Export {
    #[command(flatten)]
    store: StoreArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Replace a file that this export does not continue, such as the backup of another store
    #[arg(long, requires = "output")]
    force: bool,
}

impl Export {
    pub(crate) fn run(self) -> Outcome {
        let runtime = runtime()?;
        let store = runtime
            .block_on(Store::open_read_only(&self.store.store))
            .map_err(|error| self.store.describe(error))?;
        let export = |out: &mut dyn io::Write| runtime.block_on(store.export(BufWriter::new(out)));
        let exported = match self.output.output.as_deref().filter(|path| !is_stdin(path)) {
            Some(path) if self.store.owns(path) => {
                return Err(
                    anyhow::anyhow!("{} is part of the store itself", path.display()).into()
                );
            }
            Some(path) => match self.to_file(path, export) {
                Err(error) if error.is::<Loss>() => {
                    output::remark(&format!(
                        "error: {error:#}; it is left as it was. Check `--store`, write to another \
                         file, or pass `--force`"
                    ));
                    return Ok(Status::Refused);
                }
                exported => exported?,
            },
            None => export(&mut io::stdout().lock()),
        };
        let entries = match exported {
            Err(error @ StoreError::Incomplete { .. }) => {
                output::remark(&format!("error: the export is not whole: {error}"));
                return Ok(Status::Refused);
            }
            exported => exported.context("cannot export")?,
        };
        output::remark(&format!(
            "Exported {}",
            crate::render::count(entries.try_into().unwrap_or(usize::MAX), "record")
        ));
        Ok(Status::Fine)
    }

    /// An export that is not whole never takes the place of an earlier one, and goes beside it.
    fn to_file(
        &self,
        path: &Path,
        export: impl FnOnce(&mut dyn io::Write) -> Result<u64, StoreError>,
    ) -> anyhow::Result<Result<u64, StoreError>> {
        let mut incomplete = None;
        let written = output::replace_file_with(path, |file| match export(file) {
            Err(error @ StoreError::Incomplete { .. }) if has_content(path)? => {
                incomplete = Some((error, self.keep_beside(path, file)));
                anyhow::bail!("the earlier export stays")
            }
            Err(error @ StoreError::Incomplete { .. }) => Ok(Err(error)),
            exported => {
                let entries = exported?;
                self.refuse_a_loss(path, file)?;
                Ok(Ok(entries))
            }
        });
        incomplete.map_or(written, |(error, kept)| kept.map(|()| Err(error)))
    }

    fn keep_beside(&self, path: &Path, export: &mut File) -> anyhow::Result<()> {
        let beside = path.with_added_extension("partial");
        output::replace_file_with(&beside, |file| {
            self.refuse_a_loss(&beside, export)?;
            export.rewind()?;
            Ok(io::copy(export, file)?)
        })?;
        output::remark(&format!("{} is left as it was; see {}", path.display(), beside.display()));
        Ok(())
    }

    /// Fails with a [`Loss`] if `export` does not continue what is at `path`.
    fn refuse_a_loss(&self, path: &Path, export: &mut File) -> anyhow::Result<()> {
        if self.force || !has_content(path)? {
            return Ok(());
        }
        let earlier = File::open(path).with_context(|| cannot_read(path))?;
        export.rewind()?;
        match Loss::between(BufReader::new(earlier), BufReader::new(export))? {
            Some(loss) => Err(anyhow::Error::new(loss).context("this export does not continue it")),
            None => Ok(()),
        }
    }
}

/// Whether writing to `path` would replace something. A stream such as `/dev/stdout` is only added to.
fn has_content(path: &Path) -> io::Result<bool> {
    let is_a_filled_file = fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
    Ok(is_a_filled_file && destination::open_stream(path)?.is_none())
}

#[derive(Debug, clap::Args)]
pub(crate) struct Import {
    /// An export. The store must be empty, or hold the start of the same export
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Leave out what a damaged export lost, and number the rest afresh, so that the new store is sound
    #[arg(long)]
    close_gaps: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Import {
    pub(crate) fn run(self) -> Outcome {
        let (runtime, mut input) = (runtime()?, BufReader::new(open(&self.file)?));
        let refuse = |reason: &dyn std::fmt::Display| {
            output::remark(&format!("error: cannot import {}: {reason}", self.file.display()));
            Ok(Status::Refused)
        };
        // Looked at first, so that the wrong file leaves no empty store behind.
        if let Err(reason) =
            starts_like_an_export(input.fill_buf().with_context(|| cannot_read(&self.file))?)
        {
            return refuse(&reason);
        }
        let store = runtime
            .block_on(Store::open(&self.store.store))
            .map_err(|error| self.store.describe(error))?;
        let imported = if self.close_gaps {
            runtime.block_on(store.import_without_gaps(input))
        } else {
            runtime.block_on(store.import(input))
        };
        match imported {
            Err(error @ StoreError::Import { .. }) => refuse(&error),
            Err(error @ StoreError::Incomplete { .. }) => {
                output::remark(&format!("error: the export was not whole: {error}"));
                output::remark(
                    "for a sound store, import it into an empty one with `--close-gaps`",
                );
                Ok(Status::Refused)
            }
            imported => {
                let entries = imported.context("cannot import")?;
                output::remark(&format!(
                    "Imported {}",
                    crate::render::count(entries.try_into().unwrap_or(usize::MAX), "new record")
                ));
                Ok(Status::Fine)
            }
        }
    }
}

fn starts_like_an_export(start: &[u8]) -> anyhow::Result<()> {
    ensure!(!start.is_empty(), "it is empty");
    text_file::refuse_spoiled(start)?;
    let start = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
    ensure!(
        start.starts_with(b"{"),
        "line 1: a comment or other text stands where an export's header belongs"
    );
    Ok(())
}
