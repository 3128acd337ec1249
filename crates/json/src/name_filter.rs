//! Most members that a reader asks for are absent. This says so without a search.

/// A Bloom filter of an object's names, with one bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NameFilter(u64);

impl NameFilter {
    pub(crate) fn add(&mut self, name: &str) {
        self.0 |= bit(name);
    }

    /// At least this many different names were added.
    pub(crate) fn least_count(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub(crate) fn may_have(self, name: &str) -> bool {
        self.0 & bit(name) != 0
    }
}

#[inline]
fn bit(name: &str) -> u64 {
    let first = name.bytes().next().unwrap_or_default();
    1 << (name.len().wrapping_mul(13).wrapping_add(first.into()) % 64)
}
