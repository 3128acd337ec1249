//! The routes that read.

use std::sync::Arc;

use agent_descriptor_checker::{json::Digest, signing::PublicKey};
use axum::{
    body::Bytes,
    extract::{FromRequestParts, Path, Query, Request, State, rejection::QueryRejection},
    http::{
        HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header, request::Parts,
        uri::Authority,
    },
    response::{IntoResponse, Response},
};
use data_encoding::BASE64;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    bars::{refuse_if_barred, refuse_if_taken_down},
    problem::{JSON, Problem, json_text},
    queue::LIGHT_BYTES,
    state::Registry,
};
use crate::store::StoreError;

pub(super) type Shared = State<Arc<Registry>>;
pub(super) type Answer = Result<Response, Problem>;

const FOR_EVER: &str = "public, max-age=31536000, immutable";
pub(super) const DEFAULT_PAGE: u64 = 100;
pub(super) const MAX_PAGE: u64 = 1000;

/// The one variable part of a route's path.
pub(super) struct Segment(pub(super) String);

impl<S: Send + Sync> FromRequestParts<S> for Segment {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(text)| Self(text)).map_err(|_| Problem::not_found("the path is not UTF-8"))
    }
}

pub(super) fn subject(key: &str) -> Result<PublicKey, Problem> {
    key.parse().map_err(|error| Problem::not_found(&format!("that is not an agent's key: {error}")))
}

pub(super) fn unknown_subject() -> Problem {
    Problem::not_found("no Descriptor is stored for that agent")
}

pub(super) async fn current_digest(
    registry: &Registry,
    subject: PublicKey,
) -> Result<Digest, Problem> {
    let head = registry.store.head(subject).await?;
    refuse_if_barred(&registry.store.bars(subject).await?, head.and_then(|head| head.digest))?;
    let head = head.ok_or_else(unknown_subject)?;
    let damaged = || StoreError::DamagedRow(format!("entry {} of {subject}", head.sequence));
    Ok(head.digest.ok_or_else(damaged)?)
}

/// The bytes of a version that a history holds.
pub(super) async fn listed(registry: &Registry, digest: Digest) -> Result<Bytes, Problem> {
    Ok(registry.version(digest).await?.ok_or_else(|| StoreError::damaged_version(digest))?)
}

async fn latest(registry: &Registry, subject: PublicKey) -> Result<(Digest, Bytes), Problem> {
    let digest = current_digest(registry, subject).await?;
    Ok((digest, listed(registry, digest).await?))
}

/// One page of a list, which names any damaged rows that it leaves out.
pub(super) fn list(registry: &Registry, mut page: Value, damaged: Vec<String>) -> Answer {
    if !damaged.is_empty() {
        page["damaged"] = damaged.into();
    }
    Ok(json_text(StatusCode::OK, registry.answers.keep(page.to_string().into())?))
}

/// The exact bytes, or 304 if the client has them.
pub(super) fn exact(
    digest: Digest,
    bytes: Bytes,
    cache_control: &'static str,
    request: &HeaderMap,
) -> Response {
    let hex = digest.to_hex();
    let etag = format!("\"{hex}\"");
    let mut tags = request
        .get_all(header::IF_NONE_MATCH)
        .iter()
        .filter_map(|value| value.to_str().ok())
        .flat_map(|list| list.split(','));
    let is_held = tags.any(|tag| tag.trim() == "*" || tag.trim().trim_start_matches("W/") == etag);
    let headers = [(header::ETAG, etag), (HeaderName::from_static("x-descriptor-digest"), hex)];
    let cache_control = [(header::CACHE_CONTROL, HeaderValue::from_static(cache_control))];
    if is_held {
        return (StatusCode::NOT_MODIFIED, headers, cache_control).into_response();
    }
    (headers, cache_control, [(header::CONTENT_TYPE, JSON)], bytes).into_response()
}

pub(super) async fn by_digest(
    State(registry): Shared,
    Segment(digest): Segment,
    request: Request,
) -> Answer {
    let headers = request.into_parts().0.headers;
    let digest =
        digest.parse::<Digest>().map_err(|error| Problem::not_found(&error.to_string()))?;
    let unknown = || Problem::not_found("no Descriptor is stored under that digest");
    Ok(exact(digest, registry.version(digest).await?.ok_or_else(unknown)?, FOR_EVER, &headers))
}

/// What [`by_digest`] would answer, if the version is in memory. This is the commonest request, and
/// routing and timing it would cost more than answering it.
pub(super) fn from_memory<B>(registry: &Registry, request: &Request<B>) -> Option<Response> {
    let digest = request.uri().path().strip_prefix("/v1/descriptors/")?.parse().ok()?;
    let bytes = registry.versions.get(digest).filter(|_| request.method() == Method::GET)?;
    registry.taken_down.refuse(digest).ok()?;
    Some(exact(digest, bytes, FOR_EVER, request.headers()))
}

