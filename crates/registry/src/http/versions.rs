//! The versions that are kept in memory. A version never changes, so none goes stale.

use agent_descriptor_checker::json::Digest;
use axum::body::Bytes;
use quick_cache::{Weighter, sync::Cache};
use tokio::time::Instant;

use super::{Registry, problem::Problem, queue::LIGHT_BYTES};
use crate::store::Found;

const TYPICAL_BYTES: usize = 2048;

/// The key, and the records that the cache and the budget keep.
const OVERHEAD: u64 = 192;

#[derive(Clone)]
struct ByLength;

impl Weighter<Digest, Bytes> for ByLength {
    fn weight(&self, _: &Digest, bytes: &Bytes) -> u64 {
        bytes.len() as u64 + OVERHEAD
    }
}

pub(super) struct Versions(Cache<Digest, Bytes, ByLength>);

impl Versions {
    pub(super) fn new(bytes: usize) -> Self {
        let expected = (bytes / TYPICAL_BYTES).min(1 << 16);
        Self(Cache::with_weighter(expected, bytes as u64, ByLength))
    }
}

impl Registry {
    pub(super) fn remembered(&self, digest: Digest) -> Option<Bytes> {
        self.versions.0.get(&digest)
    }

    pub(super) async fn version(&self, digest: Digest) -> Result<Option<Bytes>, Problem> {
        if let Some(bytes) = self.remembered(digest) {
            return Ok(Some(bytes));
        }
        match self.store.bytes_up_to(LIGHT_BYTES, digest).await? {
            Found::Nothing => Ok(None),
            Found::Bytes(bytes) => self.remember(digest, bytes).map(Some),
            // Boxed, so that the many small reads do not carry its state.
            Found::TooLarge => Box::pin(self.large_version(digest)).await,
        }
    }

    async fn large_version(&self, digest: Digest) -> Result<Option<Bytes>, Problem> {
        let _turn = self.queues.large_reads.turn(Instant::now()).await?;
        // Another reader may have loaded it meanwhile.
        if let Some(bytes) = self.remembered(digest) {
            return Ok(Some(bytes));
        }
        self.store.bytes(digest).await?.map(|bytes| self.remember(digest, bytes)).transpose()
    }

    fn remember(&self, digest: Digest, bytes: Vec<u8>) -> Result<Bytes, Problem> {
        let bytes = self.answers.keep(bytes)?;
        self.versions.0.insert(digest, bytes.clone());
        Ok(bytes)
    }
}
