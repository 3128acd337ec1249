//! What happens to every request, whatever its route: the rate, the time limit, CORS and the log.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::{
    Router,
    http::{HeaderMap, HeaderValue, Method, Request, StatusCode, header},
    response::{IntoResponse, Response},
};
use hyper::body::Incoming;
use tower_service::Service;

use super::{Registry, problem::Problem};

/// Each client's requests in the current second. It is emptied every second, which bounds its size.
#[derive(Default)]
pub(super) struct Rates(Mutex<(Option<Instant>, HashMap<IpAddr, u32>)>);

impl Rates {
    fn count(&self, client: IpAddr, now: Instant) -> u32 {
        let (since, counts) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if since.is_none_or(|since| now.duration_since(since) >= Duration::from_secs(1)) {
            (*since, *counts) = (Some(now), HashMap::new());
        }
        // One customer holds a whole /64.
        let client = if let IpAddr::V6(address) = client {
            Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()
        } else {
            client
        };
        let count = counts.entry(client).or_default();
        *count = count.saturating_add(1);
        *count
    }
}

/// A proxy appends the address that it saw, so only the last entry is not the client's own word.
fn forwarded(headers: &HeaderMap, name: &str) -> Option<IpAddr> {
    headers.get_all(name).iter().next_back()?.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
}

pub(super) async fn answer(
    registry: &Registry,
    mut router: Router,
    peer: IpAddr,
    request: Request<Incoming>,
) -> Response {
    let (started, limits) = (Instant::now(), &registry.config.limits);
    let client = registry
        .config
        .client_header
        .as_deref()
        .and_then(|name| forwarded(request.headers(), name))
        .unwrap_or(peer)
        .to_canonical();
    let method = request.method().clone();

    let mut response = if (limits.limit_loopback || !client.is_loopback())
        && registry.rates.count(client, started) > limits.rate
    {
        let error = format!("over the rate limit of {} requests a second", limits.rate);
        Problem::over_limit(StatusCode::TOO_MANY_REQUESTS, "rate", error).into_response()
    } else if method == Method::OPTIONS {
        let headers = [
            (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD, PUT"),
            (
                header::ACCESS_CONTROL_ALLOW_HEADERS,
                "authorization, content-type, if-none-match, last-event-id, x-descriptor-sequence",
            ),
        ];
        (StatusCode::NO_CONTENT, headers).into_response()
    } else if let Ok(Ok(response)) =
        tokio::time::timeout(limits.request_timeout, router.call(request)).await
    {
        response
    } else {
        let error = format!("the request took over {} seconds", limits.request_timeout.as_secs());
        Problem::over_limit(StatusCode::REQUEST_TIMEOUT, "request-timeout", error).into_response()
    };

    // Everything served is public, and no write rests on a cookie, so any origin may call.
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(
        header::ACCESS_CONTROL_EXPOSE_HEADERS,
        HeaderValue::from_static("etag, x-descriptor-digest"),
    );
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));

    let (status, took) = (response.status(), started.elapsed());
    registry.metrics.record(status, took);
    // No path or header is logged: a client may have put a secret in either.
    if method == Method::PUT && status != StatusCode::TOO_MANY_REQUESTS || status.is_server_error()
    {
        tracing::info!(%client, %method, status = status.as_u16(), seconds = took.as_secs_f64(), "answered");
    }
    response
}
