use std::str::FromStr;

use data_encoding::{BASE64, BASE64_NOPAD, BASE64URL_NOPAD};

/// An Ed25519 signature. It parses from base64 in either alphabet, padded or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature(pub(crate) ed25519_dalek::Signature);

/// Text that is not a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a signature is 64 bytes in base64")]
#[non_exhaustive]
pub struct SignatureError;

impl Signature {
    /// Padded standard base64, as in a `signatures` entry.
    pub fn to_base64(&self) -> String {
        BASE64.encode(&self.0.to_bytes())
    }

    /// Unpadded base64url, as in a JWS or a manifest's key claim.
    pub fn to_base64url(&self) -> String {
        BASE64URL_NOPAD.encode(&self.0.to_bytes())
    }
}

impl FromStr for Signature {
    type Err = SignatureError;

    fn from_str(text: &str) -> Result<Self, SignatureError> {
        let unpadded = text.strip_suffix("==").unwrap_or(text).as_bytes();
        let bytes = BASE64_NOPAD
            .decode(unpadded)
            .or_else(|_| BASE64URL_NOPAD.decode(unpadded))
            .map_err(|_| SignatureError)?;
        ed25519_dalek::Signature::from_slice(&bytes).map(Self).map_err(|_| SignatureError)
    }
}
