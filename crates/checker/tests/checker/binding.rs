use agent_descriptor_checker::{
    Binding, Bound, Options, Pins, Profile, Report, SignatureState, Verified, json::Digest, sign,
    signing::SecretKey,
};
use serde_json::json;

use crate::{checked, draft, key, places};

fn signed(text: &str, handle: Option<&str>) -> Result<String, Report> {
    sign(text.as_bytes(), &key(), handle, &Options::new())
        .map(|signed| String::from_utf8(signed.bytes().into()).unwrap())
}

#[test]
fn signing_keeps_unknown_members_their_order_and_their_spelling() {
    let text =
        signed(&format!("\u{FEFF}{{\"zebra\": 1.50, {}", &draft(&json!({}))[1..]), Some("sorter"))
            .unwrap();
    assert!(text.starts_with("{\n  \"zebra\": 1.50,\n  \"format\""), "{text}");
    assert_eq!(checked(&text).findings, []);
    assert_eq!(signed(&text, None).unwrap(), text);
}

#[test]
fn signing_replaces_a_statement_that_an_edit_broke() {
    let edited = signed(&draft(&json!({})), None).unwrap().replace("Sorts", "Sends");
    assert_eq!(places(&checked(&edited)), ["signature-invalid /signatures/0"]);
    assert_eq!(signed(&edited, None).unwrap().matches("descriptor-statement-v1").count(), 1);
}

#[test]
fn signing_says_when_other_signatures_stop_holding() {
    let endorsed = draft(&json!({"signatures": [{"tag": "review-v1", "sig": "x"}]}));
    let warnings =
        |text: &str| places(sign(text.as_bytes(), &key(), None, &Options::new()).unwrap().report());
    assert_eq!(warnings(&endorsed), ["other-signatures-stale /signatures"]);
    let bound = signed(&endorsed, None).unwrap();
    assert!(bound.contains("review-v1"));
    assert_eq!(warnings(&bound), [""; 0]);
    assert_eq!(warnings(&bound.replace("Sorts", "Sends")), ["other-signatures-stale /signatures"]);
}

#[test]
fn signing_refuses() {
    let bound = signed(&draft(&json!({})), Some("sorter")).unwrap();
    let stranger = SecretKey::from_bytes(&[2; 32]).public_key().to_string();
    for (text, handle, expected) in [
        (draft(&json!({"does": ""})), None, "required-member /does"),
        (draft(&json!({"n": 9_007_199_254_740_993_u64})), None, "integer-rounded /n"),
        (draft(&json!({"signatures": "mine"})), None, "signatures-unreadable /signatures"),
        (draft(&json!({"subject": {"id": stranger}})), None, "already-bound /subject/id"),
        (bound, Some("sender"), "already-bound /subject/handle"),
        (draft(&json!({})), Some("https://mail.example"), "address /subject/handle"),
        (draft(&json!({})), Some(" "), "subject-invalid "),
        ("[]".into(), None, "not-an-object "),
    ] {
        let report = signed(&text, handle).unwrap_err();
        assert_eq!((places(&report), report.ok()), (vec![expected.to_owned()], false));
    }
}

#[test]
fn the_floor_applies_to_the_signed_document_and_not_to_the_draft() {
    let floor = Options::new().with_profile(Profile::Floor);
    let sign = |members| sign(draft(&members).as_bytes(), &key(), None, &floor);
    assert!(sign(json!({"acts_for": "anyone", "offerings": []})).is_ok());
    assert_eq!(places(&sign(json!({"acts_for": "anyone"})).unwrap_err()), ["floor-offerings "]);
}

#[test]
fn proof_types_admit_only_what_they_prove() {
    let (text, options) = (draft(&json!({})), Options::new());
    assert_eq!(
        places(&Bound::check(text.clone(), &options).unwrap_err()),
        ["descriptor-is-draft "]
    );

    let bound =
        Binding::new(Some("sorter")).bind(text.as_bytes(), &key().public_key(), &options).unwrap();
    assert_eq!(
        (bound.signature(), bound.subject().handle.text()),
        (SignatureState::Unsigned, Some("sorter"))
    );
    assert_eq!(
        (bound.agent_version(), bound.does(), bound.digest()),
        ("1.0.0", "Sorts mail.", Digest::of(bound.bytes()))
    );
    let refusal = Verified::try_from(bound).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "1:1: error[signature-required]: the document is not signed by its subject"
    );
    assert_eq!(refusal.findings.len(), 1);
}

#[test]
fn each_pin_is_checked() {
    let signed = sign(draft(&json!({})).as_bytes(), &key(), None, &Options::new()).unwrap();
    assert_eq!(Pins::new(Some(signed.digest()), Some(signed.key())).check(signed.bytes()), []);
    let wrong =
        Pins::new(Some(Digest::of(b"")), Some(SecretKey::from_bytes(&[2; 32]).public_key()));
    assert_eq!(
        places(&wrong.check(signed.bytes()).into()),
        ["digest-mismatch ", "subject-mismatch /subject/id"]
    );
}

#[test]
fn binding_leaves_no_empty_list_of_signatures() {
    let text = draft(&json!({"signatures": []}));
    let bound =
        Binding::new(None).bind(text.as_bytes(), &key().public_key(), &Options::new()).unwrap();
    assert!(!String::from_utf8_lossy(bound.bytes()).contains("signatures"));
}
