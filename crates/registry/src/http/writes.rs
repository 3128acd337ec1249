//! The route that writes a version.

use agent_descriptor_checker::{
    json::Digest,
    signing::{PublicKey, write_proof_bytes},
};
use axum::{
    Extension,
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode, header},
};
use jiff::Timestamp;
use serde_json::json;

use super::{
    bars::refuse_if_barred,
    body,
    client::Client,
    gate::Committing,
    judge::judge,
    limit,
    problem::{Problem, json_ok},
    reads::{Answer, Segment, Shared, subject},
    state::Registry,
};
use crate::{
    config::Limits,
    store::{Addition, Entry, Kind, Quota, Unmet, unless_damaged},
};

pub(super) async fn put(
    State(registry): Shared,
    Segment(key): Segment,
    Extension(committing): Extension<Committing>,
    Extension(client): Extension<Client>,
    headers: HeaderMap,
    body: Body,
) -> Answer {
    let (subject, limits) = (subject(&key)?, &registry.config.limits);
    let bytes = body::read(&registry, client, body, (limit::BYTES, limits.max_bytes)).await?;
    let digest = Digest::of(&bytes);
    let claimed = authorize(&registry, subject, digest, &headers)?;

    let bars = registry.store.bars(subject).await?;
    refuse_if_barred(&bars, Some(digest))?;
    let head = registry.store.head(subject).await?;
    let sequence = head.map_or(1, |head| head.sequence + 1);
    if claimed.is_some_and(|claimed| claimed != sequence) {
        return Err(refusal(Unmet::Sequence, limits));
    }
    let acknowledge = |replaced: bool| {
        json_ok(&json!({"stored": true, "digest": digest.to_hex(), "replaced": replaced}))
    };
    let current = head.and_then(|head| head.digest);
    if current == Some(digest) {
        // The cache could hide that the row is damaged.
        if unless_damaged(registry.store.bytes(digest).await)?.is_none() {
            committing.begin();
            registry.store.mend(digest, bytes).await?;
            tracing::info!(%subject, %digest, "mended a version");
        }
        return Ok(acknowledge(false));
    }

    let agent_version = judge(&registry, subject, current, bytes.clone()).await?;
    // A damaged sequence may be far too high.
    if sequence > limits.max_versions
        && registry.store.count_versions(subject).await? >= limits.max_versions
    {
        let error =
            format!("the subject has reached the limit of {} versions", limits.max_versions);
        return Err(Problem::over_limit(limit::VERSIONS, error));
    }
    let entry =
        Entry { kind: Kind::Version, subject, sequence, digest, stored_at: Timestamp::now() };
    let addition = Addition { entry, agent_version, bytes, bars: Some(bars.count) };
    committing.begin();
    let appended = registry.store.append(addition, quota(limits)).await?;
    appended.map_err(|unmet| refusal(unmet, limits))?;
    tracing::info!(%subject, %digest, sequence, "stored a version");
    registry.feed.nudge();
    Ok(acknowledge(head.is_some()))
}

pub(super) fn quota(limits: &Limits) -> Quota {
    Quota { store: limits.max_store_bytes, subject: limits.max_subject_bytes }
}

pub(super) fn refuse_unless_allowed(
    registry: &Registry,
    subject: PublicKey,
) -> Result<(), Problem> {
    match &registry.config.allowed_subjects {
        Some(allowed) if !allowed.contains(&subject) => Err(Problem::over_limit(
            limit::ALLOWED_SUBJECTS,
            "the subject is not among this registry's allowed subjects",
        )),
        _ => Ok(()),
    }
}

pub(super) fn refusal(unmet: Unmet, limits: &Limits) -> Problem {
    match unmet {
        Unmet::Sequence | Unmet::Trial => Problem::new(
            StatusCode::CONFLICT,
            "the sequence is not one more than the length of the subject's history",
        ),
        Unmet::StoreFull => Problem::over_limit(
            limit::STORE_BYTES,
            format!("the store has reached its limit of {} bytes", limits.max_store_bytes),
        ),
        Unmet::SubjectFull => Problem::over_limit(
            limit::SUBJECT_BYTES,
            format!("the subject has reached its limit of {} bytes", limits.max_subject_bytes),
        ),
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
    refuse_unless_allowed(registry, subject)?;
    sequence
        .map(|number| {
            number.ok_or_else(|| {
                Problem::new(StatusCode::BAD_REQUEST, "`x-descriptor-sequence` is not a number")
            })
        })
        .transpose()
}
