//! Tells subscribers that the log has changed, with one query however many there are.

use std::{convert::Infallible, sync::Arc, time::Duration};

use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, watch};

use crate::store::{Logged, Store};

/// How soon another replica's write is noticed.
const POLL: Duration = Duration::from_millis(250);

#[derive(Default)]
struct State {
    last: Option<Logged>,
    is_stopping: bool,
}

pub(super) struct Feed {
    state: watch::Sender<State>,
    wrote: Notify,
    places: Arc<Semaphore>,
}

/// One subscriber's place.
pub(super) struct Subscription {
    state: watch::Receiver<State>,
    _place: OwnedSemaphorePermit,
}

impl Feed {
    pub(super) fn new(max_subscribers: usize) -> Self {
        let places = Arc::new(Semaphore::new(max_subscribers.min(Semaphore::MAX_PERMITS)));
        Self { state: watch::Sender::default(), wrote: Notify::new(), places }
    }

    /// `None` if every place is taken.
    pub(super) fn subscribe(&self) -> Option<Subscription> {
        let place = self.places.clone().try_acquire_owned().ok()?;
        Some(Subscription { state: self.state.subscribe(), _place: place })
    }

    /// Says that this replica has just written.
    pub(super) fn nudge(&self) {
        self.wrote.notify_one();
    }

    pub(super) fn subscribers(&self) -> usize {
        self.state.receiver_count()
    }

    /// Ends every stream. Clients resume at another replica, or after the restart.
    pub(super) fn close(&self) {
        self.state.send_modify(|state| state.is_stopping = true);
    }

    /// Compares the whole last entry, since a restored log may have another under the same number.
    pub(super) async fn follow(&self, store: &Store) -> Infallible {
        loop {
            let _ = tokio::time::timeout(POLL, self.wrote.notified()).await;
            if self.subscribers() == 0 {
                continue;
            }
            // A failure wakes the subscribers too. Their own read then ends their streams, and they
            // hear why when they come back.
            let last = store.last_event().await;
            self.state.send_if_modified(|state| match last {
                Ok(last) => std::mem::replace(&mut state.last, last) != state.last,
                Err(_) => true,
            });
        }
    }
}

impl Subscription {
    pub(super) fn is_stopping(&self) -> bool {
        self.state.borrow().is_stopping
    }

    pub(super) async fn changed(&mut self) {
        // The feed outlives its subscribers.
        let _ = self.state.changed().await;
    }
}
