//! Tells a client that is sending from one that only drips.

use std::time::{Duration, Instant};

/// The time that one byte pays for. At this pace, 1 MiB takes about the 30 seconds that a request has.
const EACH_BYTE: Duration = Duration::from_micros(30);

/// The time up to which a client has kept pace, once it has sent so many more bytes. It is never in the
/// future, so a burst buys no later silence.
pub(super) fn kept_until(before: Instant, bytes: usize) -> Instant {
    Instant::now().min(before + EACH_BYTE * u32::try_from(bytes).unwrap_or(u32::MAX))
}
