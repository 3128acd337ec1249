//! Every public item of `agent_descriptor_signing` 0.1.0.

use std::{
    fmt::{Debug, Display},
    hash::Hash,
    str::FromStr,
};

use agent_descriptor_json as json;
use agent_descriptor_signing::{
    DESCRIPTOR_STATEMENT, EntryFault, KeyError, MAX_ENTRIES, PublicKey, SecretKey, SignError,
    Signature, SignatureError, VerifyError, entries, sign, signed_bytes, verify, write_proof_bytes,
};
use zeroize::Zeroizing;

fn pin_top_level() {
    const _: &str = DESCRIPTOR_STATEMENT;
    const _: usize = MAX_ENTRIES;
    let _: fn(&mut json::Object<'_>, &str, &SecretKey) -> Result<(), SignError> = sign;
    let _: fn(&json::Object<'_>, &str) -> Vec<u8> = signed_bytes;
    let _: fn(&json::Object<'_>, &str, &PublicKey) -> Result<(), VerifyError> = verify;
    let _: fn(&str, &PublicKey, &json::Digest, u64) -> Vec<u8> = write_proof_bytes;
    let _: fn(agent_descriptor_signing::Zeroizing<String>) -> zeroize::Zeroizing<String> =
        |same| same;
    fn call_entries<'n, 'a>(
        document: &'n json::Object<'a>,
        tag: &str,
    ) -> impl Iterator<Item = (usize, &'n json::Node<'a>)> {
        entries(document, tag)
    }
}

fn pin_entry_fault() {
    fn variants(value: EntryFault) {
        match value {
            EntryFault::OtherSigner
            | EntryFault::OtherAlgorithm
            | EntryFault::Malformed
            | EntryFault::Mismatch
            | EntryFault::TooMany => {}
            _ => {}
        }
    }
    fn traits(value: EntryFault) -> impl Copy + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_key_error() {
    fn variants(value: KeyError) {
        match value {
            KeyError::SeedForPublicKey
            | KeyError::PublicKeyForSeed
            | KeyError::Alphabet
            | KeyError::Checksum => {}
            KeyError::Prefix { expected } => {
                let _: &'static str = expected;
            }
            KeyError::Length { expected, found } => {
                let _: usize = expected;
                let _: usize = found;
            }
            _ => {}
        }
    }
    fn traits(value: KeyError) -> impl Copy + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_public_key() {
    let _: fn([u8; 32]) -> PublicKey = PublicKey::from_bytes;
    let _: fn(&PublicKey) -> &[u8; 32] = PublicKey::as_bytes;
    let _: fn(&PublicKey, &[u8], &Signature) -> bool = PublicKey::verifies;
    fn traits(
        value: PublicKey,
    ) -> impl Copy + Debug + Display + FromStr<Err = KeyError> + Hash + Ord + Send + Sync {
        value
    }
}

fn pin_secret_key() {
    let _: fn(&[u8; 32]) -> SecretKey = SecretKey::from_bytes;
    let _: fn(&str) -> Result<SecretKey, KeyError> = SecretKey::from_seed;
    let _: fn(&SecretKey) -> Zeroizing<String> = SecretKey::to_seed;
    let _: fn(&SecretKey) -> PublicKey = SecretKey::public_key;
    let _: fn(&SecretKey, &[u8]) -> Signature = SecretKey::sign;
    fn traits(value: SecretKey) -> impl Clone + Debug + Send + Sync {
        value
    }
}

fn pin_sign_error() {
    fn variants(value: SignError) {
        match value {
            SignError::SignaturesNotAList => {}
            _ => {}
        }
    }
    fn traits(value: SignError) -> impl Copy + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_signature() {
    let _: fn(&Signature) -> String = Signature::to_base64;
    let _: fn(&Signature) -> String = Signature::to_base64url;
    fn traits(
        value: Signature,
    ) -> impl Copy + Debug + Eq + FromStr<Err = SignatureError> + Send + Sync {
        value
    }
}

fn pin_signature_error() {
    fn traits(value: SignatureError) -> impl Copy + Eq + std::error::Error + Send + Sync {
        value
    }
}

fn pin_verify_error() {
    fn variants(value: VerifyError) {
        let _: fn(Vec<(usize, EntryFault)>) -> VerifyError = VerifyError::Failed;
        match value {
            VerifyError::Unsigned => {}
            VerifyError::Failed(..) => {}
            _ => {}
        }
    }
    fn traits(value: VerifyError) -> impl Clone + Eq + std::error::Error + Send + Sync {
        value
    }
}
