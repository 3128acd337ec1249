//! The open connections. When there are too many, the one that has been quiet longest makes room.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use tokio::task::{AbortHandle, Id, JoinError, JoinSet};

use super::pace;

/// No connection is closed to make room until it has been quiet this long.
const GRACE: Duration = Duration::from_millis(500);

/// How long to wait for a connection to end by itself, before looking again for a quiet one.
const PAUSE: Duration = Duration::from_millis(50);

/// What is known of one connection.
pub(super) struct Activity {
    opened: Instant,
    /// The milliseconds from then until it last made progress.
    progressed: AtomicU64,
    is_answering: AtomicBool,
}

impl Activity {
    pub(super) fn new() -> Self {
        Self { opened: Instant::now(), progressed: 0.into(), is_answering: false.into() }
    }

    pub(super) fn note_progress(&self) {
        self.progress_to(Instant::now());
    }

    /// A client that only drips is as good as quiet.
    pub(super) fn note_received(&self, bytes: usize) {
        self.progress_to(pace::kept_until(self.quiet_since(), bytes));
    }

    pub(super) fn set_answering(&self, is_answering: bool) {
        self.is_answering.store(is_answering, Relaxed);
        self.note_progress();
    }

    fn progress_to(&self, time: Instant) {
        let milliseconds = time.duration_since(self.opened).as_millis();
        self.progressed.store(milliseconds.try_into().unwrap_or_default(), Relaxed);
    }

    fn quiet_since(&self) -> Instant {
        self.opened + Duration::from_millis(self.progressed.load(Relaxed))
    }
}

/// Dropping it closes them all.
pub(super) struct Connections {
    most: usize,
    tasks: JoinSet<()>,
    open: HashMap<Id, (AbortHandle, Arc<Activity>)>,
}

impl Connections {
    pub(super) fn new(most: usize) -> Self {
        let most = most.min(spare_descriptors()).max(1);
        Self { most, tasks: JoinSet::new(), open: HashMap::new() }
    }

    pub(super) fn spawn(
        &mut self,
        serving: impl Future<Output = ()> + Send + 'static,
        activity: Arc<Activity>,
    ) {
        activity.note_progress();
        let task = self.tasks.spawn(serving);
        self.open.insert(task.id(), (task, activity));
    }

    /// Returns once there is room for one more, and says whether one was closed for that.
    pub(super) async fn make_room(&mut self) -> bool {
        while let Some(ended) = self.tasks.try_join_next_with_id() {
            self.forget(ended);
        }
        let mut has_closed_one = false;
        while self.open.len() >= self.most {
            has_closed_one |= self.free_one().await;
        }
        has_closed_one
    }

    /// Closes the quietest connection, if any is quiet, and waits a moment for one to end.
    pub(super) async fn free_one(&mut self) -> bool {
        let now = Instant::now();
        let quiet =
            self.open.values().filter(|(_, activity)| activity.quiet_since() + GRACE <= now);
        // One whose answer is being worked on is quiet through no fault of its own, and goes last.
        let quietest = quiet.min_by_key(|(_, activity)| {
            (activity.is_answering.load(Relaxed), activity.quiet_since())
        });
        let has_closed_one = quietest.inspect(|(task, _)| task.abort()).is_some();
        match tokio::time::timeout(PAUSE, self.tasks.join_next_with_id()).await {
            Ok(Some(ended)) => self.forget(ended),
            Ok(None) => tokio::time::sleep(PAUSE).await,
            Err(_) => {}
        }
        has_closed_one
    }

    fn forget(&mut self, ended: Result<(Id, ()), JoinError>) {
        self.open.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
    }
}

/// How many files the process may open, less what the store and the runtime need.
#[cfg(unix)]
fn spare_descriptors() -> usize {
    use rustix::process::{Resource, getrlimit};
    const RESERVED: usize = 48;
    let limit = getrlimit(Resource::Nofile).current.and_then(|limit| limit.try_into().ok());
    limit.map_or(usize::MAX, |limit: usize| limit - RESERVED.min(limit / 2))
}

#[cfg(not(unix))]
fn spare_descriptors() -> usize {
    usize::MAX
}
