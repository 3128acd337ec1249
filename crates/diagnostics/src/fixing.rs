//! Tries fixes, and applies them.

use std::collections::{BTreeMap, HashSet};

use crate::{
    Applicability, Edit, Finding, Fix, JSON_AMBIGUOUS, JSON_ENCODING, JSON_LIMIT, JSON_SYNTAX,
    Report,
};

/// Applies as many of the fixes as do not collide, and says of each whether it was applied.
fn apply<'f>(bytes: &[u8], fixes: impl IntoIterator<Item = &'f Fix>) -> (Vec<u8>, Vec<bool>) {
    let mut chosen = BTreeMap::<_, &Edit>::new();
    let (mut added, mut applied) = (HashSet::new(), Vec::new());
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
        let fits = !fix.edits.iter().any(collides)
            && fix.adds.as_ref().is_none_or(|member| added.insert(member));
        if fits {
            chosen.extend(fix.edits.iter().map(|edit| ((edit.start, edit.end), edit)));
        }
        applied.push(fits);
    }
    let (mut fixed, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    for edit in chosen.values() {
        fixed.extend_from_slice(&bytes[copied..edit.start.max(copied)]);
        fixed.extend_from_slice(edit.text.as_bytes());
        copied = edit.end.max(copied);
    }
    fixed.extend_from_slice(&bytes[copied..]);
    (fixed, applied)
}

/// How many times a document may be checked in one search among its fixes: about 4 MiB of work.
fn most_trials(bytes: &[u8]) -> usize {
    ((4 << 20) / bytes.len().max(1)).max(32)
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
    if !is_of_the_format(findings) {
        for finding in findings {
            finding.fix = None;
        }
        return;
    }
    let before = errors(findings);
    let fixes = findings.iter_mut().filter_map(|finding| finding.fix.as_deref_mut());
    // A fix of layout changes no value. In another encoding it may uncover errors, but it adds none.
    let mut safe: Vec<_> =
        fixes.filter(|fix| fix.applicability == Applicability::Safe && !fix.is_layout).collect();
    let harmful = harmful(&safe, bytes, |fixed| {
        recheck(fixed).is_some_and(|after| !has_more(&errors(&after), &before))
    });
    for index in harmful {
        safe[index].applicability = Applicability::Unsafe;
    }
}

/// The indices of the fixes that do harm. All are tried at once, and a group that fails is tried in halves.
///
/// If the trials run out, none counts as harmless. Otherwise each further round would pass a few more.
fn harmful(fixes: &[&mut Fix], bytes: &[u8], is_harmless: impl Fn(&[u8]) -> bool) -> Vec<usize> {
    let all = || (0..fixes.len()).collect::<Vec<_>>();
    let (mut groups, mut harmful) = (vec![all()], Vec::new());
    for _ in 0..most_trials(bytes) {
        let Some(mut group) = groups.pop().filter(|group| !group.is_empty()) else {
            return harmful;
        };
        let (fixed, applied) = apply(bytes, group.iter().map(|index| &*fixes[*index]));
        if is_harmless(&fixed) && applied.contains(&true) {
            let mut applied = applied.into_iter();
            group.retain(|_| applied.next() == Some(false));
            groups.extend((!group.is_empty()).then_some(group));
        } else if let [only] = group[..] {
            harmful.push(only);
        } else {
            let second_half = group.split_off(group.len() / 2);
            groups.extend([group, second_half]);
        }
    }
    if groups.is_empty() { harmful } else { all() }
}

/// How many errors there are of each rule.
type Errors = BTreeMap<&'static str, usize>;

fn errors(findings: &[Finding]) -> Errors {
    let mut counts = Errors::new();
    for finding in findings.iter().filter(|finding| finding.is_decisive()) {
        *counts.entry(finding.rule.name).or_default() += 1;
    }
    counts
}

fn has_more(after: &Errors, before: &Errors) -> bool {
    after.iter().any(|(rule, count)| Some(count) > before.get(rule))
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
        const MOST_ROUNDS: usize = 64;
        let mut fixed = Self { bytes: bytes.to_vec(), count: 0 };
        let mut report = check(bytes);
        for _ in 0..MOST_ROUNDS {
            let offered = report.findings.iter().filter_map(|finding| finding.fix.as_deref());
            let mut fixes: Vec<_> = offered.filter(|fix| fix.applicability <= most).collect();
            // A safe fix may make an unsafe one needless, or safe.
            let is_safe = fixes.iter().any(|fix| fix.applicability == Applicability::Safe);
            fixes.retain(|fix| !is_safe || fix.applicability == Applicability::Safe);
            let (before, is_encoded) =
                (errors(&report.findings), report.find(&JSON_ENCODING).is_some());
            let attempt = |fixes: &[&Fix]| {
                let (bytes, applied) = apply(&fixed.bytes, fixes.iter().copied());
                let after = check(&bytes);
                // An unsafe fix may add an error, but not one of the JSON itself.
                let of_the_json = [JSON_SYNTAX.name, JSON_AMBIGUOUS.name, JSON_LIMIT.name];
                let mut errors = errors(&after.findings);
                errors.retain(|rule, _| is_safe || of_the_json.contains(rule));
                let count = applied.into_iter().filter(|is_applied| *is_applied).count();
                (bytes != fixed.bytes && (is_encoded || !has_more(&errors, &before)))
                    .then_some((bytes, count, after))
            };
            // Fixes that are each fine may clash. So it tries them all, then each half, then each quarter.
            let halved = |size: &usize| (*size > 1).then(|| size.div_ceil(2));
            let sizes = std::iter::successors(Some(fixes.len().max(1)), halved);
            let groups = sizes.flat_map(|size| fixes.chunks(size));
            let Some((bytes, count, after)) =
                groups.take(most_trials(&fixed.bytes)).find_map(attempt)
            else {
                break;
            };
            (fixed.bytes, report) = (bytes, after);
            fixed.count += count;
        }
        fixed
    }
}
