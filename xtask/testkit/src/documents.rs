//! Keys, and small Descriptors that they signed.

use agent_descriptor_checker::{Options, sign, signing::SecretKey};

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
