//! A signature that the old version had, and the new one lacks.

use agent_descriptor_checker::{Conforming, Finding, SignatureState};
use agent_descriptor_diagnostics::declare_rules;

declare_rules! {
    /// The old version is signed, and the new one names a subject and has no signature.
    ///
    /// Anyone can delete `signatures` from a Descriptor and edit the rest, so nothing in the new version can be
    /// taken for the agent's word. A draft names no subject, and does not get this finding.
    ///
    /// Example: `diff` of a published Descriptor and a copy without `signatures`.
    ///
    /// Use instead: the new version, signed by its subject.
    pub SIGNATURE_LOST("signature-lost", "6.6", Error, Decides::Never)
        => "sign it if it is yours; otherwise do not rely on it, and find out where it came from";
}

pub(super) fn lost(old: &Conforming, new: &Conforming) -> Option<Finding> {
    let is_signed = |version: &Conforming| version.signature() == SignatureState::Verified;
    (is_signed(old) && !is_signed(new) && !new.descriptor().subject.is_absent()).then(|| {
        let message = "the signature is lost: the old version is signed, and this one is not";
        let mut finding = Finding::new(&SIGNATURE_LOST, new.document().place("/subject"), message);
        finding.related = Some(Box::new(old.document().place("/signatures")));
        finding
    })
}
