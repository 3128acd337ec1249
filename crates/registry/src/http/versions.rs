//! The versions that are kept in memory. A version never changes, so none goes stale.

use agent_descriptor_checker::json::Digest;
use axum::body::Bytes;
use quick_cache::{Weighter, sync::Cache};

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

    pub(super) fn get(&self, digest: Digest) -> Option<Bytes> {
        self.0.get(&digest)
    }

    pub(super) fn insert(&self, digest: Digest, bytes: Bytes) {
        self.0.insert(digest, bytes);
    }
}
