//! The version number that announces a change.

use agent_descriptor_checker::{Conforming, compare_versions};

use crate::diff::{Diff, DiffOptions, diff};

/// The members whose change leaves every request and every answer as it was.
const WORDING: [&str; 9] = [
    "does",
    "about",
    "name",
    "description",
    "title",
    "tags",
    "examples",
    "tool_digest",
    "$comment",
];

/// A version that is not made of numbers, such as a commit's hash or `2026-01-31`, cannot be raised.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotNumbered;

/// The `agent_version` that `new` needs to follow `old`, or `None` if its own is high enough.
///
/// The major number rises for a break, a weakening or a change that cannot be judged; under 0.x, the minor
/// one does. The patch number rises when only wording changed, and the minor one for anything else.
pub fn needed_version(old: &Conforming, new: &Conforming) -> Result<Option<String>, NotNumbered> {
    let answer = diff(old, new, DiffOptions::default()).answer;
    let Some(position) = answer.as_ref().and_then(position_to_raise) else { return Ok(None) };
    let needed = raised(old.agent_version(), position).ok_or(NotNumbered)?;
    Ok(compare_versions(&needed, new.agent_version()).is_gt().then_some(needed))
}

fn position_to_raise(diff: &Diff) -> Option<usize> {
    let paths = diff.changes.iter().map(|change| change.path.as_str());
    let mut changed = paths.filter(|path| *path != "agent_version").peekable();
    changed.peek()?;
    Some(if diff.breaking || diff.weakened || !diff.unjudged.is_empty() {
        0
    } else if changed.all(is_wording) {
        2
    } else {
        1
    })
}

fn is_wording(path: &str) -> bool {
    let member = path.rsplit('.').next().unwrap_or(path);
    WORDING.contains(&member.trim_end_matches("[]"))
}

fn raised(version: &str, position: usize) -> Option<String> {
    let (prefix, rest) = version.split_at(usize::from(version.starts_with(['v', 'V'])));
    // The hyphens of a date such as `2026-01-31` start no pre-release.
    let parts = if rest.contains('.') { rest.split(['-', '+']).next()? } else { rest }.split('.');
    let mut numbers = parts.map(str::parse).collect::<Result<Vec<u64>, _>>().ok()?;
    let position =
        if numbers[0] == 0 && position == 0 { 1 } else { position }.min(numbers.len() - 1);
    numbers[position] = numbers[position].checked_add(1)?;
    numbers[position + 1..].fill(0);
    let numbers: Vec<_> = numbers.iter().map(u64::to_string).collect();
    Some(format!("{prefix}{}", numbers.join(".")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn one_number_rises_and_those_after_it_start_again() {
        for (version, position, raised) in [
            ("1.4.2", 0, Some("2.0.0")),
            ("1.4.2", 1, Some("1.5.0")),
            ("v1.4.2", 2, Some("v1.4.3")),
            ("0.4.2", 0, Some("0.5.0")),
            ("1.0.0.7", 2, Some("1.0.1.0")),
            ("1.66.0-alpha", 2, Some("1.66.1")),
            ("9", 2, Some("10")),
            ("3fa9c1", 0, None),
            ("2026-01-31", 2, None),
            ("", 0, None),
        ] {
            assert_eq!(super::raised(version, position).as_deref(), raised, "{version}");
        }
    }
}
