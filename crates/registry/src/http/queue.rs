//! The one way to do work whose time or memory grows with its input.
//!
//! A request waits for a [`Turn`], and runs its work with that. One that is dropped, because its client
//! has gone, gives up its place. Whatever is large should be loaded only once the turn has come.

use std::{
    io,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
    time::Duration,
};

use axum::http::StatusCode;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, oneshot},
    time::Instant,
};

use super::{limit, problem::Problem};
use crate::config::Limits;

/// Work on at most this many bytes is light.
pub(super) const LIGHT_BYTES: usize = 64 << 10;

/// How many more workers and places light work has.
const LIGHT_FACTOR: usize = 4;

/// How many more workers and places searches have.
const SEARCH_FACTOR: usize = 2;

type Work = Box<dyn FnOnce() + Send>;

/// Light work has a queue of its own, so that no amount of heavy work holds it up.
pub(super) struct Queues {
    pub(super) light: Queue,
    pub(super) heavy: Queue,
    /// For loading and copying large versions. Each is quick, but a crowd of them would hold up the threads
    /// that answer everyone.
    pub(super) large_reads: Queue,
    /// A search keeps its turn while it reads the store, so searches leave connections for other reads.
    pub(super) searches: Queue,
    /// Only the task that feeds the index uses it, so no load on the others holds that up.
    pub(super) index: Queue,
}

impl Queues {
    pub(super) fn start(limits: &Limits) -> io::Result<Self> {
        let queue = |factor: usize| {
            let workers = limits.workers.max(1).saturating_mul(factor);
            Queue::start(workers, limits.max_queue.saturating_mul(factor), limits.queue_timeout)
        };
        Ok(Self {
            light: queue(LIGHT_FACTOR)?,
            heavy: queue(1)?,
            large_reads: queue(LIGHT_FACTOR)?,
            searches: queue(SEARCH_FACTOR)?,
            index: Queue::start(1, 1, Duration::from_hours(1))?,
        })
    }

    /// How many requests wait or work.
    pub(super) fn len(&self) -> usize {
        self.light.len() + self.heavy.len() + self.large_reads.len() + self.searches.len()
    }

    pub(super) fn for_size(&self, bytes: usize) -> &Queue {
        if bytes <= LIGHT_BYTES { &self.light } else { &self.heavy }
    }
}

pub(super) struct Queue {
    /// One for each request that waits or works.
    places: Arc<Semaphore>,
    capacity: usize,
    turns: Arc<Semaphore>,
    timeout: Duration,
    workers: mpsc::Sender<Work>,
}

/// The use of one worker, until this is dropped and its work has ended.
pub(super) struct Turn {
    permits: Arc<[OwnedSemaphorePermit; 2]>,
    workers: mpsc::Sender<Work>,
}

impl Queue {
    /// The workers are threads of their own, because an allocator keeps what each thread has freed. They
    /// end with the queue.
    fn start(workers: usize, waiting: usize, timeout: Duration) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel::<Work>();
        let receiver = Arc::new(Mutex::new(receiver));
        for _ in 0..workers {
            let receiver = receiver.clone();
            let next = move || receiver.lock().unwrap_or_else(PoisonError::into_inner).recv();
            thread::Builder::new().name("registry-worker".into()).spawn(move || {
                while let Ok(work) = next() {
                    // The request is told, and the worker is still needed.
                    let _ = panic::catch_unwind(AssertUnwindSafe(work));
                }
            })?;
        }
        let capacity = workers.saturating_add(waiting).min(Semaphore::MAX_PERMITS);
        let (places, turns) = (Semaphore::new(capacity).into(), Semaphore::new(workers).into());
        Ok(Self { places, capacity, turns, timeout, workers: sender })
    }

    fn len(&self) -> usize {
        self.capacity - self.places.available_permits()
    }

    /// Waits for a worker, or refuses if too many wait already. The wait is counted from `since`.
    pub(super) async fn turn(&self, since: Instant) -> Result<Turn, Problem> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            Problem::over_limit(limit::QUEUE, "the registry has too much work waiting; try again")
        })?;
        let left = self.timeout.saturating_sub(since.elapsed());
        let Ok(Ok(turn)) = tokio::time::timeout(left, self.turns.clone().acquire_owned()).await
        else {
            let error = format!("no worker was free within {:?}; try again", self.timeout);
            return Err(Problem::over_limit(limit::QUEUE_TIMEOUT, error));
        };
        Ok(Turn { permits: Arc::new([place, turn]), workers: self.workers.clone() })
    }
}

impl Turn {
    pub(super) async fn run<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let ((sender, receiver), permits) = (oneshot::channel(), self.permits.clone());
        // If no worker is left, the sender is dropped and the receiver says so.
        let _ = self.workers.send(Box::new(move || {
            let done = work();
            drop(permits);
            drop(sender.send(done));
        }));
        let cut_short =
            |_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "the work was cut short");
        receiver.await.map_err(cut_short)
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc, time::Duration};

    use axum::response::IntoResponse;
    use futures_util::FutureExt;
    use tokio::time::Instant;

    use super::{super::limit::Limit, Queue};

    async fn refusal(queue: &Queue) -> &'static str {
        let response = queue.turn(Instant::now()).await.err().unwrap().into_response();
        assert_eq!(
            (response.status().as_u16(), &response.headers()["retry-after"]),
            (503, &1.into())
        );
        response.extensions().get::<Limit>().unwrap().name
    }

    #[tokio::test]
    async fn a_full_queue_sheds_and_a_request_that_leaves_frees_its_place() {
        let queue = Queue::start(1, 1, Duration::from_millis(20)).unwrap();
        let _working = queue.turn(Instant::now()).await.unwrap();
        let mut waiting = Box::pin(queue.turn(Instant::now() + Duration::from_hours(1)));
        assert!((&mut waiting).now_or_never().is_none());
        assert_eq!(refusal(&queue).await, "max-queue");
        drop(waiting);
        assert_eq!(refusal(&queue).await, "queue-timeout");
    }

    #[tokio::test]
    async fn work_keeps_its_worker_until_it_ends_and_a_panic_costs_none() {
        let queue = Queue::start(1, 1, Duration::from_mins(1)).unwrap();
        let (release, held) = mpsc::channel::<()>();
        let mut abandoned = queue.turn(Instant::now()).await.unwrap();
        assert!(abandoned.run(move || held.recv()).now_or_never().is_none());
        drop(abandoned);
        assert_eq!(queue.len(), 1);
        drop(release);

        let mut turn = queue.turn(Instant::now()).await.unwrap();
        turn.run(|| panic!("a fault in a rule")).await.unwrap_err();
        assert_eq!(turn.run(|| 7).await.unwrap(), 7);
    }
}
