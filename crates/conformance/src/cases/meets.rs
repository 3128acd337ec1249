//! Requirements against declarations. The requirements file is our own format.

use serde_json::{Value, json};

use super::fixtures::{ENCRYPTION_KEY, Edit, NOW, draft, offering, signed};
use crate::{
    Case, Operation,
    clauses::{
        ADMISSION, COMPLIANCE, DATA_USE, FAIL_CLOSED, GUEST_NEVER_SELLS, KINDS, REPORTING, SEALING,
        SIGNED,
    },
};

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    let case = |name, clause, descriptor: Value, requirements: Value| {
        Case::new(Operation::Meets, name, clause).with("descriptor", descriptor).with("requirements", requirements).argument("now", NOW).extension()
    };
    let met = |name, clause, members, requirements| case(name, clause, draft(members), requirements).ok().gives("/requirements/0/result", "met");
    let not_met = |name, clause, members, requirements, pointer| case(name, clause, draft(members), requirements).error("requirement-not-met", pointer).gives("/requirements/0/result", "not_met");
    let silent = |name, clause, members, requirements, pointer| case(name, clause, draft(members), requirements).error("requirement-not-stated", pointer).gives("/requirements/0/result", "not_stated");
    let data_use = || json!({"data_use": {"promises": {"no_training": true}, "retention": {"max_days": 30}, "processed_in": ["de", "ie"], "processors": []}});
    let claim = |expires_at: &str| json!({"compliance": [{"standard": "soc2", "attestation": {"expires_at": expires_at}}]});
    let reports = || offering(json!({"reporting": {"level": "on_change"}}));
    let split = json!({"offerings": [offering(json!({"outputs": []}))["offerings"][0], offering(json!({"id": "send", "inputs": []}))["offerings"][0]]});
    vec![
        met("promise-made", &DATA_USE, data_use(), json!({"promises": ["no_training"]})).keeps(&["requirement-not-met", "requirement-not-stated"]),
        silent("promise-left-out", &DATA_USE, data_use(), json!({"promises": ["no_human_reading"]}), "/data_use/promises"),
        silent("promise-in-a-dropped-declaration", &DATA_USE, data_use().set("/data_use/retention", 1), json!({"promises": ["no_training"]}), "/data_use/promises").warning("declaration-dropped", "/data_use/retention"),
        met("retention-at-the-limit", &DATA_USE, data_use(), json!({"max_retention_days": 30})),
        not_met("retention-too-long", &DATA_USE, data_use(), json!({"max_retention_days": 29}), "/data_use/retention"),
        met("jurisdictions-are-a-subset", &DATA_USE, data_use(), json!({"jurisdictions": ["ie", "fr", "de"]})),
        not_met("jurisdictions-only-overlap", &DATA_USE, data_use(), json!({"jurisdictions": ["de"]}), "/data_use/processed_in"),
        silent("jurisdictions-unsaid", &FAIL_CLOSED, json!({}), json!({"jurisdictions": ["de"]}), ""),
        met("no-processors", &DATA_USE, data_use(), json!({"processors": []})),
        silent("processors-unsaid", &FAIL_CLOSED, data_use().without("/data_use/processors"), json!({"processors": []}), "/data_use"),
        met("declaration-behind-a-pointer", &DATA_USE, json!({"handling_ref": "https://mail.example/h"}), json!({"max_retention_days": 30})).with("handling", data_use()["data_use"].clone()),
        silent("region-list-lost-an-entry", &FAIL_CLOSED, json!({"hosted_in": ["de", 7]}), json!({"hosted_in": ["de"]}), "/hosted_in").warning("member-unreadable", "/hosted_in/1"),
        met("claim-in-date", &COMPLIANCE, claim("2031-01-01"), json!({"compliance": ["soc2"]})),
        not_met("claim-expired", &COMPLIANCE, claim("2029-01-01"), json!({"compliance": ["soc2"]}), "/compliance").warning("attestation-stale", "/compliance/0/attestation/expires_at"),
        met("misspelt-expiry-is-shown", &COMPLIANCE, json!({"compliance": [{"standard": "soc2", "attestation": {"expire_at": "2020-01-01"}}]}), json!({"compliance": ["soc2"]})).warning("member-misspelt", "/compliance/0/attestation/expire_at"),
        silent("misspelt-member-on-the-way-is-shown", &FAIL_CLOSED, json!({"hostedIn": ["de"], "sealin": "required"}), json!({"hosted_in": ["de"]}), "").warning("member-misspelt", "/hostedIn"),
        not_met("own-modes-narrow-a-document", &KINDS, offering(json!({"inputs": [{"name": "letter", "kind": "document"}], "input_modes": ["application/pdf"]})), json!({"accepts": ["image/png"]}), "/offerings").gives("/offerings", json!([])),
        silent("tokens-compare-exactly", &COMPLIANCE, claim("2031-01-01"), json!({"compliance": ["soc-2"]}), "/compliance"),
        met("reporting-exceeds", &REPORTING, reports(), json!({"reporting": "records_only"})),
        not_met("reporting-falls-short", &REPORTING, reports(), json!({"reporting": "check_ins"}), "/offerings"),
        not_met("sealing-only-preferred", &SEALING, json!({"sealing": "preferred", "encryption_key": ENCRYPTION_KEY}), json!({"sealing": "required"}), "/sealing"),
        silent("unknown-admission", &ADMISSION, json!({"access": {"admission": "public"}}), json!({"admission": ["open"]}), "/access/admission").warning("member-unreadable", "/access/admission"),
        silent("interaction-unsaid", &FAIL_CLOSED, json!({}), json!({"interaction": "interactive"}), ""),
        not_met("guest", &GUEST_NEVER_SELLS, json!({"standing": "guest"}), json!({"not_guest": true}), "/standing"),
        silent("silence-is-not-residence", &FAIL_CLOSED, json!({}), json!({"not_guest": true}), ""),
        met("a-seller-is-no-guest", &GUEST_NEVER_SELLS, offering(json!({})), json!({"not_guest": true})).interpretation(),
        met("role-and-interface", &FAIL_CLOSED, json!({"role": "sorter", "interfaces": ["sorting"]}), json!({"role": "sorter", "interfaces": ["sorting"]})),
        not_met("too-much-access", &FAIL_CLOSED, json!({"systems": [{"name": "a", "access": "write"}]}), json!({"max_system_access": "read"}), "/systems"),
        silent("access-unsaid", &FAIL_CLOSED, json!({"systems": [{"name": "a"}]}), json!({"max_system_access": "trigger"}), "/systems"),
        met("kinds", &KINDS, offering(json!({})), json!({"accepts": ["application/pdf"], "produces": ["text"]})),
        met("type-among-the-modes", &KINDS, offering(json!({"input_modes": ["image/png"]})), json!({"accepts": ["image/png"]})),
        met("type-under-another-name", &KINDS, offering(json!({"inputs": [{"name": "a", "kind": "text/xml"}]})), json!({"accepts": ["application/xml"]})),
        case("kinds-from-two-offerings", &KINDS, draft(split), json!({"accepts": ["application/pdf"], "produces": ["text"]})).error("requirement-not-met", "/offerings"),
        case("signature-holds", &SIGNED, signed(json!({})), json!({"signed": true})).ok(),
        silent("no-signature", &SIGNED, json!({}), json!({"signed": true}), ""),
        case("unknown-requirement", &FAIL_CLOSED, draft(json!({})), json!({"polite": true})).error("file-invalid", "/polite"),
    ]
}
