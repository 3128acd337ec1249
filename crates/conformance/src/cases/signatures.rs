//! Signing, verifying and binding.

use data_encoding::{BASE64, BASE64URL_NOPAD};
use serde_json::{Value, json};

use super::fixtures::{
    Edit, OTHER_KEY, SUBJECT_KEY, TAG, bound, check, digest, draft, hex_digest, signed, sorted,
};
use crate::{
    Case, Operation,
    case::Bytes,
    clauses::{CANONICAL, DIGEST, FLOOR, SIGNED, SIGNER, SUBJECT, SUBJECT_FIXED, UNKNOWN_MEMBERS},
};

/// The identity point as a key. Lenient libraries accept one fixed signature from it for any message.
const IDENTITY_POINT: &str = "UAAQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABVBG";

/// The order of the curve's group, low byte first.
const GROUP_ORDER: [u8; 32] = [
    0xED, 0xD3, 0xF5, 0x5C, 0x1A, 0x63, 0x12, 0x58, 0xD6, 0x9C, 0xF7, 0xA2, 0xDE, 0xF9, 0xDE, 0x14,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x10,
];

pub(super) fn cases() -> Vec<Case> {
    [signing(), accepted(), refused(), pinned(), checked(), binding()].concat()
}

fn raw_signature(document: &Value) -> [u8; 64] {
    SUBJECT_KEY.sign(&format!("{TAG}\n{}", sorted(document)))
}

fn verify(name: &str, document: impl Bytes) -> Case {
    Case::new(Operation::Verify, name, &SIGNER).with("document", document)
}

