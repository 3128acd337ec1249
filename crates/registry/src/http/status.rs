//! `/healthz` and `/metrics`.

use std::sync::atomic::Ordering::Relaxed;

use axum::{
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
};
use prometheus_client::{
    encoding::text::encode_registry, metrics::gauge::ConstGauge, registry::Registry as Families,
};
use serde_json::json;

use super::{
    health,
    problem::{Problem, json_ok},
    reads::{Answer, Shared},
};

pub(super) async fn health(State(registry): Shared) -> Answer {
    registry.health.check(&registry.store).await?;
    Ok(json_ok(&json!({"status": "ok"})))
}

pub(super) async fn metrics(State(registry): Shared) -> Answer {
    let totals = tokio::time::timeout(health::TIMEOUT, registry.store.totals()).await;
    let totals = totals.ok().and_then(Result::ok);
    let queued = registry.queues.len();
    let mut families = Families::with_prefix("registry");
    for (name, help, value) in [
        ("store_up", "Whether the store answers", Some(totals.is_some().into())),
        (
            "versions",
            "The entries of the log: versions, listings, revocations and takedowns",
            totals.map(|totals| totals.events),
        ),
        ("store_bytes", "The bytes of all those", totals.map(|totals| totals.bytes)),
        (
            "indexed_versions",
            "The entries that the directory's index has taken in",
            Some(registry.index.last_event.load(Relaxed)),
        ),
        ("subscribers", "The open event streams", Some(registry.feed.subscribers() as u64)),
        ("queued", "Requests that wait for a worker or have one", Some(queued as u64)),
    ] {
        if let Some(value) = value {
            families.register(name, help, ConstGauge::new(value));
        }
    }
    registry.metrics.register(&mut families);
    let mut text = String::new();
    encode_registry(&mut text, &families).map_err(|_| {
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "the metrics cannot be written")
    })?;
    let media_type = [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")];
    Ok((media_type, in_text_format(&text)).into_response())
}

/// The library writes `OpenMetrics`. In the older format a counter is declared by its full name, and a
/// bucket keeps its series only if its bound is spelled as before.
fn in_text_format(open_metrics: &str) -> String {
    let counters = open_metrics
        .lines()
        .filter_map(|line| line.strip_prefix("# TYPE")?.strip_suffix(" counter"));
    counters.fold(open_metrics.replace(".0\"}", "\"}"), |text, name| {
        text.replace(&format!("{name} "), &format!("{name}_total "))
    })
}
