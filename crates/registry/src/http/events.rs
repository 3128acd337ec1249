//! The log as server-sent events.
//!
//! Every subscriber reads the store from its own position, so order and completeness rest on the
//! store alone, and hold across restarts and replicas.
//!
//! Every event's id is a cursor. Some clients drop a block that has an id and no data, so a place with no
//! news is sent as an event too, named `position`.

use std::{collections::VecDeque, convert::Infallible, sync::Arc};

use agent_descriptor_checker::signing::PublicKey;
use axum::{
    Extension,
    extract::{Query, State, rejection::QueryRejection},
    http::{HeaderMap, StatusCode},
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures_util::stream;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    client::Client,
    cursor::Cursor,
    feed::Subscription,
    problem::Problem,
    reads::{Answer, Shared},
    state::Registry,
};
use crate::store::{Kind, Logged, StoreError};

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
    Extension(client): Extension<Client>,
    filter: Result<Query<Filter>, QueryRejection>,
    headers: HeaderMap,
) -> Answer {
    let bad = |error: &str| Problem::new(StatusCode::BAD_REQUEST, error);
    let bad_subject = || bad("`subject` is not an agent's key");
    let Query(filter) = filter.map_err(|_| bad_subject())?;
    let subject = filter.subject.map(|key| key.parse()).transpose().map_err(|_| bad_subject())?;
    let subscription = registry.feed.subscribe(client)?;
    let unknown_id = || bad("`Last-Event-ID` is not an id that this store has given");
    let resumed = headers.get("last-event-id").map(|id| id.to_str().ok()?.parse::<Cursor>().ok());
    let resumed = resumed.map(|cursor| cursor.ok_or_else(unknown_id)).transpose()?;
    let (cursor, opening) = if let Some(cursor) = resumed {
        // A proxy may hold the headers back until some of the body follows.
        (cursor, Event::default().comment("resumed"))
    } else {
        let end = Cursor::end(registry.store.last_event().await?.as_ref());
        let opening = position(&end);
        (end, opening)
    };

    let pending = [opening].into();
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

fn event(cursor: &Cursor, name: &str, data: &Value) -> Event {
    Event::default().id(cursor.to_string()).event(name).data(data.to_string())
}

fn position(cursor: &Cursor) -> Event {
    event(cursor, "position", &json!({}))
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
            let data = json!({"after": before.event});
            self.pending.push_back(event(&self.cursor, "history_rewound", &data));
            return Ok(());
        }

        let mut last_sent = before.clone();
        for logged in &batch {
            self.cursor = self.cursor.moved_to(logged);
            if let Some(event) = self.announce(logged).filter(|_| logged.event > before.event) {
                self.pending.push_back(event);
                last_sent = self.cursor.clone();
            }
        }
        if last_sent != self.cursor {
            self.pending.push_back(position(&self.cursor));
        }
        Ok(())
    }

    /// The event for the entry at the cursor, if this subscriber is to have one.
    fn announce(&self, logged: &Logged) -> Option<Event> {
        let Some(entry) = &logged.entry else {
            return Some(event(&self.cursor, "entry_damaged", &json!({"event": logged.event})));
        };
        let name = match entry.kind {
            // After a rewind, even a first version may replace what the subscriber holds.
            Kind::Version if entry.sequence > 1 || self.cursor.is_catching_up() => {
                "descriptor_updated"
            }
            Kind::Listing => "listing_updated",
            Kind::Revocation => "key_revoked",
            Kind::Takedown => "taken_down",
            Kind::Version | Kind::Lift => return None,
        };
        self.subject.is_none_or(|wanted| wanted == entry.subject).then(|| {
            let mut data = json!({
                "agent_id": entry.subject.to_string(),
                "digest": entry.digest.to_hex(),
                "cursor": self.cursor.to_string(),
            });
            if entry.kind == Kind::Listing {
                data["sequence"] = entry.sequence.into();
            }
            event(&self.cursor, name, &data)
        })
    }
}
