use std::time::Duration;

use agent_descriptor_checker::{json::Digest, redact};

/// Why a store cannot be opened, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum StoreError {
    #[error("{0}")]
    Database(String),
    #[error(
        "it has layout version {found}, from a newer release, and this release knows up to {known}; \
         upgrade agent-descriptor"
    )]
    Newer { found: usize, known: usize },
    #[error("it is a database of some other program's")]
    Foreign,
    #[error("it holds no registry")]
    Empty,
    #[error("it holds a row that no release writes")]
    Damaged,
    /// One row, by its table and key.
    #[error("{0} is damaged")]
    DamagedRow(String),
    /// An export or an import went through to its end, but for these. The first hundred are named.
    #[error("all is copied but what is damaged ({count}): {}", named.join("; "))]
    #[non_exhaustive]
    Incomplete { count: u64, named: Vec<String> },
    /// `limit` is the wait's name in an answer and in the metrics.
    #[error("waited {after:?} for {awaited}")]
    #[non_exhaustive]
    TimedOut { limit: &'static str, awaited: &'static str, after: Duration },
    /// The commit was asked for and not confirmed.
    #[error("the write may or may not be stored: {0}")]
    Uncertain(Box<StoreError>),
    #[error("line {line}: {reason}")]
    Import { line: u64, reason: &'static str },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(
        "it needs the `{feature}` feature of agent-descriptor-registry, which this build leaves out"
    )]
    FeatureOff { feature: &'static str },
}

impl StoreError {
    /// The error with its causes, and without any password.
    pub(super) fn database(error: impl std::error::Error) -> Self {
        let mut message = error.to_string();
        for cause in
            std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string)
        {
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        Self::Database(redact(&message).into_owned())
    }

    pub(crate) fn damaged_version(digest: Digest) -> Self {
        Self::DamagedRow(format!("version {} in registry_descriptors", digest.to_hex()))
    }

    pub(super) fn damaged_page() -> Self {
        Self::DamagedRow("a page of the database".into())
    }

    pub(super) fn uncertain(self) -> Self {
        Self::Uncertain(Box::new(self))
    }
}

/// Something that the store waits for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wait {
    pub(crate) limit: &'static str,
    awaited: &'static str,
}

impl Wait {
    pub(super) const POOL: Self = Self { limit: "store-pool", awaited: "a free connection" };
    pub(super) const CONNECT: Self = Self { limit: "store-connect", awaited: "a new connection" };
    pub(super) const LOCK: Self = Self { limit: "store-lock", awaited: "another writer's lock" };
    pub(super) const STATEMENT: Self =
        Self { limit: "store-statement", awaited: "a statement to end" };
    pub(super) const SILENCE: Self =
        Self { limit: "store-silence", awaited: "any answer from the database" };
    pub(crate) const ALL: [Self; 5] =
        [Self::POOL, Self::CONNECT, Self::LOCK, Self::STATEMENT, Self::SILENCE];

    pub(super) fn ran_out(self, after: Duration) -> StoreError {
        StoreError::TimedOut { limit: self.limit, awaited: self.awaited, after }
    }

    pub(super) async fn at_most<T>(
        self,
        limit: Duration,
        work: impl Future<Output = T>,
    ) -> Result<T, StoreError> {
        tokio::time::timeout(limit, work).await.map_err(|_| self.ran_out(limit))
    }
}
