//! The key claim under `trust`. It covers the two keys and the time, and nothing else of the manifest.

use agent_descriptor_checker::{
    SignatureState,
    signing::{PublicKey, SecretKey},
};
use agent_descriptor_diagnostics::Findings;
use agent_descriptor_model::Timestamp;

use super::wire::Trust;
use crate::scrutiny::SIGNATURE_INVALID;

fn signed_bytes(issued_at: &str, id: &str, encryption_key: Option<&str>) -> Vec<u8> {
    ["agentmesh-manifest-key-v1", issued_at, id, encryption_key.unwrap_or_default()]
        .join("\n")
        .into_bytes()
}

pub(super) fn sign(key: &SecretKey, encryption_key: Option<&str>, now: Timestamp) -> Trust {
    // Milliseconds, as the reference implementation writes the time.
    let issued_at = format!("{now:.3}");
    let mut trust = Trust::new();
    trust.signature = key
        .sign(&signed_bytes(&issued_at, &key.public_key().to_string(), encryption_key))
        .to_base64url()
        .into();
    trust.issued_at = issued_at.into();
    trust
}

pub(crate) fn verify(findings: &mut Findings<'_>) -> SignatureState {
    let root = findings.root();
    let Some(trust) = root.get("trust").filter(|trust| trust.get("signature").is_some()) else {
        return SignatureState::Unsigned;
    };
    let holds = || {
        let id = root.text("id")?;
        let message = signed_bytes(trust.text("issued_at")?, id, root.text("encryption_key"));
        id.parse::<PublicKey>()
            .ok()?
            .verifies(&message, &trust.text("signature")?.parse().ok()?)
            .then_some(())
    };
    if holds().is_some() {
        return SignatureState::Verified;
    }
    findings.report(
        &SIGNATURE_INVALID,
        trust,
        "the key claim does not verify against `id` and `encryption_key`",
    );
    SignatureState::Failed
}
