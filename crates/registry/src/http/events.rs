//! Replacements as server-sent events.
//!
//! Every subscriber reads the store from its own position, so order and completeness rest on the
//! store alone, and hold across restarts and replicas.
//!
//! An event's id is its number. A block with nothing but the cursor as its id follows, which is no event,
//! but is what any client then resumes from.

use std::{collections::VecDeque, convert::Infallible, sync::Arc};

use agent_descriptor_checker::signing::PublicKey;
use axum::{
    extract::{Query, State, rejection::QueryRejection},
    http::{HeaderMap, StatusCode},
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::stream;
use serde::Deserialize;
use serde_json::json;

use super::{
    Registry,
    cursor::Cursor,
    feed::Subscription,
    limit,
    problem::Problem,
    reads::{Answer, Shared},
};
use crate::{StoreError, store::Logged};

const BATCH: u64 = 128;

#[derive(Deserialize)]
pub(super) struct Filter {
    subject: Option<String>,
}

struct Subscriber {
    registry: Arc<Registry>,
    subscription: Subscription,
    subject: Option<PublicKey>,
    cursor: Cursor,
    pending: VecDeque<Event>,
    /// Whether the last read reached the end of the log.
    is_up_to_date: bool,
}

pub(super) async fn subscribe(
    State(registry): Shared,
    filter: Result<Query<Filter>, QueryRejection>,
    headers: HeaderMap,
) -> Answer {
    let bad = |error: &str| Problem::new(StatusCode::BAD_REQUEST, error);
    let subject = filter
        .ok()
        .and_then(|Query(filter)| filter.subject.map(|key| key.parse()).transpose().ok());
    let subject = subject.ok_or_else(|| bad("`subject` is not an agent's key"))?;
    let subscription = registry.feed.subscribe().ok_or_else(|| {
        let most = registry.config.limits.max_subscribers;
        let error = format!("the limit of {most} event subscribers is reached");
        Problem::over_limit(limit::SUBSCRIBERS, error)
    })?;
    let cursor = match headers.get("last-event-id") {
        None => Cursor::end(registry.store.last_event().await?.as_ref()),
        Some(id) => (id.to_str().ok().and_then(|id| id.parse().ok()))
            .ok_or_else(|| bad("`Last-Event-ID` is not an id that this store has given"))?,
    };

    let pending = VecDeque::from([Event::default().id(cursor.to_string())]);
    let mut subscriber =
        Subscriber { registry, subscription, subject, cursor, pending, is_up_to_date: false };
    // A store that fails is an error while there is still a status to say so.
    subscriber.read().await?;
    let events = stream::unfold(subscriber, async |mut subscriber| {
        Some((Ok::<_, Infallible>(subscriber.next().await?), subscriber))
    });
    // nginx would hold the events back until its buffer was full.
    let unbuffered = [("x-accel-buffering", "no")];
    Ok((unbuffered, Sse::new(events).keep_alive(KeepAlive::default())).into_response())
}

impl Subscriber {
    /// `None` ends the stream, which loses nothing: the client resumes from its last id.
    async fn next(&mut self) -> Option<Event> {
        while self.pending.is_empty() {
            if self.is_up_to_date && !self.subscription.is_stopping() {
                self.subscription.changed().await;
            }
            if self.subscription.is_stopping() {
                return None;
            }
            self.read().await.ok()?;
        }
        self.pending.pop_front()
    }

    /// Reads on from the cursor's own entry, which shows whether this is still the same log.
    async fn read(&mut self) -> Result<(), StoreError> {
        let (store, before) = (&self.registry.store, self.cursor.clone());
        let batch = store.events(before.event.saturating_sub(1), BATCH).await?;
        self.is_up_to_date = (batch.len() as u64) < BATCH;
        if before.event > 0 && !batch.first().is_some_and(|first| before.is_at(first)) {
            self.cursor = Cursor::rewound(store.last_event().await?.as_ref());
            self.is_up_to_date = false;
            let data = json!({"after": before.event}).to_string();
            let rewound = Event::default().id(self.cursor.to_string()).event("history_rewound");
            self.pending.push_back(rewound.data(data));
            return Ok(());
        }

        let mut last_sent = before.clone();
        for logged in &batch {
            self.cursor = self.cursor.moved_to(logged);
            if let Some(event) = self.announce(logged).filter(|_| logged.event > before.event) {
                self.pending.extend([event, Event::default().id(self.cursor.to_string())]);
                last_sent = self.cursor.clone();
            }
        }
        if last_sent != self.cursor {
            self.pending.push_back(Event::default().id(self.cursor.to_string()));
        }
        Ok(())
    }

    /// The event for the entry at the cursor, if this subscriber is to have one.
    fn announce(&self, logged: &Logged) -> Option<Event> {
        let event = Event::default().id(logged.event.to_string());
        let Some(entry) = &logged.entry else {
            return Some(
                event.event("entry_damaged").data(json!({"event": logged.event}).to_string()),
            );
        };
        // After a rewind, even a first version may replace what the subscriber holds.
        let replaces = entry.sequence > 1 || self.cursor.is_catching_up();
        (replaces && self.subject.is_none_or(|wanted| wanted == entry.subject)).then(|| {
            let data = json!({
                "agent_id": entry.subject.to_string(),
                "digest": entry.digest.to_hex(),
                "cursor": self.cursor.to_string(),
            });
            event.event("descriptor_updated").data(data.to_string())
        })
    }
}
