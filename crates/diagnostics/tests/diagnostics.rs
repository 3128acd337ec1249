//! Verdicts, the list of rules and a report's JSON, through the public API.
#![cfg(test)]

use agent_descriptor_diagnostics::{
    Document, Edition, Finding, Findings, JSON_SYNTAX, Place, Report, Rule, Severity,
    declare_rules, render, rules,
};
use serde_json::{Value, json};

declare_rules! {
    /// It always decides.
    ALWAYS("test-always", "1", Error, Decides::Always) => "mend it";

    /// It decides in the later edition.
    LATER("test-later", "1", Error, Decides::Since(Edition::V0_42)) => "mend it";

    /// It decides where it is an error.
    BY_CASE("test-by-case", "1", Warning, Decides::ByCase) => "mend it";

    /// It never decides.
    NEVER("test-never", "1", Warning, Decides::Never) => "mend it";
}

const SOURCE: &[u8] = br#"{"a": [1, "password=hunter22"]}"#;

fn report(edition: Edition, add: impl FnOnce(&mut Findings<'_>)) -> Report {
    let document = Document::parse(None, SOURCE, 100).unwrap();
    let mut findings = Findings::under(edition, &document);
    add(&mut findings);
    findings.finish().into()
}

#[test]
fn the_rule_and_the_edition_settle_the_verdict() {
    use Edition::{V0_26, V0_42};
    use Severity::{Error, Note, Warning};
    for (rule, edition, wanted, expected) in [
        (&ALWAYS, V0_26, Error, (Error, false)),
        (&ALWAYS, V0_26, Note, (Note, false)),
        (&LATER, V0_26, Error, (Warning, true)),
        (&LATER, V0_42, Error, (Error, false)),
        (&BY_CASE, V0_26, Warning, (Warning, true)),
        (&BY_CASE, V0_26, Error, (Error, false)),
        (&NEVER, V0_42, Error, (Error, true)),
    ] {
        let report = report(edition, |findings| {
            findings.report_as(wanted, rule, "/a", "wrong");
        });
        assert_eq!(
            (report.findings[0].severity, report.conforms()),
            expected,
            "{} {edition}",
            rule.name
        );
    }
}

#[test]
fn no_change_of_level_changes_the_verdict() {
    let mut report = report(Edition::default(), |findings| {
        findings.report(&ALWAYS, "/a", "wrong");
    });
    report.findings[0].severity = Severity::Note;
    assert!(report.ok() && !report.conforms());
}

#[test]
fn a_flood_of_errors_that_decide_nothing_hides_no_verdict() {
    let report = report(Edition::default(), |findings| {
        for _ in 0..20_005 {
            findings.report_as(Severity::Error, &NEVER, "/a", "denied");
        }
        findings.report(&ALWAYS, "/a", "wrong");
        findings.report(&ALWAYS, "/a", "wrong");
    });
    assert!(!report.conforms());
    assert_eq!(report.findings.last().unwrap().message, "5 more findings are not listed");
}

#[test]
fn one_list_has_every_rule_in_the_program() {
    let names: Vec<_> = rules().map(|rule| rule.name).collect();
    assert!(names.is_sorted() && names.contains(&"test-never") && names.contains(&"json-syntax"));
    assert_eq!(Rule::named("json-syntax"), Some(&JSON_SYNTAX));
    assert_eq!(Rule::named("json"), None);
}

#[test]
fn a_report_is_read_back_from_its_json() {
    let written = report(Edition::default(), |findings| {
        let other = findings.document().place("/a/0");
        findings.report(&ALWAYS, "/a/1", "wrong").help("do this").related(other);
    });
    let written = json!(written.with_path("a.json").with_details(&json!({"more": [1]})));
    let read: Report = serde_json::from_value(written.clone()).unwrap();
    assert_eq!(json!(read), written);
    assert_eq!(read.find(&ALWAYS).unwrap().rule.summary(), "It always decides.");
    assert!(!read.conforms());

    let with = |pointer, value: Value| {
        let mut changed = written.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        serde_json::from_value::<Report>(changed)
    };
    assert_eq!(
        with("/findings/0/rule", json!("from-the-future")).unwrap().findings[0].rule.name,
        "from-the-future"
    );
    assert!(with("/findings/0/rule", json!("x".repeat(101))).is_err());
    assert!(with("/ok", json!(true)).unwrap_err().to_string().contains("contradicts"));
    assert_eq!(
        with("/findings/0/message", json!("password=hunter22")).unwrap().findings[0].message,
        "[redacted]"
    );
}

#[test]
fn a_snippet_shows_no_credential() {
    let report = report(Edition::default(), |findings| {
        findings.report(&ALWAYS, "/a/1", "wrong");
    });
    let text = render::text(&report.with_path("a.json"), &[render::Source::new("a.json", SOURCE)]);
    assert!(text.contains(r#"{"a": [1, "•••"]}"#) && !text.contains('\u{1B}'), "{text}");
}

#[test]
fn a_place_ends_just_after_its_last_character() {
    let source = format!("{{\"a\": [\r\n\"{}\"\n], \"b\": 1}}", "é".repeat(300));
    let document = Document::parse(None, source.as_bytes(), 1000).unwrap();
    let ends = |pointer: &str| {
        let place = document.place(pointer);
        [place.line, place.column, place.end_line, place.end_column]
    };
    assert_eq!(
        [ends("/a"), ends("/a/0"), ends("/b")],
        [[1, 7, 3, 2], [2, 1, 2, 303], [3, 9, 3, 10]]
    );
}

#[test]
fn a_place_without_an_end_is_read_as_ending_where_it_starts() {
    let place: Place = serde_json::from_str(r#"{"pointer": "", "line": 3, "column": 7}"#).unwrap();
    assert_eq!((place.end_line, place.end_column), (3, 7));
}

#[test]
fn a_verdict_survives_json_at_any_level_and_is_stated_only_where_needed() {
    let found =
        |rule, edition| report(edition, |findings| _ = findings.report(rule, "/a", "wrong"));
    let (early, late) = (Edition::default(), Edition::V0_42);
    let mut advice = found(&ALWAYS, early);
    advice.findings = advice.findings.into_iter().map(Finding::into_advice).collect();
    for (mut report, severity, stated) in [
        (found(&ALWAYS, early), Severity::Warning, Value::Null),
        (found(&NEVER, early), Severity::Error, Value::Null),
        (found(&LATER, late), Severity::Error, Value::Null),
        (found(&LATER, late), Severity::Warning, json!(true)),
        (found(&LATER, early), Severity::Error, json!(false)),
        (found(&BY_CASE, early), Severity::Error, json!(false)),
        (advice, Severity::Warning, json!(false)),
    ] {
        report.findings[0].severity = severity;
        let written = json!(report);
        assert_eq!(written["findings"][0]["decides"], stated, "{written}");
        assert_eq!(
            serde_json::from_value::<Report>(written).unwrap().conforms(),
            report.conforms()
        );
    }
}
