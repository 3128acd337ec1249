//! Feeds the index from the log, behind the writes and never in their way.
//!
//! A large Descriptor is prepared apart, so that neither a search nor a small one waits for it.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError, atomic::Ordering::Relaxed},
    time::Duration,
};

use agent_descriptor_checker::signing::PublicKey;
use tokio::{
    task::JoinSet,
    time::{Instant, sleep},
};

use super::stored::{Prepared, prepare};
use crate::{
    http::{problem::Problem, queue::LIGHT_BYTES, state::Registry},
    index::{self, Documents, Progress, Writer},
    store::{StoreError, mark},
};

/// How soon a write is noticed while nobody searches, and how long writes then gather for one commit.
const POLL: Duration = Duration::from_millis(250);
const GATHER: Duration = Duration::from_secs(1);

/// While the index is first built, it is committed after this long, and then each time that has doubled. Each commit
/// starts a thread, and glibc keeps what a thread has freed in an arena of its own.
const FIRST_CHECKPOINT: Duration = Duration::from_secs(15);

/// The pause after a failure, so that the log is not flooded.
const RETRY_AFTER: Duration = Duration::from_secs(3);

/// How often damaged versions are read again, in case they have been mended.
const REVISIT: Duration = Duration::from_millis(500);

const BATCH: usize = 128;

enum Fault {
    /// The index is as it was, and the step can be tried again.
    Store(StoreError),
    /// The log no longer has the index's last event.
    Rewound,
    Index(String),
}

impl From<StoreError> for Fault {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

/// Does blocking work on the index's own thread.
async fn apart<T: Send + 'static>(
    registry: &Registry,
    work: impl FnOnce() -> index::Result<T> + Send + 'static,
) -> Result<T, Fault> {
    let done = async { registry.queues.index.turn(Instant::now()).await?.run(work).await }.await;
    let done = done.map_err(|problem| Fault::Index(problem.message().into()))?;
    done.map_err(|error| Fault::Index(error.to_string()))
}

/// An index whose folder fails is built again in memory, so searches go on.
pub(in crate::http) async fn follow(registry: Arc<Registry>) {
    let config = &registry.config;
    let mut folder = config.index.clone().or_else(|| registry.store.index_folder());
    if config.no_index {
        folder = None;
        registry.index.is_awaited.notified().await;
    }
    let mut keep = !config.reindex;
    loop {
        let (place, model) = (folder.clone(), config.model.clone());
        let open = move || match place {
            Some(folder) => Writer::in_folder(&folder, model.as_ref(), keep),
            None => Ok((Writer::in_memory(model.as_ref())?, Progress::default())),
        };
        let fault = match apart(&registry, open).await {
            Ok((writer, progress)) => Indexer::new(registry.clone(), writer, progress).run().await,
            Err(fault) => fault,
        };
        registry.index.snapshot.send_replace(None);
        keep = false;
        match (fault, &folder) {
            (Fault::Index(error), Some(path)) => {
                let path = path.display();
                tracing::warn!(%path, error, "the index cannot be kept there, and is built in memory");
                folder = None;
            }
            (Fault::Index(error), None) => {
                tracing::error!(error, "the index failed, and is built again");
                sleep(RETRY_AFTER).await;
            }
            _ => tracing::warn!(
                "the log is not the one that was indexed, so the index is built again"
            ),
        }
    }
}

struct Indexer {
    registry: Arc<Registry>,
    writer: Arc<Mutex<Writer>>,
    progress: Progress,
    /// Whether it has caught up with the log yet.
    is_live: bool,
    /// Since when there have been documents to commit.
    uncommitted: Option<Instant>,
    /// The subject that is being prepared apart, and the task that does it.
    busy_with: Option<String>,
    task: JoinSet<Result<(PublicKey, Prepared), Problem>>,
    /// The damaged subjects that are still to be read again in this round, and when the round began.
    to_revisit: VecDeque<String>,
    revisited: Instant,
}

impl Indexer {
    fn new(registry: Arc<Registry>, writer: Writer, progress: Progress) -> Self {
        Self {
            registry,
            writer: Arc::new(writer.into()),
            to_revisit: progress.to_revisit().collect(),
            progress,
            is_live: false,
            uncommitted: None,
            busy_with: None,
            task: JoinSet::new(),
            revisited: Instant::now(),
        }
    }

    /// Runs until the index has to be built again.
    async fn run(mut self) -> Fault {
        let (registry, mut is_urgent) = (self.registry.clone(), true);
        loop {
            let pause = match self.step(is_urgent).await {
                Ok(()) => POLL,
                Err(Fault::Store(error)) => {
                    tracing::warn!(%error, "the index is held up");
                    RETRY_AFTER
                }
                Err(fault) => return fault,
            };
            is_urgent = tokio::select! {
                () = registry.index.is_awaited.notified() => true,
                () = sleep(pause), if !registry.config.no_index => false,
                Some(done) = self.task.join_next() => match self.take(done.ok().and_then(Result::ok)).await {
                    Ok(()) => true,
                    Err(fault) => return fault,
                },
            };
        }
    }

