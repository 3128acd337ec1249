//! Two versions of a Descriptor, side by side.

mod breaking;
mod changes;
mod weakening;

use std::collections::HashMap;

use agent_descriptor_checker::{
    __declare_rules as declare_rules,
    __private::{Document, Findings},
    Conforming, Rule, Severity, Succession,
    json::Digest,
};
use agent_descriptor_model::{List, Stated};
pub use changes::Change;
use serde::Serialize;

use crate::Decision;

declare_rules! {
    /// A request that fitted the old version may fail against the new, or get something else back.
    ///
    /// An offering, input, output or setting is gone, an input became required, a kind changed, or a limit or a
    /// setting narrowed. It is an error under `--deny-breaking`.
    ///
    /// Example: an output whose kind went from `text/csv` to `application/json`.
    ///
    /// Use instead: a new output beside the old one, until callers have moved.
    BREAKING("breaking-change", Warning, "6.5") => "keep the old behaviour beside the new, or tell callers before publishing";

    /// The new version promises less, or reaches further.
    ///
    /// A promise or claim is dropped, retention is longer, or there is a new processor, jurisdiction, region,
    /// system, access level or credential need. A buyer's requirements may no longer be met.
    ///
    /// Example: a retention that went from 30 days to 90.
    ///
    /// Use instead: the same change, announced to buyers.
    WEAKENED("declaration-weakened", Warning, "6.9") => "check it against what buyers rely on";
}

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
    let mut findings = Findings::new(&after);
    let mut notice = |rule, severity, compare: fn(&mut Notices<'_, '_>, _, _)| {
        let mut notices =
            Notices { before: &before, findings: &mut findings, rule, severity, any: false };
        compare(&mut notices, old.descriptor(), new.descriptor());
        notices.any
    };
    let breaking = notice(
        &BREAKING,
        if options.deny_breaking { Severity::Error } else { Severity::Warning },
        breaking::compare,
    );
    let weakened = notice(&WEAKENED, Severity::Warning, weakening::compare);

    let mut all = options.succession.check(old, new);
    let may_succeed = all.iter().all(|finding| !finding.is_error());
    all.extend(findings.finish());
    let diff = Diff {
        old_digest: old.digest(),
        may_succeed,
        breaking,
        weakened,
        changes: changes::between(before.root(), after.root()),
    };
    Decision { report: new.report_with(all).with_details(&diff), answer: Some(diff) }
}

/// Collects the findings of one rule.
struct Notices<'n, 'd> {
    before: &'n Document<'n>,
    findings: &'n mut Findings<'d>,
    rule: &'static Rule,
    severity: Severity,
    any: bool,
}

impl Notices<'_, '_> {
    /// Reports on `member` of the thing at `at`.
    fn add(&mut self, at: &At, member: &str, message: impl std::fmt::Display) {
        let [old, new] = [&at.old, &at.new].map(|parent| format!("{parent}{member}"));
        self.findings
            .report_as(self.severity, self.rule, &new, message)
            .related(self.before.place(&old));
        self.any = true;
    }
}

/// The pointers to one thing in each version. Where a version lacks it, to the list that would hold it.
#[derive(Default)]
struct At {
    old: String,
    new: String,
}

impl At {
    fn member(&self, member: &str) -> Self {
        Self { old: format!("{}{member}", self.old), new: format!("{}{member}", self.new) }
    }
}

/// The entries of two lists, matched by key: first each old one, then each that is only new.
fn matched<'l, T>(
    at: &At,
    old: &'l Stated<List<T>>,
    new: &'l Stated<List<T>>,
    key: fn(&T) -> &str,
) -> Vec<(At, Option<&'l T>, Option<&'l T>)> {
    let mut unmatched: HashMap<_, _> =
        new.indexed().map(|(index, entry)| (key(entry), (index, entry))).collect();
    let pointer = |list: &str, index: Option<usize>| {
        index.map_or_else(|| list.to_owned(), |index| format!("{list}/{index}"))
    };
    let at = |old, new| At { old: pointer(&at.old, old), new: pointer(&at.new, new) };
    let mut pairs = Vec::new();
    for (index, was) in old.indexed() {
        let (new_index, is) = unmatched.remove(key(was)).unzip();
        pairs.push((at(Some(index), new_index), Some(was), is));
    }
    let added = new.indexed().filter(|(_, entry)| unmatched.contains_key(key(entry)));
    pairs.extend(added.map(|(index, is)| (at(None, Some(index)), None, Some(is))));
    pairs
}

/// The keys of `list` that `other` lacks.
fn only_in<'l, T>(
    list: &'l Stated<List<T>>,
    other: &Stated<List<T>>,
    key: fn(&T) -> &str,
) -> Vec<&'l str> {
    let others: std::collections::HashSet<_> = other.readable().map(key).collect();
    list.readable().map(key).filter(|key| !others.contains(key)).collect()
}
