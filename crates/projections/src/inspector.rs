//! Judges documents that claim to be projections, ours or anyone's.

use std::cell::Cell;

use agent_descriptor_checker::{
    Conforming, Options, Report, Severity, SignatureState, check_credentials, json::Digest,
};
use agent_descriptor_diagnostics::{Edition, Examination, Findings, vet};

use crate::{
    Jwks, ProjectionKind, agentdoc_check, card, drift, manifest, registration, scrutiny::Scrutiny,
};

/// Checks projections on their own, and against a Descriptor.
#[derive(Clone, Debug)]
pub struct Inspector(Scrutiny);

impl Inspector {
    /// An inspector with the size limit and the time of `options`.
    pub fn new(options: &Options) -> Self {
        Self(Scrutiny { options: options.clone(), jwks: None, private: Severity::Error })
    }

    /// The same inspector, verifying cards against these keys. Without any, only a `kid` that is
    /// itself an nkey can be checked.
    #[must_use]
    pub fn with_jwks(self, jwks: Option<Jwks>) -> Self {
        Self(Scrutiny { jwks, ..self.0 })
    }

    /// The same inspector, for which a loopback or private address is a note and not an error.
    #[must_use]
    pub fn allow_private(self, allow: bool) -> Self {
        let private = if allow { Severity::Note } else { Severity::Error };
        Self(Scrutiny { private, ..self.0 })
    }

    /// Checks an A2A card of any version, and its signatures.
    pub fn card(&self, bytes: &[u8]) -> Report {
        self.inspect(bytes, |findings| card::check(&self.0, findings))
    }

    /// Checks a public capability manifest.
    pub fn manifest(&self, bytes: &[u8]) -> Report {
        self.inspect(bytes, |findings| {
            manifest::check(&self.0, findings);
            None
        })
    }

    /// Checks a registration manifest, and its key claim.
    pub fn registration(&self, bytes: &[u8]) -> Report {
        self.inspect(bytes, |findings| registration::check(&self.0, findings))
    }

    /// Checks anyone's AgentDoc, of either layout, by the standard's twelve rules. Its sources are not
    /// fetched, and its signature is left to [`Self::drift`].
    pub fn agentdoc(&self, bytes: &[u8]) -> Report {
        self.inspect(bytes, |findings| {
            agentdoc_check::check(findings);
            None
        })
    }

    /// Reports where any kind of projection disagrees with `descriptor`. Each finding is placed in
    /// the projection, and its related place is in the Descriptor.
    pub fn drift(&self, descriptor: &Conforming, bytes: &[u8]) -> Report {
        let kind = Cell::new(None);
        let report = self.inspect(bytes, |findings| {
            kind.set(ProjectionKind::of(findings.root()));
            drift::check(&self.0, kind.get(), descriptor, findings)
        });
        match kind.get() {
            Some(kind) => report.with_details(&serde_json::json!({"kind": kind.as_str()})),
            None => report,
        }
    }

    fn inspect(
        &self,
        bytes: &[u8],
        check: impl Fn(&mut Findings<'_>) -> Option<SignatureState>,
    ) -> Report {
        let options = &self.0.options;
        let examine = |bytes: &[u8], offers_fixes| {
            let examination = Examination {
                edition: Edition::default(),
                max_bytes: options.max_bytes,
                offers_fixes,
            };
            examination.run(bytes, |findings| {
                check_credentials(findings);
                (check(findings), ProjectionKind::of(findings.root()).is_some())
            })
        };
        let mut examined = examine(bytes, options.offers_fixes);
        let may_be_a_projection = examined.value.is_none_or(|(_, is_a_projection)| is_a_projection);
        let recheck = |fixed: &[u8]| Some(examine(fixed, false).findings);
        vet(&mut examined.findings, bytes, |_| may_be_a_projection, recheck);
        let mut report = Report::from(examined.findings);
        report.signature =
            examined.value.and_then(|(signature, _)| signature).filter(|_| examined.is_json);
        report.digest = (bytes.len() <= self.0.options.max_bytes).then(|| Digest::of(bytes));
        report
    }
}