    async fn with_writer<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Writer) -> index::Result<T> + Send + 'static,
    ) -> Result<T, Fault> {
        let writer = self.writer.clone();
        let work = move || work(&mut writer.lock().unwrap_or_else(PoisonError::into_inner));
        apart(&self.registry, work).await
    }

    /// Takes in all that the log has.
    async fn step(&mut self, is_urgent: bool) -> Result<(), Fault> {
        let is_due = |since: Option<Instant>| since.is_some_and(|since| since.elapsed() >= GATHER);
        let (started, mut next) = (Instant::now(), FIRST_CHECKPOINT);
        while self.batch().await? == BATCH {
            let is_at_a_checkpoint = started.elapsed() >= next;
            if is_at_a_checkpoint || self.is_live && is_due(self.uncommitted) {
                next = next.max(started.elapsed() * 2);
                self.commit().await?;
            }
        }
        let is_first = !std::mem::replace(&mut self.is_live, true);
        if is_urgent || is_first || self.uncommitted.is_none() || is_due(self.uncommitted) {
            self.commit().await?;
        }
        self.start_the_next();
        Ok(())
    }

    /// Returns how many events it has taken in.
    async fn batch(&mut self) -> Result<usize, Fault> {
        let (store, after) = (&self.registry.store, self.progress.event);
        // Read before the check, so that a restore between the two is noticed.
        let events = store.events(after, BATCH as u64).await?;
        if !store.has_event(after, &self.progress.mark).await? {
            return Err(Fault::Rewound);
        }
        self.registry.index.last_event.store(after, Relaxed);
        let Some(last) = events.last() else { return Ok(0) };
        let mut touched = Vec::new();
        for subject in store.touched(after, last.event).await? {
            touched.push((subject, store.present(subject, LIGHT_BYTES).await?));
        }
        let model = self.registry.config.model.clone();
        let prepared = touched.into_iter().map(move |(it, now)| (it, prepare(now, model.as_ref())));
        let prepared = apart(&self.registry, || Ok(prepared.collect())).await?;
        self.put(prepared).await?;
        (self.progress.event, self.progress.mark) = (last.event, mark(last.entry.as_ref()));
        self.registry.index.last_event.store(last.event, Relaxed);
        Ok(events.len())
    }

    async fn put(&mut self, prepared: Vec<(PublicKey, Prepared)>) -> Result<(), Fault> {
        let mut replacements = Vec::new();
        for (subject, prepared) in prepared {
            let (name, progress) = (subject.to_string(), &mut self.progress);
            if self.busy_with.take_if(|busy_with| *busy_with == name).is_some() {
                self.task = JoinSet::new();
            }
            progress.large.retain(|(waiting, _)| *waiting != name);
            match prepared {
                Prepared::Large(place) => progress.large.push_back((name, place)),
                Prepared::Damaged if !progress.damaged.insert(name.clone()) => {}
                Prepared::Damaged => replacements.push((subject, Documents::default())),
                Prepared::WithoutListing(documents) => {
                    progress.damaged.remove(&name);
                    progress.damaged_listings.insert(name);
                    replacements.push((subject, documents));
                }
                Prepared::Ready(documents) => {
                    progress.damaged.remove(&name);
                    progress.damaged_listings.remove(&name);
                    replacements.push((subject, documents));
                }
            }
        }
        if replacements.is_empty() {
            return Ok(());
        }
        self.uncommitted.get_or_insert_with(Instant::now);
        self.with_writer(|writer| {
            replacements.into_iter().try_for_each(|(it, documents)| writer.replace(it, documents))
        })
        .await
    }

    /// Makes what has been taken in durable, and shows it to searches.
    async fn commit(&mut self) -> Result<(), Fault> {
        let (progress, has_documents) = (self.progress.clone(), self.uncommitted.take().is_some());
        let (shown, is_live) = (&self.registry.index.snapshot, self.is_live);
        let is_shown = shown.borrow().as_ref().is_some_and(|shown| shown.progress == progress);
        let snapshot = self.with_writer(move |writer| {
            if has_documents {
                writer.commit(&progress)?;
            }
            let is_new = is_live && (has_documents || !is_shown || writer.has_merged()?);
            is_new.then(|| writer.snapshot(progress)).transpose()
        });
        if let Some(snapshot) = snapshot.await? {
            shown.send_replace(Some(Arc::new(snapshot)));
        }
        Ok(())
    }

    /// Starts on a subject that is large or damaged, unless one is in hand.
    fn start_the_next(&mut self) {
        if self.busy_with.is_some() {
            return;
        }
        if self.to_revisit.is_empty() && self.revisited.elapsed() >= REVISIT {
            self.to_revisit.extend(self.progress.to_revisit());
            self.revisited = Instant::now();
        }
        self.busy_with = self
            .progress
            .large
            .front()
            .map(|(name, _)| name.clone())
            .or_else(|| self.to_revisit.pop_front());
        let Some(name) = self.busy_with.clone() else { return };
        let registry = self.registry.clone();
        self.task.spawn(async move {
            let prepared = prepare_apart(&registry, &name).await;
            if prepared.is_err() {
                sleep(RETRY_AFTER).await;
            }
            prepared
        });
    }

    /// A subject that could not be prepared goes to the back, so it holds up no other.
    async fn take(&mut self, prepared: Option<(PublicKey, Prepared)>) -> Result<(), Fault> {
        let busy_with = self.busy_with.take();
        let Progress { large, damaged, .. } = &mut self.progress;
        let was_large = large.front().is_some_and(|(first, _)| Some(first) == busy_with.as_ref());
        let was_missing = was_large || busy_with.is_some_and(|name| damaged.contains(&name));
        match prepared {
            Some((_, Prepared::WithoutListing(_))) if !was_missing => {}
            Some(prepared) => return self.put(vec![prepared]).await,
            None => large.rotate_left(was_large.into()),
        }
        Ok(())
    }
}

async fn prepare_apart(registry: &Registry, name: &str) -> Result<(PublicKey, Prepared), Problem> {
    let subject = name.parse().map_err(Problem::bad_request)?;
    let mut turn = registry.queues.heavy.turn(Instant::now()).await?;
    let present = registry.store.present(subject, usize::MAX).await?;
    let model = registry.config.model.clone();
    Ok((subject, turn.run(move || prepare(present, model.as_ref())).await?))
}
