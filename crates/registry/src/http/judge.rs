//! Whether a new version may be stored.

use agent_descriptor_checker::{
    Bound, Conforming, Options, Pins, Report, Succession, json::Digest, signing::PublicKey,
};
use axum::body::Bytes;
use tokio::time::Instant;

use super::{problem::Problem, queue::LIGHT_BYTES, state::Registry};
use crate::store::unless_damaged;

/// The Descriptor's `agent_version`, if it conforms, is this subject's, and may succeed what is stored.
pub(super) async fn judge(
    registry: &Registry,
    subject: PublicKey,
    current: Option<Digest>,
    bytes: Bytes,
) -> Result<String, Problem> {
    let (config, store, size) = (&registry.config, &registry.store, bytes.len());
    let options =
        Options::new().with_edition(config.edition).with_max_bytes(config.limits.max_bytes);
    let mut turn = registry.queues.for_size(size).turn(Instant::now()).await?;
    let descriptor = turn.run(move || check(bytes, subject, &options)).await??;
    let agent_version = descriptor.agent_version().to_owned();

    // A damaged version is passed over, or its subject could never publish again.
    let same_version = store.first_of_version(subject, &agent_version).await?;
    let earlier = [current, same_version.filter(|same| Some(*same) != current)];
    if earlier == [None; 2] {
        return Ok(agent_version);
    }
    if size <= LIGHT_BYTES && is_any_heavy(registry, earlier).await? {
        drop(turn);
        turn = registry.queues.heavy.turn(Instant::now()).await?;
    }
    let load = async |digest| match digest {
        Some(digest) => unless_damaged(store.bytes(digest).await),
        None => Ok(None),
    };
    let (current, other) = (load(earlier[0]).await?, load(earlier[1]).await?);
    let is_same_as_current = same_version == earlier[0];

    let succession = Succession::new().allow_handle_change(config.allow_handle_change);
    turn.run(move || {
        let (current, other) = (current.and_then(read_stored), other.and_then(read_stored));
        let same_version = if is_same_as_current { current.as_ref() } else { other.as_ref() };
        let findings = (current.as_ref().or(same_version))
            .map(|current| succession.check_with_history(current, same_version, &descriptor));
        let report = Report::from(findings.unwrap_or_default());
        if report.conforms() { Ok(agent_version) } else { Err(report.into()) }
    })
    .await?
}

fn check(bytes: Bytes, subject: PublicKey, options: &Options) -> Result<Bound, Problem> {
    let descriptor = Bound::check(bytes, options)?;
    let mismatches = Pins::new(None, Some(subject)).check(descriptor.bytes());
    if mismatches.is_empty() { Ok(descriptor) } else { Err(Report::from(mismatches).into()) }
}

async fn is_any_heavy(registry: &Registry, digests: [Option<Digest>; 2]) -> Result<bool, Problem> {
    for digest in digests.into_iter().flatten() {
        if registry.store.size(digest).await? > LIGHT_BYTES {
            return Ok(true);
        }
    }
    Ok(false)
}

/// What is stored is read under the first edition, which admits all that a later one does. A version
/// that today's rules refuse is still served, and must not stop its holder from mending it.
fn read_stored(bytes: Vec<u8>) -> Option<Conforming> {
    Conforming::accepted_earlier(bytes).ok()
}
