//! The declarations of 6.9, under `check`.

use serde_json::{Value, json};

use super::fixtures::{ENCRYPTION_KEY, Edit, NOW, OTHER_KEY, check, draft, offering};
use crate::{
    Case,
    clauses::{
        ACCESS_SHAPES, COMPLIANCE, DATA_USE, GUEST_NEVER_SELLS, NEEDS, REPORTING, SEALING_KEY,
    },
};

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    let guest = |members| draft(json!({"standing": "guest"}).and(members));
    let attested = |expires_at: &str| draft(json!({"compliance": [{"standard": "soc2", "attestation": {"expires_at": expires_at}}]}));
    let access = |members| draft(json!({"access": json!({"admission": "allowlist"}).and(members)}));
    let api_key = |members: Value| json!({"schemes": [json!({"id": "gateway", "transport": "http", "type": "apiKey", "in": "header", "name": "X-Api-Key"}).and(members)]});
    vec![
        check("guest", &GUEST_NEVER_SELLS, guest(json!({"offerings": []}))).keeps(&["guest-sells"]),
        check("guest-with-an-offering", &GUEST_NEVER_SELLS, guest(offering(json!({})))).error("guest-sells", "/offerings"),
        check("guest-with-a-price-ref", &GUEST_NEVER_SELLS, guest(json!({"price_ref": "https://mail.example/price"}))).error("guest-sells", "/price_ref"),
        check("guest-with-a-price", &GUEST_NEVER_SELLS, guest(json!({"price": {"model": "free"}}))).error("guest-sells", "/price").interpretation(),
        check("sealing-with-a-key", &SEALING_KEY, draft(json!({"sealing": "required", "encryption_key": ENCRYPTION_KEY}))).keeps(&["sealing-without-key"]).extension(),
        check("sealing-without-a-key", &SEALING_KEY, draft(json!({"sealing": "preferred"}))).error("sealing-without-key", "/sealing").extension(),
        check("sealing-with-an-unreadable-key", &SEALING_KEY, draft(json!({"sealing": "required", "encryption_key": "AAAA"})))
            .error("sealing-without-key", "/sealing").warning("member-unreadable", "/encryption_key").extension(),
        check("key-without-sealing", &SEALING_KEY, draft(json!({"encryption_key": ENCRYPTION_KEY}))).ok().extension().interpretation(),
        check("data-use", &DATA_USE, draft(json!({"data_use": {"promises": {"no_training": true}, "processors": []}}))).keeps(&["declaration-dropped", "data-use-misplaced"]).extension(),
        check("false-promise", &DATA_USE, draft(json!({"data_use": {"promises": {"no_training": false}}}))).warning("declaration-dropped", "/data_use/promises/no_training").extension(),
        check("data-use-in-two-places", &DATA_USE, draft(json!({"data_use": {}, "handling_ref": "https://mail.example/h"}))).warning("data-use-misplaced", "/data_use").extension(),
        check("data-use-on-an-offering", &DATA_USE, draft(offering(json!({"data_use": {}})))).warning("data-use-misplaced", "/offerings/0/data_use").extension(),
        check("attestation-on-its-last-day", &COMPLIANCE, attested("2030-01-01")).argument("now", NOW).keeps(&["attestation-stale"]).extension().interpretation(),
        check("attestation-expired", &COMPLIANCE, attested("2029-12-31")).argument("now", NOW).warning("attestation-stale", "/compliance/0/attestation/expires_at").extension(),
        check("check-ins-without-an-interval", &REPORTING, draft(offering(json!({"reporting": {"level": "check_ins"}})))).warning("declaration-dropped", "/offerings/0/reporting").extension(),
        check("credential-need-names-a-service", &NEEDS, draft(offering(json!({"needs": [{"credential": "Example Drive", "scope": "one folder"}]})))).ok().extension(),
        check("need-of-two-sorts", &NEEDS, draft(offering(json!({"needs": [{"text": "a list", "file": "text/csv"}]})))).warning("member-unreadable", "/offerings/0/needs/0").extension(),
        check("access", &ACCESS_SHAPES, access(api_key(json!({})))).keeps(&["access-binding"]).extension(),
        check("access-lists-who-is-admitted", &ACCESS_SHAPES, access(json!({"allowlist": ["acme"]}))).error("access-binding", "/access/allowlist").extension(),
        check("access-names-a-key", &ACCESS_SHAPES, access(json!({"friends": [OTHER_KEY.public]}))).error("access-binding", "/access/friends/0").extension(),
        check("access-holds-a-secret", &ACCESS_SHAPES, access(api_key(json!({"value": "not-a-real-key"}))))
            .error("access-binding", "/access/schemes/0/value").error("credential", "/access/schemes/0/value").extension(),
        check("access-holds-a-tenant", &ACCESS_SHAPES, access(api_key(json!({"tenant": 7}))))
            .error("access-binding", "/access/schemes/0/tenant").error("address", "/access/schemes/0/tenant").extension(),
    ]
}
