//! The subject's statement (6.6).

use agent_descriptor_diagnostics::{Finding, Findings, Severity, SignatureState, declare_rules};
use agent_descriptor_json::Node;
use agent_descriptor_signing::{DESCRIPTOR_STATEMENT, PublicKey, VerifyError, entries, verify};

use super::floor::FLOOR_SIGNATURE;

declare_rules! {
    /// A bound Descriptor has no `descriptor-statement-v1` signature.
    ///
    /// It can be trusted only as far as the place it was fetched from.
    ///
    /// Example: a `subject` with no `signatures`.
    ///
    /// Use instead: the output of `agent-descriptor sign`.
    pub UNSIGNED("unsigned", "6.6", Warning, Decides::Never)
        => "sign it with the subject's key";

    /// A `descriptor-statement-v1` entry is not by the subject, or does not verify.
    ///
    /// Every entry under this tag must hold, and at most 16 are read. Other tags are skipped.
    ///
    /// Example: a document that was edited after it was signed.
    ///
    /// Use instead: the edited document, signed again.
    pub SIGNATURE_INVALID("signature-invalid", "6.6", Error, Decides::Always)
        => "do not trust this copy; if it is yours and you edited it, sign it again";

    /// A draft carries a `descriptor-statement-v1` signature.
    ///
    /// Only a subject's key can make that statement, and a draft has no subject.
    ///
    /// Example: `"signatures": [{"tag": "descriptor-statement-v1"}]`
    ///
    /// Use instead: `"signatures": []`
    DRAFT_SIGNED("draft-signed", "6.6", Error, Decides::Always)
        => "remove the entry, or bind the draft by signing it";

    /// `subject.id` is not a user nkey.
    ///
    /// No signature can be checked against it. That is an error when the document claims one.
    ///
    /// Example: `"subject": {"id": "did:example:7"}`
    ///
    /// Use instead: the public key that `agent-descriptor keygen` prints.
    SUBJECT_KEY_UNKNOWN("subject-key-unknown", "6.6", Warning, Decides::ByCase)
        => "use the agent's public key, which has 56 characters and starts with `U`";

    /// `signatures` is not a list, or an entry has no `tag`.
    ///
    /// Such an entry is skipped, so it vouches for nothing. `sign` refuses it rather than overwrite it.
    ///
    /// Example: `"signatures": {}`
    ///
    /// Use instead: `"signatures": []`
    pub(crate) SIGNATURES_UNREADABLE("signatures-unreadable", "6.6", Warning, Decides::ByCase)
        => "remove it; signing writes the list";
}

/// Whether the document has a statement, good or bad.
pub(crate) fn is_claimed(root: &Node<'_>) -> bool {
    root.as_object().is_some_and(|object| entries(object, DESCRIPTOR_STATEMENT).next().is_some())
}

/// Whether a fresh statement makes the finding go away.
pub(crate) fn is_mended_by_signing(finding: &Finding) -> bool {
    [&UNSIGNED, &SIGNATURE_INVALID, &DRAFT_SIGNED, &FLOOR_SIGNATURE].contains(&finding.rule)
}

pub(crate) fn check(findings: &mut Findings<'_>) -> SignatureState {
    let root = findings.root();
    check_list(root, findings);
    let Some(object) = root.as_object() else { return SignatureState::NotChecked };
    let Some(subject) = root.get("subject") else {
        for (_, entry) in entries(object, DESCRIPTOR_STATEMENT) {
            findings.report(
                &DRAFT_SIGNED,
                entry,
                "a draft has no subject, so this statement is nobody's",
            );
        }
        return if is_claimed(root) { SignatureState::Failed } else { SignatureState::Unsigned };
    };
    let key = match subject.text("id").map(str::parse::<PublicKey>) {
        Some(Ok(key)) => key,
        Some(Err(error)) => {
            let severity = if is_claimed(root) { Severity::Error } else { Severity::Warning };
            let message = format!("no signature can be checked against `subject.id`: {error}");
            findings.report_as(severity, &SUBJECT_KEY_UNKNOWN, "/subject/id", message);
            return SignatureState::NotChecked;
        }
        None => return SignatureState::NotChecked,
    };
    match verify(object, DESCRIPTOR_STATEMENT, &key) {
        Ok(()) => SignatureState::Verified,
        Err(VerifyError::Failed(faults)) => {
            for (index, fault) in faults {
                let message =
                    format!("the signature does not verify against `subject.id`: {fault}");
                findings.report(&SIGNATURE_INVALID, &format!("/signatures/{index}"), message);
            }
            SignatureState::Failed
        }
        Err(_) => {
            findings.report(&UNSIGNED, subject, "the Descriptor is bound and not signed");
            SignatureState::Unsigned
        }
    }
}

fn check_list(root: &Node<'_>, findings: &mut Findings<'_>) {
    if let Some(list) = root.get("signatures").filter(|list| list.as_array().is_none()) {
        findings.report(
            &SIGNATURES_UNREADABLE,
            list,
            format_args!("`signatures` is {}, not a list", list.type_name()),
        );
    }
    for entry in root.items("signatures").iter().filter(|entry| entry.text("tag").is_none()) {
        findings.report(
            &SIGNATURES_UNREADABLE,
            entry,
            "the entry is not an object with a string `tag`",
        );
    }
}
