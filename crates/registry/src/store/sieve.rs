//! All the terms of a Descriptor that has too many for the index, as sorted hashes of four bytes.
//!
//! Such a Descriptor is a candidate of most searches. Its sieve rules it out far faster than checking it would.

use std::collections::BTreeSet;

use agent_descriptor_checker::json::Digest;

fn hash(term: &str) -> [u8; 4] {
    let hex = Digest::of(term.as_bytes()).to_hex();
    u32::from_str_radix(&hex[..8], 16).unwrap_or_default().to_be_bytes()
}

pub(super) fn of(terms: &BTreeSet<String>) -> Vec<u8> {
    let hashes: BTreeSet<_> = terms.iter().map(|term| hash(term)).collect();
    hashes.into_iter().flatten().collect()
}

/// Whether it may have one term of each condition. An empty sieve rules out nothing.
pub(super) fn admits(sieve: &[u8], conditions: &[BTreeSet<String>]) -> bool {
    let (hashes, _) = sieve.as_chunks();
    let has = |term: &String| hashes.binary_search(&hash(term)).is_ok();
    hashes.is_empty() || conditions.iter().all(|terms| terms.iter().any(has))
}
