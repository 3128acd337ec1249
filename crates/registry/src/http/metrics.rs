//! Health, and metrics in Prometheus's text format.

use std::{
    fmt::Write,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::json;

use super::{
    Registry,
    problem::{Problem, json_ok},
};

/// The upper bounds of the histogram's buckets, in seconds.
const BUCKETS: [f64; 6] = [0.001, 0.01, 0.1, 1.0, 10.0, f64::INFINITY];

#[derive(Default)]
pub(super) struct Metrics {
    /// By the status's first digit, from 1.
    responses: [AtomicU64; 5],
    durations: [AtomicU64; BUCKETS.len()],
    total_micros: AtomicU64,
}

impl Metrics {
    pub(super) fn record(&self, status: StatusCode, took: Duration) {
        let bucket =
            BUCKETS.iter().zip(&self.durations).find(|(bound, _)| took.as_secs_f64() <= **bound);
        for counter in self
            .responses
            .get(usize::from(status.as_u16() / 100) - 1)
            .into_iter()
            .chain(bucket.map(|(_, counter)| counter))
        {
            counter.fetch_add(1, Relaxed);
        }
        self.total_micros.fetch_add(took.as_micros().try_into().unwrap_or_default(), Relaxed);
    }
}

pub(super) async fn health(State(registry): State<Arc<Registry>>) -> Result<Response, Problem> {
    registry.store.totals().await?;
    Ok(json_ok(&json!({"status": "ok"})))
}

pub(super) async fn scrape(State(registry): State<Arc<Registry>>) -> Response {
    let (metrics, totals) = (&registry.metrics, registry.store.totals().await.ok());
    let mut text = String::new();
    let mut family = |name: &str, kind: &str, help: &str, samples: Vec<(String, String)>| {
        let _ = writeln!(text, "# HELP registry_{name} {help}\n# TYPE registry_{name} {kind}");
        for (suffix, value) in samples {
            let _ = writeln!(text, "registry_{name}{suffix} {value}");
        }
    };
    let plain = |value: Option<u64>| {
        value.map(|value| (String::new(), value.to_string())).into_iter().collect()
    };
    family("store_up", "gauge", "Whether the store answers.", plain(Some(totals.is_some().into())));
    family(
        "versions",
        "gauge",
        "The entries of all histories.",
        plain(totals.map(|totals| totals.events)),
    );
    family(
        "store_bytes",
        "gauge",
        "The bytes of those entries.",
        plain(totals.map(|totals| totals.bytes)),
    );
    family(
        "subscribers",
        "gauge",
        "The open event streams.",
        plain(Some(registry.feed.subscribers() as u64)),
    );
    let responses = (1..).zip(&metrics.responses).map(|(class, count)| {
        (format!("{{status=\"{class}xx\"}}"), count.load(Relaxed).to_string())
    });
    family("responses_total", "counter", "Responses by class of status.", responses.collect());

    let (mut samples, mut count) = (Vec::new(), 0);
    for (bound, counter) in BUCKETS.iter().zip(&metrics.durations) {
        count += counter.load(Relaxed);
        samples.push((
            format!("_bucket{{le=\"{}\"}}", bound.to_string().replace("inf", "+Inf")),
            count.to_string(),
        ));
    }
    let sum = Duration::from_micros(metrics.total_micros.load(Relaxed)).as_secs_f64();
    samples.extend([("_sum".into(), sum.to_string()), ("_count".into(), count.to_string())]);
    family("response_seconds", "histogram", "The time to the start of a response.", samples);
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text).into_response()
}
