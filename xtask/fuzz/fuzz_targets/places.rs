//! What the targets that get findings assert of them.

use agent_descriptor_checker::{Finding, json::Position};

/// Each place lies inside `bytes`, at the line and column that it states.
pub fn assert_inside(findings: &[Finding], bytes: &[u8]) {
    for finding in findings {
        for place in std::iter::once(&finding.place).chain(finding.related.as_deref()) {
            assert!(bytes.get(place.span.range()).is_some(), "{finding:?}");
            let Position { line, column, .. } = Position::of(bytes, place.span.start());
            assert_eq!((place.line, place.column), (line, column), "{finding:?}");
        }
    }
}
