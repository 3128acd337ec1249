//! Keys, and small Descriptors that they signed.

use agent_descriptor_checker::{
    Options, json, sign,
    signing::{self, SecretKey},
};
use serde_json::{Value, json};

pub const DRAFT: &str =
    r#"{"format":"agent-descriptor-v1","agent_version":"1.0.0","does":"Sorts mail."}"#;

pub fn key(byte: u8) -> SecretKey {
    SecretKey::from_bytes(&[byte; 32])
}

/// The draft at this `agent_version`, signed.
pub fn version(key: &SecretKey, version: impl std::fmt::Display) -> Vec<u8> {
    sign(DRAFT.replace("1.0.0", &version.to_string()).as_bytes(), key, None, &Options::new())
        .unwrap()
        .bytes()
        .into()
}

/// The draft with another verb in `does`, signed by `key(byte)`.
pub fn signed(byte: u8, does: &str) -> Vec<u8> {
    sign(DRAFT.replace("Sorts", does).as_bytes(), &key(byte), None, &Options::new())
        .unwrap()
        .bytes()
        .into()
}

/// The draft with these members too, bound to the key and not signed.
pub fn bound(key: &SecretKey, members: &Value) -> Vec<u8> {
    let mut document: Value = serde_json::from_str(DRAFT).unwrap();
    document["subject"] = json!({"id": key.public_key().to_string()});
    document.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    document.to_string().into()
}

/// The draft with these members too, signed under this handle.
pub fn listed(key: &SecretKey, handle: Option<&str>, members: &Value) -> Vec<u8> {
    let mut draft: Value = serde_json::from_str(DRAFT).unwrap();
    draft.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    sign(draft.to_string().as_bytes(), key, handle, &Options::new()).unwrap().bytes().into()
}

/// An offering that takes one kind and returns text. It is named by its id.
pub fn offering(id: &str, does: &str, takes: &str) -> Value {
    json!({
        "id": id, "name": id, "does": does,
        "inputs": [{"name": "work", "kind": takes, "required": true}],
        "outputs": [{"name": "result", "kind": "text"}],
    })
}

/// A version with so many offerings, which makes it costly to check and to render.
pub fn crowded(key: &SecretKey, version: u64, offerings: usize) -> Vec<u8> {
    let offerings =
        (0..offerings).map(|number| json!({"id": format!("o{number}"), "name": "Sort"}));
    bound(
        key,
        &json!({"agent_version": version.to_string(), "offerings": offerings.collect::<Value>()}),
    )
}

/// The statement, signed under this tag.
pub fn signed_under(tag: &str, key: &SecretKey, statement: &Value) -> Vec<u8> {
    let mut root = json::to_node(statement).unwrap();
    signing::sign(root.as_object_mut().unwrap(), tag, key).unwrap();
    root.to_pretty().into()
}

/// An unsigned listing of `descriptor`, with one MCP endpoint and these members too.
pub fn unsigned_listing(
    key: &SecretKey,
    sequence: u64,
    descriptor: &[u8],
    members: &Value,
) -> Value {
    let mut listing = json!({
        "format": "agent-listing-v1", "subject": key.public_key(), "sequence": sequence,
        "descriptor": json::Digest::of(descriptor), "status": "active",
        "endpoints": [{"protocol": "mcp", "url": "https://mail.example/mcp"}],
    });
    listing.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    listing
}

pub fn listing(key: &SecretKey, sequence: u64, descriptor: &[u8], members: &Value) -> Vec<u8> {
    signed_under("agent-listing-v1", key, &unsigned_listing(key, sequence, descriptor, members))
}

pub fn revocation(key: &SecretKey) -> Vec<u8> {
    let tag = "agent-revocation-v1";
    signed_under(tag, key, &json!({"format": tag, "subject": key.public_key()}))
}

/// What passes for the statement of `key` at a glance, each with its fault.
pub fn forgeries(key: &SecretKey, statement: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let (mut plain, thief) = (serde_json::from_slice::<Value>(statement).unwrap(), self::key(99));
    let signatures = plain.as_object_mut().unwrap().remove("signatures").unwrap();
    let tag = plain["format"].as_str().unwrap();
    let with = |member: &str, value: Value| {
        let mut changed = plain.clone();
        changed[member] = value;
        changed
    };
    let mut altered = with("name", "Forger".into());
    altered["signatures"] = signatures;
    let other_tag = signed_under("descriptor-statement-v1", key, &plain);
    let relabelled = String::from_utf8_lossy(&other_tag).replace("descriptor-statement-v1", tag);
    vec![
        ("unsigned", plain.to_string().into()),
        ("altered", altered.to_string().into()),
        ("signed by another key", signed_under(tag, &thief, &plain)),
        (
            "another key's own",
            signed_under(tag, &thief, &with("subject", json!(thief.public_key()))),
        ),
        ("relabelled from another tag", relabelled.into()),
        ("signed under another tag", other_tag),
    ]
}

/// A version of about so many bytes that is quick to check.
pub fn padded(key: &SecretKey, number: u64, bytes: usize) -> Vec<u8> {
    [version(key, number), vec![b' '; bytes]].concat()
}
