//! Work on a candidate's Descriptor.

use agent_descriptor_checker::{Conforming, Options, json};
use tokio::time::Instant;

use crate::{
    http::{problem::Problem, queue::Turn, state::Registry},
    store::{Candidate, Found, unless_damaged},
};

pub(super) enum Stored<T> {
    Read(T),
    /// An earlier release stored it, and `meets` would refuse it today. It is still served, under its handle.
    Refused {
        handle: Option<String>,
    },
    Damaged,
}

/// Checks the Descriptor, and runs `work` on it. A large one takes a heavy turn, and the others `turn`.
pub(super) async fn examine<T: Send + 'static>(
    registry: &Registry,
    turn: &mut Turn,
    candidate: Candidate,
    work: impl FnOnce(&Conforming) -> T + Send + 'static,
) -> Result<Stored<T>, Problem> {
    let mut heavy = None;
    let bytes = match (candidate.bytes, candidate.digest) {
        (Found::Bytes(bytes), _) => Some(bytes),
        (Found::TooLarge, Some(digest)) => {
            heavy = Some(registry.queues.heavy.turn(Instant::now()).await?);
            unless_damaged(registry.store.bytes(digest).await)?
        }
        _ => None,
    };
    let Some(bytes) = bytes else { return Ok(Stored::Damaged) };
    // The first edition admits all that a later one does.
    let check = move || match Conforming::check(&*bytes, &Options::new().with_max_bytes(usize::MAX))
    {
        Ok(descriptor) => Stored::Read(work(&descriptor)),
        Err(_) => Stored::Refused { handle: handle(&bytes) },
    };
    heavy.as_mut().unwrap_or(turn).run(check).await
}

fn handle(bytes: &[u8]) -> Option<String> {
    Some(json::parse_with_limit(bytes, usize::MAX).ok()?.get("subject")?.text("handle")?.into())
}
