//! The edits that remedy a finding, and applying them.

use std::collections::{BTreeMap, HashSet};

use agent_descriptor_json::Span;
use agent_descriptor_scan::redact;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Finding, JSON_AMBIGUOUS, JSON_ENCODING, JSON_LIMIT, JSON_SYNTAX, Report};

/// Whether a fix may be applied without a look from the document's author.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Applicability {
    /// It spells what the author wrote as the format wants it.
    Safe,
    /// It could change what is claimed, add an error, or break a signature.
    Unsafe,
}

/// Puts `text` in the place of some bytes of the document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Edit {
    /// The offset of the first byte.
    pub start: usize,
    /// The offset after the last. It equals `start` where the text is only inserted.
    pub end: usize,
    /// What stands there afterwards. It never repeats a credential.
    pub text: String,
}

impl Edit {
    /// Puts `text` in the place of `span`.
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { start: span.start(), end: span.end(), text: text.into() }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// The remedy for one finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fix {
    /// Whether it may be applied without a look.
    pub applicability: Applicability,
    /// What it does. The wording may change between releases.
    #[serde(default)]
    pub message: String,
    /// The edits, in order and without overlap. They are applied together or not at all.
    pub edits: Vec<Edit>,
    /// Where the object starts to which it adds a member. Two such fixes might add the same one.
    #[serde(skip)]
    pub(crate) adds_to: Option<usize>,
    /// Whether the JSON value stays as it is, and a signature with it.
    #[serde(skip)]
    pub(crate) is_layout: bool,
}

impl Fix {
    /// A safe fix. It becomes unsafe if the document is signed, or if trying it shows harm.
    pub fn new(message: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|edit| (edit.start, edit.end));
        Self {
            applicability: Applicability::Safe,
            message: redact(&message.into()).into_owned(),
            edits,
            adds_to: None,
            is_layout: false,
        }
    }

    /// A fix that changes bytes, and no JSON value.
    pub fn of_layout(message: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { is_layout: true, ..Self::new(message, edits) }
    }

    /// The same fix, as an unsafe one if `is_a_guess`.
    #[must_use]
    pub fn unsafe_if(self, is_a_guess: bool) -> Self {
        if is_a_guess { Self { applicability: Applicability::Unsafe, ..self } } else { self }
    }
}

/// Applies as many of the fixes as do not collide, and says how many that is.
fn apply<'f>(bytes: &[u8], fixes: impl IntoIterator<Item = &'f Fix>) -> (Vec<u8>, usize) {
    let mut chosen = BTreeMap::<_, &Edit>::new();
    let (mut added_to, mut count) = (HashSet::new(), 0);
    for fix in fixes {
        let collides = |edit: &Edit| {
            let before = chosen.range(..=(edit.start, edit.end)).next_back();
            let after = chosen.range((edit.start, edit.end)..).next();
            let is_inside = edit.start <= edit.end && edit.end <= bytes.len();
            !is_inside
                || [before, after]
                    .iter()
                    .flatten()
                    .any(|(at, other)| **at == (edit.start, edit.end) || edit.overlaps(other))
        };
        if !fix.edits.iter().any(collides)
            && fix.adds_to.is_none_or(|object| added_to.insert(object))
        {
            chosen.extend(fix.edits.iter().map(|edit| ((edit.start, edit.end), edit)));
            count += 1;
        }
    }
    let (mut fixed, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    for edit in chosen.values() {
        fixed.extend_from_slice(&bytes[copied..edit.start.max(copied)]);
        fixed.extend_from_slice(edit.text.as_bytes());
        copied = edit.end.max(copied);
    }
    fixed.extend_from_slice(&bytes[copied..]);
    (fixed, count)
}

/// Withdraws every fix unless the document `is_of_the_format`, and makes a safe fix unsafe if it does harm.
///
/// `recheck` gives the findings for the fixed bytes, or `None` if they have lost a statement. That is harm, and
/// so is another error. Where there is no fix, neither function is called.
pub fn vet(
    findings: &mut [Finding],
    bytes: &[u8],
    is_of_the_format: impl FnOnce(&[Finding]) -> bool,
    recheck: impl Fn(&[u8]) -> Option<Vec<Finding>>,
) {
    if findings.iter().all(|finding| finding.fix.is_none()) {
        return;
    }
    if is_of_the_format(findings) {
        let before = findings.to_vec();
        try_safe_fixes(findings, bytes, |fixed| {
            recheck(fixed).is_some_and(|after| !adds_an_error(&before, &after))
        });
    } else {
        for finding in findings {
            finding.fix = None;
        }
    }
}

/// All are tried at once. Only if that fails is each tried alone, up to a bound on the work.
fn try_safe_fixes(findings: &mut [Finding], bytes: &[u8], is_harmless: impl Fn(&[u8]) -> bool) {
    const MOST_TRIALS: usize = 32;
    // In another encoding no other fault can be seen, so converting it uncovers errors and adds none.
    let on_trial = findings.iter_mut().filter(|finding| *finding.rule != JSON_ENCODING);
    let mut safe: Vec<_> = on_trial
        .filter_map(|finding| finding.fix.as_deref_mut())
        .filter(|fix| fix.applicability == Applicability::Safe)
        .collect();
    if safe.is_empty() {
        return;
    }
    let (together, count) = apply(bytes, safe.iter().map(|fix| &**fix));
    let are_harmless_together = is_harmless(&together);
    if are_harmless_together && count == safe.len() {
        return;
    }
    for (trial, fix) in safe.iter_mut().filter(|fix| !fix.is_layout).enumerate() {
        let passes = if trial < MOST_TRIALS {
            is_harmless(&apply(bytes, [&**fix]).0)
        } else {
            are_harmless_together
        };
        if !passes {
            fix.applicability = Applicability::Unsafe;
        }
    }
}

/// Whether `after` has more errors of any rule than `before`.
fn adds_an_error(before: &[Finding], after: &[Finding]) -> bool {
    let mut growth = BTreeMap::<_, i64>::new();
    for (findings, step) in [(before, -1), (after, 1)] {
        for finding in findings.iter().filter(|finding| finding.is_decisive()) {
            *growth.entry(finding.rule.name).or_default() += step;
        }
    }
    growth.values().any(|growth| *growth > 0)
}

/// A document with its fixes applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fixed {
    /// The new bytes.
    pub bytes: Vec<u8>,
    /// How many fixes were applied.
    pub count: usize,
}

