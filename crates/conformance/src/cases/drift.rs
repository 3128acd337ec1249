//! Projections against their Descriptor.

use serde_json::{Value, json};

use super::fixtures::{
    Edit, OTHER_KEY, SUBJECT_KEY, card, digest, hex_digest, legacy_card, manifest, offering,
    proposal, provider_signature, registration, signed, two_offerings,
};
use crate::{
    Case, Operation,
    clauses::{DRIFT, MESH_ONLY},
};

pub(super) fn cases() -> Vec<Case> {
    [cards(), others()].concat()
}

fn sorter() -> Value {
    signed(offering(json!({})))
}

pub(super) fn against(name: &str, descriptor: Value, projection: Value) -> Case {
    Case::new(Operation::Drift, name, &DRIFT)
        .with("descriptor", descriptor)
        .with("projection", projection)
}

#[rustfmt::skip]
fn cards() -> Vec<Case> {
    let case = |name, projection| against(name, sorter(), projection);
    let plain = || card(json!({}));
    let pointing = |uri: &str, digest: String| card(json!({"capabilities": {"extensions": [{"uri": uri, "params": {"descriptor": {"digest": digest}}}]}}));
    let modes = |modes: Value| plain().set("/skills/0/inputModes", modes);
    let document_kind = signed(offering(json!({"inputs": [{"name": "letter", "kind": "document"}]})));
    let keyed = signed(offering(json!({})).and(json!({"access": {"schemes": [{"id": "k", "transport": "http", "type": "apiKey", "in": "header", "name": "K"}]}})));
    let key_in = |location: &str| json!({"k": {"apiKeySecurityScheme": {"location": location, "name": "K"}}});
    let either = signed(offering(json!({})).set("/access", json!({"schemes": [keyed["access"]["schemes"][0], {"id": "t", "transport": "http", "type": "mutualTLS"}]})));
    let requiring = |all: Value| card(json!({"securitySchemes": key_in("header").set("/t", json!({"mtlsSecurityScheme": {}}))})).set("/securityRequirements", all);
    let mesh_only = signed(offering(json!({})).and(json!({"access": {"schemes": [{"id": "m", "transport": "mesh", "type": "mesh-identity"}]}})));
    vec![
        case("card-where-a-card-is-expected", plain()).argument("as", "card").ok().gives("/kind", "card").extension(),
        case("registration-where-a-card-is-expected", registration(&sorter(), json!({}))).argument("as", "card").error("projection-unrecognised", "").lacks("/signature").extension(),
        case("card-agrees", pointing("urn:agent-descriptor:pointer:v1", digest(sorter()))).keeps(&["drift", "drift-digest", "projection-unrecognised"]).extension(),
        case("card-without-a-pointer", plain()).note("drift-not-compared", ""),
        case("card-description", plain().set("/description", "Burns mail.")).error("drift", "/description"),
        case("card-version-in-the-old-layout", legacy_card().set("/version", "0.9.0")).error("drift", "/version"),
        case("card-skill-name", plain().set("/skills/0/name", "Burn")).error("drift", "/skills/0/name"),
        case("card-skill-sentence", plain().set("/skills/0/description", "Burns one.")).error("drift", "/skills/0/description"),
        case("card-lacks-a-skill", plain().set("/skills", json!([]))).error("drift", "/skills"),
        case("card-has-another-skill", plain().set("/skills", json!([plain()["skills"][0], {"id": "burn"}]))).error("drift", "/skills/1"),
        case("card-repeats-a-skill", plain().set("/skills", json!([plain()["skills"][0], plain()["skills"][0]]))).error("drift", "/skills/1"),
        case("card-lacks-a-declared-mode", modes(json!(["text/plain"]))).error("drift", "/skills/0/inputModes"),
        case("card-adds-a-mode", modes(json!(["application/pdf", "image/png"]))).error("drift", "/skills/0/inputModes"),
        case("card-adds-json-and-text", modes(json!(["application/json", "text/plain", "application/pdf"]))).ok().interpretation(),
        case("card-falls-back-on-its-defaults", plain().without("/skills/0/inputModes")).ok(),
        against("card-skips-a-value-kind", document_kind, modes(json!(["text/plain"])).set("/defaultInputModes", json!(["text/plain"]))).ok().interpretation(),
        case("card-stale-under-the-mesh-extension", pointing("mesh://extensions/agent-messaging-over-a2a/v1", hex_digest("older"))).error("drift-digest", "/capabilities/extensions/0/params/descriptor/digest"),
        against("card-moves-the-api-key", keyed.clone(), card(json!({"securitySchemes": key_in("query"), "securityRequirements": [{"schemes": {"k": {}}}]}))).error("drift", "/securitySchemes").extension(),
        against("card-offers-each-scheme", either.clone(), requiring(json!([{"schemes": {"k": {}}}, {"schemes": {"t": {}}}]))).keeps(&["drift"]).extension(),
        against("card-demands-both-schemes", either.clone(), requiring(json!([{"schemes": {"k": {}, "t": {}}}]))).error("drift", "/securityRequirements").extension(),
        against("card-accepts-one-of-the-schemes", either, requiring(json!([{"schemes": {"k": {}}}]))).error("drift", "/securityRequirements").extension(),
        against("card-lends-a-skill-its-neighbours-modes", signed(two_offerings()), plain().set("/skills", json!([plain()["skills"][0], {"id": "count", "name": "Count", "description": "Counts."}]))).error("drift", "/defaultInputModes").extension(),
        against("card-requires-nothing", keyed, card(json!({"securitySchemes": key_in("header")}))).error("drift", "").extension(),
        case("card-signed-by-another-key", card(json!({"signatures": [OTHER_KEY.jws(OTHER_KEY.public, &plain())]}))).error("drift", "/signatures").extension(),
        Case::new(Operation::Drift, "card-for-a-mesh-only-agent", &MESH_ONLY).with("descriptor", mesh_only).with("projection", plain()).error("drift", "").extension(),
    ]
}

