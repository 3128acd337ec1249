//! AgentDocs, each rendered once for all who ask for it within a minute.

use std::time::Duration;

use agent_descriptor_checker::{Bound, Options, json::Digest, signing::PublicKey};
use agent_descriptor_projections::{
    Deployment, Listing, Projector,
    deployment::{Facts, WebUrl},
};
use axum::{
    body::Bytes,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use jiff::Timestamp;
use tokio::time::Instant;

use super::{
    directory::View,
    limit,
    page_cache::{Format, Sharing},
    page_size::{LIGHT_PAGE_BYTES, estimate},
    problem::{Problem, json_text},
    queue::LIGHT_BYTES,
    reads::{Answer, Segment, Shared, current_digest, listed, subject},
    site,
    state::Registry,
    statements::current_listing,
};

/// How long a page waits for the index, to learn whether its handle is shared.
const INDEX_WAIT: Duration = Duration::from_millis(250);

pub(super) async fn json(State(registry): Shared, Segment(key): Segment) -> Answer {
    Ok(json_text(StatusCode::OK, as_json(&registry, subject(&key)?).await?))
}

pub(super) async fn as_json(registry: &Registry, subject: PublicKey) -> Result<Bytes, Problem> {
    page(registry, current_digest(registry, subject).await?, Format::Json, None).await
}

pub(super) async fn html(
    State(registry): Shared,
    Segment(key): Segment,
    headers: HeaderMap,
) -> Response {
    match as_html(&registry, &key).await {
        Ok(page) => (site::HEADERS, page).into_response(),
        Err(problem) => site::refuse_for_an_agent(&headers, problem),
    }
}

async fn as_html(registry: &Registry, key: &str) -> Result<Bytes, Problem> {
    let subject = subject(key)?;
    let digest = current_digest(registry, subject).await?;
    let sharing = sharing(registry, subject).await;
    let listing = current_listing(registry, subject).await?;
    let state =
        |it: &Listing| (Digest::of(it.bytes()), it.reach(digest, Timestamp::now()).is_retired());
    let format = Format::Html { sharing, listing: listing.as_ref().map(state) };
    page(registry, digest, format, listing).await
}

async fn sharing(registry: &Registry, subject: PublicKey) -> Sharing {
    if registry.config.no_index {
        return Sharing::Unknown;
    }
    let Ok(view) = View::take(registry, [INDEX_WAIT; 2]).await else { return Sharing::Unknown };
    match view.snapshot.sharing_the_handle_of(subject) {
        Ok(Some(other)) => Sharing::With(other),
        Ok(None) if view.lacking == 0 => Sharing::Alone,
        _ => Sharing::Unknown,
    }
}

async fn page(
    registry: &Registry,
    digest: Digest,
    format: Format,
    listing: Option<Listing>,
) -> Result<Bytes, Problem> {
    let rendering = Box::pin(render(registry, digest, format, listing, Instant::now()));
    registry.pages.get_or_render((digest, format), rendering).await
}

async fn render(
    registry: &Registry,
    digest: Digest,
    format: Format,
    listing: Option<Listing>,
    since: Instant,
) -> Result<Result<Bytes, Problem>, Problem> {
    let size = registry.store.size(digest).await?;
    let mut turn = registry.queues.for_size(size).turn(since).await?;
    let bytes = listed(registry, digest).await?;

    // Rendering takes many times a page's size in memory, so one that is far too large is never begun.
    let (most, estimated) = (registry.config.limits.max_page_bytes, bytes.clone());
    let estimate = turn.run(move || estimate(&estimated)).await?;
    if estimate > most {
        return Ok(Err(too_large(most, digest)));
    }
    if size <= LIGHT_BYTES && estimate > LIGHT_PAGE_BYTES {
        drop(turn);
        turn = registry.queues.heavy.turn(since).await?;
    }
    let url = format!("{}/v1/descriptors/{}", registry.base_url(), digest.to_hex());
    let text = turn.run(move || assemble(bytes, &url, format, listing.as_ref())).await?;
    registry.metrics.pages_rendered.inc();
    Ok(match text {
        Ok(text) if text.len() > most => Err(too_large(most, digest)),
        Ok(text) => Ok(registry.answers.keep(text.into())?),
        Err(refusal) => Err(refusal),
    })
}

fn too_large(most: usize, digest: Digest) -> Problem {
    let error = format!(
        "this Descriptor has more in it than an AgentDoc of {most} bytes can show; \
         it is whole at /v1/descriptors/{}",
        digest.to_hex()
    );
    Problem::over_limit(limit::PAGE_BYTES, error)
}

fn assemble(
    bytes: Bytes,
    url: &str,
    format: Format,
    listing: Option<&Listing>,
) -> Result<String, Problem> {
    let mut facts = Facts::new();
    facts.descriptor_url = WebUrl::new(url).into();
    // A public URL that holds a credential is not cited.
    let deployment = Deployment::new(&facts).unwrap_or_default();
    let now = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
    let descriptor = Bound::check(bytes, &Options::new().with_max_bytes(usize::MAX))?;
    let mut agentdoc = Projector::new(&deployment, now).agentdoc(&descriptor, &[])?;
    if let Some(listing) = listing {
        agentdoc = agentdoc.with_listing(listing);
    }
    Ok(match format {
        Format::Json => agentdoc.json().to_owned(),
        Format::Html { sharing, .. } => {
            agentdoc.html_under(&site::banner(descriptor.subject().handle.text(), sharing))
        }
    })
}
