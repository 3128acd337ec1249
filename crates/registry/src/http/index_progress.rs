//! What the task that feeds the index and the searches that wait for it tell each other.

use tokio::sync::{Notify, watch};

#[derive(Default)]
pub(super) struct IndexProgress {
    pub(super) is_awaited: Notify,
    /// The last event that this replica has seen indexed. It is sent after every step.
    pub(super) last_event: watch::Sender<Option<u64>>,
}
