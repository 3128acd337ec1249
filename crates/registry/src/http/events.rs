//! Replacements as server-sent events.
//!
//! Every subscriber reads the store from its own position, so order and completeness rest on the
//! store alone, and hold across restarts and replicas.

use std::{collections::VecDeque, convert::Infallible, sync::Arc, time::Duration};

use agent_descriptor_checker::signing::PublicKey;
use axum::{
    extract::{Query, State, rejection::QueryRejection},
    http::{HeaderMap, StatusCode},
    response::{
        IntoResponse, Response, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::stream;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{Notify, OwnedSemaphorePermit, Semaphore, watch};

use super::{Registry, problem::Problem};

/// How soon another replica's write is noticed.
const POLL: Duration = Duration::from_millis(250);
const BATCH: u64 = 256;

pub(super) struct Feed {
    /// The number of the latest entry that is known, or `None` once the registry is stopping.
    latest: watch::Sender<Option<u64>>,
    wrote: Notify,
    places: Arc<Semaphore>,
}

impl Feed {
    pub(super) fn new(max_subscribers: usize) -> Self {
        let places = Arc::new(Semaphore::new(max_subscribers.min(Semaphore::MAX_PERMITS)));
        Self { latest: watch::Sender::new(Some(0)), wrote: Notify::new(), places }
    }

    /// Says that this replica has just written.
    pub(super) fn nudge(&self) {
        self.wrote.notify_one();
    }

    pub(super) fn subscribers(&self) -> usize {
        self.latest.receiver_count()
    }

    /// Ends every stream. Clients resume at another replica, or after the restart.
    pub(super) fn close(&self) {
        self.latest.send_replace(None);
    }
}

/// Keeps the feed's latest number up to date, with one query however many subscribe.
pub(super) async fn follow(registry: &Registry) -> Infallible {
    loop {
        let _ = tokio::time::timeout(POLL, registry.feed.wrote.notified()).await;
        if registry.feed.subscribers() > 0
            && let Ok(totals) = registry.store.totals().await
        {
            registry
                .feed
                .latest
                .send_if_modified(|latest| latest.replace(totals.events) != Some(totals.events));
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Filter {
    subject: Option<String>,
}

struct Subscriber {
    registry: Arc<Registry>,
    subject: Option<PublicKey>,
    /// The number of the last entry that was looked at.
    position: u64,
    pending: VecDeque<Event>,
    latest: watch::Receiver<Option<u64>>,
    _place: OwnedSemaphorePermit,
}

pub(super) async fn subscribe(
    State(registry): State<Arc<Registry>>,
    filter: Result<Query<Filter>, QueryRejection>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let bad = |error: &str| Problem::new(StatusCode::BAD_REQUEST, error);
    let subject = filter
        .ok()
        .and_then(|Query(filter)| filter.subject.map(|key| key.parse()).transpose().ok());
    let subject = subject.ok_or_else(|| bad("`subject` is not an agent's key"))?;
    let place = registry.feed.places.clone().try_acquire_owned().map_err(|_| {
        let error = format!(
            "the limit of {} event subscribers is reached",
            registry.config.limits.max_subscribers
        );
        Problem::over_limit(StatusCode::TOO_MANY_REQUESTS, "max-subscribers", error)
    })?;
    let newest = registry.store.totals().await?.events;
    let position = match headers.get("last-event-id") {
        None => newest,
        Some(id) => id
            .to_str()
            .ok()
            .and_then(|id| id.parse().ok())
            .filter(|id| *id <= newest)
            .ok_or_else(|| bad("`Last-Event-ID` is not an id that this store has given"))?,
    };

    // An id with no data is no event, but a client resumes from it if it is cut off before the first.
    let pending = VecDeque::from([Event::default().id(position.to_string())]);
    let subscriber = Subscriber {
        latest: registry.feed.latest.subscribe(),
        registry,
        subject,
        position,
        pending,
        _place: place,
    };
    let events = stream::unfold(subscriber, async |mut subscriber| {
        Some((Ok::<_, Infallible>(subscriber.next().await?), subscriber))
    });
    Ok(Sse::new(events).keep_alive(KeepAlive::default()).into_response())
}

impl Subscriber {
    /// `None` ends the stream, which loses nothing: the client resumes from its last id.
    async fn next(&mut self) -> Option<Event> {
        while self.pending.is_empty() {
            let position = self.position;
            let latest = *self
                .latest
                .wait_for(|latest| latest.is_none_or(|latest| latest > position))
                .await
                .ok()?;
            latest?;
            let entries = self.registry.store.events(position, BATCH).await.ok()?;
            self.position = entries.last()?.0;
            let replacements = entries.into_iter().filter(|(_, entry)| {
                entry.sequence > 1 && self.subject.is_none_or(|wanted| wanted == entry.subject)
            });
            self.pending.extend(replacements.map(|(number, entry)| {
                let data =
                    json!({"agent_id": entry.subject.to_string(), "digest": entry.digest.to_hex()});
                Event::default()
                    .id(number.to_string())
                    .event("descriptor_updated")
                    .data(data.to_string())
            }));
        }
        self.pending.pop_front()
    }
}
