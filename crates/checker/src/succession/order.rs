//! The order of `agent_version`s, which each operator writes in a scheme of their own.

use std::cmp::Ordering;

/// Words that mark a pre-release, however they are joined to the number.
const EARLY: [&str; 9] =
    ["alpha", "beta", "canary", "dev", "nightly", "pre", "preview", "rc", "snapshot"];

/// Orders two `agent_version`s.
///
/// | Rule | Example |
/// |---|---|
/// | Digits compare as numbers | `1.9` < `1.10`, `r9` < `r10` |
/// | A leading `v`, trailing zeros, letter case and `+build` do not count | `v1.2` = `1.2.0+7` |
/// | A pre-release comes before its release | `1.0-beta` < `1.0rc1` < `1.0` |
/// | Any other addition comes after it | `1.0` < `1.0.post1`, `2026-01-31` < `2026-01-31-2` |
/// | A date starts with its year | `2026-9-30` < `2026.10.01` < `20261002` |
/// | Commit hashes have no order, so they are all equal | `f3a9c1e` = `07be204` |
pub fn compare_versions(a: &str, b: &str) -> Ordering {
    let [a, b] = [a, b].map(|version| version.trim().to_ascii_lowercase());
    Key::of(&a).cmp(&Key::of(&b))
}

/// Whether one version is known to come before another. A commit hash comes before or after nothing.
pub(crate) fn is_before(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|version| version.trim().to_ascii_lowercase());
    Key::of(&a).zip(Key::of(&b)).is_some_and(|(a, b)| a < b)
}

/// A version's parts, from the weightiest down.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key<'v> {
    /// What stands before the first digit.
    label: Vec<Run<'v>>,
    release: Vec<Run<'v>>,
    /// Whether the rest puts it before the plain release or after it.
    stage: Ordering,
    rest: Vec<Run<'v>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Run<'v> {
    /// The count of its digits and the digits, without leading zeros: the longer number is the greater.
    Number(usize, &'v str),
    Word(&'v str),
}

impl<'v> Key<'v> {
    /// `None` for a commit hash.
    fn of(version: &'v str) -> Option<Self> {
        let is_a_hash = version.len() >= 7
            && version.bytes().all(|byte| byte.is_ascii_hexdigit())
            && !version.chars().all(is_digit)
            && !(is_a_date(version) && version.chars().take(8).all(is_digit));
        if is_a_hash {
            return None;
        }
        let version = version.split('+').next().unwrap_or_default();
        let (label, numbered) = version.split_at(version.find(is_digit).unwrap_or(version.len()));
        let mut label = runs(label);
        label.pop_if(|last| matches!(last, Run::Word("v" | "version")));

        let is_a_date = is_a_date(numbered);
        let is_joint = |mark| mark == '.' || mark == '_' || is_a_date && "-/".contains(mark);
        let end = numbered.find(|mark| !is_digit(mark) && !is_joint(mark));
        let (numbers, rest) = numbered.split_at(end.unwrap_or(numbered.len()));
        let mut release = match numbers.split_at_checked(8) {
            Some((date, time)) if is_a_date && date.chars().all(is_digit) => {
                [&date[..4], &date[4..6], &date[6..], time].into_iter().flat_map(runs).collect()
            }
            _ => runs(numbers),
        };
        while release.pop_if(|last| *last == Run::Number(0, "")).is_some() {}

        let is_hyphenated = rest.starts_with('-');
        let rest = runs(rest);
        let stage = match rest[..] {
            [] => Ordering::Equal,
            _ if is_hyphenated => Ordering::Less,
            [Run::Word("a" | "b"), Run::Number(..), ..] => Ordering::Less,
            [Run::Word(word), ..] if EARLY.contains(&word) => Ordering::Less,
            _ => Ordering::Greater,
        };
        Some(Self { label, release, stage, rest })
    }
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// Whether it starts with a year of this century, alone or as in `20260131`.
fn is_a_date(version: &str) -> bool {
    let digits = version.len() - version.trim_start_matches(is_digit).len();
    version.starts_with("20") && matches!(digits, 4 | 8 | 12 | 14)
}

/// The numbers and the words of a text, without the marks between them.
fn runs(text: &str) -> Vec<Run<'_>> {
    let mut runs = Vec::new();
    for mut part in text.split(|mark: char| !mark.is_alphanumeric()) {
        while !part.is_empty() {
            let is_a_number = part.starts_with(is_digit);
            let end = part.find(|next| is_digit(next) != is_a_number).unwrap_or(part.len());
            let digits = part[..end].trim_start_matches('0');
            runs.push(if is_a_number {
                Run::Number(digits.len(), digits)
            } else {
                Run::Word(&part[..end])
            });
            part = &part[end..];
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::{compare_versions, is_before};

    #[test]
    fn each_row_rises() {
        let rows = [
            "0.9 1 1.0.1 v1.2 1.9 V1.10 1.10.1 2 10 99999999999999999999999",
            "1.0.0-1 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta.2 1.0.0-beta.11 1.0.0-rc.1 1.0.0",
            "v1.0.0-rc.1 1.0-rc2 1.0.0-RC10 v1.0.0 1.0.1-x 1.0.1",
            "1.0a1 1.0b2 1.0rc1 1.0 1.0.post1 1.1.dev0 1.1",
            "1.1.1 1.1.1a 1.1.1b 1.1.2",
            "2025-12-31 2026-1-9 2026-01-31-rc1 2026-01-31 2026-01-31T09:00Z 2026-01-31T10:00Z 2026-01-31-2",
            "2026-9-30 2026.10.01 2026.10.01-2 20261002 20261002a 20261002b 202610021200 2026/10/03",
            "r9 r010 r11",
            "release-1.9 release-v1.10",
            "é1 é2",
        ];
        for row in rows {
            let versions: Vec<_> = row.split(' ').collect();
            for (i, a) in versions.iter().enumerate() {
                for (j, b) in versions.iter().enumerate() {
                    assert_eq!(compare_versions(a, b), i.cmp(&j), "{a} and {b}");
                }
            }
        }
    }

    #[test]
    fn a_commit_hash_is_never_the_earlier_or_the_later() {
        assert!(is_before("1.9", "1.10"));
        for other in ["1.9", "4821937", "07be204"] {
            assert!(!is_before("f3a9c1e", other) && !is_before(other, "f3a9c1e"), "{other}");
        }
    }

    #[test]
    fn other_spellings_are_equal() {
        for (a, b) in [
            ("v1.2", "1.2.0"),
            (" 1.02", "1.2+build.7"),
            ("2026-01-31", "20260131"),
            ("f3a9c1e", "07be204"),
            ("123456a", "07be204"),
        ] {
            assert!(compare_versions(a, b).is_eq(), "{a} and {b}");
        }
    }
}
