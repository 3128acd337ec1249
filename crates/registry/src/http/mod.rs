//! The HTTP service.

mod events;
mod gate;
mod metrics;
mod problem;
mod reads;
mod server;
mod writes;

use std::sync::Arc;

use agent_descriptor_checker::json::Digest;
use axum::{Router, body::Bytes, http::StatusCode, routing::get};
use problem::Problem;
use quick_cache::{Weighter, sync::Cache};
pub use server::Server;

use crate::{Config, Store, StoreError};

/// How many bytes of Descriptors are kept in memory. A version never changes, so none goes stale.
const CACHE_BYTES: u64 = 16 << 20;
const TYPICAL_BYTES: u64 = 2048;

/// The OpenAPI document of the service, as indented JSON.
pub fn openapi() -> String {
    include_str!("openapi.json").into()
}

#[derive(Clone)]
struct ByLength;

impl Weighter<Digest, Bytes> for ByLength {
    fn weight(&self, _: &Digest, bytes: &Bytes) -> u64 {
        /// The key and the cache's own record of it.
        const OVERHEAD: u64 = 128;
        bytes.len() as u64 + OVERHEAD
    }
}

/// What every request shares.
struct Registry {
    store: Store,
    config: Config,
    /// The origin that a write's proof must name.
    origin: String,
    cache: Cache<Digest, Bytes, ByLength>,
    rates: gate::Rates,
    feed: events::Feed,
    metrics: metrics::Metrics,
}

impl Registry {
    fn new(store: Store, config: Config, origin: String) -> Self {
        let cache = Cache::with_weighter(
            usize::try_from(CACHE_BYTES / TYPICAL_BYTES).unwrap_or_default(),
            CACHE_BYTES,
            ByLength,
        );
        let feed = events::Feed::new(config.limits.max_subscribers);
        Self {
            store,
            config,
            origin,
            cache,
            rates: gate::Rates::default(),
            feed,
            metrics: metrics::Metrics::default(),
        }
    }

    async fn bytes(&self, digest: Digest) -> Result<Option<Bytes>, StoreError> {
        if let Some(bytes) = self.cache.get(&digest) {
            return Ok(Some(bytes));
        }
        let bytes = self.store.bytes(digest).await?.map(Bytes::from);
        Ok(bytes.inspect(|bytes| self.cache.insert(digest, bytes.clone())))
    }
}

fn router(registry: Arc<Registry>) -> Router {
    Router::new()
        .route("/v1/descriptors/{digest}", get(reads::by_digest))
        .route("/v1/agents", get(reads::subjects))
        .route("/v1/agents/{key}/descriptor", get(reads::current).put(writes::put))
        .route("/v1/agents/{key}/history", get(reads::history))
        .route("/v1/agents/{key}/show", get(reads::show))
        .route("/v1/agents/{key}/agentdoc.json", get(reads::agentdoc_json))
        .route("/v1/agents/{key}/agentdoc.html", get(reads::agentdoc_html))
        .route("/v1/events", get(events::subscribe))
        .route("/.well-known/agent-descriptor.json", get(reads::hosted))
        .route("/healthz", get(metrics::health))
        .route("/metrics", get(metrics::scrape))
        .route("/openapi.json", get(async || problem::json_text(StatusCode::OK, openapi())))
        .fallback(async || Problem::not_found("there is no such route; see /openapi.json"))
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "the route does not take this method")
        })
        .with_state(registry)
}
