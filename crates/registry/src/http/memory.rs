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
    budget: Budget,
}

impl Budget {
    pub(super) fn new(limit: Limit, most: usize) -> Self {
        Self(Arc::new(Account { limit, most, held: AtomicUsize::new(0) }))
    }

    pub(super) fn buffer(&self) -> Buffer {
        Buffer { bytes: Vec::new(), budget: self.clone() }
    }

    /// The same bytes, counted once until the last of their readers is done.
    pub(super) fn keep(&self, bytes: Vec<u8>) -> Result<Bytes, Problem> {
        self.0.held.fetch_add(bytes.len(), Relaxed);
        let buffer = Buffer { bytes, budget: self.clone() };
        buffer.fits()?;
        Ok(buffer.into())
    }
}

impl Buffer {
    pub(super) fn extend(&mut self, more: &[u8]) {
        self.bytes.extend_from_slice(more);
        self.budget.0.held.fetch_add(more.len(), Relaxed);
    }

    /// It goes by what the others hold, so a body of any size passes when it is alone. The last quarter
    /// is for small bodies.
    pub(super) fn fits(&self) -> Result<(), Problem> {
        let (account, length) = (&self.budget.0, self.bytes.len());
        let others = account.held.load(Relaxed) - length;
        let share = if length <= LIGHT_BYTES { account.most } else { account.most / 4 * 3 };
        if others > share {
            let error = "the registry holds too many other bodies in memory; try again";
            return Err(Problem::over_limit(account.limit, error));
        }
        Ok(())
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
        self.budget.0.held.fetch_sub(self.bytes.len(), Relaxed);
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
        budget.keep([large(), large()].concat()).unwrap();
    }
}
