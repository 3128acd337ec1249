//! What each release promised, held against today's code. See the README before changing anything.
#![cfg(test)]

mod answers;
mod support;
mod v0_1_0;

/// Each release's folder, and the number of vectors that it has.
const RELEASES: [(&str, usize); 1] = [("v0_1_0", 549)];
