//! Reads a file, a URL or stdin.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use agent_descriptor_checker::Finding;
use agent_descriptor_client::{Client, DocumentKind, Url, public_part};
use anyhow::Context as _;

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The argument as a URL, if it starts like one.
pub(crate) fn as_url(path: &Path) -> anyhow::Result<Option<Url>> {
    let is_url = |text: &&str| {
        text.split_once("://").is_some_and(|(scheme, _)| {
            ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web))
        })
    };
    path.to_str()
        .filter(is_url)
        .map(|text| text.parse().context("an argument starts like a URL and is not one"))
        .transpose()
}

/// A document's name and bytes, from a file, a URL or stdin.
pub(crate) fn read_document(
    path: &Path,
    client: &Client,
    max_bytes: usize,
) -> anyhow::Result<(String, Vec<u8>)> {
    Ok(match as_url(path)? {
        Some(url) => (public_part(&url), client.get(&url)?),
        None => (path.to_string_lossy().into_owned(), read_limited(path, max_bytes)?),
    })
}

/// As [`read_document`], but a URL may also be an agent's origin or base URL. The findings are warnings about
/// where the document is served.
pub(crate) fn find_document(
    path: &Path,
    kind: DocumentKind,
    client: &Client,
    max_bytes: usize,
) -> anyhow::Result<(String, Vec<u8>, Vec<Finding>)> {
    let Some(url) = as_url(path)? else {
        let (name, bytes) = read_document(path, client, max_bytes)?;
        return Ok((name, bytes, Vec::new()));
    };
    let found = client.discover(&url, &[kind])?;
    Ok((public_part(&found.url), found.bytes, found.warnings))
}

pub(crate) fn open(path: &Path) -> anyhow::Result<Box<dyn Read + Send>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| cannot_read(path))?))
}

pub(crate) fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// For a path that was found, and not named by the user. Opening a pipe or a device could wait for ever.
pub(crate) fn refuse_special(path: &Path) -> anyhow::Result<()> {
    let is_special = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    anyhow::ensure!(!is_special, "{}: it is a pipe, a socket or a device", cannot_read(path));
    Ok(())
}

/// Stops one byte past the limit, which is enough for the parser to refuse the document.
pub(crate) fn read_limited(path: &Path, max_bytes: usize) -> anyhow::Result<Vec<u8>> {
    const USUAL_SIZE: usize = 8192;
    let mut bytes = Vec::with_capacity(USUAL_SIZE);
    open(path)?
        .take((max_bytes as u64).saturating_add(1))
        .read_to_end(&mut bytes)
        .with_context(|| cannot_read(path))?;
    Ok(bytes)
}
