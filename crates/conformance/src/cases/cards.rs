//! Cards and manifests on their own, and drafts made from cards.

use data_encoding::BASE64URL_NOPAD;
use serde_json::{Value, json};

use super::fixtures::{
    ENCRYPTION_KEY, Edit, NOW, OTHER_KEY, SUBJECT_KEY, card, key_claim, legacy_card, manifest,
    registration, signed,
};
use crate::{
    Case, Operation,
    clauses::{
        A2A, ACCESS_SHAPES, CARD, DATA_USE, GUEST_NEVER_SELLS, MANIFEST, REGISTRATION, SEALING_KEY,
        SHAPES_ONLY,
    },
};

pub(super) fn cases() -> Vec<Case> {
    [cards(), signatures(), manifests(), registrations(), imports()]
        .concat()
        .into_iter()
        .map(Case::extension)
        .collect()
}

fn as_card(name: &str, card: Value) -> Case {
    Case::new(Operation::CheckProjection, name, &A2A).with("document", card).argument("as", "card")
}

#[rustfmt::skip]
fn cards() -> Vec<Case> {
    let plain = || card(json!({}));
    let at = |url: &str| plain().set("/supportedInterfaces/0/url", url);
    let hybrid = legacy_card().and(plain()).and(json!({"securitySchemes": {"b": {"type": "http", "scheme": "bearer"}}, "security": [{"b": []}]}));
    vec![
        as_card("card", plain()).keeps(&["card-invalid", "card-mode-invalid", "card-nonstandard", "card-legacy", "url-invalid", "url-private", "url-insecure"]),
        as_card("card-0-3", legacy_card().set("/skills/0/tags", json!([]))).note("card-legacy", "/url"),
        as_card("card-in-both-layouts", hybrid).ok(),
        as_card("card-with-nothing", json!({})).error("card-invalid", ""),
        as_card("card-with-empty-tags", plain().set("/skills/0/tags", json!([]))).error("card-invalid", "/skills/0/tags"),
        as_card("card-with-an-unknown-binding", plain().set("/supportedInterfaces/0/protocolBinding", "REST")).error("card-invalid", "/supportedInterfaces/0/protocolBinding"),
        as_card("card-requires-an-undefined-scheme", card(json!({"securityRequirements": [{"schemes": {"b": {}}}]}))).error("card-invalid", "/securityRequirements/0/schemes/b"),
        as_card("card-with-a-bare-mode", card(json!({"defaultInputModes": ["text"]}))).error("card-mode-invalid", "/defaultInputModes/0"),
        as_card("card-with-a-patch-version", plain().set("/supportedInterfaces/0/protocolVersion", "1.0.1")).warning("card-nonstandard", "/supportedInterfaces/0/protocolVersion"),
        as_card("card-with-a-placeholder", at("__ORIGIN__/a2a")).error("url-invalid", "/supportedInterfaces/0/url"),
        as_card("card-on-loopback", at("https://127.1:8443/a2a")).error("url-private", "/supportedInterfaces/0/url"),
        as_card("card-on-plain-http", at("http://mail.example/a2a")).warning("url-insecure", "/supportedInterfaces/0/url"),
        as_card("card-with-a-secret-in-a-url", at("https://mail.example/a2a?token=FAKEFAKE")).error("credential", "/supportedInterfaces/0/url"),
    ]
}

#[rustfmt::skip]
fn signatures() -> Vec<Case> {
    let over = |payload: &Value, kid| json!([SUBJECT_KEY.jws(kid, payload)]);
    let (plain, nkey) = (card(json!({})), SUBJECT_KEY.public);
    let jwk = |raw: [u8; 32]| json!({"kty": "OKP", "crv": "Ed25519", "x": BASE64URL_NOPAD.encode(&raw)});
    let named_key = || card(json!({"signatures": over(&plain, "key-1")}));
    let bearer = card(json!({"securitySchemes": {"b": {"httpAuthSecurityScheme": {"scheme": "bearer"}}}}));
    vec![
        as_card("signed-by-an-nkey", card(json!({"signatures": over(&plain, nkey)}))).gives("/signature", "verified").note("card-signature-form", "/signatures/0")
            .keeps(&["projection-signature-invalid", "card-signature-unchecked"]),
        as_card("default-values-are-not-signed", card(json!({"signatures": over(&plain, nkey), "securityRequirements": []}))).ok().gives("/signature", "verified"),
        as_card("signed-in-the-sdk-form-only", bearer.clone().and(json!({"securityRequirements": [{"schemes": {"b": {"list": []}}}], "signatures": over(&bearer, nkey)})))
            .gives("/signature", "verified").warning("card-signature-form", "/signatures/0"),
        as_card("edited-after-signing", card(json!({"signatures": over(&plain, nkey), "version": "2"}))).error("projection-signature-invalid", "/signatures/0").gives("/signature", "failed"),
        as_card("no-key-to-check-with", named_key()).warning("card-signature-unchecked", "/signatures/0").gives("/signature", "not_checked").keeps(&["card-signature-form"]),
        as_card("checked-with-a-jwk", named_key()).with("jwk", jwk(SUBJECT_KEY.raw_public())).ok().gives("/signature", "verified"),
        as_card("checked-with-the-wrong-jwk", named_key()).with("jwk", jwk(OTHER_KEY.raw_public())).error("projection-signature-invalid", "/signatures/0"),
    ]
}

