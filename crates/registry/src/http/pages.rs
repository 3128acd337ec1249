//! AgentDocs, each rendered once for all who ask for it within a minute.

use std::{io, time::Duration};

use agent_descriptor_checker::{
    Bound, Options,
    json::{self, Digest, Member, Node, Object},
    signing::PublicKey,
};
use agent_descriptor_projections::{
    Deployment, Projector,
    deployment::{Facts, WebUrl},
};
use axum::{body::Bytes, extract::State, http::StatusCode, response::IntoResponse};
use jiff::Timestamp;
use quick_cache::{
    DefaultHashBuilder, OptionsBuilder, Weighter,
    sync::{Cache, DefaultLifecycle},
};
use tokio::time::Instant;

use super::{
    Registry, directory, limit,
    problem::{Problem, json_text},
    queue::LIGHT_BYTES,
    reads::{Answer, Segment, Shared, current_digest, listed, subject},
    site,
};

/// A page says when it was assembled, and what had expired by then.
const FRESH_FOR: Duration = Duration::from_mins(1);

/// How long a page waits for the index, to learn whether its handle is shared.
const INDEX_WAIT: Duration = Duration::from_millis(250);

const EXPECTED_PAGES: usize = 1024;

/// What a refusal is taken to weigh in the cache. Its findings come to no more.
const REFUSAL_BYTES: usize = 64 << 10;

/// About what a page spends on each value, and on each offering's headings and silences.
const BYTES_FOR_A_VALUE: usize = 32;
const BYTES_FOR_AN_OFFERING: usize = 512;

/// A page that is expected to be larger is heavy work, however small its Descriptor.
const LIGHT_PAGE_BYTES: usize = 4 * LIGHT_BYTES;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Format {
    Json,
    /// `None` if the index cannot tell.
    Html {
        shares_handle: Option<bool>,
    },
}

#[derive(Clone)]
struct Rendered {
    /// A refusal is kept too, since it took as much work.
    page: Result<Bytes, Problem>,
    at: Instant,
}

#[derive(Clone)]
struct ByLength;

impl Weighter<(Digest, Format), Rendered> for ByLength {
    fn weight(&self, _: &(Digest, Format), rendered: &Rendered) -> u64 {
        rendered.page.as_ref().map_or(REFUSAL_BYTES, Bytes::len) as u64
    }
}

pub(super) struct Pages(Cache<(Digest, Format), Rendered, ByLength>);

impl Pages {
    pub(super) fn new(bytes: usize) -> io::Result<Self> {
        // One shard, since a page must fit in its shard.
        let options = OptionsBuilder::new()
            .shards(1)
            .estimated_items_capacity(EXPECTED_PAGES)
            .weight_capacity(bytes as u64)
            .build()
            .map_err(io::Error::other)?;
        let (hasher, lifecycle) = (DefaultHashBuilder::default(), DefaultLifecycle::default());
        Ok(Self(Cache::with_options(options, ByLength, hasher, lifecycle)))
    }
}

pub(super) async fn json(State(registry): Shared, Segment(key): Segment) -> Answer {
    Ok(json_text(StatusCode::OK, page(&registry, subject(&key)?, Format::Json).await?))
}

pub(super) async fn html(State(registry): Shared, Segment(key): Segment) -> Answer {
    let subject = subject(&key)?;
    let shares_handle = match directory::caught_up(&registry, INDEX_WAIT).await {
        Some(_) => registry.store.shares_handle(subject).await.ok(),
        None => None,
    };
    Ok((site::HEADERS, page(&registry, subject, Format::Html { shares_handle }).await?)
        .into_response())
}

/// While one reader has it rendered, the others wait. If that one leaves or is shed, the next takes over.
async fn page(registry: &Registry, subject: PublicKey, format: Format) -> Result<Bytes, Problem> {
    let digest = current_digest(registry, subject).await?;
    let (cache, key) = (&registry.pages.0, (digest, format));
    cache.remove_if(&key, |rendered| rendered.at.elapsed() > FRESH_FOR);
    cache.get_or_insert_async(&key, render(registry, digest, format, Instant::now())).await?.page
}

