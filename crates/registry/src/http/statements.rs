//! The routes of a subject's listing and revocation. Each is signed by the subject, so anyone may send it.

use agent_descriptor_checker::{Options, Report, json::Digest, signing::PublicKey};
use agent_descriptor_projections::{Listing, Revocation};
use axum::{
    Extension,
    body::{Body, Bytes},
    extract::{Query, State, rejection::QueryRejection},
    http::{HeaderMap, StatusCode},
    response::Response,
};
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::{
    bars::refuse_if_barred,
    body,
    client::Client,
    gate::Committing,
    limit,
    problem::{Problem, json_ok},
    reads::{Answer, Segment, Shared, exact, hosted_subject, subject},
    state::Registry,
    writes::{quota, refusal, refuse_unless_allowed},
};
use crate::store::{Addition, Kind, Quota, StoreError, Unmet};

/// The subject's current listing, verified. One that is damaged counts as none.
pub(super) async fn current_listing(
    registry: &Registry,
    subject: PublicKey,
) -> Result<Option<Listing>, StoreError> {
    let bytes = registry.store.listing(subject, u64::MAX).await?.and_then(|stored| stored.bytes);
    Ok(bytes.and_then(|bytes| open(&bytes, subject).ok()))
}

pub(super) fn open(bytes: &[u8], subject: PublicKey) -> Result<Listing, Report> {
    Listing::open("the listing", bytes, Some(subject), &Options::new())
}

#[derive(Deserialize)]
pub(super) struct Which {
    up_to: Option<u64>,
}

pub(super) async fn get_listing(
    State(registry): Shared,
    Segment(key): Segment,
    which: Result<Query<Which>, QueryRejection>,
    headers: HeaderMap,
) -> Answer {
    let Query(which) = which.map_err(|_| Problem::bad_request("`up_to` must be a number"))?;
    listing(&registry, subject(&key)?, which.up_to.unwrap_or(u64::MAX), &headers).await
}

pub(super) async fn hosted_listing(State(registry): Shared, headers: HeaderMap) -> Answer {
    listing(&registry, hosted_subject(&registry, &headers)?, u64::MAX, &headers).await
}

async fn listing(
    registry: &Registry,
    subject: PublicKey,
    up_to: u64,
    headers: &HeaderMap,
) -> Answer {
    let current = registry.store.head(subject).await?.and_then(|head| head.digest);
    refuse_if_barred(&registry.store.bars(subject).await?, current)?;
    let none = || Problem::not_found("no listing is stored for that agent");
    let stored = registry.store.listing(subject, up_to).await?.ok_or_else(none)?;
    let damaged = || StoreError::DamagedRow(format!("listing {} of {subject}", stored.sequence));
    statement(registry, stored.bytes.ok_or_else(damaged)?, headers)
}

pub(super) async fn get_revocation(
    State(registry): Shared,
    Segment(key): Segment,
    headers: HeaderMap,
) -> Answer {
    revocation(&registry, subject(&key)?, &headers).await
}

pub(super) async fn hosted_revocation(State(registry): Shared, headers: HeaderMap) -> Answer {
    revocation(&registry, hosted_subject(&registry, &headers)?, &headers).await
}

/// It is served under a takedown too, since callers must still learn of it.
async fn revocation(registry: &Registry, subject: PublicKey, headers: &HeaderMap) -> Answer {
    let bars = registry.store.bars(subject).await?;
    if !bars.is_revoked {
        return Err(Problem::not_found("no revocation is stored for that key"));
    }
    let damaged = || StoreError::DamagedRow(format!("the revocation of {subject}"));
    statement(registry, bars.revocation.ok_or_else(damaged)?, headers)
}

fn statement(registry: &Registry, bytes: Vec<u8>, headers: &HeaderMap) -> Answer {
    Ok(exact(Digest::of(&bytes), registry.answers.keep(bytes)?, "no-cache", headers))
}

fn acknowledge(bytes: &[u8], changed: bool) -> Response {
    json_ok(&json!({"stored": true, "digest": Digest::of(bytes).to_hex(), "changed": changed}))
}

/// Checks a statement in its turn, away from the threads that answer.
async fn checked<T: Send + 'static>(
    registry: &Registry,
    what: &str,
    open: impl FnOnce() -> Result<T, Report> + Send + 'static,
) -> Result<T, Problem> {
    let opened = registry.queues.light.turn(Instant::now()).await?.run(open).await?;
    opened.map_err(|report| Problem::of_report(StatusCode::UNPROCESSABLE_ENTITY, what, report))
}

