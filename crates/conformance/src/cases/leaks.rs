//! What must stay out of a Descriptor (6.4). Every credential here is plainly fake, and of a length or
//! form that no provider issues.

use serde_json::json;

use super::fixtures::{Edit, SUBJECT_KEY, check, digest, draft, input, signed};
use crate::{
    Case,
    clauses::{NO_EVIDENCE, SHAPES_ONLY},
};

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    let prose = |name, text: &str| check(name, &SHAPES_ONLY, draft(json!({"refusals": text})));
    let credential = |name, text| prose(name, text).error("credential", "/refusals");
    let address = |name, text| prose(name, text).error("address", "/refusals");
    let members = |name, members| check(name, &SHAPES_ONLY, draft(members));
    let url = "https://mail.example/a";
    vec![
        credential("provider-token", "Uses ghp_FAKEFAKEFAKEFAKEFAKEFAKE."),
        credential("aws-access-key", "AKIAFAKEFAKEFAKEFAKEFAKE"),
        credential("pem-private-key", "-----BEGIN FAKE PRIVATE KEY-----\nFAKE"),
        credential("json-web-token", "eyJFAKE.FAKE.FAKE"),
        credential("nkey-seed", SUBJECT_KEY.seed),
        credential("bearer-value", "Authorization: Bearer FAKE0FAKE0"),
        credential("basic-value", "Basic ZmFrZTpmYWtl"),
        credential("password-assignment", "password=not-a-real-one"),
        credential("url-with-a-password", "postgres://fake:fake@db.example/mail"),
        check("credential-behind-an-escape", &SHAPES_ONLY, draft(json!({"x": "ghp_FAKEFAKEFAKEFAKEFAKEFAKE"})).to_string().replace("ghp", "\\u0067hp")).error("credential", "/x"),
        members("credential-as-a-member-name", json!({"x": {"ghp_FAKEFAKEFAKEFAKEFAKEFAKE": 1}})).error("credential", "/x").interpretation(),
        members("string-under-a-secrets-name", json!({"x": {"Client-Secret": "not-a-real-one"}})).error("credential", "/x/Client-Secret"),
        members("signed-url-where-an-address-is-allowed", json!({"price_ref": "https://mail.example/p?sig=FAKEFAKE"})).error("credential", "/price_ref"),
        credential("called-a-secret", "Uses the API key FAKE0FAKE0FAKE0FAKE0.").interpretation(),
        credential("password-element", "<password>not-a-real-one</password>").interpretation(),
        credential("password-option", "mysql -u root -pnot-a-real-one").interpretation(),
        prose("masks-and-placeholders", "Keys look like ghp_xxxxxxxxxxxxxxxxxxxxxxxx or sk-your-key-goes-here-please. Set api_key=REPLACE_ME.").keeps(&["credential"]).interpretation(),
        prose("pem-header-without-a-body", "Flags files that start with -----BEGIN FAKE PRIVATE KEY----- and no others.").keeps(&["credential"]).interpretation(),
        members("description-under-a-secrets-name", json!({"x": {"api_key": "optional"}})).keeps(&["credential"]).interpretation(),
        prose("random-run", "Calls with Fake0Fake1Fake2Fake3Fake4Fake5.").warning("random-text", "/refusals").interpretation(),
        check("digests-ids-and-signatures-are-not-random", &SHAPES_ONLY, signed(json!({"refusals": format!("Skips {} and {}.", digest("a"), SUBJECT_KEY.public)}))).keeps(&["random-text"]).interpretation(),
        check("url-in-a-profile-parameter", &SHAPES_ONLY, draft(input(json!({"kind": "application/ld+json; profile=\"https://mail.example/ns\""})))).keeps(&["address"]).interpretation(),
        address("url", "See wss://mail.example/feed."),
        address("e-mail-address", "Write to ops@mail.example."),
        address("host-and-port", "Reads db.mail.example:5432."),
        address("ipv4-address", "Reads 192.0.2.7."),
        address("ipv6-address", "Reads 2001:db8::7."),
        address("connection-string", "Server=db;Database=mail"),
        address("cloud-resource-name", "arn:aws:s3:::example-bucket"),
        members("account-identifier", json!({"x": {"account_id": "acme-7"}})).error("address", "/x/account_id"),
        members("host-for-a-region", json!({"hosted_in": ["de", "mail.example"]})).error("address", "/hosted_in/1"),
        members("address-inside-signatures", json!({"signatures": [{"tag": "review-v1", "from": url}]})).error("address", "/signatures/0/from"),
        prose("bare-host-name", "Reads api.example.com.").warning("host-name", "/refusals").interpretation(),
        prose("names-that-look-like-addresses", "Reads example.ai, robots.txt, palette.link and example/model-1.5:8b at 12:30.").keeps(&["host-name", "address"]).interpretation(),
        prose("talk-of-secrets", "Never asks for a token, a password or a private key; takes bearer authentication.").keeps(&["credential"]),
        members("version-with-four-numbers", json!({"agent_version": "10.0.0.1"})).ok().interpretation(),
        members("pointers-are-addresses", json!({"handling_ref": url, "price_ref": url, "samples_ref": url})).keeps(&["schema-member"]),
        members("other-allowed-positions", json!({
            "can_use": [{"schema": url, "reads": ["tone"], "does": "Words it.", "without": "Plain words."}], "compliance": [{"standard": "soc2", "attestation": {"url": url}}],
            "data_use": {"processors": [{"service": "Example Models", "domain": "api.example.com"}]},
        })).ok().interpretation(),
        members("allowed-by-position-not-by-name", json!({"x": {"price_ref": url}})).error("address", "/x/price_ref").interpretation(),
        check("handle-like-an-e-mail-address", &SHAPES_ONLY, signed(json!({"subject": {"id": SUBJECT_KEY.public, "handle": "sorter@mail.example"}}))).ok().interpretation(),
        check("handle-is-a-url", &SHAPES_ONLY, signed(json!({"subject": json!({"id": SUBJECT_KEY.public}).set("/handle", url)}))).error("address", "/subject/handle").interpretation(),
        members("schema-member", json!({"$schema": url})).warning("schema-member", "/$schema").interpretation(),
        check("embedded-record", &NO_EVIDENCE, draft(json!({"proof": {"passed": true, "signatures": [{"tag": "agent-eval-record-v1", "sig": "AAAA"}]}}))).error("evidence-embedded", "/proof/signatures/0"),
        check("member-named-like-a-verdict", &NO_EVIDENCE, draft(json!({"reputation": 5}))).warning("verdict-member", "/reputation").interpretation(),
        check("the-agents-own-records", &NO_EVIDENCE, draft(json!({"records": [{"name": "each letter", "when": "per_task"}]}))).keeps(&["evidence-embedded", "verdict-member"]).interpretation(),
    ]
}
