#![doc = include_str!("../README.md")]

#[cfg(feature = "jose")]
pub mod jose;
mod key;
mod nkey;
mod serialize;
mod signature;
mod tagged;
mod write_proof;

pub use agent_descriptor_json as json;
pub use key::{PublicKey, SecretKey};
pub use nkey::KeyError;
pub use signature::{Signature, SignatureError};
pub use tagged::{
    DESCRIPTOR_STATEMENT, EntryFault, MAX_ENTRIES, SignError, VerifyError, entries, sign,
    signed_bytes, verify,
};
pub use write_proof::write_proof_bytes;
pub use zeroize::Zeroizing;
