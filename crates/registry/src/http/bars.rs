//! Whether a subject or a version may be served: it may be revoked, or taken down.

use std::{collections::HashMap, convert::Infallible, sync::Arc, time::Duration};

use agent_descriptor_checker::json::Digest;
use axum::http::StatusCode;
use tokio::sync::watch;

use super::problem::Problem;
use crate::store::{Bars, Logged, Store, StoreError};

/// How soon a takedown reaches the versions that are asked for by digest.
const POLL: Duration = Duration::from_millis(500);

fn taken_down(reason: &str) -> Problem {
    Problem::new(StatusCode::GONE, format!("the registry's host has taken this down: {reason}"))
        .with("reason", reason)
}

/// Refuses a subject that is taken down, and with a `version`, that one too.
pub(super) fn refuse_if_taken_down(bars: &Bars, version: Option<Digest>) -> Result<(), Problem> {
    bars.takedown(version).map_or(Ok(()), |reason| Err(taken_down(reason)))
}

/// As [`refuse_if_taken_down`], and refuses a revoked key as well.
pub(super) fn refuse_if_barred(bars: &Bars, version: Option<Digest>) -> Result<(), Problem> {
    refuse_if_taken_down(bars, version)?;
    if bars.is_revoked {
        let error = "this agent's key is revoked, so nothing that it signed can be trusted";
        return Err(Problem::new(StatusCode::GONE, error).with("revoked", true));
    }
    Ok(())
}

#[derive(Default)]
struct Known {
    last_orders: Vec<Logged>,
    reasons: HashMap<Digest, Arc<str>>,
}

/// The versions that are taken down. They are kept in memory, as the versions that are served are.
#[derive(Default)]
pub(super) struct TakenDown(watch::Sender<Known>);

impl TakenDown {
    pub(super) fn refuse(&self, version: Digest) -> Result<(), Problem> {
        self.0.borrow().reasons.get(&version).map_or(Ok(()), |reason| Err(taken_down(reason)))
    }

    pub(super) async fn refresh(&self, store: &Store) -> Result<(), StoreError> {
        let last_orders = store.last_orders().await?;
        if self.0.borrow().last_orders != last_orders {
            self.0.send_replace(Known { reasons: store.taken_down().await?, last_orders });
        }
        Ok(())
    }

    pub(super) async fn follow(&self, store: &Store) -> Infallible {
        loop {
            tokio::time::sleep(POLL).await;
            // While the store fails, what is known stands. Each request to it reports the failure.
            let _ = self.refresh(store).await;
        }
    }
}
