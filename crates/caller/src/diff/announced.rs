//! Whether a version number tells callers to expect a break.

use agent_descriptor_checker::compare_versions;
use semver::Version;

pub(super) fn announces_a_break(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|version| version.strip_prefix(['v', 'V']).unwrap_or(version));
    if let (Ok(old), Ok(new)) = (Version::parse(old), Version::parse(new)) {
        return new.major > old.major || (old.major == 0 && new.minor > old.minor);
    }
    let numbers = leading_number(old).zip(leading_number(new));
    numbers.is_some_and(|(old, new)| compare_versions(new, old).is_gt())
}

/// The digits must stand alone: those that start a commit's hash announce nothing.
fn leading_number(version: &str) -> Option<&str> {
    let first = version.split(|letter: char| !letter.is_alphanumeric()).next()?;
    (!first.is_empty() && first.bytes().all(|byte| byte.is_ascii_digit())).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::announces_a_break;

    #[test]
    fn only_the_leading_part_of_a_version_announces_a_break() {
        for (old, new, announces) in [
            ("1.4.0", "2.0.0", true),
            ("1.4.0", "2.0.0-rc.1", true),
            ("0.4.2", "0.5.0", true),
            ("v0.4.2", "v0.5.0", true),
            ("0.4.2", "1.0.0", true),
            ("9", "10", true),
            ("1.9", "2.0.0", true),
            ("1.4.0", "1.5.0", false),
            ("0.4.2", "0.4.3", false),
            ("2.0.0", "1.9.0", false),
            ("1.0.0", "0.9.0", false),
            ("2.0.0-rc.1", "2.0.0", false),
            ("1.9", "1.10", false),
            ("2", "02", false),
            ("3fa9c1", "7be204", false),
            ("alpha", "beta", false),
        ] {
            assert_eq!(announces_a_break(old, new), announces, "{old} to {new}");
        }
    }
}
