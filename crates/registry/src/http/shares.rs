//! Keeps one client from holding all of something that is limited.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use axum::body::Bytes;

use super::client::Client;

/// One client may hold one part in so many.
const PARTS: usize = 4;

#[derive(Clone)]
pub(super) struct Shares {
    each: usize,
    /// Only the clients that hold something.
    held: Arc<Mutex<HashMap<Client, usize>>>,
}

/// What one request holds of its client's share, until this is dropped.
pub(super) struct Held {
    shares: Shares,
    client: Client,
    amount: usize,
}

impl Shares {
    pub(super) fn of(limit: usize) -> Self {
        Self { each: limit.div_ceil(PARTS), held: Arc::default() }
    }

    pub(super) fn nothing_for(&self, client: Client) -> Held {
        Held { shares: self.clone(), client, amount: 0 }
    }

    /// `None` if the client's other requests already hold its share.
    pub(super) fn take(&self, client: Client, amount: usize) -> Option<Held> {
        let mut held = self.nothing_for(client);
        held.grow(amount).then_some(held)
    }

    fn held(&self) -> MutexGuard<'_, HashMap<Client, usize>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Held {
    pub(super) fn client(&self) -> Client {
        self.client
    }

    /// Says whether there was room. It goes by what the client's other requests hold, so a request of
    /// any size passes when it is alone.
    pub(super) fn grow(&mut self, more: usize) -> bool {
        if self.client == Client::Exempt {
            return true;
        }
        let mut held = self.shares.held();
        let all = held.get(&self.client).copied().unwrap_or(0);
        let has_room = all - self.amount < self.shares.each;
        if has_room && more > 0 {
            held.insert(self.client, all + more);
            self.amount += more;
        }
        has_room
    }

    /// The same bytes, which keep this held until the last of their readers is done.
    pub(super) fn along_with(self, bytes: Bytes) -> Bytes {
        struct Both(Bytes, #[expect(dead_code, reason = "it is kept to be dropped")] Held);
        impl AsRef<[u8]> for Both {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }
        Bytes::from_owner(Both(bytes, self))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.amount > 0 {
            let mut held = self.shares.held();
            let rest = held.remove(&self.client).unwrap_or(0) - self.amount;
            held.extend((rest > 0).then_some((self.client, rest)));
        }
    }
}