/// It never answers 404, by which a client knows a registry that has no such route.
pub(super) async fn put_listing(
    State(registry): Shared,
    Segment(key): Segment,
    Extension(committing): Extension<Committing>,
    Extension(client): Extension<Client>,
    body: Body,
) -> Answer {
    let (subject, store, limits) = (subject(&key)?, &registry.store, &registry.config.limits);
    let most = (limit::STATEMENT_BYTES, Listing::MAX_BYTES);
    let bytes = body::read(&registry, client, body, most).await?;
    refuse_unless_allowed(&registry, subject)?;
    let sent = bytes.clone();
    let listing = checked(&registry, "the listing", move || open(&sent, subject)).await?;
    let notice = Addition::notice(Kind::Listing, subject, listing.sequence(), bytes.clone());
    // A write that another one overtakes is judged again. Each round means that a later notice is stored.
    loop {
        let bars = store.bars(subject).await?;
        refuse_if_barred(&bars, Some(listing.descriptor()))?;
        let held = store.listing(subject, u64::MAX).await?;
        if let Some(held) = held.filter(|held| held.sequence >= listing.sequence()) {
            let sound = held.bytes.as_deref().and_then(|bytes| open(bytes, subject).ok());
            if held.bytes.is_none() && held.digest == Some(notice.entry.digest) {
                committing.begin();
                store.mend_notice(notice).await?;
            } else if !sound.is_some_and(|held| listing.is_the_same_as(&held)) {
                return Err(not_later(held.sequence));
            }
            return Ok(acknowledge(&bytes, false));
        }
        if !store.holds(subject, listing.descriptor()).await? {
            let error = "the listing names a version that this registry lacks; publish that first";
            return Err(Problem::new(StatusCode::UNPROCESSABLE_ENTITY, error));
        }
        if store.count_listings(subject).await? >= limits.max_versions {
            let error =
                format!("the subject has reached the limit of {} listings", limits.max_versions);
            return Err(Problem::over_limit(limit::VERSIONS, error));
        }
        committing.begin();
        let notice = Addition { bars: Some(bars.count), ..notice.clone() };
        if append(&registry, notice, quota(limits)).await? {
            return Ok(acknowledge(&bytes, true));
        }
    }
}

fn not_later(sequence: u64) -> Problem {
    let error = format!("its sequence must be above {sequence}, which this registry holds");
    Problem::new(StatusCode::CONFLICT, error).with("sequence", sequence)
}

/// A key that the registry has never met can be revoked too, before a thief publishes under it.
pub(super) async fn put_revocation(
    State(registry): Shared,
    Segment(key): Segment,
    Extension(committing): Extension<Committing>,
    Extension(client): Extension<Client>,
    body: Body,
) -> Answer {
    let (subject, store) = (subject(&key)?, &registry.store);
    let most = (limit::STATEMENT_BYTES, Revocation::MAX_BYTES);
    let bytes: Bytes = body::read(&registry, client, body, most).await?;
    let sent = bytes.clone();
    let open = move || Revocation::open("the revocation", &sent, Some(subject), &Options::new());
    checked(&registry, "the revocation", open).await?;
    // Whoever stole the key could have filled its quota.
    let quota = if store.head(subject).await?.is_some() {
        Quota::UNLIMITED
    } else {
        refuse_unless_allowed(&registry, subject)?;
        quota(&registry.config.limits)
    };
    loop {
        let bars = store.bars(subject).await?;
        if bars.revocation.is_some() {
            return Ok(acknowledge(&bytes, false));
        }
        committing.begin();
        let notice = Addition::notice(Kind::Revocation, subject, 0, bytes.clone());
        if append(&registry, Addition { bars: Some(bars.count), ..notice }, quota).await? {
            return Ok(acknowledge(&bytes, true));
        }
    }
}

/// False if another write came first.
async fn append(registry: &Registry, notice: Addition, quota: Quota) -> Result<bool, Problem> {
    let (kind, subject) = (notice.entry.kind, notice.entry.subject);
    match registry.store.append(notice, quota).await? {
        Ok(()) => {
            tracing::info!(%subject, ?kind, "stored a statement");
            registry.feed.nudge();
            Ok(true)
        }
        Err(Unmet::Sequence) => Ok(false),
        Err(unmet) => Err(refusal(unmet, &registry.config.limits)),
    }
}
