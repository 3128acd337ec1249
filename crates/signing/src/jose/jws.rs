//! One signature whose payload travels apart from it.

use agent_descriptor_json::{self as json, Node, Object};
use data_encoding::BASE64URL_NOPAD;

use super::{Jwk, JwsVerifyError, algorithm, jwk::decode};
use crate::SecretKey;

const SIGNING_ALGORITHM: &str = "EdDSA";

/// A detached signature, written as an object with `protected` and `signature`.
///
/// Only the protected header is read, since anyone can change an unprotected one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jws {
    /// As it was written, because that text is what is signed.
    protected: String,
    signature: String,
    algorithm: String,
    kid: Option<String>,
}

/// A signature whose protected header cannot be used. No variant holds any of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum JwsError {
    #[error("its `protected` is missing, or is not strict JSON in base64url")]
    UnreadableHeader,
    #[error("its protected header has no `alg`")]
    NoAlgorithm,
    #[error("its protected header has `crit`, and no extension is supported")]
    CriticalExtension,
}

impl Jws {
    /// Reads the protected header. A missing or malformed `signature` is left for [`Self::verify`] to refuse.
    pub fn read(entry: &Node<'_>) -> Result<Self, JwsError> {
        let protected = entry.text("protected").ok_or(JwsError::UnreadableHeader)?;
        let header = decode(protected).ok_or(JwsError::UnreadableHeader)?;
        let header = json::parse(&header).map_err(|_| JwsError::UnreadableHeader)?;
        if header.get("crit").is_some() {
            return Err(JwsError::CriticalExtension);
        }
        Ok(Self {
            protected: protected.to_owned(),
            signature: entry.text("signature").unwrap_or_default().to_owned(),
            algorithm: header.text("alg").ok_or(JwsError::NoAlgorithm)?.to_owned(),
            kid: header.text("kid").map(str::to_owned),
        })
    }

    /// Signs `payload`, which is not yet in base64url, with `EdDSA`. The `kid` is the signer's nkey.
    pub fn sign(payload: &[u8], key: &SecretKey) -> Self {
        Self::sign_with_jku(payload, key, None)
    }

    /// As [`Self::sign`]. The header also has `jku`, the URL of a JWK set that holds the key, if one is given.
    pub fn sign_with_jku(payload: &[u8], key: &SecretKey, jku: Option<&str>) -> Self {
        let kid = key.public_key().to_string();
        // A2A's JavaScript SDK refuses a header without `typ`.
        let mut header =
            Object::new().with("alg", SIGNING_ALGORITHM).with("kid", &*kid).with("typ", "JOSE");
        if let Some(jku) = jku {
            header.insert("jku", jku);
        }
        let protected = BASE64URL_NOPAD.encode(Node::from(header).to_canonical().as_bytes());
        let signature = key.sign(&signing_input(&protected, payload)).to_base64url();
        Self { protected, signature, algorithm: SIGNING_ALGORITHM.into(), kid: Some(kid) }
    }

    /// The header's `alg`. It is the signer's own text, and may be anything.
    pub fn algorithm(&self) -> &str {
        &self.algorithm
    }

    /// The header's `kid`. It is the signer's own text, and may be anything.
    pub fn kid(&self) -> Option<&str> {
        self.kid.as_deref()
    }

    /// Succeeds if this is `key`'s signature over `payload`, which is not yet in base64url.
    ///
    /// Choosing the key is up to the caller: no `kid` is compared.
    pub fn verify(&self, payload: &[u8], key: &Jwk) -> Result<(), JwsVerifyError> {
        let message = signing_input(&self.protected, payload);
        algorithm::verify(&self.algorithm, &key.key, &message, &self.signature)
    }

    /// The object that [`Self::read`] reads.
    pub fn to_object(&self) -> Object<'static> {
        Object::new()
            .with("protected", self.protected.clone())
            .with("signature", self.signature.clone())
    }
}

fn signing_input(protected: &str, payload: &[u8]) -> Vec<u8> {
    let mut input = format!("{protected}.");
    BASE64URL_NOPAD.encode_append(payload, &mut input);
    input.into_bytes()
}
