//! Tells subscribers that the log has changed, with one query however many there are.

use std::{convert::Infallible, sync::Arc, time::Duration};

use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, watch};

use super::{
    client::Client,
    limit,
    problem::Problem,
    shares::{Held, Shares},
};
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
    shares: Shares,
}

/// One subscriber's place.
pub(super) struct Subscription {
    state: watch::Receiver<State>,
    _place: (OwnedSemaphorePermit, Held),
}

impl Feed {
    pub(super) fn new(max_subscribers: usize) -> Self {
        let places = Arc::new(Semaphore::new(max_subscribers.min(Semaphore::MAX_PERMITS)));
        Self {
            state: watch::Sender::default(),
            wrote: Notify::new(),
            places,
            shares: Shares::of(max_subscribers),
        }
    }

    pub(super) fn subscribe(&self, client: Client) -> Result<Subscription, Problem> {
        let refuse = |error| Problem::over_limit(limit::SUBSCRIBERS, error);
        let place = (self.places.clone().try_acquire_owned())
            .map_err(|_| refuse("the registry has as many event streams as it allows"))?;
        let held = (self.shares.take(client, 1))
            .ok_or_else(|| refuse("your address has as many event streams as one client may"))?;
        Ok(Subscription { state: self.state.subscribe(), _place: (place, held) })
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