async fn render(
    registry: &Registry,
    digest: Digest,
    format: Format,
    since: Instant,
) -> Result<Rendered, Problem> {
    let size = registry.store.size(digest).await?;
    let mut turn = registry.queues.for_size(size).turn(since).await?;
    let bytes = listed(registry, digest).await?;

    // Rendering takes many times a page's size in memory, so one that is far too large is never begun.
    let (most, estimated) = (registry.config.limits.max_page_bytes, bytes.clone());
    let estimate = turn.run(move || estimate(&estimated)).await?;
    if estimate > most {
        return Ok(Rendered { page: Err(too_large(most, digest)), at: Instant::now() });
    }
    if size <= LIGHT_BYTES && estimate > LIGHT_PAGE_BYTES {
        drop(turn);
        turn = registry.queues.heavy.turn(since).await?;
    }
    let url = format!("{}/v1/descriptors/{}", base_url(registry), digest.to_hex());
    let text = turn.run(move || assemble(bytes, &url, format)).await?;
    registry.metrics.pages_rendered.inc();
    let page = match text {
        Ok(text) if text.len() > most => Err(too_large(most, digest)),
        Ok(text) => Ok(registry.answers.keep(text.into())?),
        Err(refusal) => Err(refusal),
    };
    Ok(Rendered { page, at: Instant::now() })
}

fn base_url(registry: &Registry) -> &str {
    let public_url = registry.config.public_url.as_ref();
    public_url.map_or(&registry.origin, |url| url.as_str().trim_end_matches('/'))
}

fn too_large(most: usize, digest: Digest) -> Problem {
    let error = format!(
        "this Descriptor has more in it than an AgentDoc of {most} bytes can show; \
         it is whole at /v1/descriptors/{}",
        digest.to_hex()
    );
    Problem::over_limit(limit::PAGE_BYTES, error)
}

fn assemble(bytes: Bytes, url: &str, format: Format) -> Result<String, Problem> {
    let mut facts = Facts::new();
    facts.descriptor_url = WebUrl::new(url).into();
    // A public URL that holds a credential is not cited.
    let deployment = Deployment::new(&facts).unwrap_or_default();
    let now = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
    let descriptor = Bound::check(bytes, &Options::new().with_max_bytes(usize::MAX))?;
    let agentdoc = Projector::new(&deployment, now).agentdoc(&descriptor, &[])?;
    Ok(match format {
        Format::Json => agentdoc.json().to_owned(),
        Format::Html { shares_handle } => {
            let has_a_handle = descriptor.subject().handle.get().is_some();
            agentdoc.html_under(&site::banner(if has_a_handle {
                shares_handle
            } else {
                Some(false)
            }))
        }
    })
}

/// About how large a Descriptor's page would be. The default modes are repeated for each offering.
fn estimate(bytes: &[u8]) -> usize {
    let Ok(root) = json::parse_with_limit(bytes, usize::MAX) else { return 0 };
    let shown = |node: &Node<'_>| node.span().range().len() + BYTES_FOR_A_VALUE * values(node);
    let modes =
        ["default_input_modes", "default_output_modes"].map(|name| root.get(name).map_or(0, shown));
    let for_each_offering = BYTES_FOR_AN_OFFERING + modes.iter().sum::<usize>();
    shown(&root).saturating_add(root.items("offerings").len().saturating_mul(for_each_offering))
}

fn values(node: &Node<'_>) -> usize {
    let items = node.as_array().unwrap_or_default().iter();
    let members = node.as_object().into_iter().flat_map(Object::members);
    1 + items.chain(members.map(Member::value)).map(values).sum::<usize>()
}
