//! Feeds the index from the log, behind the writes and never in their way.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use agent_descriptor_caller::index;
use agent_descriptor_checker::Conforming;
use tokio::time::{Instant, timeout};

use super::stored::{Stored, examine};
use crate::{
    http::{problem::Problem, queue::LIGHT_BYTES, state::Registry},
    store::{Backlog, Candidate, Indexed, StoreError},
};

/// How long writes gather while nobody searches.
const POLL: Duration = Duration::from_secs(1);

/// The pause after a failure, so that the log is not flooded.
const RETRY_AFTER: Duration = Duration::from_secs(5);

/// How long a search waits for the index, before it reads every subject instead.
pub(in crate::http) const INDEX_WAIT: Duration = Duration::from_secs(2);

/// With more events than this to go, it does not wait at all.
const MAX_AWAITED: u64 = 5000;

const BATCH: u64 = 128;

pub(in crate::http) async fn follow(registry: Arc<Registry>) {
    if registry.config.no_index {
        return;
    }
    loop {
        let pause = match step(&registry).await {
            Ok(Step::MoreToDo) => continue,
            Ok(Step::UpToDate) => POLL,
            Err(problem) => {
                tracing::warn!(error = problem.message(), "the index is held up");
                RETRY_AFTER
            }
        };
        let _ = timeout(pause, registry.index.is_awaited.notified()).await;
    }
}

enum Step {
    MoreToDo,
    UpToDate,
}

async fn step(registry: &Registry) -> Result<Step, Problem> {
    let (store, progress) = (&registry.store, &registry.index.last_event);
    let (after, events) = match store.backlog(BATCH).await? {
        Backlog::Events { after, events } => (after, events),
        Backlog::Everything(stale) => {
            store.clear_some(stale).await?;
            progress.send_replace(Some(0));
            return Ok(Step::MoreToDo);
        }
    };
    let Some(last) = events.last() else {
        progress.send_replace(Some(after));
        return Ok(Step::UpToDate);
    };
    let rows = rows(registry, store.changed((after, last.event), LIGHT_BYTES).await?).await?;
    store.index(after, last, rows).await?;
    progress.send_replace(Some(last.event));
    Ok(if events.len() as u64 >= BATCH { Step::MoreToDo } else { Step::UpToDate })
}

async fn rows(registry: &Registry, changed: Vec<Candidate>) -> Result<Vec<Indexed>, Problem> {
    let mut turn = registry.queues.light.turn(Instant::now()).await?;
    let mut rows = Vec::new();
    for candidate in changed {
        let Some(subject) = candidate.subject else { continue };
        let key = (candidate.place, subject, candidate.digest);
        let row = move |descriptor: &Conforming| {
            let handle = index::handle(descriptor.descriptor());
            Indexed::new(key, handle, Some(&index::terms(descriptor)))
        };
        rows.push(match examine(registry, &mut turn, candidate, row).await? {
            Stored::Read(row) => row,
            Stored::Refused { handle } => {
                Indexed::new(key, handle.as_deref(), Some(&BTreeSet::new()))
            }
            Stored::Damaged => Indexed::new(key, None, None),
        });
    }
    Ok(rows)
}

/// The index's last event, if it has or within `patience` gets every write that was acknowledged before
/// this call. An index that cannot be read has not.
pub(in crate::http) async fn caught_up(registry: &Registry, patience: Duration) -> Option<u64> {
    timeout(patience, catch_up(registry)).await.ok()?.ok()?
}

async fn catch_up(registry: &Registry) -> Result<Option<u64>, StoreError> {
    let (store, mut target) = (&registry.store, None);
    let mut progress = registry.index.last_event.subscribe();
    loop {
        let indexed = match store.backlog(1).await? {
            Backlog::Events { after, events } if events.is_empty() => return Ok(Some(after)),
            Backlog::Events { after, .. } => Some(after),
            Backlog::Everything(_) => None,
        };
        let last = match target {
            Some(last) => last,
            None => *target.insert(store.last_event().await?.map_or(0, |last| last.event)),
        };
        if indexed >= Some(last) {
            return Ok(indexed);
        }
        if registry.config.no_index || last - indexed.unwrap_or(0) > MAX_AWAITED {
            return Ok(None);
        }
        registry.index.is_awaited.notify_one();
        // The registry, and so the sender, outlives this call.
        let _ = progress.changed().await;
    }
}
