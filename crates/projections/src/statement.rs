//! What a listing and a revocation share: each is a short statement that its own `subject` signs.

use agent_descriptor_checker::{
    Options, Report, SignatureState, check_credentials,
    json::{Digest, Node},
    refusal::SUBJECT_MISMATCH,
    signing::{self, PublicKey, SecretKey, VerifyError},
};
use agent_descriptor_diagnostics::{Document, Findings, quoted};
use agent_descriptor_model::__private::formatted_text;

use crate::scrutiny::SIGNATURE_INVALID;

formatted_text! {
    /// An agent's public key.
    pub(crate) struct KeyText {
        expected: "an agent's public key, which has 56 characters and starts with `U`",
        pattern: "^U[A-Z2-7]{55}$",
        valid: |text| text.parse::<PublicKey>().is_ok(),
    }
}

formatted_text! {
    /// The SHA-256 of a Descriptor's exact bytes.
    pub(crate) struct VersionDigest {
        expected: "`sha256:` and 64 lower-case hex digits",
        pattern: "^(sha256:)?[0-9a-f]{64}$",
        valid: |text| text.parse::<Digest>().is_ok(),
    }
}

/// Adds the key's signature to a statement that has none.
pub(crate) fn signed(mut statement: Node<'static>, tag: &str, key: &SecretKey) -> Node<'static> {
    if let Some(members) = statement.as_object_mut() {
        // Signing fails only where there is a `signatures` already.
        let _ = signing::sign(members, tag, key);
    }
    statement
}

/// Reports a statement that its `subject` has not signed under `tag`.
pub(crate) fn check_signature(tag: &str, findings: &mut Findings<'_>) -> SignatureState {
    let root = findings.root();
    let subject = root.text("subject").and_then(|key| key.parse::<PublicKey>().ok());
    let Some((members, subject)) = root.as_object().zip(subject) else {
        return SignatureState::NotChecked;
    };
    match signing::verify(members, tag, &subject) {
        Ok(()) => SignatureState::Verified,
        Err(VerifyError::Failed(faults)) => {
            for (index, fault) in faults {
                let message = format!("the signature does not verify against `subject`: {fault}");
                findings.report(&SIGNATURE_INVALID, &format!("/signatures/{index}"), message);
            }
            SignatureState::Failed
        }
        Err(_) => {
            let message = format!("it has no signature under the tag `{tag}`");
            findings.report(&SIGNATURE_INVALID, "", message);
            SignatureState::Unsigned
        }
    }
}

/// Reads a statement that is going to be relied on. `check` reports its faults, and gives what it read.
pub(crate) fn open<T>(
    (name, bytes): (&str, &[u8]),
    wanted: Option<PublicKey>,
    options: &Options,
    check: impl FnOnce(&mut Findings<'_>) -> Option<T>,
) -> Result<T, Report> {
    let named = |report: Report| report.with_path(name);
    let document = Document::parse(Some(name), bytes, options.max_bytes).map_err(named)?;
    let mut findings = Findings::new(&document);
    check_credentials(&mut findings);
    let read = check(&mut findings);
    if let Some((subject, wanted)) = document.root().text("subject").zip(wanted)
        && subject != wanted.to_string()
    {
        let message = format!("the subject is {}, not {wanted}", quoted(subject));
        findings.report(&SUBJECT_MISMATCH, "/subject", message);
    }
    read.filter(|_| !findings.is_decided()).ok_or_else(|| named(findings.finish().into()))
}
