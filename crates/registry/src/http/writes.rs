//! The one route that writes.

use std::sync::Arc;

use agent_descriptor_checker::{
    Bound, Conforming, Options, Pins, Report, Succession,
    json::Digest,
    signing::{PublicKey, write_proof_bytes},
};
use axum::{
    body::{Body, Bytes, HttpBody},
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header},
    response::Response,
};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use jiff::Timestamp;
use serde_json::json;

use super::{
    Registry,
    problem::{Problem, json_ok},
    reads::subject,
};
use crate::store::{Addition, Entry, Head, Unmet};

/// How far past the size limit a body is still read.
const DRAINED_BYTES: usize = 1 << 20;

/// Runs work whose time grows with a document, so that it does not hold up reads.
pub(super) async fn off_the_runtime<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Report> + Send + 'static,
) -> Result<T, Problem> {
    let done = tokio::task::spawn_blocking(work).await;
    Ok(done
        .map_err(|_| Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "the work was cut short"))??)
}

pub(super) async fn put(
    State(registry): State<Arc<Registry>>,
    Path(key): Path<String>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Problem> {
    let (subject, limits) = (subject(&key)?, &registry.config.limits);
    let bytes = read_body(body, limits.max_bytes).await?;
    let digest = Digest::of(&bytes);
    let claimed = authorize(&registry, subject, digest, &headers)?;

    let head = registry.store.head(subject).await?;
    let sequence = head.map_or(1, |head| head.sequence + 1);
    let stale = || {
        Problem::new(
            StatusCode::CONFLICT,
            "the sequence is not one more than the length of the subject's history",
        )
    };
    if claimed.is_some_and(|claimed| claimed != sequence) {
        return Err(stale());
    }
    let acknowledge = |replaced: bool| {
        json_ok(&json!({"stored": true, "digest": digest.to_hex(), "replaced": replaced}))
    };
    if head.is_some_and(|head| head.digest == digest) {
        return Ok(acknowledge(false));
    }

    let descriptor = judge(&registry, subject, head, bytes).await?;
    if sequence > limits.max_versions {
        let error =
            format!("the subject has reached the limit of {} versions", limits.max_versions);
        return Err(Problem::over_limit(StatusCode::TOO_MANY_REQUESTS, "max-versions", error));
    }
    let entry = Entry { subject, sequence, digest, stored_at: Timestamp::now() };
    let addition = Addition {
        entry,
        agent_version: descriptor.agent_version().into(),
        bytes: descriptor.bytes().into(),
    };
    match registry.store.append(vec![addition], limits.max_store_bytes).await? {
        Ok(()) => {
            tracing::info!(%subject, %digest, sequence, "stored a version");
            registry.feed.nudge();
            Ok(acknowledge(head.is_some()))
        }
        Err(Unmet::Sequence) => Err(stale()),
        Err(Unmet::Full) => {
            let error =
                format!("the store has reached its limit of {} bytes", limits.max_store_bytes);
            Err(Problem::over_limit(StatusCode::PAYLOAD_TOO_LARGE, "max-store-bytes", error))
        }
    }
}

async fn read_body(body: Body, max_bytes: usize) -> Result<Bytes, Problem> {
    let too_large = || {
        Problem::over_limit(
            StatusCode::PAYLOAD_TOO_LARGE,
            "max-bytes",
            format!("the body is over the size limit of {max_bytes} bytes"),
        )
    };
    // A client that is still sending never hears the refusal, so a body not far over is read to its end.
    let most_read = max_bytes.saturating_add(DRAINED_BYTES);
    if body.size_hint().lower() > most_read as u64 {
        return Err(too_large());
    }
    match Limited::new(body, most_read).collect().await.map(http_body_util::Collected::to_bytes) {
        Ok(bytes) if bytes.len() <= max_bytes => Ok(bytes),
        Err(error) if !error.is::<LengthLimitError>() => {
            Err(Problem::new(StatusCode::BAD_REQUEST, "the body did not arrive whole"))
        }
        _ => Err(too_large()),
    }
}

/// Returns the sequence that the writer claims. A platform need not claim one.
fn authorize(
    registry: &Registry,
    subject: PublicKey,
    digest: Digest,
    headers: &HeaderMap,
) -> Result<Option<u64>, Problem> {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let refuse = |error: String| Err(Problem::new(StatusCode::UNAUTHORIZED, error));
    let sequence = text("x-descriptor-sequence").map(|number| number.parse::<u64>().ok());
    let (scheme, credential) = text(header::AUTHORIZATION.as_str())
        .and_then(|value| value.split_once(' '))
        .unwrap_or_default();

    if scheme.eq_ignore_ascii_case("bearer") {
        // Every token is tried, so that the time says nothing of which came close.
        if !registry
            .config
            .tokens
            .iter()
            .fold(false, |any, token| any | token.writes_for(credential.trim(), &subject))
        {
            return refuse("the token does not write for this subject".into());
        }
    } else {
        let Some(sequence) =
            sequence.flatten().filter(|_| scheme.eq_ignore_ascii_case("descriptor"))
        else {
            return refuse(
                "a write needs `authorization: Descriptor <signature>` and `x-descriptor-sequence`"
                    .into(),
            );
        };
        let message = write_proof_bytes(&registry.origin, &subject, &digest, sequence);
        if !credential.trim().parse().is_ok_and(|signature| subject.verifies(&message, &signature))
        {
            return refuse(format!(
                "the proof is not the subject's signature over these bytes, this sequence and the origin {}",
                registry.origin
            ));
        }
    }
    if registry.config.allowed_subjects.as_ref().is_some_and(|allowed| !allowed.contains(&subject))
    {
        return Err(Problem::over_limit(
            StatusCode::FORBIDDEN,
            "allowed-subjects",
            "the subject is not among this registry's allowed subjects".into(),
        ));
    }
    sequence
        .map(|number| {
            number.ok_or_else(|| {
                Problem::new(StatusCode::BAD_REQUEST, "`x-descriptor-sequence` is not a number")
            })
        })
        .transpose()
}

/// The Descriptor, if it conforms, is this subject's, and may succeed what is stored.
async fn judge(
    registry: &Registry,
    subject: PublicKey,
    head: Option<Head>,
    bytes: Bytes,
) -> Result<Bound, Problem> {
    let options = Options::new()
        .with_edition(registry.config.edition)
        .with_max_bytes(registry.config.limits.max_bytes);
    let descriptor = off_the_runtime(move || {
        let descriptor = Bound::check(bytes, &options)?;
        let mismatches = Pins::new(None, Some(subject)).check(descriptor.bytes());
        if mismatches.is_empty() { Ok(descriptor) } else { Err(mismatches.into()) }
    })
    .await?;
    let Some(head) = head else { return Ok(descriptor) };

    let current = registry.bytes(head.digest).await?;
    let same_version =
        match registry.store.first_of_version(subject, descriptor.agent_version()).await? {
            Some(digest) => registry.bytes(digest).await?,
            None => None,
        };
    let succession = Succession::new().allow_handle_change(registry.config.allow_handle_change);
    off_the_runtime(move || {
        // What is stored is read under the first edition, which admits all that a later one does.
        // A version that today's rules refuse is still served, and must not stop its holder from mending it.
        let earlier = |bytes: Option<Bytes>| Conforming::accepted_earlier(bytes?).ok();
        let (current, same_version) = (earlier(current), earlier(same_version));
        let findings = current.as_ref().or(same_version.as_ref()).map(|current| {
            succession.check_with_history(current, same_version.as_ref(), &descriptor)
        });
        let report = Report::from(findings.unwrap_or_default());
        if report.conforms() { Ok(descriptor) } else { Err(report) }
    })
    .await
}
