//! Writing to the terminal and to files.

use std::{
    fs::{self, File},
    io::{self, IsTerminal, Seek, Write},
    path::Path,
};

use agent_descriptor_checker::redact;
use agent_descriptor_site::__private::{beside, holds_a_seed, inherit, stage};
use anyhow::{Context, bail};

use crate::{destination, hints, key::MAX_KEY_FILE_BYTES, render};

/// Writes to stdout, without colour unless it is a terminal. Returns false once nobody is reading.
pub(crate) fn try_print(text: &str) -> anyhow::Result<bool> {
    let mut stdout = anstream::stdout();
    is_open(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

pub(crate) fn print(text: &str) -> anyhow::Result<()> {
    try_print(text).map(drop)
}

/// Writes a document's exact bytes to stdout. A terminal gets the same JSON with its invisible
/// characters escaped.
pub(crate) fn print_document(bytes: &[u8]) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    let written = if stdout.is_terminal() {
        stdout.write_all(render::printable_json(&String::from_utf8_lossy(bytes)).as_bytes())
    } else {
        stdout.write_all(bytes)
    };
    is_open(written.and_then(|()| stdout.flush())).map(drop)
}

fn is_open(written: io::Result<()>) -> anyhow::Result<bool> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).context("cannot write to stdout"),
    }
}

/// Writes rendered text to stderr, which a CI runner also reads for commands. There is nowhere to
/// report a failure of that.
pub(crate) fn aside(text: &str) {
    let _ = anstream::stderr().write_all(render::without_ci_commands(text).as_bytes());
}

/// Writes one line to stderr, which may quote a path or a document.
pub(crate) fn remark(line: &str) {
    aside(&format!("{}\n", render::printable(&redact(line))));
}

pub(crate) fn complain(error: &anyhow::Error) {
    let hint = error.downcast_ref().map(hints::for_error).unwrap_or_default();
    remark(&format!("error: {error:#}{hint}"));
    if let Some(agent_descriptor_client::Error::Command { stderr, .. }) = error.downcast_ref() {
        show_stderr(stderr);
    }
    for line in error.downcast_ref().map(hints::way_forward).unwrap_or_default() {
        remark(&line);
    }
}

/// The last lines that a server wrote before it failed.
fn show_stderr(stderr: &str) {
    const MOST_LINES: usize = 25;
    const LONGEST_LINE: usize = 400;
    let lines: Vec<_> = stderr.trim_end().lines().collect();
    if !lines.is_empty() {
        remark("The end of its stderr:");
    }
    for line in &lines[lines.len().saturating_sub(MOST_LINES)..] {
        remark(&format!("  | {}", &line[..line.floor_char_boundary(LONGEST_LINE)]));
    }
}

pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    replace_file_with(path, |file| Ok(file.write_all(bytes)?))
}

/// Replaces a file in one step, so that a reader or a crash sees the old bytes or the new.
pub(crate) fn replace_file_with<T>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let write = || {
        if let Some(mut stream) = destination::open_stream(path)? {
            return fill(&mut stream);
        }
        let existing = fs::metadata(path).ok();
        // A device or a pipe cannot be replaced.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return fill(&mut File::create(path)?);
        }
        if existing.as_ref().is_some_and(|existing| existing.len() <= MAX_KEY_FILE_BYTES as u64)
            && is_a_key_file(path)
        {
            bail!("it holds a secret key, which would be lost");
        }
        // Through a symbolic link, the file that it points at is the one to replace.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        // Until it has the old file's mode, nobody else may read it.
        let mut staged = beside(&target, if existing.is_some() { 0o600 } else { 0o666 })?;
        let filled = fill(staged.as_file_mut())?;
        let keeps_the_owner =
            existing.map_or(Ok(true), |existing| inherit(staged.as_file(), &existing))?;
        if keeps_the_owner {
            staged.as_file().sync_all()?;
            staged.persist(target).map_err(|failure| failure.error)?;
        } else {
            // Only the old file can have that owner, so the finished bytes are copied into it.
            staged.rewind()?;
            let mut old = File::create(target)?;
            io::copy(&mut staged, &mut old)?;
            old.sync_all()?;
        }
        Ok(filled)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A JSON document that quotes a seed is no key file, and may be mended.
fn is_a_key_file(path: &Path) -> bool {
    let bytes = zeroize::Zeroizing::new(fs::read(path).unwrap_or_default());
    !bytes.trim_ascii().starts_with(b"{") && holds_a_seed(&bytes[..]).unwrap_or_default()
}

/// Writes a file that only its owner can read, and never over one that exists.
pub(crate) fn create_private_file(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write =
        || stage(path, bytes, 0o600)?.persist_noclobber(path).map_err(|failure| failure.error);
    write().map(drop).with_context(|| format!("cannot write {}", path.display()))
}
