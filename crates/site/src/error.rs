//! Why a build stopped.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use agent_descriptor_checker::Report;
use agent_descriptor_client as client;

/// Why a build stopped. The folder is as it was, except after [`Self::NotRestored`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what its fields are")]
pub enum Error {
    /// A document has an error, or may not follow what is published.
    #[error(transparent)]
    Refused(#[from] Report),
    /// A request to the previous site failed.
    #[error(transparent)]
    Request(#[from] client::Error),
    /// The folder has no history, and the live site did not give one.
    #[error("cannot take the history from {site}: {cause}")]
    LiveSite { site: String, cause: Box<Error> },
    /// The previous site was named, and has no version.
    #[error("nothing is published at {file}")]
    NothingPublished { file: String },
    /// The previous site answers 403, as some hosts do for a file that is not there.
    #[error("{file} answered 403, which may or may not mean that nothing is published")]
    Forbidden { file: String },
    /// The live site keeps earlier versions, and a build from it would drop those that it does not list.
    #[error("{list} is missing or out of date, so the site's earlier versions cannot be found")]
    Unlisted { list: String },
    /// The live site was asked for, and the deployment does not say where it is.
    #[error("the deployment file has no `descriptor_url`, so the live site is unknown")]
    SiteUnknown,
    /// The previous site's path is a file.
    #[error("{} is a file, and not a built folder", path.display())]
    NotAFolder { path: PathBuf },
    /// The previous site lists a version that it does not have.
    #[error("{file} is missing, and {list} lists it")]
    VersionMissing { file: String, list: String },
    /// The folder lists a version whose file is missing or altered.
    #[error("{file} {}; restore it, or give that version up by removing its entry from {list}", fault(*is_altered))]
    VersionLost { file: String, list: String, is_altered: bool },
    /// A site's list of versions cannot be read.
    #[error("{list} is not a list of versions: {reason}")]
    ListInvalid { list: String, reason: String },
    /// A served file is over the size limit.
    #[error("{file} is larger than {max_bytes} bytes")]
    TooLarge { file: String, max_bytes: usize },
    /// There is no key, and the binding asks for something that the bound Descriptor does not have.
    #[error("{document} is already bound, and not to that {member}")]
    AlreadyBound { document: String, member: &'static str },
    /// Another build held the folder for the whole timeout.
    #[error("another build is still writing {} after {} s", folder.display(), waited.as_secs())]
    Busy { folder: PathBuf, waited: Duration },
    /// A file or a folder cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    /// A file or a folder cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    /// Writing failed, and so did undoing it. The next build repairs the folder.
    #[error("{cause}; and {} could not be put back as it was", path.display())]
    NotRestored { path: PathBuf, cause: Box<Error> },
}

pub(crate) fn fault(is_altered: bool) -> &'static str {
    if is_altered { "does not have that digest" } else { "is missing" }
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Read { path: path.into(), cause }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Write { path: path.into(), cause }
    }

    pub(crate) fn is_403(&self) -> bool {
        matches!(self, Self::Request(client::Error::Status { status: 403, .. }))
    }
}
