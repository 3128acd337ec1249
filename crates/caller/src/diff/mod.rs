//! Two versions of a Descriptor, side by side.

mod breaking;
mod by_table;
mod changes;
mod moves;
mod notices;
mod pairing;
mod weakening;

use agent_descriptor_checker::{Conforming, Finding, Succession, json::Digest};
pub use changes::Change;
pub use notices::BREAKING;
use notices::{Effect, Notices};
use serde::Serialize;

use crate::Decision;

/// How two versions are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DiffOptions {
    /// The rules by which the new may succeed the old.
    pub succession: Succession,
    /// Whether a breaking change is an error.
    pub deny_breaking: bool,
}

/// How a new version differs from an old one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The old version's digest. The report has the new one's.
    pub old_digest: Digest,
    /// Whether the new version may replace the old.
    pub may_succeed: bool,
    /// Whether any change may break a caller.
    pub breaking: bool,
    /// Whether any declaration is weaker.
    pub weakened: bool,
    /// Everything that differs, apart from layout, order and signatures.
    pub changes: Vec<Change>,
}

/// Compares two versions. Findings are placed in `new`, with the related place in `old`.
pub fn diff(old: &Conforming, new: &Conforming, options: DiffOptions) -> Decision<Diff> {
    let (before, after) = (old.document(), new.document());
    let mut notices = Notices::new(&before, &after, options.deny_breaking);
    by_table::compare(&mut notices, [(old, &before), (new, &after)]);
    breaking::compare(&mut notices, old.descriptor(), new.descriptor());
    weakening::compare(&mut notices, old.descriptor(), new.descriptor());
    let (breaking, weakened) =
        (notices.count(Effect::Breaks) > 0, notices.count(Effect::Weakens) > 0);

    let mut all = options.succession.check(old, new);
    let may_succeed = !all.iter().any(Finding::is_decisive);
    all.extend(notices.finish());
    let diff = Diff {
        old_digest: old.digest(),
        may_succeed,
        breaking,
        weakened,
        changes: changes::between(before.root(), after.root()),
    };
    Decision { report: new.report_with(all).with_details(&diff), answer: Some(diff) }
}
