//! Public keys as JSON Web Keys.

use agent_descriptor_json::{Node, Object};
use data_encoding::BASE64URL_NOPAD;

use crate::PublicKey;

/// In SEC 1, the byte before a point's two coordinates.
const UNCOMPRESSED: u8 = 4;

/// A public key: Ed25519, P-256, P-384, P-521 or RSA.
///
/// Reading checks its form alone. Numbers that are no sound key verify nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jwk {
    kid: Option<String>,
    pub(super) key: Key,
}

/// A curve's key is an uncompressed SEC 1 point, and RSA's numbers are big-endian.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Ed25519(PublicKey),
    P256(Vec<u8>),
    P384(Vec<u8>),
    P521(Vec<u8>),
    Rsa { modulus: Vec<u8>, exponent: Vec<u8> },
}

/// JSON that is not a key. No variant holds any of it, since it may be a private key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum JwkError {
    #[error("it is not an Ed25519, P-256, P-384, P-521 or RSA key")]
    UnsupportedType,
    #[error("its `{member}` is missing or malformed")]
    Malformed { member: &'static str },
    #[error("the set has no Ed25519, P-256, P-384, P-521 or RSA key that can be read")]
    EmptySet,
}

impl Jwk {
    /// Reads one key. Of a private key, only the public members are read.
    pub fn read(jwk: &Node<'_>) -> Result<Self, JwkError> {
        let malformed = |member| JwkError::Malformed { member };
        let bytes = |member| jwk.text(member).and_then(decode).ok_or(malformed(member));
        let point = || Ok([vec![UNCOMPRESSED], bytes("x")?, bytes("y")?].concat());
        let key = match (jwk.text("kty").ok_or(malformed("kty"))?, jwk.text("crv")) {
            ("OKP", Some("Ed25519")) => {
                let raw = bytes("x")?.try_into().map_err(|_| malformed("x"))?;
                Key::Ed25519(PublicKey::from_bytes(raw))
            }
            ("EC", Some("P-256")) => Key::P256(point()?),
            ("EC", Some("P-384")) => Key::P384(point()?),
            ("EC", Some("P-521")) => Key::P521(point()?),
            ("RSA", _) => Key::Rsa { modulus: bytes("n")?, exponent: bytes("e")? },
            _ => return Err(JwkError::UnsupportedType),
        };
        Ok(Self { kid: jwk.text("kid").map(str::to_owned), key })
    }

    /// Reads a set under `keys`, or else one key. The result is never empty.
    ///
    /// A set may hold keys for other readers, so an entry that cannot be read is passed over.
    pub fn read_set(root: &Node<'_>) -> Result<Vec<Self>, JwkError> {
        let Some(entries) = root.get("keys").and_then(Node::as_array) else {
            return Ok(vec![Self::read(root)?]);
        };
        let keys: Vec<_> = entries.iter().filter_map(|jwk| Self::read(jwk).ok()).collect();
        if keys.is_empty() { Err(JwkError::EmptySet) } else { Ok(keys) }
    }

    /// The name by which a signature refers to it.
    pub fn kid(&self) -> Option<&str> {
        self.kid.as_deref()
    }
}

/// Its `kid` is the nkey, as in the signatures of [`Jws::sign`](super::Jws::sign).
impl From<PublicKey> for Jwk {
    fn from(key: PublicKey) -> Self {
        Self { kid: Some(key.to_string()), key: Key::Ed25519(key) }
    }
}

/// The key as a JWK whose `kid` is its nkey.
pub fn to_jwk(key: &PublicKey) -> Object<'static> {
    Object::new()
        .with("kty", "OKP")
        .with("crv", "Ed25519")
        .with("x", BASE64URL_NOPAD.encode(key.as_bytes()))
        .with("kid", key.to_string())
}

/// Base64url. JOSE has no padding, but some writers add it.
pub(super) fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64URL_NOPAD.decode(text.trim_end_matches('=').as_bytes()).ok()
}