#[rustfmt::skip]
fn manifests() -> Vec<Case> {
    let case = |name, document: Value| Case::new(Operation::CheckProjection, name, &MANIFEST).with("document", document).argument("as", "manifest").argument("now", NOW);
    let plain = || manifest(json!({}));
    vec![
        case("manifest", plain()).keeps(&["manifest-invalid", "manifest-incomplete", "manifest-date"]),
        case("manifest-without-an-agent", plain().without("/agentId")).error("manifest-invalid", ""),
        case("manifest-without-a-lifetime", plain().without("/cacheSeconds")).warning("manifest-incomplete", ""),
        case("manifest-from-the-future", plain().set("/updatedAt", "2030-01-01T00:00:01Z")).warning("manifest-date", "/updatedAt"),
        case("manifest-with-a-retired-skill", plain().set("/skills/0/retiresOn", "2029-12-31")).warning("manifest-date", "/skills/0/retiresOn"),
        case("manifest-with-an-internal-host", plain().set("/skills/0/inputSchema", "https://schemas.mail.internal/a")).error("url-private", "/skills/0/inputSchema"),
    ]
}

#[rustfmt::skip]
fn registrations() -> Vec<Case> {
    let case = |name, clause, document: Value| Case::new(Operation::CheckProjection, name, clause).with("document", document).argument("as", "registration");
    let with = |members| registration(&signed(json!({})), members);
    vec![
        case("registration", &REGISTRATION, with(json!({"encryption_key": ENCRYPTION_KEY, "trust": key_claim(ENCRYPTION_KEY)}))).gives("/signature", "verified").keeps(&["registration-invalid", "registration-incomplete"]),
        case("registration-without-a-node", &REGISTRATION, with(json!({})).without("/node")).warning("registration-incomplete", ""),
        case("registration-with-an-unclaimed-key", &SEALING_KEY, with(json!({"encryption_key": ENCRYPTION_KEY}))).error("registration-invalid", "/encryption_key"),
        case("registration-with-a-swapped-key", &SEALING_KEY, with(json!({"encryption_key": ENCRYPTION_KEY, "trust": key_claim("")}))).error("projection-signature-invalid", "/trust"),
        case("registration-seals-without-a-key", &SEALING_KEY, with(json!({"sealing": "required"}))).error("sealing-without-key", "/sealing"),
        case("registration-of-a-guest-that-sells", &GUEST_NEVER_SELLS, with(json!({"standing": "guest"}))).error("guest-sells", "/standing"),
        case("registration-with-half-a-declaration", &DATA_USE, with(json!({"data_use": {"retention": 1}}))).warning("declaration-dropped", "/data_use/retention"),
        case("registration-with-a-roster", &ACCESS_SHAPES, with(json!({"public": {"access": {"members": ["acme"]}}}))).error("access-binding", "/public/access/members"),
    ]
}

#[rustfmt::skip]
fn imports() -> Vec<Case> {
    let case = |name, clause, card: Value| Case::new(Operation::ImportCard, name, clause).with("document", card);
    vec![
        case("skills-become-offerings", &CARD, legacy_card()).note("import-guess", "/skills/0").keeps(&["import-impossible"])
            .gives("/document/offerings/0/inputs/0/kind", "application/pdf").gives("/document/offerings/0/outputs/0/kind", "text").lacks("/document/url"),
        case("addresses-stay-behind", &SHAPES_ONLY, card(json!({"description": "Sorts mail for ops@mail.example daily."}))).note("import-guess", "/description")
            .gives("/document/does", "Sorts mail for [removed] daily."),
        case("no-description", &CARD, card(json!({})).without("/description")).error("import-impossible", "").keeps(&["import-guess"]),
    ]
}
