//! Tagged signatures in a document's `signatures` list (8.1).

use agent_descriptor_json::{Node, Object, Value};

use crate::{PublicKey, SecretKey, Signature};

/// The tag of an operator's statement that a document is its subject's Descriptor (6.6).
pub const DESCRIPTOR_STATEMENT: &str = "descriptor-statement-v1";

/// The most entries verified under one tag. Each costs a pass over the whole document, and one
/// signer needs only one.
pub const MAX_ENTRIES: usize = 16;

const SIGNATURES: &str = "signatures";
const ALGORITHM: &str = "ed25519";

/// A document that cannot take a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SignError {
    /// Signing would overwrite whatever `signatures` holds.
    #[error("`signatures` is not a list")]
    SignaturesNotAList,
}

/// Why a document is not signed by a key under a tag.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// No entry has the tag.
    #[error("the document has no signature under this tag")]
    Unsigned,
    /// Each bad entry, by its index in `signatures`.
    #[error("a signature does not verify")]
    Failed(Vec<(usize, EntryFault)>),
}

/// What is wrong with one entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum EntryFault {
    #[error("`by` is not the key that must sign")]
    OtherSigner,
    #[error("`alg` is not `ed25519`")]
    OtherAlgorithm,
    #[error("`sig` is not 64 bytes in base64")]
    Malformed,
    #[error("the document changed after it was signed, or another key signed it")]
    Mismatch,
    #[error("more than {MAX_ENTRIES} entries have this tag")]
    TooMany,
}

/// What a signature under `tag` covers: the tag, a line feed, and the RFC 8785 form of the document
/// without `signatures`.
pub fn signed_bytes(document: &Object<'_>, tag: &str) -> Vec<u8> {
    let mut text = format!("{tag}\n");
    document.write_canonical_without(SIGNATURES, &mut text);
    text.into_bytes()
}

/// The entries of `signatures` that have `tag`, each with its index.
pub fn entries<'n, 'a>(
    document: &'n Object<'a>,
    tag: &str,
) -> impl Iterator<Item = (usize, &'n Node<'a>)> {
    let all = document.get(SIGNATURES).and_then(Node::as_array).unwrap_or_default();
    all.iter().enumerate().filter(move |(_, entry)| entry.text("tag") == Some(tag))
}

/// Signs `document` under `tag`. Earlier entries with that tag are replaced and the others kept.
pub fn sign(document: &mut Object<'_>, tag: &str, key: &SecretKey) -> Result<(), SignError> {
    let entry = Object::new()
        .with("tag", tag.to_owned())
        .with("by", key.public_key().to_string())
        .with("sig", key.sign(&signed_bytes(document, tag)).to_base64())
        .with("alg", ALGORITHM);
    match document.get_mut(SIGNATURES).map(Node::value_mut) {
        None => document.insert(SIGNATURES, vec![entry.into()]),
        Some(Value::Array(entries)) => {
            entries.retain(|entry| entry.text("tag") != Some(tag));
            entries.push(entry.into());
        }
        Some(_) => return Err(SignError::SignaturesNotAList),
    }
    Ok(())
}

/// Succeeds when `document` has an entry under `tag` and every such entry is `signer`'s and holds.
pub fn verify(document: &Object<'_>, tag: &str, signer: &PublicKey) -> Result<(), VerifyError> {
    if entries(document, tag).next().is_none() {
        return Err(VerifyError::Unsigned);
    }
    if let Some((index, _)) = entries(document, tag).nth(MAX_ENTRIES) {
        return Err(VerifyError::Failed(vec![(index, EntryFault::TooMany)]));
    }
    let message = signed_bytes(document, tag);
    let faults: Vec<_> = entries(document, tag)
        .filter_map(|(index, entry)| Some((index, verify_entry(entry, &message, signer).err()?)))
        .collect();
    if faults.is_empty() { Ok(()) } else { Err(VerifyError::Failed(faults)) }
}

fn verify_entry(entry: &Node<'_>, message: &[u8], signer: &PublicKey) -> Result<(), EntryFault> {
    if entry.text("by").and_then(|by| by.parse().ok()) != Some(*signer) {
        return Err(EntryFault::OtherSigner);
    }
    if entry.get("alg").is_some_and(|algorithm| algorithm.as_str() != Some(ALGORITHM)) {
        return Err(EntryFault::OtherAlgorithm);
    }
    let signature: Signature =
        entry.text("sig").and_then(|text| text.parse().ok()).ok_or(EntryFault::Malformed)?;
    if signer.verifies(message, &signature) { Ok(()) } else { Err(EntryFault::Mismatch) }
}
