//! Which handler answers each path.

use std::sync::Arc;

use axum::{
    Router,
    http::StatusCode,
    routing::{get, post},
};

use super::{
    directory, events, pages,
    problem::{self, Problem},
    reads, site,
    state::Registry,
    statements, status, writes,
};

/// The OpenAPI document of the service, as indented JSON.
pub fn openapi() -> String {
    include_str!("openapi.json").into()
}

pub(super) fn router(registry: Arc<Registry>) -> Router {
    Router::new()
        .route("/", get(site::search))
        .route("/v1/search", get(directory::get).post(directory::post))
        .route("/ard/search", post(directory::ard::search))
        .route("/ard/explore", post(directory::ard::not_implemented))
        .route("/ard/agents", get(directory::ard::not_implemented))
        .route("/mcp", post(directory::mcp::post))
        .route("/v1/descriptors/{digest}", get(reads::by_digest))
        .route("/v1/agents", get(reads::subjects))
        .route("/v1/agents/{key}/descriptor", get(reads::current).put(writes::put))
        .route(
            "/v1/agents/{key}/listing",
            get(statements::get_listing).put(statements::put_listing),
        )
        .route(
            "/v1/agents/{key}/revocation",
            get(statements::get_revocation).put(statements::put_revocation),
        )
        .route("/v1/agents/{key}/history", get(reads::history))
        .route("/v1/agents/{key}/show", get(reads::show))
        .route("/v1/agents/{key}/agentdoc.json", get(pages::json))
        .route("/v1/agents/{key}/agentdoc.html", get(pages::html))
        .route("/v1/agents/{key}/history.html", get(site::history))
        .route("/v1/agents/{key}/changes.html", get(site::changes))
        .route("/v1/events", get(events::subscribe))
        .route("/.well-known/agent-descriptor.json", get(reads::hosted))
        .route("/.well-known/agent-listing.json", get(statements::hosted_listing))
        .route("/.well-known/agent-revocation.json", get(statements::hosted_revocation))
        .route("/healthz", get(status::health))
        .route("/metrics", get(status::metrics))
        .route("/openapi.json", get(async || problem::json_text(StatusCode::OK, openapi())))
        .fallback(site::not_found)
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "the route does not take this method")
        })
        .with_state(registry)
}
