use std::sync::LazyLock;

use agent_descriptor_checker::{
    Options, SignatureState, check, json, model::Descriptor, read, redact, scan::secret_spans, sign,
};
use proptest::{prelude::*, sample::Index};
use serde_json::{Value, json};

use crate::{checked, draft, key, places};

/// A draft that has every member of the model.
const FULL: &str = testkit::members::EVERY_MEMBER;

static SCHEMA: LazyLock<jsonschema::Validator> = LazyLock::new(|| {
    jsonschema::validator_for(&serde_json::from_str(&Descriptor::schema()).unwrap()).unwrap()
});

static SIGNED: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_slice(sign(FULL.as_bytes(), &key(), None, &Options::new()).unwrap().bytes())
        .unwrap()
});

fn pointers(value: &Value, at: &str, all: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Object(members) => {
            members.iter().map(|(name, member)| (name.clone(), member)).collect()
        }
        _ => Vec::new(),
    };
    for (step, child) in children {
        all.push(format!("{at}/{step}"));
        pointers(child, &format!("{at}/{step}"), all);
    }
}

/// Replaces one value, or with `None` removes it.
fn edit(document: &mut Value, at: Index, replacement: Option<Value>) -> String {
    let mut all = Vec::new();
    pointers(document, "", &mut all);
    let pointer = at.get(&all).clone();
    let (parent, step) = pointer.rsplit_once('/').unwrap();
    match (replacement, document.pointer_mut(parent).unwrap()) {
        (None, Value::Array(items)) => drop(items.remove(step.parse().unwrap())),
        (None, Value::Object(members)) => drop(members.shift_remove(step)),
        (replacement, _) => *document.pointer_mut(&pointer).unwrap() = replacement.unwrap(),
    }
    pointer
}

fn replacement() -> impl Strategy<Value = Option<Value>> {
    let values = json!([null, true, false, 0, 1.0, 1.5, -1, 1e18, "", " ", "x", "text", "a/b", "A/b; c=d", "de", "P1D", [], [1], ["x"], {}, {"x": 1}]);
    prop::option::of(prop::sample::select(values.as_array().unwrap().clone()))
}

/// The same value with other member order, spacing, escapes and number forms.
fn respell(value: &Value, style: usize) -> String {
    let space = ["", " ", "\r\n\t"][style % 3];
    match value {
        Value::Object(members) => {
            let mut members: Vec<_> = members
                .iter()
                .map(|(name, member)| {
                    format!(
                        "{}{space}:{}",
                        respell(&json!(name), style),
                        respell(member, style / 2 + 1)
                    )
                })
                .collect();
            let turn = style % members.len().max(1);
            members.rotate_left(turn);
            format!("{{{space}{}}}", members.join(","))
        }
        Value::Array(items) => format!(
            "[{}{space}]",
            items.iter().map(|item| respell(item, style + 1)).collect::<Vec<_>>().join(",")
        ),
        Value::String(text) if style.is_multiple_of(2) => {
            format!(
                "\"{}\"",
                text.encode_utf16()
                    .map(|unit| format!("\\u{unit:04X}"))
                    .collect::<Vec<_>>()
                    .concat()
            )
        }
        Value::Number(number) => format!("{:e}", number.as_f64().unwrap()),
        _ => value.to_string(),
    }
}

#[test]
fn the_full_draft_is_clean_and_is_written_back_whole() {
    assert_eq!(places(&checked(FULL)), [""; 0]);
    let original: Value = serde_json::from_str(FULL).unwrap();
    assert!(SCHEMA.is_valid(&original));
    assert_eq!(
        serde_json::to_value(serde_json::from_str::<Descriptor>(FULL).unwrap()).unwrap(),
        original
    );
}

proptest! {
    #[test]
    fn a_signature_survives_respelling_and_the_digest_does_not(style in 0..10_000_usize) {
        let (before, after) = (checked(&SIGNED.to_string()), checked(&respell(&SIGNED, style)));
        prop_assert_eq!(after.signature, Some(SignatureState::Verified));
        prop_assert_ne!(before.digest, after.digest);
    }

    #[test]
    fn any_change_outside_signatures_breaks_the_signature(at: Index, replacement in replacement()) {
        let mut changed = SIGNED.clone();
        let pointer = edit(&mut changed, at, replacement);
        let (before, after) = (SIGNED.to_string(), changed.to_string());
        prop_assume!(!pointer.starts_with("/signatures") && json::parse(before.as_bytes()) != json::parse(after.as_bytes()));
        let report = checked(&after);
        prop_assert!(!report.ok());
        prop_assert_ne!(report.signature, Some(SignatureState::Verified));
    }

    #[test]
    fn a_document_that_fails_the_schema_has_a_finding(at: Index, replacement in replacement()) {
        let mut document = serde_json::from_str(FULL).unwrap();
        let pointer = edit(&mut document, at, replacement);
        prop_assert!(SCHEMA.is_valid(&document) || !checked(&document.to_string()).findings.is_empty(), "{pointer}");
    }

    #[test]
    fn what_the_model_writes_it_reads_back(edits in prop::collection::vec((any::<Index>(), replacement()), 1..4)) {
        let mut document = serde_json::from_str(FULL).unwrap();
        for (at, replacement) in edits {
            edit(&mut document, at, replacement);
        }
        let written = serde_json::to_string(&read(document.to_string().as_bytes(), &Options::new()).1.unwrap()).unwrap();
        let read_back: Descriptor = serde_json::from_str(&written).unwrap();
        prop_assert_eq!(json::to_node(&read_back).unwrap(), json::parse(written.as_bytes()).unwrap());
    }

    #[test]
    fn damaged_bytes_get_a_report_with_places_inside_them(damage in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4)) {
        let mut bytes = FULL.as_bytes().to_vec();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        let report = check(&bytes, &Options::new());
        prop_assert!(report.state.is_some() || !report.ok());
        prop_assert!(report.findings.iter().all(|finding| finding.place.span.end() <= bytes.len()));
    }

    #[test]
    fn the_scan_takes_any_text(
        pieces in prop::collection::vec("é|😀| |\n|\"|[:=@./?&-]|://|password|key|is|Bearer|sk-|eyJ|host=|-BEGIN|a1b2c3|com|10|::", 0..24),
    ) {
        let text = pieces.concat();
        let found = checked(&draft(&json!({"x": text}))).findings.iter().any(|finding| finding.rule.name == "credential");
        prop_assert_eq!(found, redact(&text) != text);
        prop_assert!(secret_spans(&text).iter().all(|span| text.get(span.range()).is_some()));
    }
}
