//! The routes that read.

use std::sync::Arc;

use agent_descriptor_checker::{Bound, Options, json::Digest, signing::PublicKey};
use agent_descriptor_projections::{
    AgentDoc, Deployment, Projector,
    deployment::{Facts, WebUrl},
};
use axum::{
    body::Bytes,
    extract::{Path, Query, Request, State, rejection::QueryRejection},
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header, uri::Authority},
    response::{IntoResponse, Response},
};
use data_encoding::BASE64;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;

use super::{
    Registry,
    problem::{JSON, Problem, json_ok, json_text},
};

type Shared = State<Arc<Registry>>;
type Answer = Result<Response, Problem>;

const FOR_EVER: &str = "public, max-age=31536000, immutable";
const DEFAULT_PAGE: u64 = 100;
const MAX_PAGE: u64 = 1000;

pub(super) fn subject(key: &str) -> Result<PublicKey, Problem> {
    key.parse().map_err(|error| Problem::not_found(&format!("that is not an agent's key: {error}")))
}

fn unknown_subject() -> Problem {
    Problem::not_found("no Descriptor is stored for that agent")
}

async fn stored(registry: &Registry, digest: Digest) -> Result<Bytes, Problem> {
    registry
        .bytes(digest)
        .await?
        .ok_or_else(|| Problem::not_found("no Descriptor is stored under that digest"))
}

async fn latest(registry: &Registry, subject: PublicKey) -> Result<(Digest, Bytes), Problem> {
    let digest = registry.store.head(subject).await?.ok_or_else(unknown_subject)?.digest;
    Ok((digest, stored(registry, digest).await?))
}

/// The exact bytes, or 304 if the client has them.
fn exact(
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
    Path(digest): Path<String>,
    request: Request,
) -> Answer {
    let headers = request.into_parts().0.headers;
    let digest =
        digest.parse::<Digest>().map_err(|error| Problem::not_found(&error.to_string()))?;
    Ok(exact(digest, stored(&registry, digest).await?, FOR_EVER, &headers))
}

pub(super) async fn current(
    State(registry): Shared,
    Path(key): Path<String>,
    headers: HeaderMap,
) -> Answer {
    let (digest, bytes) = latest(&registry, subject(&key)?).await?;
    Ok(exact(digest, bytes, "no-cache", &headers))
}

pub(super) async fn hosted(State(registry): Shared, headers: HeaderMap) -> Answer {
    let authority =
        headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let subject = authority.and_then(|authority| {
        registry.config.hosts.get(&authority.host().trim_end_matches('.').to_ascii_lowercase())
    });
    let (digest, bytes) = latest(
        &registry,
        *subject.ok_or_else(|| Problem::not_found("no agent is hosted under this name"))?,
    )
    .await?;
    Ok(exact(digest, bytes, "no-cache", &headers))
}

/// The answer to "show me your descriptor".
pub(super) async fn show(State(registry): Shared, Path(key): Path<String>) -> Answer {
    let (digest, bytes) = latest(&registry, subject(&key)?).await?;
    Ok(json_ok(&json!({"descriptor": BASE64.encode(&bytes), "digest": digest.to_hex()})))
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
    let next =
        heads.last().filter(|_| heads.len() as u64 == limit).map(|last| last.subject.to_string());
    let agents: Vec<_> = heads.iter().map(|head| json!({"agent_id": head.subject.to_string(), "digest": head.digest.to_hex(), "length": head.sequence})).collect();
    Ok(json_ok(&json!({"agents": agents, "next": next})))
}

pub(super) async fn history(
    State(registry): Shared,
    Path(key): Path<String>,
    query: Result<Query<Page>, QueryRejection>,
) -> Answer {
    let (subject, (after, limit)) = (subject(&key)?, page(query)?);
    // Read first, so that the length is never less than the entries show.
    let entries = registry.store.history(subject, after.unwrap_or(0), limit).await?;
    let length = registry.store.head(subject).await?.ok_or_else(unknown_subject)?.sequence;
    let next = entries.last().map(|last| last.sequence).filter(|last| *last < length);
    let versions: Vec<_> =
        entries.iter().map(|entry| json!({"sequence": entry.sequence, "digest": entry.digest.to_hex(), "stored_at": entry.stored_at.to_string()})).collect();
    Ok(json_ok(&json!({"agent_id": key, "length": length, "versions": versions, "next": next})))
}

async fn agentdoc<T: Send + 'static>(
    registry: &Registry,
    key: &str,
    render: fn(&AgentDoc) -> T,
) -> Result<T, Problem> {
    let (digest, bytes) = latest(registry, subject(key)?).await?;
    let base = registry
        .config
        .public_url
        .as_ref()
        .map_or(&*registry.origin, |url| url.as_str().trim_end_matches('/'));
    let mut facts = Facts::new();
    facts.descriptor_url =
        WebUrl::new(&format!("{base}/v1/descriptors/{}", digest.to_hex())).into();
    super::writes::off_the_runtime(move || {
        let options = Options::new().with_max_bytes(usize::MAX);
        // A public URL that holds a credential is not cited.
        let deployment = Deployment::new(&facts).unwrap_or_default();
        let now = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
        Ok(render(
            &Projector::new(&deployment, now).agentdoc(&Bound::check(bytes, &options)?, &[])?,
        ))
    })
    .await
}

pub(super) async fn agentdoc_json(State(registry): Shared, Path(key): Path<String>) -> Answer {
    Ok(json_text(
        StatusCode::OK,
        agentdoc(&registry, &key, |agentdoc| agentdoc.json().to_owned()).await?,
    ))
}

pub(super) async fn agentdoc_html(State(registry): Shared, Path(key): Path<String>) -> Answer {
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=utf-8"),
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'"),
    ];
    Ok((headers, agentdoc(&registry, &key, AgentDoc::html).await?).into_response())
}
