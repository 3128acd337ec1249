//! Answers in JSON, and the ones that refuse.

use agent_descriptor_checker::Report;
use axum::{
    body::Body,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::limit::{Kind, Limit};
use crate::{index, store::StoreError};

pub(super) const JSON: HeaderValue = HeaderValue::from_static("application/json; charset=utf-8");

/// The most findings that a refusal carries. `check` lists them all.
const MAX_FINDINGS: usize = 100;
const MAX_FINDINGS_BYTES: usize = 64 << 10;

pub(super) fn json_text(status: StatusCode, text: impl Into<Body>) -> Response {
    (
        status,
        [
            (header::CONTENT_TYPE, JSON),
            (header::CACHE_CONTROL, HeaderValue::from_static("no-cache")),
        ],
        text.into(),
    )
        .into_response()
}

pub(super) fn json_ok(value: &Value) -> Response {
    json_text(StatusCode::OK, value.to_string())
}

/// A refusal: `{"error": …}`, and whatever else helps the client.
#[derive(Clone, Debug)]
pub(super) struct Problem {
    status: StatusCode,
    body: Value,
    limit: Option<Limit>,
}

impl Problem {
    pub(super) fn new(status: StatusCode, error: impl Into<String>) -> Self {
        Self { status, body: json!({"error": error.into()}), limit: None }
    }

    pub(super) fn not_found(error: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, error)
    }

    pub(super) fn bad_request(error: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error.to_string())
    }

    pub(super) fn over_limit(limit: Limit, error: impl Into<String>) -> Self {
        Self { limit: Some(limit), ..Self::new(limit.status, error).with("limit", limit.name) }
    }

    /// Says that a write was not confirmed, and not undone either.
    pub(super) fn uncertain(self) -> Self {
        let cause = self.message();
        let error = format!("the write may or may not be stored, and is safe to repeat: {cause}");
        self.with("error", error).with("uncertain", true)
    }

    pub(super) fn status(&self) -> StatusCode {
        self.status
    }

    pub(super) fn message(&self) -> &str {
        self.body["error"].as_str().unwrap_or_default()
    }

    /// A refusal that carries the first of a report's findings.
    pub(super) fn of_report(status: StatusCode, what: &str, mut report: Report) -> Self {
        let problem = Self::new(status, format!("{what} is refused: {report}"));
        report.findings.sort_by_key(|finding| !finding.is_error());
        let mut bytes = 0;
        let findings = report.findings.iter().take(MAX_FINDINGS).map(|finding| json!(finding));
        let findings = findings.take_while(|finding| {
            bytes += finding.to_string().len();
            bytes <= MAX_FINDINGS_BYTES
        });
        problem.with("ok", false).with("findings", findings.collect::<Value>())
    }

    pub(super) fn with(mut self, member: &str, value: impl Into<Value>) -> Self {
        self.body[member] = value.into();
        self
    }
}

impl From<Report> for Problem {
    fn from(report: Report) -> Self {
        Self::of_report(StatusCode::UNPROCESSABLE_ENTITY, "the Descriptor", report)
    }
}

/// The database's own words go only to the log, since they may name it.
impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        let unavailable = |error: String| Self::new(StatusCode::SERVICE_UNAVAILABLE, error);
        if let StoreError::Uncertain(cause) = error {
            return Self::from(*cause).uncertain();
        }
        tracing::error!(%error, "the store failed");
        match &error {
            StoreError::TimedOut { limit, .. } => {
                Self::over_limit(Limit::timed_out(limit), format!("the registry's store {error}"))
            }
            StoreError::DamagedRow(row) => unavailable(format!("in the registry's store, {error}"))
                .with("damaged", json!([row])),
            _ => unavailable("the registry's store failed, so nothing is acknowledged".into()),
        }
    }
}

impl From<index::Error> for Problem {
    fn from(error: index::Error) -> Self {
        tracing::error!(%error, "the index cannot be read");
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "the registry's index cannot be read")
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = json_text(self.status, self.body.to_string());
        let may_pass = match self.limit {
            Some(limit) => limit.kind != Kind::Lasting,
            None => {
                self.status == StatusCode::SERVICE_UNAVAILABLE && self.body["damaged"].is_null()
            }
        };
        if may_pass {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
        }
        if self.status == StatusCode::UNAUTHORIZED {
            let schemes = HeaderValue::from_static("Descriptor, Bearer");
            response.headers_mut().insert(header::WWW_AUTHENTICATE, schemes);
        }
        if let Some(limit) = self.limit {
            response.extensions_mut().insert(limit);
        }
        response
    }
}
