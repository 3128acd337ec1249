//! Keys, and small Descriptors that they signed.

use agent_descriptor_checker::{Options, sign, signing::SecretKey};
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

/// A version of about so many bytes that is quick to check.
pub fn padded(key: &SecretKey, number: u64, bytes: usize) -> Vec<u8> {
    [version(key, number), vec![b' '; bytes]].concat()
}
