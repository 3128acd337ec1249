//! Public keys as JSON Web Keys, for cards that other tools signed.

use agent_descriptor_checker::{
    __private::{Document, FILE_INVALID},
    Finding, Options, Report,
    json::Node,
    signing::PublicKey,
};
use data_encoding::BASE64URL_NOPAD;
use ring::signature::{self as algorithms, RsaPublicKeyComponents, UnparsedPublicKey};

/// One or more public keys: Ed25519, P-256, P-384 or RSA.
#[derive(Clone, Debug)]
pub struct Jwks(pub(super) Vec<(Option<String>, Key)>);

#[derive(Clone, Debug)]
pub(super) enum Key {
    Ed25519(PublicKey),
    /// An uncompressed point.
    P256(Vec<u8>),
    P384(Vec<u8>),
    Rsa(RsaPublicKeyComponents<Vec<u8>>),
}

impl Jwks {
    /// Reads a JWK, or a set of them under `keys`. Findings refer to it by `name`.
    pub fn parse(name: Option<&str>, bytes: &[u8], options: &Options) -> Result<Self, Report> {
        let document = Document::parse(name, bytes, options.max_bytes)?;
        let root = document.root();
        let entries =
            root.get("keys").and_then(Node::as_array).unwrap_or(std::slice::from_ref(root));
        let keys: Vec<_> = entries
            .iter()
            .filter_map(|jwk| Some((jwk.text("kid").map(str::to_owned), Key::read(jwk)?)))
            .collect();
        if keys.is_empty() {
            // Placed on the file as a whole, so that no snippet shows a private key's members.
            let place = agent_descriptor_checker::Place::whole(name);
            let mut finding = Finding::new(
                &FILE_INVALID,
                place,
                "there is no Ed25519, P-256, P-384 or RSA key in this JWK",
            );
            finding.help =
                "give the signer's public key as a JWK, or a set of them under `keys`".into();
            return Err(vec![finding].into());
        }
        Ok(Self(keys))
    }
}

pub(super) fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64URL_NOPAD.decode(text.trim_end_matches('=').as_bytes()).ok()
}

impl Key {
    fn read(jwk: &Node<'_>) -> Option<Self> {
        let bytes = |member| decode(jwk.text(member)?);
        let point = || Some([vec![4], bytes("x")?, bytes("y")?].concat());
        match (jwk.text("kty")?, jwk.text("crv")) {
            ("OKP", Some("Ed25519")) => {
                Some(Self::Ed25519(PublicKey::from_bytes(bytes("x")?.try_into().ok()?)))
            }
            ("EC", Some("P-256")) => point().map(Self::P256),
            ("EC", Some("P-384")) => point().map(Self::P384),
            ("RSA", _) => {
                Some(Self::Rsa(RsaPublicKeyComponents { n: bytes("n")?, e: bytes("e")? }))
            }
            _ => None,
        }
    }

    /// An algorithm that does not fit the key verifies nothing, and neither does `none`.
    pub(super) fn verifies(&self, algorithm: &str, message: &[u8], signature: &str) -> bool {
        let raw = decode(signature).unwrap_or_default();
        let ecdsa =
            |scheme, point| UnparsedPublicKey::new(scheme, point).verify(message, &raw).is_ok();
        match (self, algorithm) {
            (Self::Ed25519(key), "EdDSA" | "Ed25519") => {
                signature.parse().is_ok_and(|signature| key.verifies(message, &signature))
            }
            (Self::P256(point), "ES256") => ecdsa(&algorithms::ECDSA_P256_SHA256_FIXED, point),
            (Self::P384(point), "ES384") => ecdsa(&algorithms::ECDSA_P384_SHA384_FIXED, point),
            (Self::Rsa(key), "RS256") => {
                key.verify(&algorithms::RSA_PKCS1_2048_8192_SHA256, message, &raw).is_ok()
            }
            (Self::Rsa(key), "PS256") => {
                key.verify(&algorithms::RSA_PSS_2048_8192_SHA256, message, &raw).is_ok()
            }
            _ => false,
        }
    }
}
