use agent_descriptor_json::Digest;

use crate::PublicKey;

/// What a subject's key signs to write to a registry.
///
/// A Descriptor's own signature cannot authorize a write, because anyone can resend an old version or
/// reformat the current one. This names the registry's `origin`, the exact bytes, and the place in
/// the subject's history that they are to take.
pub fn write_proof_bytes(
    origin: &str,
    subject: &PublicKey,
    digest: &Digest,
    sequence: u64,
) -> Vec<u8> {
    format!("descriptor-put-v1\n{origin}\n{subject}\n{}\n{sequence}", digest.to_hex()).into_bytes()
}
