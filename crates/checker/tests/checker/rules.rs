use std::collections::HashSet;

use agent_descriptor_checker::{
    Options, Report, Severity, check,
    diagnostics::{Applicability, Fixed},
    rules,
};
use serde_json::{Value, json};

use crate::{checked, draft, places};

/// The members that a paragraph of a rule's page shows, as a whole document.
fn shown(explanation: &str, label: &str) -> Option<String> {
    let paragraph = explanation.split("\n\n").find_map(|text| text.strip_prefix(label)).unwrap();
    let members = paragraph
        .strip_prefix('`')?
        .strip_suffix('`')
        .filter(|members| members.starts_with('"'))?;
    let base = [("format", "agent-descriptor-v1"), ("agent_version", "1"), ("does", "Sorts.")];
    let base = base.iter().filter(|(name, _)| !members.starts_with(&format!("\"{name}\"")));
    let base: Vec<_> = base.map(|(name, value)| format!("\"{name}\": \"{value}\"")).collect();
    Some(format!("{{{}, {members}}}", base.join(", ")))
}

#[test]
fn each_rules_example_breaks_it_and_its_advice_does_not() {
    let (mut names, mut tried) = (HashSet::new(), 0);
    for rule in rules() {
        assert!(names.insert(rule.name), "{} is declared twice", rule.name);
        let breaks =
            |text: String| checked(&text).findings.iter().any(|finding| finding.rule == rule);
        for (label, expected) in [("Example: ", true), ("Use instead: ", false)] {
            if let Some(text) = shown(&rule.explanation(), label) {
                assert_eq!(breaks(text), expected, "{}: {label}", rule.name);
                tried += 1;
            }
        }
    }
    assert!(tried > 60, "only {tried} examples were tried");
}

#[test]
fn a_page_promises_a_fix_when_its_example_has_one() {
    let with_fixes = |bytes: &[u8]| check(bytes, &Options::new().with_fixes());
    let mut fixed_away = 0;
    for rule in rules() {
        let Some(text) = shown(&rule.explanation(), "Example: ") else { continue };
        let report = with_fixes(text.as_bytes());
        if report.find(rule).is_some_and(|finding| finding.fix.is_some()) {
            assert!(rule.has_fix(), "{}", rule.name);
            let fixed = Fixed::new(text.as_bytes(), Applicability::Unsafe, with_fixes);
            assert!(with_fixes(&fixed.bytes).find(rule).is_none(), "{}", rule.name);
            fixed_away += 1;
        }
    }
    assert!(fixed_away >= 10, "only {fixed_away} examples were fixed");
}

#[test]
fn all_findings_come_in_one_pass_in_the_order_of_the_source() {
    let text = r#"{
  "format": "v1", "agentVersion": "1", "does": "Sorts.",
  "offerings": [{"id": "a", "inputs": [
    {"name": "é", "kind": "pdf", "one_of": "g", "required": true}, {"name": "é", "kind": "text", "via": []}]}],
  "interaction": "servise", "hosted_in": ["eu.mail.example", null],
  "data_use": {"retention": {"max_days": 0}},
  "run_config": {"named": [{"name": "n", "settings": {"tone": 1}}]}
}"#;
    let lines: Vec<_> = checked(text)
        .findings
        .iter()
        .map(|finding| format!("{finding}\n    {}", finding.help))
        .collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn layout_changes_the_digest_and_no_finding() {
    let compact = draft(&json!({"interaction": 1, "systems": [{"role": "crm"}]}));
    let spread =
        format!("{:#}", serde_json::from_str::<Value>(&compact).unwrap()).replace('\n', "\r\n");
    let (compact, spread) = (checked(&compact), checked(&spread));
    assert_eq!(
        places(&compact),
        ["member-unreadable /interaction", "system-role-alias /systems/0/role"]
    );
    assert_eq!(places(&compact), places(&spread));
    assert_ne!(compact.digest, spread.digest);
}

#[test]
fn positions_hold_far_into_a_document() {
    let text = draft(&json!({"refusals": "é".repeat(1000), "interaction": 1}))
        .replace(",\"refusals", ",\r\n\"refusals");
    let place = &checked(&text).findings[0].place;
    assert_eq!((place.line, place.column), (2, 1029));
}

#[test]
fn a_flood_of_warnings_is_cut_short_and_hides_no_error() {
    let report =
        checked(&draft(&json!({"hosted_in": vec![0; 20_010], "password": "x", "token": "y"})));
    assert_eq!((report.count(Severity::Warning), report.count(Severity::Error)), (20_000, 1));
    assert_eq!(report.findings.last().unwrap().message, "11 more findings are not listed");
}

#[test]
fn only_characters_that_hide_text_are_reported() {
    let scotland = "\u{1F3F4}\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
    let smuggled = format!("\u{1F3F4}{}\u{E007F}", "\u{E0061}".repeat(7));
    for (text, hidden) in [
        ("a\tb\r\nc\n", false),
        ("👩\u{200D}💻 می\u{200C}خواهم", false),
        (scotland, false),
        (&smuggled, true),
        ("a\u{E0041}", true),
        ("a\u{200D}b", true),
        ("a\rb", true),
        ("a\u{1B}[2J", true),
        ("a\u{7F}", true),
        ("a\u{9B}", true),
        ("a\u{2066}", true),
    ] {
        let expected = if hidden { &["hidden-character /refusals"][..] } else { &[] };
        assert_eq!(places(&checked(&draft(&json!({"refusals": text})))), expected, "{text:?}");
    }
}

#[test]
fn abbreviations_do_not_end_a_sentence() {
    for does in [
        "Reads files, e.g. PDFs, for Dr. Ito.",
        "Reads notes.Md files. and more",
        "Reads mail etc. Daily",
    ] {
        assert_eq!(places(&checked(&draft(&json!({"does": does})))), [""; 0], "{does}");
    }
}

#[test]
fn each_way_of_spoiling_a_file_or_a_member_has_its_own_words() {
    let texts = [
        "",
        "// a",
        "[1,]",
        "{'a'}",
        "```",
        "<p>",
        "<<<<<<<",
        "\u{A0}",
        "\"\n",
        "\"\\q",
        "[",
        "1 1",
        "{a}",
        "\"\\ud800\"",
        "1e400",
    ];
    let members = [
        json!({"does": " "}),
        json!({"does": 1}),
        json!({"shape": 1}),
        json!({"hosted_in": [1, 1, 1]}),
    ];
    let texts = texts
        .map(String::from)
        .into_iter()
        .chain(["[".repeat(65)])
        .chain(members.iter().map(draft));
    let lines: Vec<_> = texts
        .map(|text| checked(&text).findings.remove(0))
        .map(|finding| format!("{}; {}", finding.message, finding.help))
        .collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn the_size_limit_can_be_set_and_a_repeat_is_found_in_a_longer_list() {
    assert_eq!(places(&check(b"{ }", &Options::new().with_max_bytes(2))), ["json-limit "]);
    let named = |name| json!({"name": name, "kind": "preference", "default": 1});
    let report =
        checked(&draft(&json!({"run_config": {"settings": [named("a"), named("b"), named("a")]}})));
    assert_eq!(places(&report), ["name-repeated /run_config/settings/2/name"]);
    jsonschema::validate(&serde_json::from_str(&Report::schema()).unwrap(), &json!(report))
        .unwrap();
}
