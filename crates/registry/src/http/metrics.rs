//! What the registry counts for Prometheus.

use std::time::Duration;

use axum::http::StatusCode;
use prometheus_client::{
    metrics::{counter::Counter, family::Family, histogram::Histogram},
    registry::Registry as Families,
};

use super::limit::{self, Kind, Limit};

/// The upper bounds of the histogram's buckets, in seconds.
const BUCKETS: [f64; 5] = [0.001, 0.01, 0.1, 1.0, 10.0];

const CLASSES: [&str; 5] = ["1xx", "2xx", "3xx", "4xx", "5xx"];

type Counters = Family<[(&'static str, &'static str); 1], Counter>;

pub(super) struct Metrics {
    responses: Counters,
    /// The same counters by the status's first digit, which spares each answer a look-up.
    by_class: [Counter; CLASSES.len()],
    durations: Histogram,
    shed: Counters,
    timed_out: Counters,
    abandoned: Counter,
    pub(super) pages_rendered: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        let responses = Counters::default();
        let metrics = Self {
            by_class: CLASSES.map(|class| responses.get_or_create_owned(&[("status", class)])),
            responses,
            durations: Histogram::new(BUCKETS),
            shed: Counters::default(),
            timed_out: Counters::default(),
            abandoned: Counter::default(),
            pages_rendered: Counter::default(),
        };
        // A series that starts at 0 shows its first rise.
        limit::counted().for_each(|limit| drop(metrics.counter(limit)));
        metrics
    }
}

/// A request that has no answer yet. If it is dropped so, its client has gone.
pub(super) struct InHand<'a> {
    metrics: &'a Metrics,
    is_answered: bool,
}

impl InHand<'_> {
    pub(super) fn answered(mut self, status: StatusCode, took: Duration) {
        self.is_answered = true;
        if let Some(counter) = self.metrics.by_class.get(usize::from(status.as_u16() / 100) - 1) {
            counter.inc();
        }
        self.metrics.durations.observe(took.as_secs_f64());
    }
}

impl Drop for InHand<'_> {
    fn drop(&mut self) {
        if !self.is_answered {
            self.metrics.abandoned.inc();
        }
    }
}

impl Metrics {
    pub(super) fn begin(&self) -> InHand<'_> {
        InHand { metrics: self, is_answered: false }
    }

    pub(super) fn reached(&self, limit: Limit) {
        if let Some(counter) = self.counter(limit) {
            counter.inc();
        }
    }

    fn counter(&self, limit: Limit) -> Option<Counter> {
        let family = match limit.kind {
            Kind::Shed => &self.shed,
            Kind::TimedOut => &self.timed_out,
            Kind::Lasting => return None,
        };
        Some(family.get_or_create_owned(&[("limit", limit.name)]))
    }

    pub(super) fn register(&self, families: &mut Families) {
        for (name, help, family) in [
            ("responses", "Responses by class of status", &self.responses),
            ("shed", "Requests and connections turned away under load", &self.shed),
            ("timed_out", "Waits that ran out", &self.timed_out),
        ] {
            families.register(name, help, family.clone());
        }
        for (name, help, counter) in [
            ("abandoned", "Requests dropped because their client had gone", &self.abandoned),
            ("pages_rendered", "AgentDocs that were rendered", &self.pages_rendered),
        ] {
            families.register(name, help, counter.clone());
        }
        let help = "The time to the start of a response";
        families.register("response_seconds", help, self.durations.clone());
    }
}
