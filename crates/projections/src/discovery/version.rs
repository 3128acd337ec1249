//! A version that names one release.

use agent_descriptor_checker::json::Node;
use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};

declare_rules! {
    /// A version is a range or a placeholder, and names no one release.
    ///
    /// The schemas let any text through, but the MCP registry refuses a range, and clients cannot tell which
    /// release they get.
    ///
    /// Example: `^1.2.0`, `1.x`, `latest` or `${VERSION}`.
    ///
    /// Use instead: `1.2.0`. Check a template after your release job has filled it in.
    INEXACT("version-inexact", "discovery", Error, Decides::Always)
        => "write the version of this release";
}

/// What the text is, if it is not one version.
pub(crate) fn fault(version: &str) -> Option<&'static str> {
    const WORDS: [&str; 7] = ["", "changeme", "latest", "tbd", "todo", "version", "x.y.z"];
    let text = version.trim().to_ascii_lowercase();
    let is_between = |mark: &str| text.starts_with(mark) && text.ends_with(mark);
    let is_a_placeholder = WORDS.contains(&&*text)
        || text.contains(['$', '{'])
        || text.contains("placeholder")
        || text.starts_with('<') && text.ends_with('>')
        || ["__", "%", "@"].into_iter().any(is_between);
    // After the numbers, an `x` is only a label, as in `1.0.0-rc.x`.
    let numbers = text.split(['-', '+']).next().unwrap_or_default();
    let is_a_range = text.starts_with(['^', '~', '=', '!', '[', '('])
        || text.contains(['<', '>'])
        || text.contains("||")
        || text.contains(" - ")
        || numbers.split('.').any(|part| matches!(part, "x" | "*"));
    is_a_placeholder.then_some("a placeholder").or(is_a_range.then_some("a range"))
}

/// Checks the `version` of `owner`, if it has one.
pub(crate) fn check(owner: &Node<'_>, findings: &mut Findings<'_>) {
    if let (Some(node), Some(text)) = (owner.get("version"), owner.text("version"))
        && let Some(fault) = fault(text)
    {
        findings.report(&INEXACT, node, format_args!("the version {} is {fault}", quoted(text)));
    }
}

#[cfg(test)]
mod tests {
    use super::fault;

    #[test]
    fn ranges_and_placeholders_are_told_from_versions() {
        for version in ["1.2.0", "v2", "2026.09.04", "1.0.0-rc.x", "1.0+x", "2026-07-28", "abc12"] {
            assert_eq!(fault(version), None, "{version}");
        }
        for version in ["^1.2.3", "~1.2", ">=1", "<2", "1.x", "1.2.*", "*", "1 - 2", "1 || 2"] {
            assert_eq!(fault(version), Some("a range"), "{version}");
        }
        assert_eq!(fault("1.0.0 <2.0.0"), Some("a range"));
        for version in ["${VERSION}", "{{ version }}", "<version>", "__VERSION__", "Latest", " "] {
            assert_eq!(fault(version), Some("a placeholder"), "{version}");
        }
    }
}
