use std::{fmt, str::FromStr};

use ed25519_dalek::{Signer, SigningKey, VerifyingKey};
use zeroize::Zeroizing;

use crate::{
    KeyError, Signature,
    nkey::{USER, USER_SEED},
};

/// An Ed25519 public key, spelled as a user nkey: 56 characters that start with `U`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PublicKey([u8; 32]);

impl PublicKey {
    /// The key with these bytes. Bytes that are no sound key verify nothing.
    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The raw Ed25519 key.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// Whether `signature` is this key's over `message`.
    ///
    /// The check is strict. Most libraries accept a small-order key, for which anyone can sign
    /// anything.
    #[must_use]
    pub fn verifies(&self, message: &[u8], signature: &Signature) -> bool {
        VerifyingKey::from_bytes(&self.0)
            .is_ok_and(|key| key.verify_strict(message, &signature.0).is_ok())
    }
}

impl FromStr for PublicKey {
    type Err = KeyError;

    fn from_str(text: &str) -> Result<Self, KeyError> {
        if USER_SEED.resembles(text) {
            return Err(KeyError::SeedForPublicKey);
        }
        USER.decode(text).map(|bytes| Self(*bytes))
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&USER.encode(&self.0))
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An Ed25519 signing key. It is wiped when dropped, and `Debug` shows only its public key.
#[derive(Clone)]
pub struct SecretKey(SigningKey);

impl SecretKey {
    /// The key for 32 bytes, which must come from a secure random source.
    pub fn from_bytes(bytes: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(bytes))
    }

    /// Reads a seed as a key file holds it: a byte-order mark and white space around it are fine.
    pub fn from_seed(text: &str) -> Result<Self, KeyError> {
        let seed = text.trim_start_matches('\u{FEFF}').trim();
        if USER.resembles(seed) {
            return Err(KeyError::PublicKeyForSeed);
        }
        USER_SEED.decode(seed).map(|bytes| Self::from_bytes(&bytes))
    }

    /// The seed: 58 secret characters that start with `SU`.
    pub fn to_seed(&self) -> Zeroizing<String> {
        Zeroizing::new(USER_SEED.encode(self.0.as_bytes()))
    }

    /// The key that verifies this one's signatures.
    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().to_bytes())
    }

    /// Signs `message` as it is. To sign a document, use [`sign`](crate::sign).
    pub fn sign(&self, message: &[u8]) -> Signature {
        Signature(self.0.sign(message))
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("public_key", &self.public_key()).finish_non_exhaustive()
    }
}
