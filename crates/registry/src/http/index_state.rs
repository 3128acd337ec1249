//! What the task that feeds the index and the searches that wait for it tell each other.

use std::sync::{Arc, atomic::AtomicU64};

use tokio::sync::{Notify, watch};

use crate::index::Snapshot;

#[derive(Default)]
pub(super) struct IndexState {
    pub(super) is_awaited: Notify,
    /// None until the index has caught up with the log, and again while it is built anew.
    pub(super) snapshot: watch::Sender<Option<Arc<Snapshot>>>,
    /// The last event that has been looked at.
    pub(super) last_event: AtomicU64,
}
