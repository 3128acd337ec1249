//! Fixes mend what they say, and touch nothing else.

use std::cell::Cell;

use agent_descriptor_checker::{
    Edition, Options, Report, check,
    diagnostics::{Applicability, Fixed, masked},
    read, sign,
    signing::SecretKey,
};
use proptest::{prelude::*, sample::Index};
use serde_json::{Value, json};

use crate::{draft, places};

fn under(edition: Edition) -> impl Fn(&[u8]) -> Report {
    move |bytes| check(bytes, &Options::new().with_edition(edition).with_fixes())
}

fn fixed(text: &str, most: Applicability, edition: Edition) -> String {
    String::from_utf8(Fixed::new(text.as_bytes(), most, under(edition)).bytes).unwrap()
}

fn safely(text: &str) -> String {
    fixed(text, Applicability::Safe, Edition::V0_26)
}

fn anyhow(text: &str) -> String {
    fixed(text, Applicability::Unsafe, Edition::V0_26)
}

#[test]
fn every_other_byte_is_kept() {
    let before = "\u{FEFF}```json\r\n{\r\n\t// The mailroom's.\r\n\t\"format\" : \"agent-descriptor-v1\", /* v */\r\n\
        \t\"agentVersion\": 1.10,\r\n\t\"does\": \"Sorts // mail, \\u00e9,].\",\r\n\t\"fleet\": \"true\",\r\n\
        \t\"systems\": [{\"role\": \"crm\", \"access\": \"Read\"},],\r\n\
        \t\"data_use\": {\r\n\t\t\"no_training\": true,\r\n\t\t\"no_human_reading\": true\r\n\t},\r\n}\r\n```\r\n";
    let after = "{\r\n\t\"format\" : \"agent-descriptor-v1\",\r\n\
        \t\"agent_version\": \"1.10\",\r\n\t\"does\": \"Sorts // mail, \\u00e9,].\",\r\n\t\"fleet\": true,\r\n\
        \t\"systems\": [{\"name\": \"crm\", \"access\": \"read\"}],\r\n\
        \t\"data_use\": {\r\n\t\t\"promises\": {\"no_training\": true,\"no_human_reading\": true}\r\n\t}\r\n}\r\n";
    assert_eq!(anyhow(before), after);
    assert_eq!(places(&under(Edition::V0_26)(after.as_bytes())), [""; 0]);
}

#[test]
fn a_slip_hides_no_finding_and_gives_no_view() {
    let text = draft(&json!({"interaction": 1})).replace('}', ", /* more */}");
    let (report, view) = read(text.as_bytes(), &Options::new());
    let rules: Vec<_> = report.findings.iter().map(|finding| finding.rule.name).collect();
    assert_eq!(rules, ["json-syntax", "json-syntax", "member-unreadable"]);
    assert!(!report.conforms() && view.is_none() && report.signature.is_none());
}

#[test]
fn no_fix_speaks_for_the_operator() {
    let input = |members: Value| json!({"offerings": [{"id": "a", "name": "A", "does": "A.", "outputs": [], "inputs": [members]}]});
    let setting = |mut members: Value| {
        (members["name"], members["kind"], members["default"]) =
            (json!("n"), json!("rule"), json!(1));
        json!({"run_config": {"settings": [members]}})
    };
    let without_a_fix = [
        json!({"systems": [{"name": "crm", "access": "read-write"}]}),
        json!({"compliance": [{"standard": "soc1"}]}),
        json!({"format": "agent-descriptor-v2"}),
        json!({"fleet": "yes"}),
        json!({"data_use": {"promises": {"no_training": "true"}}}),
        json!({"memory": 512, "settings": {"a": 1}, "offering": [], "offerings": []}),
        json!({"systems": [{"name": "crm", "role": "erp"}]}),
    ];
    for members in without_a_fix {
        assert_eq!(anyhow(&draft(&members)), draft(&members));
    }
    let only_unsafe = [
        input(json!({"name": "n", "kind": "image/*"})),
        input(json!({"name": "n", "kind": "text", "one_of": "g", "required": "true"})),
        json!({"offerings": [{"id": "a", "name": "A", "does": "A.", "inputs": [], "outputs": [], "scope": "task_specific"}]}),
        json!({"offerings": [{"id": "a", "name": "A", "does": "A.", "inputs": [], "outputs": [], "will_not": ["Lie."]}]}),
        json!({"hosted_in": "de"}),
        json!({"data_use": {"promises": {"do_training": true}}}),
        json!({"shape": {"steps": "mixed"}}),
        input(json!({"name": "n", "kind": "text", "max_kbytes": 5})),
        json!({"offerings": [{"id": "a", "name": "A", "does": "A.", "inputs": [], "outputs": [], "limits": {"requests_per_hour": 3}}]}),
        json!({"no_training": true, "handling_ref": "https://mail.example/handling.json"}),
        json!({"sealin": "required"}),
        json!({"data_use": {"promises": {"no_draining": true}}}),
        json!({"data_use": {"promises": {"noTraining": true}}}),
        json!({"data_use": {"promises": {"no_training": true}, "processed_in": ["DE", "FR"]}}),
        json!({"data_use": {"no_training": true}}),
        json!({"dataUse": {"promises": {"no_training": true}}}),
        json!({"no_training": true}),
        json!({"systems": [{"name": "crm", "access": "Write"}]}),
        json!({"sytems": [{"name": "crm", "access": "write"}]}),
        json!({"access": {"admission": "Open"}}),
        json!({"hosted_on": ["de"]}),
        input(json!({"name": "n", "kind": "text", "requires": true})),
        setting(json!({"job_may_see": true})),
        setting(json!({"jobMaySet": true})),
        setting(json!({"job_may_set": "true"})),
    ];
    for text in only_unsafe.iter().map(draft) {
        assert_eq!(safely(&text), text);
        assert_ne!(anyhow(&text), text);
    }
    let report = under(Edition::V0_26)(
        draft(&json!({"systems": [{"name": "a", "access": "read-write"}]})).as_bytes(),
    );
    assert!(report.findings[0].help.starts_with("use one of"), "{}", report.findings[0].help);
}

