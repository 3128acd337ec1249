//! Whether the store can be read and written.

use std::time::Duration;

use tokio::{sync::Mutex, time::Instant};

use super::{limit, problem::Problem};
use crate::store::Store;

/// How long `/healthz` and `/metrics` wait for the store.
pub(super) const TIMEOUT: Duration = Duration::from_secs(2);

/// A probe takes the writers' lock, so there is a pause between two, however many ask.
const PAUSE: Duration = Duration::from_millis(100);

/// When the last probe ended, and how.
#[derive(Default)]
pub(super) struct Health(Mutex<Option<(Instant, Result<(), Problem>)>>);

impl Health {
    /// All who ask while a probe runs share its result.
    pub(super) async fn check(&self, store: &Store) -> Result<(), Problem> {
        let asked = Instant::now();
        let mut last = self.0.lock().await;
        match &*last {
            Some((ended, result)) if *ended > asked => result.clone(),
            earlier => {
                let next = earlier.as_ref().map_or(asked, |(ended, _)| *ended + PAUSE);
                tokio::time::sleep_until(next).await;
                let result = probe(store).await;
                last.insert((Instant::now(), result)).1.clone()
            }
        }
    }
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
