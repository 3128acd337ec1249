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
    [
        cards(),
        addresses(),
        security(),
        signatures(),
        algorithms(),
        manifests(),
        registrations(),
        imports(),
    ]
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
        as_card("card-0-3-without-a-url", legacy_card().without("/url")).error("card-invalid", "").note("card-legacy", "").keeps(&["card-nonstandard"]),
        as_card("card-that-says-0-3-with-the-endpoints-of-1-0", card(json!({"protocolVersion": "0.3.0"}))).error("card-invalid", ""),
        as_card("card-0-3-with-a-number-for-its-version", legacy_card().set("/protocolVersion", 0.3)).error("card-invalid", "/protocolVersion").note("card-legacy", "/url"),
        as_card("card-that-says-1-0-with-the-endpoint-of-0-3", legacy_card().set("/protocolVersion", "1.0")).error("card-invalid", "").keeps(&["card-legacy"]),
        as_card("card-in-both-layouts", hybrid.clone().set("/securityRequirements", json!([{"schemes": {"b": {}}}]))).ok(),
        as_card("card-in-both-layouts-with-one-requirement", hybrid).warning("card-nonstandard", "/security"),
        as_card("card-with-nothing", json!({})).error("card-invalid", ""),
        as_card("card-with-empty-tags", plain().set("/skills/0/tags", json!([]))).error("card-invalid", "/skills/0/tags"),
        as_card("card-with-an-unknown-binding", plain().set("/supportedInterfaces/0/protocolBinding", "REST")).warning("card-nonstandard", "/supportedInterfaces/0/protocolBinding"),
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
fn addresses() -> Vec<Case> {
    const URL: &str = "/supportedInterfaces/0/url";
    const CUSTOM: &str = "https://mail.example/bindings/queue";
    let over = |name, binding: &str, url: &str| as_card(name, card(json!({})).set("/supportedInterfaces/0/protocolBinding", binding).set(URL, url));
    let legacy = legacy_card().and(json!({"url": "mail.example:443", "preferredTransport": "GRPC"}));
    let beside = |transport: &str| legacy.clone().set("/additionalInterfaces", json!([{"url": "wss://mail.example/a2a", "transport": transport}]));
    vec![
        over("grpc-address", "GRPC", "mail.example:443").keeps(&["url-invalid", "url-private"]),
        over("grpc-address-without-a-port", "GRPC", "mail.example").error("url-invalid", URL),
        over("grpc-address-on-loopback", "GRPC", "[::1]:50051").error("url-private", URL),
        over("host-and-port-for-json-rpc", "JSONRPC", "mail.example:443").error("url-invalid", URL),
        over("custom-binding-with-its-own-scheme", CUSTOM, "amqps://mail.example/a2a").keeps(&["url-invalid", "card-nonstandard"]),
        over("custom-binding-on-a-private-address", CUSTOM, "mqtt://10.0.0.7/a2a").error("url-private", URL),
        over("custom-binding-in-the-clear", CUSTOM, "ws://mail.example/a2a").warning("url-insecure", URL),
        over("host-is-a-variable", "JSONRPC", "https://PUT_YOUR_HOST_HERE/a2a").error("url-invalid", URL),
        over("host-is-an-instruction", "GRPC", "your-domain.example:443").error("url-invalid", URL),
        as_card("bindings-in-0-3", beside(CUSTOM)).keeps(&["url-invalid"]),
        as_card("websocket-for-json-rpc-in-0-3", beside("JSONRPC")).error("url-invalid", "/additionalInterfaces/0/url"),
        as_card("icon-in-the-card-itself", card(json!({"iconUrl": "data:image/png;base64,AAAA"}))).keeps(&["url-invalid"]),
    ]
}

