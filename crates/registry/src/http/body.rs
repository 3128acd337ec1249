//! A request's body, within its size limit and the memory for uploads.

use agent_descriptor_checker::redact;
use axum::{
    body::{Body, Bytes, HttpBody},
    http::StatusCode,
};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;

use super::{client::Client, limit::Limit, problem::Problem, state::Registry};

/// How far past the size limit a body is still read.
const DRAINED_BYTES: usize = 1 << 20;

/// A client that is still sending never hears a refusal. So a body that is refused is still read, and
/// thrown away, unless it is far too large.
pub(super) async fn read(
    registry: &Registry,
    client: Client,
    mut body: Body,
    (limit, max_bytes): (Limit, usize),
) -> Result<Bytes, Problem> {
    let too_large = || {
        let error = format!("the body is over the size limit of {max_bytes} bytes");
        Problem::over_limit(limit, error)
    };
    let most_read = max_bytes.saturating_add(DRAINED_BYTES);
    if body.size_hint().lower() > most_read as u64 {
        return Err(too_large());
    }
    let (mut upload, mut length) = (Ok(registry.uploads.begin(client)), 0);
    while let Some(frame) = body.frame().await {
        let cut = |_| Problem::new(StatusCode::BAD_REQUEST, "the body did not arrive whole");
        let Ok(data) = frame.map_err(cut)?.into_data() else { continue };
        length += data.len();
        if length > most_read {
            return Err(too_large());
        }
        upload = if length > max_bytes {
            Err(too_large())
        } else {
            upload.and_then(|upload| upload.and(&data))
        };
    }
    upload?.finish()
}

/// A body in JSON, after any byte order mark. The error quotes none of it but what could not be read.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T, Problem> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).map_err(
        |error| {
            Problem::bad_request(format!("the body is not {what}: {}", redact(&error.to_string())))
        },
    )
}
