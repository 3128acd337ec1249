//! Two versions of a Descriptor, side by side.

mod announced;
mod bounds;
mod breaking;
mod by_schema;
mod by_table;
mod changes;
mod draft;
mod kinds;
mod moves;
mod notices;
mod pairing;
mod signature;
mod slot;
mod unknown;
mod weakening;

use agent_descriptor_checker::{
    Binding, Conforming, Finding, Severity, Succession,
    json::{self, Digest, Pointer},
    signing::PublicKey,
    warning::SUCCESSOR_IS_DRAFT,
};
use agent_descriptor_model::Descriptor;
pub use changes::Change;
use moves::{Side, table};
pub use notices::{BREAKING, SCHEMA_UNDECIDED};
use notices::{Effect, Notices};
use schemars::JsonSchema;
use serde::Serialize;
pub use signature::SIGNATURE_LOST;

use crate::Decision;

/// How two versions are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DiffOptions {
    /// The rules by which the new may succeed the old.
    pub succession: Succession,
    /// Whether a breaking change is an error.
    pub deny_breaking: bool,
    /// Whether a break stays a warning when `agent_version` announces it: by a higher major version, a
    /// higher minor one under 0.x, or a higher leading number where the versions are not semantic.
    pub allow_major: bool,
}

impl DiffOptions {
    /// Whether a break between these two versions is an error.
    pub fn denies_a_break(&self, old: &Conforming, new: &Conforming) -> bool {
        let is_announced = announced::announces_a_break(old.agent_version(), new.agent_version());
        self.deny_breaking && !(self.allow_major && is_announced)
    }
}

/// How a new version differs from an old one.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a verdict of its own in the JSON")]
pub struct Diff {
    /// The old version's digest. The report has the new one's.
    #[schemars(with = "String")]
    pub old_digest: Digest,
    /// Whether the new version may replace the old.
    pub may_succeed: bool,
    /// Whether the old version is signed, and the new one names a subject and is not. It then may not succeed.
    pub signature_lost: bool,
    /// Whether any change may break a caller.
    pub breaking: bool,
    /// Whether any declaration is weaker.
    pub weakened: bool,
    /// The changed members that are unknown or cannot be read, and the schemas that could not be compared.
    /// While there are any, `false` in the two members above means only "none that is known". What is gone
    /// has its pointer in the old version.
    #[schemars(with = "Vec<String>")]
    pub unjudged: Vec<Pointer>,
    /// The changed members that are known, and that only a person can judge: a price, say.
    #[schemars(with = "Vec<String>")]
    pub to_review: Vec<Pointer>,
    /// Everything that differs, apart from layout, order and signatures.
    pub changes: Vec<Change>,
}

/// Compares two versions. Findings are placed in `new`, with the related place in `old`.
///
/// Against a bound version, a draft's silence on what binding adds is no change.
pub fn diff(old: &Conforming, new: &Conforming, options: DiffOptions) -> Decision<Diff> {
    diff_as_bound(old, new, None, Binding::default(), options)
}

/// As [`diff`], for whoever knows how the draft `new` will be bound. `key` and `binding` count only
/// when it is a draft and `old` is bound.
pub fn diff_as_bound(
    old: &Conforming,
    new: &Conforming,
    key: Option<PublicKey>,
    binding: Binding<'_>,
    options: DiffOptions,
) -> Decision<Diff> {
    let (before, after) = (old.document(), new.document());
    let mut notices = Notices::new(&before, &after, options.denies_a_break(old, new));
    let read = [old, new].map(|version| json::to_node(version.descriptor()).ok());
    let was = Side { read: read[0].as_ref(), written: Some(before.root()) };
    let is = Side { read: read[1].as_ref(), written: Some(after.root()) };
    let table = table::of::<Descriptor>();
    let awaits_binding =
        new.descriptor().subject.is_absent() && !old.descriptor().subject.is_absent();
    let bound = [(is.read, was.read), (is.written, was.written)].map(|(draft, old)| {
        Some(draft::as_bound(draft.filter(|_| awaits_binding)?, old?, binding))
    });
    let will_be =
        Side { read: bound[0].as_ref().or(is.read), written: bound[1].as_ref().or(is.written) };
    let new_root = will_be.written.unwrap_or(after.root());
    by_table::compare(&mut notices, table, was, will_be);
    bounds::compare(&mut notices, old.descriptor(), new.descriptor());
    breaking::compare(&mut notices, old.descriptor(), new.descriptor());
    kinds::compare(&mut notices, old.descriptor(), new.descriptor());
    by_schema::compare(&mut notices, old.descriptor(), new.descriptor());
    weakening::compare(&mut notices, old.descriptor(), new.descriptor());
    let mut unjudged = unknown::between(table, was, is);
    unjudged.retain(|change| {
        let member = change.pointer.steps().next().unwrap_or_default();
        let is_left_to_binding = after.root().get(&member).is_none()
            && new_root.get(&member).is_some_and(|value| before.root().get(&member) == Some(value));
        !is_left_to_binding
    });
    for change in &unjudged {
        notices.cannot_judge(change);
    }
    let (breaking, weakened) =
        (notices.count(Effect::Breaks) > 0, notices.count(Effect::Weakens) > 0);

    let mut all = options.succession.check(old, new);
    if awaits_binding {
        // To compare a draft with what is published is the usual thing, and no fault.
        for finding in all.iter_mut().filter(|finding| *finding.rule == SUCCESSOR_IS_DRAFT) {
            finding.severity = Severity::Note;
        }
        all.extend(draft::check_subject((old, new), key, binding, options.succession));
    }
    let lost = signature::lost(old, new);
    let signature_lost = lost.is_some();
    let may_succeed = !signature_lost && !all.iter().any(Finding::is_decisive);
    all.splice(..0, lost);
    let undecided = notices.undecided().to_vec();
    let (findings, to_review) = notices.finish();
    all.extend(findings);
    let diff = Diff {
        old_digest: old.digest(),
        may_succeed,
        signature_lost,
        breaking,
        weakened,
        unjudged: unjudged.into_iter().map(|change| change.pointer).chain(undecided).collect(),
        to_review,
        changes: changes::between(before.root(), new_root),
    };
    Decision { report: new.report_with(all).with_details(&diff), answer: Some(diff) }
}