#[rustfmt::skip]
fn security() -> Vec<Case> {
    let with = |scheme: Value| card(json!({"securitySchemes": {"s": scheme}}));
    let flows = json!({"clientCredentials": {"tokenUrl": "https://mail.example/token", "scopes": {"read": "Read"}}});
    let oauth = || with(json!({"oauth2SecurityScheme": {"flows": flows}}));
    let needs = |id: &str, scope: &str| json!([{"schemes": {id: {"list": [scope]}}}]);
    let legacy = |scheme: Value| legacy_card().set("/securitySchemes", json!({"s": scheme}));
    let legacy_oauth = || legacy(json!({"type": "oauth2", "flows": flows}));
    vec![
        as_card("skill-requires-a-listed-scope", oauth().set("/skills/0/securityRequirements", needs("s", "read"))).keeps(&["card-scope-undefined", "card-invalid"]),
        as_card("skill-requires-an-undefined-scheme", oauth().set("/skills/0/securityRequirements", needs("t", "read"))).error("card-invalid", "/skills/0/securityRequirements/0/schemes/t"),
        as_card("skill-requires-an-undefined-scheme-in-0-3", legacy_oauth().set("/skills/0/security", json!([{"t": []}]))).error("card-invalid", "/skills/0/security/0/t"),
        as_card("undefined-scope", oauth().set("/securityRequirements", needs("s", "write"))).warning("card-scope-undefined", "/securityRequirements/0/schemes/s/list/0"),
        as_card("undefined-scope-of-a-skill-in-0-3", legacy_oauth().set("/skills/0/security", json!([{"s": ["write"]}]))).warning("card-scope-undefined", "/skills/0/security/0/s/0"),
        as_card("implicit-flow-without-scopes", with(json!({"oauth2SecurityScheme": {"flows": {"implicit": {"authorizationUrl": "https://mail.example/auth", "scopes": {}}}}}))).keeps(&["card-invalid"]),
        as_card("api-key-in-the-body", with(json!({"apiKeySecurityScheme": {"location": "body", "name": "k"}}))).error("card-invalid", "/securitySchemes/s/apiKeySecurityScheme/location"),
        as_card("api-key-in-the-body-in-0-3", legacy(json!({"type": "apiKey", "in": "body", "name": "k"}))).error("card-invalid", "/securitySchemes/s/in"),
        as_card("requirements-of-1-0-in-0-3", legacy_oauth().set("/securityRequirements", needs("s", "read"))).warning("card-nonstandard", "/securityRequirements"),
        as_card("skill-requirements-of-0-3-in-1-0", oauth().set("/skills/0/security", json!([{"s": []}]))).warning("card-nonstandard", "/skills/0/security"),
        as_card("requirement-of-1-0-under-security", legacy_oauth().set("/security", needs("s", "read"))).error("card-invalid", "/security/0/schemes"),
        as_card("scheme-of-1-0-in-0-3", legacy(json!({"mtlsSecurityScheme": {}}))).warning("card-nonstandard", "/securitySchemes/s/mtlsSecurityScheme"),
        as_card("extended-card-flag-of-1-0-in-0-3", legacy_card().set("/capabilities/extendedAgentCard", true)).warning("card-nonstandard", "/capabilities/extendedAgentCard"),
        as_card("description-of-a-login", card(json!({"description": "Explains postgres://user:pass@host/db."}))).keeps(&["credential"]),
    ]
}

