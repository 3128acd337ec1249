//! Levels and waivers change what is shown, and never a verdict.

use agent_descriptor_checker::{
    Conforming, Edition, Finding, Options, Report, check,
    diagnostics::{Level, Levels, Waiver},
    json::Pointer,
};
use proptest::{prelude::*, sample::select};
use serde_json::{Value, json};

use crate::draft;

/// Members with a finding each: some always decide, some only under 0.42, and some never.
fn faults() -> Vec<(&'static str, Value)> {
    vec![
        ("agent_version", json!(1)),
        ("does", json!("Sorts the mail. Then sends it on.")),
        ("refusals", json!("Reads nothing but api.example.com.")),
        ("refusals", json!("Calls https://mail.example/a2a first.")),
        ("acts_for", json!("nobody")),
        ("organization_name", json!("Example Post")),
        ("hosted_in", json!("de")),
        ("subject", json!({"id": "no key"})),
    ]
}

proptest! {
    #[test]
    fn no_level_or_waiver_changes_a_verdict(
        members in prop::collection::vec(select(faults()), 0..4),
        edition in select(vec![Edition::default(), Edition::LATEST]),
        choices in prop::collection::vec((select(vec![Level::Allow, Level::Warn, Level::Deny]), any::<bool>()), 16),
    ) {
        let text = draft(&members.into_iter().collect());
        let options = Options::new().with_edition(edition);
        let before = check(text.as_bytes(), &options);

        let (mut after, mut levels) = (before.clone(), Levels::default());
        for (finding, (level, is_waived)) in before.findings.iter().zip(choices) {
            // The earliest edition refuses the fewest levels, so this also tries those of another edition.
            let _ = levels.set(finding.rule, level, Edition::default());
            let waiver = Waiver::new(finding.rule, Pointer::root());
            after.findings.retain(|finding| !(is_waived && waiver.excuses(finding)));
        }
        levels.apply(&mut after);
        let read_back: Report = serde_json::from_value(json!(after)).unwrap();

        let decisive = |report: &Report| -> Vec<_> {
            let findings = report.findings.iter().filter(|finding| finding.is_decisive());
            findings.map(Finding::to_string).collect()
        };
        prop_assert_eq!(decisive(&after), decisive(&before));
        prop_assert_eq!(decisive(&read_back), decisive(&before));
        prop_assert_eq!(after.conforms(), Conforming::check(text, &options).is_ok());
        prop_assert!(after.conforms() || !after.ok());
    }
}
