//! Answers in JSON, and the ones that refuse.

use agent_descriptor_checker::Report;
use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use crate::StoreError;

pub(super) const JSON: HeaderValue = HeaderValue::from_static("application/json; charset=utf-8");

/// The most findings that a refusal carries. `check` lists them all.
const MAX_FINDINGS: usize = 100;

pub(super) fn json_text(status: StatusCode, text: String) -> Response {
    (
        status,
        [
            (header::CONTENT_TYPE, JSON),
            (header::CACHE_CONTROL, HeaderValue::from_static("no-cache")),
        ],
        text,
    )
        .into_response()
}

pub(super) fn json_ok(value: &Value) -> Response {
    json_text(StatusCode::OK, value.to_string())
}

/// A refusal: `{"error": …}`, and whatever else helps the client.
#[derive(Debug)]
pub(super) struct Problem {
    status: StatusCode,
    body: Value,
}

impl Problem {
    pub(super) fn new(status: StatusCode, error: impl Into<String>) -> Self {
        Self { status, body: json!({"error": error.into()}) }
    }

    pub(super) fn not_found(error: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, error)
    }

    /// `limit` is the name of the flag that sets it.
    pub(super) fn over_limit(status: StatusCode, limit: &str, error: String) -> Self {
        Self::new(status, error).with("limit", limit)
    }

    pub(super) fn with(mut self, member: &str, value: impl Into<Value>) -> Self {
        self.body[member] = value.into();
        self
    }
}

impl From<Report> for Problem {
    fn from(mut report: Report) -> Self {
        let problem = Self::new(
            StatusCode::UNPROCESSABLE_ENTITY,
            format!("the Descriptor is refused: {report}"),
        );
        report.findings.sort_by_key(|finding| !finding.is_error());
        report.findings.truncate(MAX_FINDINGS);
        problem.with("ok", false).with("findings", json!(report.findings))
    }
}

/// The cause goes to the log, since it may name the database.
impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "the store failed");
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "the registry's store failed, so nothing is acknowledged",
        )
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = json_text(self.status, self.body.to_string());
        let extra = match self.status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Descriptor, Bearer")),
            StatusCode::TOO_MANY_REQUESTS if self.body["limit"] != "max-versions" => {
                Some((header::RETRY_AFTER, "1"))
            }
            _ => None,
        };
        response
            .headers_mut()
            .extend(extra.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
