//! RFC 8785 against an independent implementation.
#![cfg(test)]

use agent_descriptor_json::{Digest, Node, parse};
use proptest::prelude::*;
use serde_json::Value;

fn any_json() -> impl Strategy<Value = Value> {
    let text =
        "[a-c\"\\\\/\\x00-\\x20\\x7f\u{e9}\u{2028}\u{d7ff}\u{e000}\u{ffff}\u{10000}\u{1f600}]{0,5}";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        any::<u64>().prop_map(|bits| Value::from(f64::from_bits(bits))),
        text.prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 48, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((text, inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

#[test]
fn numbers_take_their_ecmascript_form() {
    let root =
        parse(b"[-0, 1.0, 1e21, 1e20, 1e-7, 0.000001, 9007199254740993, 5e-324, 1e-400]").unwrap();
    let expected = "[0,1,1e+21,100000000000000000000,1e-7,0.000001,9007199254740992,5e-324,0]";
    assert_eq!(root.to_canonical(), expected);
}

#[test]
fn an_edited_string_is_escaped_though_its_length_is_the_same() {
    let mut root = parse(br#""abc""#).unwrap();
    *root.value_mut() = agent_descriptor_json::Value::String("a\"c".into());
    assert_eq!(root.to_canonical(), r#""a\"c""#);
}

#[test]
fn an_escape_is_found_at_any_offset() {
    for (offset, odd) in
        (0..70).flat_map(|offset| ['"', '\\', '\x1f', 'é'].map(|odd| (offset, odd)))
    {
        let text = format!("{}{odd}{}", " ".repeat(offset), "~".repeat(70 - offset));
        assert_eq!(Node::from(&*text).to_canonical(), serde_json::to_string(&text).unwrap());
    }
}

#[test]
fn equality_ignores_order_and_spelling_but_no_value() {
    let equal = |a: &str, b: &str| parse(a.as_bytes()).unwrap() == parse(b.as_bytes()).unwrap();
    assert!(equal(r#"{"a":1,"b":"c"}"#, r#"{"b":"\u0063","a":1.0}"#));
    for other in [r#"{"a":2}"#, r#"{"b":1}"#, r#"{"a":1,"b":1}"#, "[1]"] {
        assert!(!equal(r#"{"a":1}"#, other), "{other}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1000))]

    #[test]
    fn the_canonical_form_agrees_with_the_oracle(value in any_json()) {
        let text = serde_json::to_string_pretty(&value).unwrap();
        let root = parse(text.as_bytes()).unwrap();
        let expected = serde_json_canonicalizer::to_string(&value).unwrap();
        prop_assert_eq!(&root.to_canonical(), &expected);
        prop_assert_eq!(root.to_pretty(), format!("{text}\n"));
        // Fails without serde_json's `float_roundtrip`.
        prop_assert_eq!(serde_json::from_str::<Node<'_>>(&text).unwrap().to_canonical(), expected);
        prop_assert_eq!(serde_json::to_value(&root).unwrap(), value);
    }

    #[test]
    fn damaged_text_is_read_as_serde_json_reads_it_or_refused(
        value in any_json(),
        at in any::<prop::sample::Index>(),
        byte in any::<u8>(),
    ) {
        let mut bytes = serde_json::to_vec(&value).unwrap();
        *at.get_mut(&mut bytes) = byte;
        match parse(&bytes) {
            Ok(root) => prop_assert_eq!(root, serde_json::from_slice::<Node<'_>>(&bytes).unwrap()),
            Err(error) => {
                prop_assert!(error.span().end() <= bytes.len());
                prop_assert!(serde_json::from_slice::<Node<'_>>(&bytes).is_err());
            }
        }
    }
}

#[test]
fn long_text_is_escaped_in_every_block() {
    for offset in 0..130 {
        let text = format!("{}\"\n{}", "a".repeat(offset), "b".repeat(70));
        assert_eq!(
            Node::from(text.as_str()).to_canonical(),
            Value::from(text.as_str()).to_string()
        );
    }
}

#[test]
fn a_number_and_a_digest_print_as_they_are_written() {
    assert_eq!(parse(b"1.50").unwrap().as_number().unwrap().to_string(), "1.50");
    let digest = Digest::of(b"");
    assert_eq!(format!("{digest:?}"), digest.to_string());
}
