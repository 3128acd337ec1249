//! Whether a request fits, and what a revision costs.

use serde_json::{Value, json};

use super::fixtures::{ENCRYPTION_KEY, Edit, NOW, draft, flat, input, offering, signed};
use crate::{
    Case, Operation,
    clauses::{
        Clause, INPUTS, INTERACTION, KINDS, MODES, NEEDS, OFFERINGS, ONE_OF, REVISIONS, SEALING,
        SIGNER, SILENCE,
    },
};

pub(super) fn cases() -> Vec<Case> {
    [fit(), advice(), quotes()].concat()
}

fn preflight(name: &str, clause: &'static Clause, members: Value, inputs: Value) -> Case {
    Case::new(Operation::Preflight, name, clause)
        .with("descriptor", draft(members))
        .argument("offering", "sort")
        .argument("inputs", inputs)
}

#[rustfmt::skip]
fn fit() -> Vec<Case> {
    let file = |size: u64, media_type: &str| json!({"letter": {"size": size, "media_type": media_type}});
    let pdf = || input(json!({"kind": "application/pdf", "required": true, "max_bytes": 10}));
    let group = || offering(json!({"inputs": [{"name": "letter", "kind": "text", "one_of": "source"}, {"name": "link", "kind": "url", "one_of": "source"}]}));
    let grant = || input(json!({"kind": "identifier", "external": true, "via": ["link"]}));
    let (first, kind, limit) = ("/offerings/0/inputs/0", "/offerings/0/inputs/0/kind", "/offerings/0/inputs/0/max_bytes");
    vec![
        preflight("fits-to-the-byte", &INPUTS, pdf(), file(10, "application/pdf")).keeps(&["offering-unknown", "input-missing", "input-undeclared", "input-kind", "input-too-large", "fit-unknown"]),
        preflight("one-byte-over", &INPUTS, pdf(), file(11, "application/pdf")).error("input-too-large", limit),
        preflight("size-counts-bytes", &INPUTS, input(json!({"max_bytes": 3})), json!({"letter": "éé"})).error("input-too-large", limit),
        preflight("required-input-missing", &INPUTS, pdf(), json!({})).error("input-missing", first),
        preflight("undeclared-input", &INPUTS, input(json!({})), json!({"parcel": "x"})).error("input-undeclared", "/offerings/0/inputs").interpretation(),
        preflight("one-of-the-group", &ONE_OF, group(), json!({"link": "https://mail.example/a"})).ok(),
        preflight("both-of-the-group", &ONE_OF, group(), json!({"letter": "x", "link": "https://mail.example/a"})).ok(),
        preflight("none-of-the-group", &ONE_OF, group(), json!({})).error("input-missing", first),
        preflight("file-of-another-type", &KINDS, pdf(), file(1, "image/png")).error("input-kind", kind),
        preflight("value-for-a-file", &KINDS, pdf(), json!({"letter": "x"})).error("input-kind", kind),
        preflight("document-takes-any-file", &KINDS, input(json!({"kind": "document"})), file(1, "image/png")).ok(),
        preflight("document-outside-the-modes", &MODES, offering(json!({"inputs": [{"name": "letter", "kind": "document"}], "input_modes": ["application/pdf"]})), file(1, "image/png")).error("input-kind", "/offerings/0/input_modes").interpretation(),
        preflight("type-under-another-name", &KINDS, input(json!({"kind": "text/xml"})), file(1, "application/xml")).ok().interpretation(),
        preflight("octet-stream-takes-any-file", &KINDS, input(json!({"kind": "application/octet-stream"})), file(1, "image/png")).ok().interpretation(),
        preflight("misspelt-limit", &SILENCE, input(json!({"maxBytes": 1})), json!({"letter": "xx"})).warning("member-misspelt", "/offerings/0/inputs/0/maxBytes").interpretation(),
        preflight("url-that-is-not-one", &KINDS, input(json!({"kind": "url"})), json!({"letter": "mail.example"})).error("input-kind", kind),
        preflight("grant", &INPUTS, grant(), json!({"letter": {"via": "link"}})).ok().gives("/grants", json!([{"input": "letter", "via": ["link"]}])),
        preflight("grant-by-another-mechanism", &INPUTS, grant(), json!({"letter": {"via": "oauth"}})).error("input-kind", kind),
        preflight("unreadable-limit", &SILENCE, input(json!({"max_bytes": "5MB"})), json!({"letter": "x"})).error("fit-unknown", limit).warning("member-unreadable", limit).interpretation(),
        preflight("unreadable-required", &SILENCE, input(json!({"required": "yes"})), json!({})).error("fit-unknown", first).warning("member-unreadable", "/offerings/0/inputs/0/required").interpretation(),
        preflight("unreadable-required-that-is-given", &SILENCE, input(json!({"required": "yes"})), json!({"letter": "x"})).warning("member-unreadable", "/offerings/0/inputs/0/required").interpretation(),
        preflight("warning-about-another-member", &SILENCE, input(json!({})).and(json!({"hosted_in": 7})), json!({"letter": "x"})).keeps(&["member-unreadable"]).interpretation(),
        preflight("step-is-not-an-offering", &OFFERINGS, offering(json!({"steps": [{"id": "read", "name": "Read"}]})), json!({})).argument("offering", "read").error("offering-unknown", "/offerings"),
        preflight("failed-signature", &SIGNER, signed(input(json!({}))).set("/does", "Reads mail."), json!({})).error("signature-invalid", "/signatures/0").lacks("/seal"),
    ]
}

