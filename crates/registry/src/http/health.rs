//! Whether the store can be read and written.

use std::time::Duration;

use axum::extract::State;
use serde_json::json;
use tokio::{sync::Mutex, time::Instant};

use super::{
    limit,
    problem::{Problem, json_ok},
    reads::{Answer, Shared},
};
use crate::Store;

/// How long `/healthz` and `/metrics` wait for the store.
pub(super) const TIMEOUT: Duration = Duration::from_secs(2);

/// A probe takes the writers' lock, so there is a pause between two, however many ask.
const PAUSE: Duration = Duration::from_millis(100);

/// When the last probe ended, and how.
#[derive(Default)]
pub(super) struct Health(Mutex<Option<(Instant, Result<(), Problem>)>>);

/// All who ask while a probe runs share its result.
pub(super) async fn check(State(registry): Shared) -> Answer {
    let asked = Instant::now();
    let mut last = registry.health.0.lock().await;
    let result = match &*last {
        Some((ended, result)) if *ended > asked => result.clone(),
        earlier => {
            tokio::time::sleep_until(earlier.as_ref().map_or(asked, |(ended, _)| *ended + PAUSE))
                .await;
            let result = probe(&registry.store).await;
            last.insert((Instant::now(), result)).1.clone()
        }
    };
    result.map(|()| json_ok(&json!({"status": "ok"})))
}

async fn probe(store: &Store) -> Result<(), Problem> {
    let probed = tokio::time::timeout(TIMEOUT, store.probe()).await.map_err(|_| {
        let error = format!("the registry's store took no write within {TIMEOUT:?}");
        Problem::over_limit(limit::HEALTH_TIMEOUT, error)
    })?;
    probed.map_err(|error| {
        Problem::from(error).with("error", "the registry's store cannot be written")
    })
}
