//! Public keys as JSON Web Keys, for cards that other tools sign or verify.

use agent_descriptor_checker::{
    Finding, Options, Place, Report,
    json::{Node, Object},
    refusal::FILE_INVALID,
};
use agent_descriptor_diagnostics::Document;
use agent_descriptor_signing::{
    PublicKey,
    jose::{Jwk, to_jwk},
};

/// One or more public keys: Ed25519, P-256, P-384, P-521 or RSA.
#[derive(Clone, Debug)]
pub struct Jwks(pub(crate) Vec<Jwk>);

impl Jwks {
    /// The set that verifies the cards which `key` signs, as indented JSON.
    pub fn json_of(key: &PublicKey) -> String {
        let jwk = to_jwk(key).with("alg", "EdDSA").with("use", "sig");
        Node::from(Object::new().with("keys", vec![Node::from(jwk)])).to_pretty()
    }

    /// Reads a JWK, or a set of them under `keys`. Findings refer to it by `name`.
    pub fn parse(name: Option<&str>, bytes: &[u8], options: &Options) -> Result<Self, Report> {
        let document = Document::parse(name, bytes, options.max_bytes)?;
        Jwk::read_set(document.root()).map(Self).map_err(|error| {
            // Placed on the file as a whole, so that no snippet shows a private key's members.
            let message = format!("there is no public key in this JWK: {error}");
            let finding = Finding::new(&FILE_INVALID, Place::whole(name), message)
                .with_help("give the signer's public key as a JWK, or a set of them under `keys`");
            vec![finding].into()
        })
    }
}
