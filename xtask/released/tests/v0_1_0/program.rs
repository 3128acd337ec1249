//! An outside program that goes from a draft to a registry and back, with the API of 0.1.0.
#![allow(deprecated)]

use std::{error::Error, future};

use agent_descriptor_caller::{Payload, preflight};
use agent_descriptor_checker::{Bound, Conforming, Options, Pins, Verified, sign};
use agent_descriptor_client::{Client, Credential, Policy, Registry, Wanted};
use agent_descriptor_json as json;
use agent_descriptor_kinds::Kind;
use agent_descriptor_projections::{CardVersion, Deployment, Inspector, Projector};
use agent_descriptor_registry::{Config, Server, Store};
use agent_descriptor_signing::{self as signing, SecretKey};
use tokio::runtime::Runtime;

const DRAFT: &[u8] = br#"{
    "format": "agent-descriptor-v1", "agent_version": "1.0.0", "does": "Sorts mail.",
    "offerings": [{"id": "sort", "name": "Sort", "does": "Sorts one letter.", "outputs": [],
        "inputs": [{"name": "letter", "kind": "text", "required": true, "max_bytes": 10}]}]
}"#;

const DEPLOYMENT: &[u8] = br#"{
    "a2a": {"interfaces": [{"url": "https://mail.example/a2a", "binding": "JSONRPC", "version": "1.0"}]}
}"#;

#[test]
fn a_draft_is_signed_published_fetched_and_used() -> Result<(), Box<dyn Error>> {
    let options = Options::new();
    let key = SecretKey::from_bytes(&[7; 32]);
    let draft = Conforming::check(DRAFT, &options)?;
    let signed = sign(draft.bytes(), &key, Some("sorter"), &options)?;
    assert_eq!(Verified::check(signed.bytes(), &options)?.key(), key.public_key());

    let folder = tempfile::tempdir()?;
    let runtime = Runtime::new()?;
    let store = runtime.block_on(Store::open(&folder.path().join("store").to_string_lossy()))?;
    let server =
        runtime.block_on(Server::bind("127.0.0.1:0".parse()?, store, Config::default()))?;
    let registry = Registry::new(format!("http://{}", server.address()).parse()?);
    runtime.spawn(server.run(future::pending()));

    let client = Client::new(Policy::default());
    let bound = Bound::check(signed.bytes(), &options)?;
    assert!(!client.publish(&registry, &bound, Credential::Key(&key))?.replaced);
    let mut wanted = Wanted::default();
    wanted.pins = Pins::new(None, Some(key.public_key()));
    let fetched = client.fetch_stored(&registry, &wanted)?;
    assert_eq!(fetched.digest(), json::Digest::of(signed.bytes()));
    assert_eq!(fetched.descriptor().does.text(), Some("Sorts mail."));

    let send = |text: &str| preflight(&fetched, "sort", &[("letter", Payload::Value(text.into()))]);
    assert!(send("Dear all,").report.ok());
    assert_eq!(send("Dear everyone,").report.findings[0].rule.name, "input-too-large");

    let deployment = Deployment::parse(None, DEPLOYMENT, &options)?;
    let projector = Projector::new(&deployment, "2030-01-01T00:00:00Z".parse()?);
    let card = projector.card(&fetched, CardVersion::V1)?;
    assert!(card.text().contains("text".parse::<Kind>()?.mode().as_str()));
    let drift = |card: &str| Inspector::new(&options).drift(&fetched, card.as_bytes());
    assert!(drift(card.text()).ok());
    assert!(!drift(&card.text().replace("Sorts", "Burns")).ok());
    Ok(())
}

#[test]
fn constants_keep_their_values() {
    assert_eq!(json::BYTE_ORDER_MARK, b"\xEF\xBB\xBF");
    assert_eq!(json::DEFAULT_MAX_BYTES, 1 << 20);
    assert_eq!(json::MAX_DEPTH, 64);
    assert_eq!(json::Number::MAX_SAFE, (1 << 53) - 1);
    assert_eq!((json::Position::START.line, json::Position::START.column), (1, 1));
    assert_eq!(signing::DESCRIPTOR_STATEMENT, "descriptor-statement-v1");
    assert_eq!(signing::MAX_ENTRIES, 16);
}
