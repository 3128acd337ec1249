//! The HTTP service.

mod body;
mod client;
mod connections;
mod cursor;
mod directory;
mod events;
mod feed;
mod gate;
mod health;
mod judge;
mod limit;
mod memory;
mod metrics;
mod pages;
mod problem;
mod queue;
mod reads;
mod server;
mod site;
mod socket;
mod versions;
mod writes;

use std::{io, sync::Arc};

use axum::{Router, http::StatusCode, routing::get};
use problem::Problem;
pub use server::Server;

use crate::{Config, Store};

/// The OpenAPI document of the service, as indented JSON.
pub fn openapi() -> String {
    include_str!("openapi.json").into()
}

/// What every request shares.
struct Registry {
    store: Store,
    config: Config,
    /// The origin that a write's proof must name.
    origin: String,
    versions: versions::Versions,
    pages: pages::Pages,
    queues: queue::Queues,
    uploads: memory::Budget,
    answers: memory::Budget,
    rates: client::Rates,
    feed: feed::Feed,
    indexer: directory::Indexer,
    health: health::Health,
    metrics: metrics::Metrics,
}

impl Registry {
    fn new(mut store: Store, config: Config, origin: String) -> io::Result<Self> {
        let limits = &config.limits;
        store.set_timeout(limits.store_timeout);
        // The two caches may fill half of the memory for answers.
        let cache_bytes = limits.max_answer_bytes / 4;
        Ok(Self {
            store,
            origin,
            versions: versions::Versions::new(cache_bytes),
            pages: pages::Pages::new(cache_bytes)?,
            queues: queue::Queues::start(limits)?,
            uploads: memory::Budget::new(limit::UPLOAD_BYTES, limits.max_upload_bytes),
            answers: memory::Budget::new(limit::ANSWER_BYTES, limits.max_answer_bytes),
            rates: client::Rates::default(),
            feed: feed::Feed::new(limits.max_subscribers),
            indexer: directory::Indexer::default(),
            health: health::Health::default(),
            metrics: metrics::Metrics::default(),
            config,
        })
    }
}

fn router(registry: Arc<Registry>) -> Router {
    Router::new()
        .route("/", get(site::search))
        .route("/v1/search", get(directory::get).post(directory::post))
        .route("/v1/descriptors/{digest}", get(reads::by_digest))
        .route("/v1/agents", get(reads::subjects))
        .route("/v1/agents/{key}/descriptor", get(reads::current).put(writes::put))
        .route("/v1/agents/{key}/history", get(reads::history))
        .route("/v1/agents/{key}/show", get(reads::show))
        .route("/v1/agents/{key}/agentdoc.json", get(pages::json))
        .route("/v1/agents/{key}/agentdoc.html", get(pages::html))
        .route("/v1/agents/{key}/history.html", get(site::history))
        .route("/v1/agents/{key}/changes.html", get(site::changes))
        .route("/v1/events", get(events::subscribe))
        .route("/.well-known/agent-descriptor.json", get(reads::hosted))
        .route("/healthz", get(health::check))
        .route("/metrics", get(metrics::scrape))
        .route("/openapi.json", get(async || problem::json_text(StatusCode::OK, openapi())))
        .fallback(async || Problem::not_found("there is no such route; see /openapi.json"))
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "the route does not take this method")
        })
        .with_state(registry)
}
