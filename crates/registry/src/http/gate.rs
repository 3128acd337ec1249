//! What happens to every request, whatever its route: the rate, the time limit, CORS and the log.

use std::{
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use axum::{
    Router,
    body::{self, HttpBody},
    http::{HeaderValue, Method, Request, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use hyper::body::Incoming;
use tower_service::Service;

use super::{
    client::{self, Client},
    directory::ard,
    limit::{self, Limit},
    problem::Problem,
    reads,
    state::Registry,
};

/// An answer this small goes straight into the system's buffers.
const SMALL_ANSWER_BYTES: u64 = 4096;

/// Whether a write has been handed to the store, which may commit it after the request has timed out.
#[derive(Clone, Default)]
pub(super) struct Committing(Arc<AtomicBool>);

impl Committing {
    pub(super) fn begin(&self) {
        self.0.store(true, Relaxed);
    }
}

pub(super) async fn answer(
    registry: &Registry,
    router: &Router,
    peer: IpAddr,
    request: Request<Incoming>,
) -> Response {
    let (started, limits) = (Instant::now(), &registry.config.limits);
    let address = client::address(request.headers(), &registry.config, peer);
    let client = Client::new(address, limits.limit_loopback);
    let in_hand = registry.metrics.begin();
    let method = request.method().clone();

    let mut response = if client != Client::Exempt
        && registry.rates.count(client, started) > limits.rate
    {
        let error = format!("over the rate limit of {} requests a second", limits.rate);
        refusal(request.uri())(Problem::over_limit(limit::RATE, error))
    } else if method == Method::OPTIONS {
        let headers = [
            (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD, POST, PUT"),
            (
                header::ACCESS_CONTROL_ALLOW_HEADERS,
                "authorization, content-type, if-none-match, last-event-id, x-descriptor-sequence, \
                 mcp-method, mcp-name, mcp-protocol-version",
            ),
        ];
        (StatusCode::NO_CONTENT, headers).into_response()
    } else if let Some(response) = reads::from_memory(registry, &request) {
        response
    } else {
        Box::pin(route(registry, router.clone(), client, request)).await
    };
    let is_large = response.body().size_hint().lower() > SMALL_ANSWER_BYTES;
    if is_large && client != Client::Exempt && response.status().is_success() {
        response = within_share(registry, client, response).await.into_response();
    }

    // Everything served is public, and no write rests on a cookie, so any origin may call.
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(
        header::ACCESS_CONTROL_EXPOSE_HEADERS,
        HeaderValue::from_static("etag, x-descriptor-digest, retry-after"),
    );
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));

    let (status, took) = (response.status(), started.elapsed());
    in_hand.answered(status, took);
    let limit = response.extensions().get::<Limit>().copied();
    if let Some(limit) = limit {
        registry.metrics.reached(limit);
    }
    // Overload is counted, and would flood the log.
    let is_overload =
        status == StatusCode::TOO_MANY_REQUESTS || limit.is_some_and(Limit::is_overload);
    // No path or header is logged: a client may have put a secret in either.
    if (method == Method::PUT || status.is_server_error()) && !is_overload {
        tracing::info!(client = %address, %method, status = status.as_u16(), seconds = took.as_secs_f64(), "answered");
    }
    response
}

/// ARD has a form of its own for errors.
fn refusal(uri: &Uri) -> fn(Problem) -> Response {
    if uri.path().starts_with("/ard/") { ard::refusal } else { Problem::into_response }
}

/// Counts an answer against its client until it is sent, so that one who does not read stops only itself.
async fn within_share(registry: &Registry, client: Client, response: Response) -> reads::Answer {
    let (head, body) = response.into_parts();
    let bytes = body::to_bytes(body, usize::MAX).await.map_err(|_| {
        Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "the answer cannot be written")
    })?;
    let held = registry.unsent.take(client, bytes.len()).ok_or_else(|| {
        let error = "your unread answers hold your share of the memory for answers; try again";
        Problem::over_limit(limit::ANSWER_BYTES, error)
    })?;
    Ok(Response::from_parts(head, held.along_with(bytes).into()))
}

async fn route(
    registry: &Registry,
    mut router: Router,
    client: Client,
    mut request: Request<Incoming>,
) -> Response {
    request.extensions_mut().insert(client);
    let committing = (request.method() == Method::PUT).then(Committing::default);
    if let Some(committing) = &committing {
        request.extensions_mut().insert(committing.clone());
    }
    let refuse = refusal(request.uri());
    let time_limit = registry.config.limits.request_timeout;
    if let Ok(Ok(response)) = tokio::time::timeout(time_limit, router.call(request)).await {
        return response;
    }
    let error = format!("the request took over {} seconds", time_limit.as_secs());
    let problem = Problem::over_limit(limit::REQUEST_TIMEOUT, error);
    let is_uncertain = committing.is_some_and(|committing| committing.0.load(Relaxed));
    refuse(if is_uncertain { problem.uncertain() } else { problem })
}
