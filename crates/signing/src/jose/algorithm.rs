//! The signature algorithms of RFC 7518, and the key that each one takes.

use std::ops::RangeInclusive;

use p256::ecdsa::signature::Verifier;
use rsa::BoxedUint;
use sha2::{Sha256, Sha384, Sha512};

use super::jwk::{Key, decode};

/// 2048 to 8192 bits, counted in whole bytes: some generators fall a bit short of the size asked for.
const RSA_MODULUS_BYTES: RangeInclusive<usize> = 256..=1024;

/// `rsa` takes an odd exponent from 3 up to 33 bits.
const RSA_EXPONENT_BYTES: RangeInclusive<usize> = 1..=5;

/// Why a signature was not verified.
///
/// [`Self::UnsupportedAlgorithm`] alone leaves open whether it holds. Every other variant is a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum JwsVerifyError {
    #[error("its algorithm is not EdDSA, nor RS, PS or ES at 256, 384 or 512")]
    UnsupportedAlgorithm,
    #[error("its algorithm is `none`, so it is no signature")]
    Unsecured,
    #[error("its algorithm is for another type of key")]
    WrongKeyType,
    #[error("the key is not a point on its curve, or not a sound RSA key of 2048 to 8192 bits")]
    UnsoundKey,
    #[error("it is not this key's signature over these bytes")]
    Mismatch,
}

type Verdict = Result<(), JwsVerifyError>;

pub(super) fn verify(algorithm: &str, key: &Key, message: &[u8], signature: &str) -> Verdict {
    let raw = decode(signature).unwrap_or_default();
    let holds = match (algorithm, key) {
        ("EdDSA" | "Ed25519", Key::Ed25519(key)) => {
            signature.parse().is_ok_and(|signature| key.verifies(message, &signature))
        }
        ("ES256", Key::P256(point)) => {
            let key = p256::ecdsa::VerifyingKey::from_sec1_bytes(point);
            ecdsa_holds::<p256::ecdsa::Signature>(key.ok(), message, &raw)?
        }
        ("ES384", Key::P384(point)) => {
            let key = p384::ecdsa::VerifyingKey::from_sec1_bytes(point);
            ecdsa_holds::<p384::ecdsa::Signature>(key.ok(), message, &raw)?
        }
        ("ES512", Key::P521(point)) => {
            let key = p521::ecdsa::VerifyingKey::from_sec1_bytes(point);
            ecdsa_holds::<p521::ecdsa::Signature>(key.ok(), message, &raw)?
        }
        ("RS256", _) => rsa_key(key)?.pkcs1v15_verify::<Sha256>(message, &raw).is_ok(),
        ("RS384", _) => rsa_key(key)?.pkcs1v15_verify::<Sha384>(message, &raw).is_ok(),
        ("RS512", _) => rsa_key(key)?.pkcs1v15_verify::<Sha512>(message, &raw).is_ok(),
        ("PS256", _) => rsa_key(key)?.pss_verify::<Sha256>(message, &raw).is_ok(),
        ("PS384", _) => rsa_key(key)?.pss_verify::<Sha384>(message, &raw).is_ok(),
        ("PS512", _) => rsa_key(key)?.pss_verify::<Sha512>(message, &raw).is_ok(),
        // HS takes a shared secret, so it fits no public key.
        ("EdDSA" | "Ed25519" | "ES256" | "ES384" | "ES512" | "HS256" | "HS384" | "HS512", _) => {
            return Err(JwsVerifyError::WrongKeyType);
        }
        _ if algorithm.eq_ignore_ascii_case("none") => return Err(JwsVerifyError::Unsecured),
        _ => return Err(JwsVerifyError::UnsupportedAlgorithm),
    };
    if holds { Ok(()) } else { Err(JwsVerifyError::Mismatch) }
}

/// A signature is `r` and `s` at their full width. JOSE allows both the low and the high `s`.
fn ecdsa_holds<Signature: for<'a> TryFrom<&'a [u8]>>(
    key: Option<impl Verifier<Signature>>,
    message: &[u8],
    signature: &[u8],
) -> Result<bool, JwsVerifyError> {
    let key = key.ok_or(JwsVerifyError::UnsoundKey)?;
    Ok(Signature::try_from(signature)
        .is_ok_and(|signature| key.verify(message, &signature).is_ok()))
}

fn rsa_key(key: &Key) -> Result<rsa::PublicKey, JwsVerifyError> {
    let Key::Rsa { modulus, exponent } = key else {
        return Err(JwsVerifyError::WrongKeyType);
    };
    let (modulus, exponent) =
        (integer(modulus, RSA_MODULUS_BYTES)?, integer(exponent, RSA_EXPONENT_BYTES)?);
    rsa::PublicKey::new(modulus, exponent).map_err(|_| JwsVerifyError::UnsoundKey)
}

/// A JWK's integer has no leading zero, so its length is its size.
fn integer(bytes: &[u8], lengths: RangeInclusive<usize>) -> Result<BoxedUint, JwsVerifyError> {
    if !lengths.contains(&bytes.len()) || bytes.starts_with(&[0]) {
        return Err(JwsVerifyError::UnsoundKey);
    }
    Ok(BoxedUint::from_be_slice_vartime(bytes))
}