#[test]
fn a_safe_fix_keeps_every_comment() {
    let text = "```json approved by legal\n{\"format\": \"agent-descriptor-v1\", // Ask first.\n\
        \"agent_version\": 2, \"does\": \"Sorts.\", \"systems\": [{\"role\": \"a\", /* old */ \"name\": \"a\"},]}\n```";
    assert_eq!(safely(text), text.replace(": 2", ": \"2\"").replace(",]", "]"));
}

#[test]
fn the_number_of_checks_does_not_grow_with_the_number_of_fixes() {
    let offerings = |members: &str| {
        let one = |id| format!(r#"{{"id": "o{id}", "name": "A", {members}}}"#);
        let list = (0..500).map(one).collect::<Vec<_>>().join(",");
        draft(&json!({"offerings": ["LIST"]})).replace("\"LIST\"", &list)
    };
    let fix = |text: &str, room: usize| {
        let (options, checks) = (Options::new().with_max_bytes(text.len() + room), Cell::new(0));
        let fixed = Fixed::new(text.as_bytes(), Applicability::Safe, |bytes| {
            checks.set(checks.get() + 1);
            check(bytes, &options.clone().with_fixes())
        });
        (fixed.count, checks.get())
    };
    let longer = offerings(r#""tgs": []"#);
    assert_eq!([fix(&longer, 499), fix(&longer, 500)], [(0, 1), (500, 2)]);
    assert_eq!(fix(&offerings(r#""tgs": [], "Tags": []"#), 1000), (500, 2));
    let one_is_harmful = longer.replacen('{', r#"{"Standing": "guest","#, 1);
    assert_eq!(fix(&one_is_harmful, 500), (500, 2));
}

#[test]
fn a_file_that_is_no_descriptor_has_no_fix() {
    for text in [
        r#"{"name": "A card", "defaultInputModes": ["text"]}"#,
        r#"{"agentVersion": "1", /* ours */}"#,
    ] {
        assert_eq!(anyhow(text), text);
        let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Fixed::new(&wide, Applicability::Unsafe, under(Edition::V0_26)).count, 0);
    }
}

#[test]
fn two_misspellings_of_one_member_do_not_become_a_duplicate() {
    let text = draft(&json!({"hostedIn": ["de"], "hosted-in": ["fr"]}));
    assert_eq!(anyhow(&text), text.replace("hostedIn", "hosted_in"));
}

#[test]
fn a_signed_file_has_only_unsafe_fixes_and_loses_the_signature_that_they_break() {
    let key = SecretKey::from_bytes(&[1; 32]);
    let signed =
        sign(draft(&json!({"hostedIn": ["de"]})).as_bytes(), &key, None, &Options::new()).unwrap();
    let text = String::from_utf8(signed.bytes().to_vec()).unwrap();
    let fix = under(Edition::V0_26)(text.as_bytes()).findings.remove(0).fix.unwrap();
    assert!(fix.applicability == Applicability::Unsafe && fix.message.contains("signature"));
    assert_eq!(safely(&text), text);
    assert_eq!(places(&check(anyhow(&text).as_bytes(), &Options::new())), ["unsigned /subject"]);

    let commented = format!("// Signed.\n{}", text.replace("hostedIn", "hosted_in"));
    assert_eq!(safely(&commented), commented);
    assert!(anyhow(&commented).contains("\"signatures\""));
}

#[test]
fn no_fix_and_no_patch_repeats_a_credential() {
    let secret = format!("ghp_{}", "aB3d".repeat(9));
    let moved = draft(&json!({"processors": [secret], "fleet": "true"}))
        .replace('}', &format!(",}} // {secret}"));
    let marked = format!("\u{FEFF}{}", draft(&json!({"refusals": secret})));
    let wide: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [moved.as_bytes(), &wide] {
        let report = serde_json::to_string(&under(Edition::V0_26)(bytes)).unwrap();
        assert!(!report.contains(&secret) && !masked(bytes).contains(&secret), "{report}");
    }
    assert!(masked(moved.as_bytes()).contains("\"fleet\":\"true\""));
}

#[test]
fn utf16_of_either_order_is_converted_if_it_is_marked() {
    let text = draft(&json!({"refusals": "Öffnet nichts 📬"}));
    for (mark, order) in [
        ("\u{FEFF}", u16::to_le_bytes as fn(u16) -> _),
        ("\u{FEFF}", u16::to_be_bytes),
        ("", u16::to_be_bytes),
    ] {
        let wide: Vec<_> = format!("{mark}{text}").encode_utf16().flat_map(order).collect();
        let fixed = Fixed::new(&wide, Applicability::Safe, under(Edition::V0_26)).bytes;
        assert_eq!(fixed, if mark.is_empty() { &wide } else { text.as_bytes() });
    }
}

#[test]
fn moving_to_the_latest_edition_drops_a_statement_only_when_told_to() {
    let offering = |sentence: &str| json!([{"id": "a", "name": "A", sentence: "Sorts.", "inputs": [], "outputs": []}]);
    let setting = |bounds: Value| {
        let mut setting = json!({"name": "n", "kind": "rule", "default": 5});
        setting.as_object_mut().unwrap().extend(bounds.as_object().unwrap().clone());
        json!({"settings": [setting]})
    };
    let before = draft(&json!({
        "offerings": offering("description"),
        "run_config": setting(json!({"min": 1, "max": 9, "step": 2})),
        "shape": {"fleet": true, "memory": "keeps", "harness": "h", "steps": "fixed"},
    }));
    let mut after: Value = serde_json::from_str(&draft(&json!({
        "offerings": offering("does"),
        "run_config": setting(json!({"range": {"min": 1, "max": 9, "step": 2}})),
        "shape": {"memory": "keeps", "harness": "h", "steps": "fixed"},
        "fleet": true,
    })))
    .unwrap();
    let moved = |text: &str, most| {
        serde_json::from_str::<Value>(&fixed(text, most, Edition::V0_42)).unwrap()
    };
    assert_eq!(moved(&before, Applicability::Safe), after);
    after.as_object_mut().unwrap().remove("shape");
    after["data_use"] = json!({"memory": "remembers-across-jobs"});
    assert_eq!(moved(&before, Applicability::Unsafe), after);

    let for_the_operator = draft(&json!({"shape": {"model": "m", "fleet": true}, "fleet": false}));
    assert_eq!(fixed(&for_the_operator, Applicability::Unsafe, Edition::V0_42), for_the_operator);
}

#[test]
fn a_finding_in_a_long_string_points_at_its_words() {
    let prose = "\\u00e9\\ud83d\\udcec \\\"é\\\"\\n".repeat(40);
    let text = draft(&json!({"refusals": "PROSE at https://mail.example/a or 10.2.1.4 PROSE"}))
        .replace("PROSE", &prose);
    let report = check(text.as_bytes(), &Options::new());
    let words: Vec<_> =
        report.findings.iter().map(|finding| &text[finding.place.span.range()]).collect();
    assert_eq!(words, ["https://mail.example/a", "10.2.1.4"]);
    assert!(report.findings[1].help.ends_with("write `v10.2.1.4`"));
}

/// Slips as people make them: what is right, and what is written for it.
const SLIPS: [(&str, &str); 22] = [
    ("\"agent_version\"", "\"agentVersion\""),
    ("\"2.0.0\"", "2.0"),
    ("\"application/pdf\"", "\"pdf\""),
    ("\"application/pdf\"", "\"image/*\""),
    (": true", ": \"true\""),
    (": false", ": \"True\""),
    ("\"name\": \"archive\"", "\"role\": \"archive\""),
    ("\"service\"", "\"Service\""),
    ("\"offerings\"", "\"offerngs\""),
    ("\"inputs\"", "\"Inputs\""),
    ("\"encryption_key\"", "\"encryptionKey\""),
    ("\"sealing\"", "\"seeling\""),
    ("\"no_training\"", "\"no_trainig\""),
    ("\"open-with-focus\"", "\"open_with_focus\""),
    ("\"rule\"", "\"Rule\""),
    ("\"pages\": 5", "\"pages\": 10"),
    (": 60", ": \"60\""),
    ("\"does\"", "\"description\""),
    ("\"default\": 20", "\"default\": 20, \"min\": 30"),
    ("\"fleet\"", "\"no_human_reading\": true, \"fleet\""),
    ("\n  ]", ", // more\n  ]"),
    ("\n", "\r\n"),
];

fn slipped() -> impl Strategy<Value = String> {
    prop::collection::vec((prop::sample::select(&SLIPS[..]), any::<Index>()), 1..7).prop_map(
        |slips| {
            let mut text = testkit::members::EVERY_MEMBER.to_owned();
            for ((right, written), which) in slips {
                let starts: Vec<_> = text.match_indices(right).map(|(start, _)| start).collect();
                if !starts.is_empty() {
                    let start = *which.get(&starts);
                    text.replace_range(start..start + right.len(), written);
                }
            }
            text
        },
    )
}

/// Each readable scalar by its pointer, digests apart.
fn statements(text: &str, edition: Edition) -> Vec<(String, Value)> {
    fn collect(pointer: String, value: Value, all: &mut Vec<(String, Value)>) {
        match value {
            Value::Object(members) => members
                .into_iter()
                .for_each(|(name, inner)| collect(format!("{pointer}/{name}"), inner, all)),
            Value::Array(entries) => entries
                .into_iter()
                .enumerate()
                .for_each(|(index, inner)| collect(format!("{pointer}/{index}"), inner, all)),
            Value::Null => {}
            scalar => all.extend((!pointer.ends_with("/digest")).then_some((pointer, scalar))),
        }
    }
    let mut all = Vec::new();
    collect(
        String::new(),
        json!(read(text.as_bytes(), &Options::new().with_edition(edition)).1),
        &mut all,
    );
    all
}

fn edition() -> impl Strategy<Value = Edition> {
    prop::sample::select(vec![Edition::V0_26, Edition::V0_42])
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn fixing_twice_changes_nothing_more(text in slipped(), edition in edition(), is_safe: bool) {
        let most = if is_safe { Applicability::Safe } else { Applicability::Unsafe };
        let once = fixed(&text, most, edition);
        prop_assert_eq!(fixed(&once, most, edition), once);
    }

    #[test]
    fn safe_fixes_add_no_error_and_change_no_readable_value(text in slipped(), edition in edition()) {
        let after = fixed(&text, Applicability::Safe, edition);
        let errors = |text: &str| {
            let findings = under(edition)(text.as_bytes()).findings;
            findings.iter().filter(|finding| finding.is_error()).map(|finding| finding.rule.name).collect::<Vec<_>>()
        };
        let (was, is) = (errors(&text), errors(&after));
        for rule in &is {
            let count = |rules: &[&str]| rules.iter().filter(|other| *other == rule).count();
            prop_assert!(count(&is) <= count(&was), "{rule}");
        }
        let kept = statements(&after, edition);
        for statement in statements(&text, edition) {
            prop_assert!(kept.contains(&statement), "{statement:?}");
        }
    }

    #[test]
    fn a_fix_is_its_edits_and_no_other_byte(text in slipped(), edition in edition()) {
        let report = under(edition)(text.as_bytes());
        for finding in report.findings.iter().filter(|finding| finding.fix.is_some()).take(3) {
            let mut by_hand = text.clone();
            for edit in finding.fix.as_ref().unwrap().edits.iter().rev() {
                by_hand.replace_range(edit.start..edit.end, &edit.text);
            }
            let only_this = |bytes: &[u8]| Report::from(Vec::from_iter((bytes == text.as_bytes()).then(|| finding.clone())));
            prop_assert_eq!(Fixed::new(text.as_bytes(), Applicability::Unsafe, only_this).bytes, by_hand.into_bytes());
        }
    }
}
