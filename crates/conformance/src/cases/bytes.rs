//! Documents as bytes: strict JSON, the canonical form and the digest.

use serde_json::json;

use super::fixtures::{check, draft};
use crate::{
    Case, Operation,
    case::Bytes,
    clauses::{CANONICAL, DIGEST, JSON},
};

/// The smallest draft, with more members given as text.
fn raw(members: &str) -> String {
    format!(
        r#"{{"format":"agent-descriptor-v1","agent_version":"1.0.0","does":"Sorts mail.",{members}}}"#
    )
}

fn padded(size: usize) -> String {
    raw(r#""x":1"#).chars().chain(std::iter::repeat(' ')).take(size).collect()
}

fn nested(depth: usize) -> String {
    raw(&format!(r#""x":{}{}"#, "[".repeat(depth - 1), "]".repeat(depth - 1)))
}

pub(super) fn cases() -> Vec<Case> {
    [syntax(), canonical(), digests()].concat()
}

#[rustfmt::skip]
fn syntax() -> Vec<Case> {
    let utf16 = [0xFF, 0xFE].into_iter().chain(raw(r#""x":1"#).encode_utf16().flat_map(u16::to_le_bytes)).collect::<Vec<_>>();
    let latin1 = raw(r#""x":"é""#).chars().map(|letter| u8::try_from(letter).unwrap_or_default()).collect::<Vec<_>>();
    vec![
        check("crlf-and-tabs", &JSON, format!("{:#}", draft(json!({}))).replace("\n  ", "\r\n\t")).keeps(&["json-syntax", "byte-order-mark", "not-an-object"]),
        check("utf-8-text", &JSON, raw(r#""x":"é \ud83d\ude00""#)).keeps(&["json-encoding", "json-ambiguous"]),
        check("byte-order-mark", &JSON, format!("\u{FEFF}{}", raw(r#""x":1"#))).warning("byte-order-mark", "").interpretation(),
        check("utf-16", &JSON, utf16).error("json-encoding", "").lacks("/state").lacks("/signature"),
        check("latin-1", &JSON, latin1).error("json-encoding", ""),
        check("empty-file", &JSON, "").error("json-syntax", ""),
        check("comment", &JSON, raw(r#"/* note */"x":1"#)).error("json-syntax", ""),
        check("trailing-comma", &JSON, raw(r#""x":1,"#)).error("json-syntax", ""),
        check("code-fence", &JSON, format!("```json\n{}\n```\n", raw(r#""x":1"#))).error("json-syntax", ""),
        check("list-at-the-top", &JSON, json!([draft(json!({}))])).error("not-an-object", "").lacks("/state"),
        check("duplicate-key", &CANONICAL, raw(r#""does":"Reads mail.""#)).error("json-ambiguous", "/does").interpretation(),
        check("lone-surrogate", &CANONICAL, raw(r#""x":"\ud800""#)).error("json-ambiguous", "/x").interpretation(),
        check("number-beyond-a-double", &CANONICAL, raw(r#""x":1e400"#)).error("json-ambiguous", "/x").interpretation(),
        check("nested-64-deep", &JSON, nested(64)).keeps(&["json-limit"]).interpretation(),
        check("nested-65-deep", &JSON, nested(65)).error("json-limit", &format!("/x{}", "/0".repeat(63))).interpretation(),
        check("largest-for-a-registry", &JSON, padded(65_536)).keeps(&["document-large"]).interpretation(),
        check("too-large-for-a-registry", &JSON, padded(65_537)).warning("document-large", "").interpretation(),
        check("largest-exact-integer", &CANONICAL, raw(r#""x":9007199254740992"#)).keeps(&["integer-rounded"]),
        check("rounded-integer-in-a-draft", &CANONICAL, raw(r#""x":9007199254740993"#)).warning("integer-rounded", "/x").interpretation(),
        check("direction-override", &JSON, raw(r#""x":"a\u202eb""#)).warning("hidden-character", "/x").interpretation(),
        check("tag-characters", &JSON, raw(r#""x":"a\udb40\udc41""#)).warning("hidden-character", "/x").interpretation(),
        check("emoji-joiner", &JSON, raw(r#""x":"\ud83d\udc69\u200d\ud83d\udcbb\t\n""#)).keeps(&["hidden-character"]).interpretation(),
        check("flood-of-findings", &JSON, raw(&format!(r#""hosted_in":[{}0]"#, "0,".repeat(20_000))))
            .warning("member-unreadable", "/hosted_in/0").note("findings-omitted", "").extension(),
    ]
}

#[rustfmt::skip]
fn canonical() -> Vec<Case> {
    let case = |name, text: &str| Case::new(Operation::Canonical, name, &CANONICAL).with("document", text);
    let gives = |name, text, canonical: &str| case(name, text).ok().gives("/canonical", canonical);
    let refuses = |name, text| case(name, text).gives("/ok", false);
    vec![
        gives("order-and-spacing", "{ \"b\" : [2, 1],\r\n\t\"a\" : {\"d\": null, \"c\": true} }", r#"{"a":{"c":true,"d":null},"b":[2,1]}"#),
        gives("utf-16-key-order", r#"{"\uffff":1,"\ud83d\ude00":2,"\ud7ff":3}"#, "{\"\u{D7FF}\":3,\"😀\":2,\"\u{FFFF}\":1}"),
        gives("keys-that-look-like-indices", r#"{"10":1,"9":2,"a":3,"":4,"A":5}"#, r#"{"":4,"10":1,"9":2,"A":5,"a":3}"#),
        gives("keys-sort-before-escaping", r#"{"\\":1,"\n":2,"A":3}"#, r#"{"\n":2,"A":3,"\\":1}"#),
        gives("whole-numbers", "[1.0,1e2,-0,-0.0,100e-2]", "[1,100,0,0,1]"),
        gives("exponent-thresholds", "[1e20,1e21,0.000001,0.0000001]", "[100000000000000000000,1e+21,0.000001,1e-7]"),
        gives("shortest-digits", "[0.1,0.30000000000000004,333333333.33333329]", "[0.1,0.30000000000000004,333333333.3333333]"),
        gives("extreme-doubles", "[5e-324,1.7976931348623157e308,1e-400]", "[5e-324,1.7976931348623157e+308,0]"),
        gives("integers-are-rounded", "[9007199254740993,18446744073709551615]", "[9007199254740992,18446744073709552000]"),
        gives("control-escapes", r#""\u0008\u0009\u000A\u000C\u000D\u001F\u0000""#, r#""\b\t\n\f\r\u001f\u0000""#),
        gives("characters-left-unescaped", r#""\/\u007f\u2028\u00e9<""#, "\"/\u{7F}\u{2028}é<\""),
        gives("no-unicode-normalization", r#"{"\u00e9":1,"e\u0301":2}"#, "{\"e\u{301}\":2,\"é\":1}"),
        gives("proto-key", r#"{"b":1,"__proto__":{"x":1},"toJSON":2}"#, r#"{"__proto__":{"x":1},"b":1,"toJSON":2}"#),
        gives("serde-raw-value-key", r#"{"$serde_json::private::RawValue": "[1,2]"}"#, r#"{"$serde_json::private::RawValue":"[1,2]"}"#),
        gives("serde-number-key", r#"{"$serde_json::private::Number": "1"}"#, r#"{"$serde_json::private::Number":"1"}"#),
        refuses("duplicate-key", r#"{"a":1,"a":1}"#),
        refuses("duplicate-key-by-escape", r#"[{"a":1,"\u0061":2}]"#),
        refuses("lone-leading-surrogate", r#""\ud83d""#),
        refuses("lone-trailing-surrogate-in-a-key", r#"{"\ude00":1}"#),
        refuses("number-beyond-a-double", "1e400"),
        refuses("not-a-number", "NaN"),
        refuses("second-value", "{} {}"),
    ]
}

fn digests() -> Vec<Case> {
    let case = |name, bytes: Vec<u8>| {
        Case::new(Operation::Digest, name, &DIGEST)
            .gives("/digest", super::fixtures::digest(bytes.clone()))
            .with("document", bytes)
    };
    vec![
        Case::new(Operation::Digest, "known-answer", &DIGEST).with("document", "abc").gives(
            "/digest",
            "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        ),
        case("layout-counts", "{ \"b\": 1.0, \"a\": 2 }\r\n".bytes().collect()),
        case("byte-order-mark-counts", Bytes::bytes("\u{FEFF}{}")),
        case("bytes-that-are-not-text", vec![0xFF, 0x00, 0xFE]),
    ]
}
