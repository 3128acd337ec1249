//! Bounds the bytes that bodies hold, however many connections there are.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use axum::body::Bytes;

use super::{limit::Limit, problem::Problem, queue::LIGHT_BYTES};

#[derive(Clone)]
pub(super) struct Budget(Arc<Account>);

struct Account {
    limit: Limit,
    most: usize,
    held: AtomicUsize,
}

/// Bytes that count against a budget until they are dropped.
pub(super) struct Buffer {
    bytes: Vec<u8>,
    /// How many of them are counted.
    counted: usize,
    budget: Budget,
}

impl Budget {
    pub(super) fn new(limit: Limit, most: usize) -> Self {
        Self(Arc::new(Account { limit, most, held: AtomicUsize::new(0) }))
    }

    pub(super) fn buffer(&self) -> Buffer {
        Buffer { bytes: Vec::new(), counted: 0, budget: self.clone() }
    }

    /// The same bytes, counted once until the last of their readers is done.
    pub(super) fn keep(&self, bytes: Vec<u8>) -> Result<Bytes, Problem> {
        Ok(Buffer { bytes, counted: 0, budget: self.clone() }.count()?.into())
    }
}

impl Buffer {
    pub(super) fn and(mut self, more: &[u8]) -> Result<Self, Problem> {
        self.bytes.extend_from_slice(more);
        self.count()
    }

    /// It goes by what the others hold, so a body of any size passes when it is alone. The last quarter
    /// is for small bodies.
    fn count(mut self) -> Result<Self, Problem> {
        let (account, length) = (&self.budget.0, self.bytes.len());
        let others = account.held.fetch_add(length - self.counted, Relaxed) - self.counted;
        self.counted = length;
        let share = if length <= LIGHT_BYTES { account.most } else { account.most / 4 * 3 };
        if others > share {
            let error = "the registry holds too many other bodies in memory; try again";
            return Err(Problem::over_limit(account.limit, error));
        }
        Ok(self)
    }
}

impl From<Buffer> for Bytes {
    fn from(mut buffer: Buffer) -> Self {
        buffer.bytes.shrink_to_fit();
        Self::from_owner(buffer)
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.budget.0.held.fetch_sub(self.counted, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::{super::limit::ANSWER_BYTES, Budget};

    #[test]
    fn large_bodies_leave_room_for_small_ones_and_count_until_their_last_reader_is_done() {
        let (budget, large) = (Budget::new(ANSWER_BYTES, 1_000_000), || vec![0; 800_000]);
        let first = budget.keep(large()).unwrap();
        let reader = first.clone();
        drop(first);
        budget.keep(large()).unwrap_err();
        budget.keep(vec![0; 2000]).unwrap();
        drop(reader);
        assert!(budget.buffer().and(&large()).unwrap().and(&large()).is_ok());
    }
}