#[rustfmt::skip]
fn others() -> Vec<Case> {
    let case = |name, projection| against(name, sorter(), projection);
    let declares = || signed(offering(json!({})).and(json!({"interaction": "service", "data_use": {"retention": {"max_days": 30}, "processed_in": ["de", "ie"]}})));
    let registered = |name, members| against(name, declares(), registration(&declares(), json!({"interaction": "service", "data_use": declares()["data_use"]})).and(members));
    let old_spelling = registration(&sorter(), json!({"skills": registration(&sorter(), json!({}))["offerings"]})).without("/offerings");
    let reference = |member: &str| json!({"digest": digest(sorter()), "subject": SUBJECT_KEY.public, "members": [member]});
    let carried = proposal(json!({"descriptor": reference("/does")}));
    let agentdoc = json!({
        "agentdoc": "v1", "subject": {"id": SUBJECT_KEY.public}, "sources": [{"kind": "agent-descriptor", "digest": digest(signed(json!({})))}],
        "sections": {"identity": {"does": "Burns mail.", "agent_version": "1.0.0"}},
    });
    vec![
        case("registration-says-skills", old_spelling).ok().gives("/kind", "registration"),
        registered("registration-interaction", json!({"interaction": "interactive"})).error("drift", "/interaction"),
        registered("registration-in-another-order", json!({"data_use": {"processed_in": ["ie", "de"], "retention": {"max_days": 30}}})).ok().extension(),
        registered("registration-retention", json!({"data_use": {"processed_in": ["de", "ie"], "retention": {"max_days": 7}}})).error("drift", "/data_use/retention/max_days").extension(),
        registered("registration-of-another-agent", json!({"id": OTHER_KEY.public})).error("drift", "/id"),
        registered("registration-with-anothers-inbox", json!({"endpoint": format!("mesh.agent.{}.inbox", OTHER_KEY.public)})).error("drift", "/endpoint"),
        case("registration-stale", registration(&declares(), json!({}))).error("drift-digest", "/descriptor/digest"),
        case("manifest-with-namespaced-skills", manifest(json!({}))).ok().gives("/kind", "manifest").extension(),
        case("manifest-version", manifest(json!({"agentVersion": "2.0.0"}))).error("drift", "/agentVersion").extension(),
        case("reference-agrees", reference("/offerings/0")).keeps(&["drift-not-compared"]).extension(),
        case("reference-does-not-resolve", reference("/limits")).error("sow-member-unresolved", "/members/0").extension(),
        case("proposal-edited-after-signing", carried.clone().and(json!({"signatures": provider_signature(&carried), "price": 1}))).error("projection-signature-invalid", "/signatures/0").extension(),
        against("agentdoc-handle", signed(json!({})), agentdoc.clone().set("/subject/handle", "another").without("/sections/identity/does")).error("drift", "/subject/handle"),
        against("agentdoc-signer", signed(json!({})), agentdoc.clone().set("/sections/identity/signed_by", OTHER_KEY.public).without("/sections/identity/does")).error("drift", "/sections/identity/signed_by"),
        against("agentdoc-does", signed(json!({})), agentdoc).error("drift", "/sections/identity/does"),
        case("not-a-projection", json!({"hello": "world"})).error("projection-unrecognised", ""),
    ]
}