#[rustfmt::skip]
fn signing() -> Vec<Case> {
    let case = |name, tag: &str, text: &str| Case::new(Operation::Sign, name, &CANONICAL).with("document", text).argument("seed", SUBJECT_KEY.seed).argument("tag", tag);
    let signs = |name, tag, text, message: &str| case(name, tag, text).ok().gives("/sig", BASE64.encode(&SUBJECT_KEY.sign(message)));
    vec![
        signs("canonical-form", TAG, r#"{"b": 1.0, "a": "\u00e9"}"#, "descriptor-statement-v1\n{\"a\":\"é\",\"b\":1}"),
        signs("another-tag", "agent-sow-v1", r#"{"a": 1}"#, "agent-sow-v1\n{\"a\":1}"),
        signs("only-top-level-signatures-are-left-out", TAG, r#"{"signatures": [{"tag": "x"}], "a": {"signatures": []}}"#, "descriptor-statement-v1\n{\"a\":{\"signatures\":[]}}"),
        signs("null-is-a-value", TAG, r#"{"a": null, "b": [], "c": ""}"#, "descriptor-statement-v1\n{\"a\":null,\"b\":[],\"c\":\"\"}"),
        case("not-an-object", TAG, "[1]").gives("/ok", false),
    ]
}

#[rustfmt::skip]
fn accepted() -> Vec<Case> {
    let verified = |name, document| verify(name, Bytes::bytes(document)).ok().gives("/signature", "verified");
    // The first document whose signature has a character in which the two alphabets differ.
    let counter = (0_u8..=u8::MAX).map(|n| json!({"n": n})).find(|n| BASE64.encode(&raw_signature(&bound(n.clone()))).contains(['+', '/'])).unwrap_or_default();
    let raw = raw_signature(&bound(counter.clone()));
    let respelled = |sig: String| signed(counter.clone()).set("/signatures/0/sig", sig);
    let good = SUBJECT_KEY.entry(&bound(json!({})));
    vec![
        verified("statement", signed(json!({}))).keeps(&["signature-invalid", "signature-required"]),
        verify("reformatted", sorted(&signed(json!({"n": 10}))).replace(":10", ": 1e1").replace("mail", "m\\u0061il")).ok().gives("/signature", "verified"),
        verified("unpadded", respelled(BASE64.encode(&raw).replace('=', ""))),
        verified("url-alphabet", respelled(BASE64URL_NOPAD.encode(&raw))),
        verified("url-alphabet-padded", respelled(BASE64URL_NOPAD.encode(&raw) + "==")),
        verified("no-alg", signed(json!({})).without("/signatures/0/alg")).interpretation(),
        verified("other-tags-are-skipped", bound(json!({"signatures": [{"tag": "review-v1", "sig": "x"}, good]}))),
        verified("unknown-members", signed(json!({"__proto__": {"a": 1}, "x": {"signatures": null}}))),
    ]
}

#[rustfmt::skip]
fn refused() -> Vec<Case> {
    let failed = |name, document: Value| verify(name, document).error("signature-invalid", "/signatures/0").gives("/signature", "failed");
    let (plain, good) = (bound(json!({})), signed(json!({})));
    let mut malleated = raw_signature(&plain);
    let mut carry = 0;
    for (byte, add) in malleated[32..].iter_mut().zip(GROUP_ORDER) {
        [*byte, carry] = (u16::from(*byte) + u16::from(add) + u16::from(carry)).to_le_bytes();
    }
    let forged = json!([{"tag": TAG, "by": IDENTITY_POINT, "sig": BASE64.encode(&[&[1][..], &[0; 63]].concat()), "alg": "ed25519"}]);
    let second_bad = json!([SUBJECT_KEY.entry(&plain), SUBJECT_KEY.entry(&draft(json!({})))]);
    vec![
        failed("edited", good.clone().set("/does", "Reads mail.")),
        failed("unknown-member-added", good.clone().set("/x", 1)),
        failed("proto-member-added", good.clone().set("/__proto__", json!({"x": 1}))),
        failed("serde-private-key-swapped-in", signed(json!({"x": [1, 2]})).set("/x", json!({"$serde_json::private::RawValue": "[1,2]"}))),
        failed("by-another-key", bound(json!({"signatures": [OTHER_KEY.entry(&plain)]}))),
        failed("by-names-another-key", good.clone().set("/signatures/0/by", OTHER_KEY.public)),
        failed("made-without-the-tag", good.clone().set("/signatures/0/sig", BASE64.encode(&SUBJECT_KEY.sign(&sorted(&plain))))),
        failed("another-alg", good.clone().set("/signatures/0/alg", "rsa")),
        failed("junk-inside-the-base64", good.clone().set("/signatures/0/sig", format!("!{}", BASE64.encode(&raw_signature(&plain))))),
        failed("non-canonical-s", good.clone().set("/signatures/0/sig", BASE64.encode(&malleated))),
        failed("small-order-key", draft(json!({"subject": {"id": IDENTITY_POINT}, "signatures": forged}))).interpretation(),
        verify("second-statement-is-bad", bound(json!({"signatures": second_bad}))).error("signature-invalid", "/signatures/1").gives("/signature", "failed").interpretation(),
        verify("duplicate-key-before-the-signed-one", sorted(&good).replacen('{', r#"{"does":"Reads mail.","#, 1)).error("json-ambiguous", "/does"),
        failed("half-padded", good.clone().set("/signatures/0/sig", BASE64.encode(&raw_signature(&plain)).replace("==", "="))).interpretation(),
        verify("subject-is-no-nkey", draft(json!({"subject": {"id": "did:example:7"}}))).error("signature-required", "").gives("/signature", "not_checked").interpretation(),
        verify("unsigned", plain).error("signature-required", "").gives("/signature", "unsigned"),
        verify("only-another-tag", good.set("/signatures/0/tag", "review-v1")).error("signature-required", "/signatures").gives("/signature", "unsigned"),
        verify("draft", draft(json!({}))).error("descriptor-is-draft", "").gives("/signature", "unsigned"),
    ]
}

#[rustfmt::skip]
fn pinned() -> Vec<Case> {
    let good = || signed(json!({}));
    let case = |name, document: Vec<u8>| Case::new(Operation::Verify, name, &DIGEST).with("document", document).gives("/signature", "verified");
    vec![
        case("both-pins-match", good().bytes()).argument("digest", digest(good())).argument("subject", SUBJECT_KEY.public).keeps(&["digest-mismatch", "subject-mismatch"]),
        case("bare-hex-pin", good().bytes()).argument("digest", hex_digest(good())).ok().interpretation(),
        case("reformatted-against-a-digest", sorted(&good()).into_bytes()).argument("digest", digest(good())).error("digest-mismatch", ""),
        case("another-subject", good().bytes()).argument("subject", OTHER_KEY.public).error("subject-mismatch", "/subject/id"),
    ]
}

#[rustfmt::skip]
fn checked() -> Vec<Case> {
    let foreign = |members| draft(json!({"subject": {"id": "did:example:7"}})).and(members);
    let floor = |name, document: Value| check(name, &FLOOR, document).argument("profile", "floor").extension();
    let meets = |members| signed(json!({"acts_for": "anyone", "offerings": []}).and(members));
    let rounded = SUBJECT_KEY.entry(&bound(json!({"x": 9_007_199_254_740_992_u64})));
    vec![
        check("signed", &SIGNED, signed(json!({}))).gives("/state", "bound").gives("/signature", "verified")
            .keeps(&["unsigned", "draft-signed", "subject-key-unknown", "signatures-unreadable", "subject-invalid"]),
        check("bound-and-unsigned", &SIGNED, bound(json!({}))).warning("unsigned", "/subject").gives("/signature", "unsigned"),
        check("verified-beside-other-errors", &SIGNER, signed(json!({"does": ""}))).error("required-member", "/does").gives("/signature", "verified"),
        check("draft-with-a-statement", &SIGNER, draft(json!({"signatures": [SUBJECT_KEY.entry(&draft(json!({})))]}))).error("draft-signed", "/signatures/0").gives("/state", "draft"),
        check("subject-is-no-nkey", &SIGNER, foreign(json!({}))).warning("subject-key-unknown", "/subject/id").gives("/signature", "not_checked").interpretation(),
        check("subject-is-no-nkey-and-claims-a-signature", &SIGNER, foreign(json!({"signatures": [{"tag": TAG}]}))).error("subject-key-unknown", "/subject/id").interpretation(),
        check("signatures-is-no-list", &SIGNER, draft(json!({"signatures": {}}))).warning("signatures-unreadable", "/signatures").interpretation(),
        check("signature-without-a-tag", &SIGNER, draft(json!({"signatures": [{"sig": "x"}]}))).warning("signatures-unreadable", "/signatures/0").interpretation(),
        check("rounded-integer-under-a-signature", &CANONICAL, bound(json!({"x": 9_007_199_254_740_993_u64, "signatures": [rounded]}))).error("integer-rounded", "/x").interpretation(),
        floor("floor-met", meets(json!({"acts_for": "organization", "organization_name": "Example Post"}))).keeps(&["floor-signature", "floor-acts-for", "floor-offerings", "floor-shape"]),
        floor("floor-draft", draft(json!({"acts_for": "anyone", "offerings": []}))).error("floor-signature", ""),
        floor("floor-acts-for-unknown", meets(json!({"acts_for": "everyone"}))).error("floor-acts-for", "/acts_for").warning("member-invalid", "/acts_for"),
        floor("floor-organization-name-misplaced", meets(json!({"organization_name": "Example Post"}))).error("floor-acts-for", "/organization_name"),
        floor("floor-no-offerings", signed(json!({"acts_for": "person"}))).error("floor-offerings", ""),
        floor("floor-offering-without-outputs", meets(json!({"offerings": [{"id": "a", "name": "A", "does": "Sorts.", "inputs": []}]})))
            .error("floor-offerings", "/offerings/0").warning("offering-list-missing", "/offerings/0"),
        floor("floor-shape", meets(json!({"shape": {}}))).error("floor-shape", "/shape"),
    ]
}

#[rustfmt::skip]
fn binding() -> Vec<Case> {
    let bind = |name, clause, document: Value| Case::new(Operation::Bind, name, clause).with("document", document).argument("seed", SUBJECT_KEY.seed);
    let unknown = || json!({"trial": {"days": 7}, "interaction": "unreadable"});
    vec![
        bind("draft", &SUBJECT, draft(json!({}))).argument("handle", "sorter").gives("/document", signed(json!({}))).keeps(&["other-signatures-stale"]),
        bind("keeps-what-it-cannot-read", &UNKNOWN_MEMBERS, draft(unknown())).argument("handle", "sorter")
            .gives("/document", signed(unknown())).warning("member-unreadable", "/interaction"),
        bind("replaces-an-earlier-statement", &SIGNER, signed(json!({})).set("/x", 1)).gives("/document", signed(json!({"x": 1}))).keeps(&["already-bound"]),
        bind("bound-to-another-key", &SUBJECT_FIXED, draft(json!({"subject": {"id": OTHER_KEY.public}}))).error("already-bound", "/subject/id"),
        bind("bound-to-another-handle", &SUBJECT_FIXED, bound(json!({}))).argument("handle", "sender").error("already-bound", "/subject/handle"),
        bind("breaks-other-signatures", &SIGNER, draft(json!({"signatures": [{"tag": "review-v1"}]}))).warning("other-signatures-stale", "/signatures").interpretation(),
    ]
}