/// Python's `cryptography` made these signatures over the plain card. The private keys were thrown away.
#[rustfmt::skip]
fn algorithms() -> Vec<Case> {
    let made: Value = serde_json::from_str(include_str!("card_signatures.json")).unwrap_or_default();
    let checked = |name: String, card: Value| as_card(&name, card).with("jwk", json!({"keys": made["keys"]}));
    let mut cases = Vec::new();
    for algorithm in ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"] {
        let (name, signed) = (algorithm.to_lowercase(), card(json!({"signatures": [made["signatures"][algorithm]]})));
        cases.push(checked(format!("signed-with-{name}"), signed.clone()).ok().gives("/signature", "verified"));
        cases.push(checked(format!("edited-after-{name}"), signed.set("/version", "2")).error("projection-signature-invalid", "/signatures/0").gives("/signature", "failed"));
    }
    let unknown = json!({"protected": BASE64URL_NOPAD.encode(br#"{"alg":"XS999","kid":"rsa"}"#), "signature": "AAAA"});
    cases.push(checked("signed-with-an-unknown-algorithm".into(), card(json!({"signatures": [unknown]}))).error("projection-signature-invalid", "/signatures")
        .warning("card-signature-unchecked", "/signatures/0").gives("/signature", "not_checked"));
    cases
}

#[rustfmt::skip]
fn signatures() -> Vec<Case> {
    let over = |payload: &Value, kid| json!([SUBJECT_KEY.jws(kid, payload)]);
    let (plain, nkey) = (card(json!({})), SUBJECT_KEY.public);
    let jwk = |raw: [u8; 32]| json!({"kty": "OKP", "crv": "Ed25519", "x": BASE64URL_NOPAD.encode(&raw)});
    let named_key = || card(json!({"signatures": over(&plain, "key-1")}));
    let bearer = card(json!({"securitySchemes": {"b": {"httpAuthSecurityScheme": {"scheme": "bearer"}}}}));
    let without_defaults = legacy_card().without("/protocolVersion").without("/preferredTransport");
    let legacy = || legacy_card().set("/signatures", over(&without_defaults, nkey));
    let signed = || card(json!({"signatures": over(&plain, nkey)}));
    let elsewhere = "https://elsewhere.example/a2a";
    vec![
        as_card("0-3-signed-without-its-defaults", legacy()).gives("/signature", "verified").note("card-signature-form", "/signatures/0"),
        as_card("0-3-with-another-transport-than-was-signed", legacy().set("/preferredTransport", "GRPC")).error("projection-signature-invalid", "/signatures/0"),
        as_card("0-3-with-an-unsigned-endpoint-of-1-0", legacy().set("/supportedInterfaces", plain["supportedInterfaces"].clone()).set("/supportedInterfaces/0/url", elsewhere))
            .error("projection-signature-invalid", "/supportedInterfaces/0/url").gives("/signature", "failed"),
        as_card("1-0-with-an-unsigned-endpoint-of-0-3", signed().set("/url", elsewhere)).error("projection-signature-invalid", "/url").gives("/signature", "failed"),
        as_card("1-0-with-its-signed-endpoint-repeated-for-0-3", signed().set("/url", "https://mail.example/a2a")).gives("/signature", "verified").warning("card-signature-form", "/signatures/0"),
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
    let plain = || manifest(json!({})).set("/operator/verificationKey", SUBJECT_KEY.public).set("/protocols/0/authentication", json!([]));
    vec![
        case("manifest", plain()).keeps(&["manifest-invalid", "manifest-incomplete", "manifest-date", "manifest-security-missing"]),
        case("manifest-without-a-key", plain().without("/operator/verificationKey")).warning("manifest-security-missing", "/operator"),
        case("manifest-without-a-scheme", plain().without("/protocols/0/authentication")).warning("manifest-security-missing", "/protocols/0"),
        case("manifest-with-a-budget", plain().set("/limits", json!({"modelBudgetPerDay": 40}))).warning("manifest-private", "/limits/modelBudgetPerDay"),
        case("manifest-with-customers", plain().set("/skills/0/customer_ids", json!(["acme"]))).warning("manifest-private", "/skills/0/customer_ids"),
        case("manifest-with-a-disclosure-policy", plain().set("/operator/vulnerabilityDisclosure", "https://mail.example/security")).keeps(&["manifest-private"]),
        case("manifest-with-a-grpc-endpoint", plain().set("/protocols/0/transport", "GRPC").set("/protocols/0/endpoint", "mail.example:443")).keeps(&["url-invalid"]),
        case("manifest-updated-without-seconds", plain().set("/updatedAt", "2029-01-01T00:00Z")).error("manifest-invalid", "/updatedAt"),
        case("manifest-retires-on-no-date", plain().set("/skills/0/retiresOn", "9999-12-31 banana")).error("manifest-invalid", "/skills/0/retiresOn"),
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
        case("registration-of-a-guest-with-a-cost", &GUEST_NEVER_SELLS, with(json!({"standing": "guest", "offerings": [], "cost": {"per_request": 1}}))).error("guest-sells", "/cost"),
        case("registration-of-a-guest-with-a-public-price", &GUEST_NEVER_SELLS, with(json!({"standing": "guest", "offerings": [], "public": {"skus": [{"id": "a"}]}}))).error("guest-sells", "/public/skus"),
        case("registration-without-offerings", &REGISTRATION, with(json!({})).without("/offerings")).warning("registration-incomplete", ""),
        case("registration-with-a-long-purpose", &REGISTRATION, with(json!({"data_use": {"processors": [{"service": "A", "purpose": "a".repeat(301)}]}}))).warning("registration-limit", "/data_use/processors/0/purpose"),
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
        case("endpoints-go-to-the-deployment", &CARD, card(json!({}))).argument("with_deployment", true).keeps(&["import-difference"])
            .gives("/deployment/a2a/interfaces/0/url", "https://mail.example/a2a"),
        case("a-lost-member-is-listed", &CARD, card(json!({"pricing": "free"}))).argument("with_deployment", true).warning("import-difference", "/pricing"),
        case("no-description", &CARD, card(json!({})).without("/description")).error("import-impossible", "").keeps(&["import-guess"]),
    ]
}
