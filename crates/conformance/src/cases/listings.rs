//! The listing and the revocation. Both formats are ours.

use serde_json::{Value, json};

use super::fixtures::{Edit, NOW, OTHER_KEY, SUBJECT_KEY, TAG, TestKey, digest, offering, signed};
use crate::{
    Case, Operation,
    clauses::{LISTING, REVOCATION},
};

const LISTING_TAG: &str = "agent-listing-v1";
const REVOCATION_TAG: &str = "agent-revocation-v1";
const URL: &str = "https://mail.example/mcp";
const BAD_SIGNATURE: &str = "projection-signature-invalid";

pub(super) fn cases() -> Vec<Case> {
    let all = [alone(), compared(), read(), changes(), revocations(), decisions()].concat();
    all.into_iter().map(Case::extension).collect()
}

fn descriptor() -> Value {
    signed(offering(json!({"revisions": {"included": {"count": 1, "window_days": 7}}})))
}

fn under(tag: &str, key: &TestKey, statement: Value) -> Value {
    let entry = key.entry_under(tag, &statement);
    statement.set("/signatures", json!([entry]))
}

fn unsigned(members: Value) -> Value {
    json!({
        "format": LISTING_TAG, "subject": SUBJECT_KEY.public, "sequence": 2,
        "descriptor": digest(descriptor()), "status": "active",
    })
    .and(at(URL))
    .and(members)
}

fn listing(members: Value) -> Value {
    under(LISTING_TAG, &SUBJECT_KEY, unsigned(members))
}

fn at(url: &str) -> Value {
    json!({"endpoints": [{"protocol": "mcp", "url": url}]})
}

fn http(scheme: &str) -> Value {
    json!({"id": scheme, "transport": "http", "type": "http", "scheme": scheme})
}

fn reading(name: &str, listing: Value) -> Case {
    let case = Case::new(Operation::ReadListing, name, &LISTING).argument("now", NOW);
    case.with("descriptor", descriptor()).with("listing", listing)
}

#[rustfmt::skip]
fn alone() -> Vec<Case> {
    let case = |name: &str, document| Case::new(Operation::CheckProjection, &format!("listing-{name}"), &LISTING).with("document", document).argument("as", "listing");
    vec![
        case("that-is-signed", listing(json!({}))).keeps(&["listing-invalid"]).gives("/signature", "verified"),
        case("with-an-unknown-member", listing(json!({"x-region": "eu"}))).ok(),
        case("with-an-unknown-status", listing(json!({"status": "paused"}))).error("listing-invalid", "/status"),
        case("with-an-unreadable-last-day", listing(json!({"retires_on": "soon"}))).error("listing-invalid", "/retires_on"),
        case("with-an-unreadable-sign-in", listing(json!({"sign_in": [http("basic"), {"id": "a", "transport": "http", "type": "magic"}]}))).error("listing-invalid", "/sign_in/1/type"),
        case("that-counts-from-0", listing(json!({"sequence": 0}))).error("listing-invalid", ""),
        case("with-a-script-as-its-endpoint", listing(at("javascript:alert(1)"))).error("url-invalid", "/endpoints/0/url"),
        case("with-a-private-endpoint", listing(at("https://10.0.0.7/mcp"))).error("url-private", "/endpoints/0/url"),
        case("that-is-unsigned", unsigned(json!({}))).error(BAD_SIGNATURE, ""),
        case("that-is-altered", listing(json!({})).set("/sequence", 3)).error(BAD_SIGNATURE, "/signatures/0"),
        case("signed-by-another-key", under(LISTING_TAG, &OTHER_KEY, unsigned(json!({})))).error(BAD_SIGNATURE, "/signatures/0"),
        case("signed-under-another-tag", under(TAG, &SUBJECT_KEY, unsigned(json!({})))).error(BAD_SIGNATURE, ""),
        case("relabelled-from-another-tag", under(REVOCATION_TAG, &SUBJECT_KEY, unsigned(json!({}))).set("/signatures/0/tag", LISTING_TAG)).error(BAD_SIGNATURE, "/signatures/0"),
    ]
}

#[rustfmt::skip]
fn compared() -> Vec<Case> {
    let case = |name: &str, descriptor, listing| Case::new(Operation::Drift, &format!("listing-{name}"), &LISTING).with("descriptor", descriptor).with("projection", listing);
    let guarded = || signed(json!({"access": {"schemes": [http("bearer")]}}));
    let of_guarded = |scheme| listing(json!({"descriptor": digest(guarded()), "sign_in": [http(scheme).set("/id", "bearer")]}));
    vec![
        case("that-agrees", guarded(), of_guarded("bearer")).ok(),
        case("with-another-sign-in", guarded(), of_guarded("basic")).error("drift", "/sign_in/0/scheme"),
        case("of-another-version", signed(json!({})), listing(json!({}))).error("drift-digest", "/descriptor"),
        case("of-another-key", descriptor(), under(LISTING_TAG, &OTHER_KEY, unsigned(json!({"subject": OTHER_KEY.public})))).error("drift", "/subject"),
    ]
}

