//! Judges documents that claim to be projections, ours or anyone's.

use agent_descriptor_checker::{
    __declare_rules as declare_rules,
    __private::{Document, Findings, check_credentials},
    Conforming, Options, Report, Severity, SignatureState,
    json::Digest,
};

use crate::{Jwks, card, drift, manifest, registration};

declare_rules! {
    /// A projection's own signature does not hold.
    ///
    /// That is a card's JWS, a registration's key claim, or a proposal's or an AgentDoc's signature. An
    /// AgentDoc lists such a source and uses nothing from it.
    ///
    /// Example: a signed card whose description was then edited.
    ///
    /// Use instead: a projection derived and signed afresh.
    pub(crate) SIGNATURE_INVALID("projection-signature-invalid", Error, "6.8") => "do not trust this copy; its operator should derive and sign it again";
}

/// Checks projections on their own, and against a Descriptor.
#[derive(Clone, Debug)]
pub struct Inspector {
    pub(crate) options: Options,
    pub(crate) jwks: Option<Jwks>,
    /// How much a private address matters.
    pub(crate) private: Severity,
}

impl Inspector {
    /// An inspector with the size limit and the time of `options`.
    pub fn new(options: &Options) -> Self {
        Self { options: options.clone(), jwks: None, private: Severity::Error }
    }

    /// The same inspector, verifying cards against these keys. Without any, only a `kid` that is
    /// itself an nkey can be checked.
    #[must_use]
    pub fn with_jwks(self, jwks: Option<Jwks>) -> Self {
        Self { jwks, ..self }
    }

    /// The same inspector, for which a loopback or private address is a note and not an error.
    #[must_use]
    pub fn allow_private(self, allow: bool) -> Self {
        Self { private: if allow { Severity::Note } else { Severity::Error }, ..self }
    }

    /// Checks an A2A card of any version, and its signatures.
    pub fn card(&self, bytes: &[u8]) -> Report {
        self.inspect(bytes, |findings| card::check(self, findings))
    }

    /// Checks a public capability manifest.
    pub fn manifest(&self, bytes: &[u8]) -> Report {
        self.inspect(bytes, |findings| {
            manifest::check(self, findings);
            None
        })
    }

    /// Checks a registration manifest, and its key claim.
    pub fn registration(&self, bytes: &[u8]) -> Report {
        self.inspect(bytes, |findings| registration::check(self, findings))
    }

    /// Reports where any kind of projection disagrees with `descriptor`. Each finding is placed in
    /// the projection, and its related place is in the Descriptor.
    pub fn drift(&self, descriptor: &Conforming, bytes: &[u8]) -> Report {
        let mut kind = None;
        let report = self.inspect(bytes, |findings| {
            kind = drift::ProjectionKind::of(findings.root());
            drift::check(self, kind, descriptor, findings)
        });
        match kind {
            Some(kind) => report.with_details(&serde_json::json!({"kind": kind})),
            None => report,
        }
    }

    fn inspect(
        &self,
        bytes: &[u8],
        check: impl FnOnce(&mut Findings<'_>) -> Option<SignatureState>,
    ) -> Report {
        let mut report = match Document::parse(None, bytes, self.options.max_bytes) {
            Err(finding) => finding.into(),
            Ok(document) => {
                let mut findings = Findings::new(&document);
                check_credentials(&mut findings);
                let signature = check(&mut findings);
                let mut report = Report::from(findings.finish());
                report.signature = signature;
                report
            }
        };
        report.digest = (bytes.len() <= self.options.max_bytes).then(|| Digest::of(bytes));
        report
    }
}