#[rustfmt::skip]
fn advice() -> Vec<Case> {
    let told = |name, clause, members| preflight(name, clause, input(json!({})).and(members), json!({}));
    let sealed = |name, sealing: Value| told(name, &SEALING, json!({"encryption_key": ENCRYPTION_KEY}).and(sealing)).extension();
    let silent = || json!({"offerings": [{"id": "sort", "name": "Sort"}]});
    vec![
        told("unknown-interaction", &INTERACTION, json!({})).gives("/interaction", "interactive").gives("/assumed", json!(["interaction"])),
        told("service", &INTERACTION, json!({"interaction": "service"})).gives("/interaction", "service"),
        sealed("sealing-required", json!({"sealing": "required"})).gives("/seal", "must"),
        sealed("sealing-preferred", json!({"sealing": "preferred"})).gives("/seal", "should"),
        sealed("a-key-asks-for-nothing", json!({})).gives("/seal", "must_not"),
        preflight("silence-is-text-and-no-refusal", &MODES, silent(), json!({"scan": {"size": 1, "media_type": "image/png"}})).warning("fit-unknown", "/offerings/0").gives("/input_modes", json!(["text/plain"])),
        preflight("agent-defaults-come-last", &MODES, offering(json!({"inputs": []})).and(json!({"default_input_modes": ["image/png"], "default_output_modes": ["image/png"]})), json!({}))
            .gives("/input_modes", json!(["image/png"])).gives("/output_modes", json!(["text/plain"])).extension(),
        preflight("credential-need", &NEEDS, offering(json!({"needs": [{"credential": "Example Drive", "scope": "one folder"}]})), json!({}))
            .gives("/credentials", json!([{"service": "Example Drive", "scope": "one folder"}])).extension(),
    ]
}

#[rustfmt::skip]
fn quotes() -> Vec<Case> {
    let steps = ["read", "fold", "stamp", "weigh", "post"].map(|id| json!({"id": id, "name": id}));
    let case = |name, revisions: Value, used: u64, named: &[&str]| {
        Case::new(Operation::Quote, name, &REVISIONS).with("descriptor", draft(offering(json!({"steps": steps}).and(revisions))))
            .argument("offering", "sort").argument("delivered", "2029-12-31T00:00:00Z").argument("used", used).argument("steps", named).argument("now", NOW)
    };
    let revisions = |days: u64, prices| json!({"revisions": json!({"included": {"count": 2, "window_days": days}}).and(prices)});
    let by_step = || revisions(7, json!({"steps": [
        {"id": "read", "price": flat(500_000, "EUR")}, {"id": "fold", "price": flat(250_000, "EUR")},
        {"id": "stamp", "price": flat(1, "USD")}, {"id": "weigh", "price": flat(9_007_199_254_740_991, "EUR")},
    ]}));
    let at = "/offerings/0/revisions";
    vec![
        case("included", by_step(), 1, &[]).gives("/amount_micro", 0).lacks("/currency").gives("/included_left", 1).gives("/window_ends", "2030-01-07T00:00:00Z").keeps(&["revision-refused", "revision-unpriced"]),
        case("steps-add-up", by_step(), 2, &["read", "fold"]).gives("/amount_micro", 750_000).gives("/currency", "EUR").gives("/included_left", 0),
        case("a-step-counts-once", by_step(), 2, &["read", "read"]).gives("/amount_micro", 500_000).interpretation(),
        case("window-has-just-passed", revisions(1, json!({"flat": flat(9, "EUR")})), 0, &[]).gives("/amount_micro", 9).interpretation(),
        case("window-beyond-the-calendar", revisions(9_007_199_254_740_991, json!({})), 0, &[]).gives("/amount_micro", 0).lacks("/window_ends"),
        case("free-price", revisions(7, json!({"flat": {"model": "free"}})), 5, &[]).gives("/amount_micro", 0).lacks("/currency"),
        case("unreadable-allowance", revisions(7, json!({"flat": flat(9, "EUR")})).set("/revisions/included/count", "2"), 0, &[])
            .warning("member-unreadable", "/offerings/0/revisions/included/count").gives("/amount_micro", 9),
        case("no-revisions", json!({}), 0, &[]).error("revision-refused", "/offerings/0"),
        case("nothing-after-the-allowance", revisions(7, json!({})), 2, &[]).error("revision-refused", at),
        case("no-step-named", by_step(), 2, &[]).error("revision-unpriced", at),
        case("step-without-a-price", by_step(), 2, &["post"]).error("revision-unpriced", at),
        case("unknown-step", by_step(), 0, &["burn"]).error("revision-unpriced", "/offerings/0/steps"),
        case("two-currencies", by_step(), 2, &["read", "stamp"]).error("revision-unpriced", at),
        case("sum-too-large", by_step(), 2, &["read", "weigh"]).error("revision-unpriced", at).interpretation(),
    ]
}
