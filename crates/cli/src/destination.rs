//! Output paths that name an open stream, whose earlier content must survive.

use std::{fs::File, io, path::Path};

/// The stream that a path such as `/dev/stdout` or `/dev/fd/3` names, positioned after what it holds.
#[cfg(unix)]
pub(crate) fn open_stream(path: &Path) -> io::Result<Option<File>> {
    use std::{fs, iter, os::fd::AsFd};

    const MOST_LINKS: usize = 40;
    let is_a_descriptor = |path: &std::path::PathBuf| {
        let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok());
        folder.is_some_and(|folder| {
            folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
        })
    };
    let mut links = iter::successors(std::path::absolute(path).ok(), |link| {
        Some(link.parent()?.join(fs::read_link(link).ok()?))
    })
    .take(MOST_LINKS);
    let Some(descriptor) = links.find(is_a_descriptor) else { return Ok(None) };
    let is_ours = |number: &str| {
        let ours = fs::canonicalize("/dev/fd").ok();
        descriptor.ends_with(number)
            && descriptor.parent().and_then(|folder| fs::canonicalize(folder).ok()) == ours
    };
    // A copy shares its offset with the shell's, so whatever is written next comes after.
    let stream = if is_ours("1") {
        io::stdout().as_fd().try_clone_to_owned()?.into()
    } else if is_ours("2") {
        io::stderr().as_fd().try_clone_to_owned()?.into()
    } else {
        File::options().append(true).open(path)?
    };
    Ok(Some(stream))
}

#[cfg(not(unix))]
#[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
pub(crate) fn open_stream(_: &Path) -> io::Result<Option<File>> {
    Ok(None)
}