#[rustfmt::skip]
fn read() -> Vec<Case> {
    let private = || listing(at("https://10.0.0.7/mcp"));
    vec![
        reading("endpoints", listing(json!({}))).keeps(&["agent-retired", "listing-out-of-date"]).gives("/endpoints/0/url", URL).gives("/status", "active").lacks("/sign_in"),
        reading("no-sign-in-is-needed", listing(json!({"sign_in": []}))).ok().gives("/sign_in", json!([])),
        reading("another-keys-own", under(LISTING_TAG, &OTHER_KEY, unsigned(json!({"subject": OTHER_KEY.public})))).error("subject-mismatch", "/subject").lacks("/endpoints"),
        reading("altered", listing(json!({})).and(at("https://other.example/"))).error(BAD_SIGNATURE, "/signatures/0").lacks("/endpoints"),
        reading("out-of-date", listing(json!({"descriptor": digest("")}))).warning("listing-out-of-date", "").gives("/listing_out_of_date", true),
        reading("on-its-last-day", listing(json!({"retires_on": "2030-01-01"}))).note("agent-retired", "").gives("/status", "active"),
        reading("after-its-last-day", listing(json!({"retires_on": "2029-12-31"}))).warning("agent-retired", "").gives("/status", "retired"),
        reading("private-endpoint-is-left-out", private()).warning("url-private", "").gives("/endpoints", json!([])),
        reading("private-endpoint-is-allowed", private()).argument("allow_private", true).gives("/endpoints/0/url", "https://10.0.0.7/mcp"),
    ]
}

#[rustfmt::skip]
fn changes() -> Vec<Case> {
    const RULE: &str = "listing-breaks-callers";
    let case = |name, old: Value, new| reading(name, listing(new)).with("previous", listing(old.set("/sequence", 1)));
    let breaks = |name, old, new| case(name, old, new).warning(RULE, "");
    let safe = |name, old, new| case(name, old, new).keeps(&[RULE]);
    let ways = |schemes: &[&str]| json!({"sign_in": schemes.iter().copied().map(http).collect::<Value>()});
    let oauth = |url| json!({"sign_in": [{"id": "o", "transport": "http", "type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": url}}}]});
    let two = json!({"endpoints": [{"protocol": "mcp", "url": "https://mail.example/v2"}, {"protocol": "mcp", "url": URL}]});
    vec![
        breaks("endpoint-moved", json!({}), at("https://mail.example/v2")),
        breaks("endpoint-removed", two.clone(), json!({})),
        safe("endpoint-added", json!({}), two),
        breaks("sign-in-now-needed", ways(&[]), ways(&["bearer"])),
        breaks("sign-in-first-stated", json!({}), ways(&["bearer"])),
        breaks("way-to-sign-in-removed", ways(&["basic", "bearer"]), ways(&["bearer"])),
        breaks("token-now-comes-from-elsewhere", oauth("https://a.example/token"), oauth("https://b.example/token")),
        breaks("admission-closed", json!({"admission": "open"}), json!({"admission": "allowlist"})),
        safe("way-to-sign-in-added", ways(&["bearer"]), ways(&["basic", "bearer"])),
        safe("sign-in-no-longer-needed", ways(&["bearer"]), ways(&[])),
        reading("the-same-again", listing(json!({}))).with("previous", listing(json!({}))).keeps(&["rollback"]),
        reading("replayed", listing(json!({}))).with("previous", listing(json!({"sequence": 10}))).error("rollback", ""),
        reading("another-with-the-same-sequence", listing(json!({}))).with("previous", listing(json!({"name": "Sorter"}))).error("rollback", ""),
    ]
}

#[rustfmt::skip]
fn revocations() -> Vec<Case> {
    let plain = |key: &TestKey| json!({"format": REVOCATION_TAG, "subject": key.public});
    let own = |key| under(REVOCATION_TAG, key, plain(key));
    let alone = |name: &str, document| Case::new(Operation::CheckProjection, &format!("revocation-{name}"), &REVOCATION).with("document", document).argument("as", "revocation");
    let beside = |name, revocation| Case { clause: &REVOCATION, ..reading(name, listing(json!({}))).with("revocation", revocation) };
    let passed_over = |name, revocation| beside(name, revocation).warning("revocation-invalid", "").keeps(&["key-revoked"]).gives("/status", "active");
    vec![
        alone("that-is-signed", own(&SUBJECT_KEY)).keeps(&["revocation-invalid"]),
        alone("of-another-format", under(REVOCATION_TAG, &SUBJECT_KEY, unsigned(json!({})))).error("revocation-invalid", "/format"),
        beside("key-is-revoked", own(&SUBJECT_KEY)).error("key-revoked", "").lacks("/endpoints"),
        passed_over("revocation-of-another-key", own(&OTHER_KEY)),
        passed_over("revocation-by-another-key", under(REVOCATION_TAG, &OTHER_KEY, plain(&SUBJECT_KEY))),
        passed_over("revocation-under-another-tag", under(LISTING_TAG, &SUBJECT_KEY, plain(&SUBJECT_KEY)).set("/signatures/0/tag", REVOCATION_TAG)),
    ]
}

#[rustfmt::skip]
fn decisions() -> Vec<Case> {
    let of = |operation| {
        let case = |name, status| {
            let case = Case::new(operation, name, &LISTING).with("descriptor", descriptor()).with("listing", listing(json!({"status": status}))).argument("now", NOW);
            match operation {
                Operation::Meets => case.with("requirements", json!({"accepts": ["application/pdf"]})),
                Operation::Preflight => case.argument("offering", "sort"),
                Operation::Quote => case.argument("offering", "sort").argument("delivered", NOW).argument("used", 0),
                _ => case,
            }
        };
        [case("agent-is-active", "active").ok(), case("agent-has-retired", "retired").error("agent-retired", "")]
    };
    [Operation::Meets, Operation::Preflight, Operation::Config, Operation::Quote].map(of).concat()
}
