//! The index, as a request gets to see it.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use tokio::time::{Instant, timeout_at};

use crate::{
    http::{limit, problem::Problem, state::Registry},
    index::{Progress, Snapshot},
    store::mark,
};

/// How long a search waits for the latest writes.
pub(super) const INDEX_WAIT: Duration = Duration::from_secs(2);

pub(in crate::http) struct View {
    pub(in crate::http) snapshot: Arc<Snapshot>,
    /// How many acknowledged writes it lacks.
    pub(in crate::http) lacking: u64,
}

impl View {
    /// Waits up to `patience` for every write that was acknowledged before this call, and then takes what
    /// there is. An index that is still being built is waited for up to `most`, and never shown.
    pub(in crate::http) async fn take(
        registry: &Registry,
        [patience, most]: [Duration; 2],
    ) -> Result<Self, Problem> {
        let (store, started) = (&registry.store, Instant::now());
        let mut snapshots = registry.index.snapshot.subscribe();
        // Looked at before the log, so that as a rule the index is not the further on.
        let mut shown = snapshots.borrow_and_update().clone();
        let last = store.last_event().await?;
        let (last, last_mark) =
            last.map_or((0, String::new()), |it| (it.event, mark(it.entry.as_ref())));
        loop {
            let mut view = None;
            if let Some(snapshot) = shown.take() {
                let Progress { event, mark, large, .. } = &snapshot.progress;
                if (*event == last && *mark == last_mark) || store.has_event(*event, mark).await? {
                    let (is_current, large) = (*event >= last, large.len() as u64);
                    let found = Self { lacking: last.saturating_sub(*event) + large, snapshot };
                    if is_current {
                        return Ok(found);
                    }
                    view = Some(found);
                }
            }
            registry.index.is_awaited.notify_one();
            let deadline = started + if view.is_some() { patience } else { most };
            if timeout_at(deadline, snapshots.changed()).await.is_err() {
                let done = registry.index.last_event.load(Relaxed).min(last);
                let error =
                    format!("the index is being built, and has {done} of {last} events; try again");
                return view.ok_or_else(|| Problem::over_limit(limit::INDEX_WAIT, error));
            }
            shown.clone_from(&snapshots.borrow_and_update());
        }
    }
}