impl Fixed {
    /// Applies the fixes that `check` offers, up to `most`, until it offers no more.
    pub fn new(bytes: &[u8], most: Applicability, check: impl Fn(&[u8]) -> Report) -> Self {
        /// A round applies one fix or more, and few documents need three.
        const MOST_ROUNDS: usize = 200;
        let mut fixed = Self { bytes: bytes.to_vec(), count: 0 };
        let mut report = check(bytes);
        for _ in 0..MOST_ROUNDS {
            let offered = report.findings.iter().filter_map(|finding| finding.fix.as_deref());
            let mut fixes: Vec<_> = offered.filter(|fix| fix.applicability <= most).collect();
            // A safe fix may make an unsafe one needless, or safe.
            if fixes.iter().any(|fix| fix.applicability == Applicability::Safe) {
                fixes.retain(|fix| fix.applicability == Applicability::Safe);
            }
            let is_encoded = report.find(&JSON_ENCODING).is_some();
            let attempt = |fixes: &[&Fix]| {
                let (bytes, count) = apply(&fixed.bytes, fixes.iter().copied());
                let after = check(&bytes);
                let is_safe = fixes.iter().all(|fix| fix.applicability == Applicability::Safe);
                let is_worse = if is_safe {
                    adds_an_error(&report.findings, &after.findings)
                } else {
                    is_less_json(&report, &after)
                };
                (bytes != fixed.bytes && (is_encoded || !is_worse)).then_some((bytes, count, after))
            };
            // Fixes that are each fine may clash, as two misspellings of one member do.
            let alone = || fixes.iter().take(MOST_ROUNDS).find_map(|fix| attempt(&[fix]));
            let Some((bytes, count, after)) =
                (!fixes.is_empty()).then(|| attempt(&fixes).or_else(alone)).flatten()
            else {
                break;
            };
            (fixed.bytes, report) = (bytes, after);
            fixed.count += count;
        }
        fixed
    }
}

/// Whether the edits have added an error of the JSON itself.
fn is_less_json(before: &Report, after: &Report) -> bool {
    let of_the_json = |report: &Report| -> Vec<_> {
        let is_ours = |finding: &&Finding| {
            [&JSON_SYNTAX, &JSON_AMBIGUOUS, &JSON_LIMIT].contains(&finding.rule)
        };
        report.findings.iter().filter(is_ours).cloned().collect()
    };
    adds_an_error(&of_the_json(before), &of_the_json(after))
}