pub(super) async fn current(
    State(registry): Shared,
    Segment(key): Segment,
    headers: HeaderMap,
) -> Answer {
    let (digest, bytes) = latest(&registry, subject(&key)?).await?;
    Ok(exact(digest, bytes, "no-cache", &headers))
}

/// The agent whose well-known paths are served under the request's host name.
pub(super) fn hosted_subject(
    registry: &Registry,
    headers: &HeaderMap,
) -> Result<PublicKey, Problem> {
    let authority =
        headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let subject = authority.and_then(|authority| {
        registry.config.hosts.get(&authority.host().trim_end_matches('.').to_ascii_lowercase())
    });
    subject.copied().ok_or_else(|| Problem::not_found("no agent is hosted under this name"))
}

pub(super) async fn hosted(State(registry): Shared, headers: HeaderMap) -> Answer {
    let (digest, bytes) = latest(&registry, hosted_subject(&registry, &headers)?).await?;
    Ok(exact(digest, bytes, "no-cache", &headers))
}

/// The answer to "show me your descriptor".
pub(super) async fn show(State(registry): Shared, Segment(key): Segment) -> Answer {
    let (digest, bytes) = latest(&registry, subject(&key)?).await?;
    let is_large = bytes.len() > LIGHT_BYTES;
    let write = move || {
        let (descriptor, digest) = (BASE64.encode(&bytes), digest.to_hex());
        // Neither value has a character that JSON escapes.
        format!(r#"{{"descriptor":"{descriptor}","digest":"{digest}"}}"#)
    };
    let text = if is_large {
        registry.queues.large_reads.turn(Instant::now()).await?.run(write).await?
    } else {
        write()
    };
    Ok(json_text(StatusCode::OK, registry.answers.keep(text.into())?))
}

#[derive(Deserialize)]
pub(super) struct Page {
    after: Option<String>,
    limit: Option<u64>,
}

/// Where a page starts, and how long it is.
fn page<T: std::str::FromStr>(
    query: Result<Query<Page>, QueryRejection>,
) -> Result<(Option<T>, u64), Problem> {
    let bad = || {
        Problem::new(
            StatusCode::BAD_REQUEST,
            "`after` is the `next` of an earlier page, and `limit` a number",
        )
    };
    let Query(page) = query.map_err(|_| bad())?;
    let after = page.after.map(|after| after.parse().map_err(|_| bad())).transpose()?;
    Ok((after, page.limit.unwrap_or(DEFAULT_PAGE).clamp(1, MAX_PAGE)))
}

pub(super) async fn subjects(
    State(registry): Shared,
    query: Result<Query<Page>, QueryRejection>,
) -> Answer {
    let (after, limit) = page(query)?;
    let heads = registry.store.heads(after, limit).await?;
    let is_full = (heads.rows.len() + heads.damaged.len()) as u64 == limit;
    let next = heads.last.filter(|_| is_full).map(|last| last.to_string());
    let is_served = |digest| registry.taken_down.refuse(digest).is_ok();
    let agents = heads.rows.iter().filter(|head| head.digest.is_none_or(is_served)).map(|head| {
        let digest = head.digest.map(|digest| digest.to_hex());
        json!({"agent_id": head.subject.to_string(), "digest": digest, "length": head.sequence})
    });
    list(&registry, json!({"agents": agents.collect::<Value>(), "next": next}), heads.damaged)
}

pub(super) async fn history(
    State(registry): Shared,
    Segment(key): Segment,
    query: Result<Query<Page>, QueryRejection>,
) -> Answer {
    let (subject, (after, limit)) = (subject(&key)?, page(query)?);
    refuse_if_taken_down(&registry.store.bars(subject).await?, None)?;
    // Read first, so that the length is never less than the entries show.
    let entries = registry.store.history(subject, after.unwrap_or(0), limit).await?;
    let length = registry.store.head(subject).await?.ok_or_else(unknown_subject)?.sequence;
    let next = entries.last.filter(|last| *last < length);
    let versions = entries.rows.iter().map(|entry| {
        let (digest, stored_at) = (entry.digest.to_hex(), entry.stored_at.to_string());
        json!({"sequence": entry.sequence, "digest": digest, "stored_at": stored_at})
    });
    let versions: Value = versions.collect();
    let page = json!({"agent_id": key, "length": length, "versions": versions, "next": next});
    list(&registry, page, entries.damaged)
}
