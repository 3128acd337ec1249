//! Each bound on a wait, a queue or a size, by the name that a refusal and the metrics give it.

use axum::http::StatusCode;

use crate::store::Wait;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// There is too much to do just now.
    Shed,
    TimedOut,
    /// Asking again would not help.
    Lasting,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    /// That of the flag that sets it, if one does.
    pub(super) name: &'static str,
    pub(super) status: StatusCode,
    pub(super) kind: Kind,
}

impl Limit {
    const fn shed(name: &'static str) -> Self {
        Self { name, status: StatusCode::SERVICE_UNAVAILABLE, kind: Kind::Shed }
    }

    pub(super) const fn timed_out(name: &'static str) -> Self {
        Self { name, status: StatusCode::SERVICE_UNAVAILABLE, kind: Kind::TimedOut }
    }

    const fn lasting(name: &'static str, status: StatusCode) -> Self {
        Self { name, status, kind: Kind::Lasting }
    }

    pub(super) fn is_overload(self) -> bool {
        self.kind == Kind::Shed || self.name == QUEUE_TIMEOUT.name
    }

    const fn answering(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }
}

pub(super) const ALLOWED_SUBJECTS: Limit =
    Limit::lasting("allowed-subjects", StatusCode::FORBIDDEN);
pub(super) const BYTES: Limit = Limit::lasting("max-bytes", StatusCode::PAYLOAD_TOO_LARGE);
pub(super) const STORE_BYTES: Limit =
    Limit::lasting("max-store-bytes", StatusCode::PAYLOAD_TOO_LARGE);
pub(super) const SUBJECT_BYTES: Limit =
    Limit::lasting("max-subject-bytes", StatusCode::PAYLOAD_TOO_LARGE);
pub(super) const VERSIONS: Limit = Limit::lasting("max-versions", StatusCode::TOO_MANY_REQUESTS);
pub(super) const PAGE_BYTES: Limit =
    Limit::lasting("max-page-bytes", StatusCode::UNPROCESSABLE_ENTITY);

pub(super) const STATEMENT_BYTES: Limit =
    Limit::lasting("max-statement-bytes", StatusCode::PAYLOAD_TOO_LARGE);
pub(super) const REQUIREMENTS_BYTES: Limit =
    Limit::lasting("max-requirements-bytes", StatusCode::BAD_REQUEST);
pub(super) const SEARCH_BYTES: Limit = Limit::lasting("max-search-bytes", StatusCode::BAD_REQUEST);

pub(super) const RATE: Limit = Limit::shed("rate").answering(StatusCode::TOO_MANY_REQUESTS);
pub(super) const SUBSCRIBERS: Limit =
    Limit::shed("max-subscribers").answering(StatusCode::TOO_MANY_REQUESTS);
pub(super) const QUEUE: Limit = Limit::shed("max-queue");
pub(super) const UPLOAD_BYTES: Limit = Limit::shed("max-upload-bytes");
pub(super) const ANSWER_BYTES: Limit = Limit::shed("max-answer-bytes");
pub(super) const CONNECTIONS: Limit = Limit::shed("max-connections");
pub(super) const INDEX_WAIT: Limit = Limit::shed("index-wait");

pub(super) const REQUEST_TIMEOUT: Limit =
    Limit::timed_out("request-timeout").answering(StatusCode::REQUEST_TIMEOUT);
pub(super) const HEADER_TIMEOUT: Limit = Limit::timed_out("header-timeout");
pub(super) const SEND_TIMEOUT: Limit = Limit::timed_out("send-timeout");
pub(super) const QUEUE_TIMEOUT: Limit = Limit::timed_out("queue-timeout");
pub(super) const HEALTH_TIMEOUT: Limit = Limit::timed_out("health-timeout");

/// Those that the metrics count.
pub(super) fn counted() -> impl Iterator<Item = Limit> {
    let shed = [RATE, SUBSCRIBERS, QUEUE, UPLOAD_BYTES, ANSWER_BYTES, CONNECTIONS, INDEX_WAIT];
    let timed_out = [REQUEST_TIMEOUT, HEADER_TIMEOUT, SEND_TIMEOUT, QUEUE_TIMEOUT, HEALTH_TIMEOUT];
    shed.into_iter().chain(timed_out).chain(Wait::ALL.map(|wait| Limit::timed_out(wait.limit)))
}
