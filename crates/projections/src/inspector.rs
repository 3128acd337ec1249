//! Judges documents that claim to be projections, ours or anyone's.

use std::cell::Cell;

use agent_descriptor_checker::{
    self as checker, Conforming, Options, Report, Severity, SignatureState, check_credentials,
    json::{self, Digest},
};
use agent_descriptor_diagnostics::{Edition, Examination, Findings, vet};

use crate::{
    deployment::Deployment,
    discovery::leads::Target,
    drift::{UNRECOGNISED, comparison::Comparison},
    format::Format,
    formats::DocumentKind,
    jwks::Jwks,
    repetition,
    scrutiny::Scrutiny,
};

/// Checks projections on their own, and against a Descriptor.
#[derive(Clone, Debug)]
pub struct Inspector(Scrutiny);

impl Inspector {
    /// An inspector with the size limit and the time of `options`.
    pub fn new(options: &Options) -> Self {
        Self(Scrutiny {
            options: options.clone(),
            jwks: None,
            private: Severity::Error,
            deployment: None,
            linked: Vec::new(),
        })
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

    /// The same inspector, whose drift also compares the names and addresses in a catalog, a server card or a
    /// `server.json`.
    #[must_use]
    pub fn with_deployment(self, deployment: Option<Deployment>) -> Self {
        Self(Scrutiny { deployment, ..self.0 })
    }

    /// The same inspector, whose drift compares a catalog's digests with these cards and server cards.
    #[must_use]
    pub fn with_linked(self, documents: &[&[u8]]) -> Self {
        let digest = |bytes: &&[u8]| {
            let kind =
                DocumentKind::of(&json::parse_with_limit(bytes, self.0.options.max_bytes).ok()?)?;
            Some((Target::from_word(kind.as_str())?, Digest::of(bytes)))
        };
        let linked = documents.iter().filter_map(digest).collect();
        Self(Scrutiny { linked, ..self.0 })
    }

    /// Checks a document on its own, as the given kind.
    pub fn check(&self, kind: DocumentKind, bytes: &[u8]) -> Report {
        let options = &self.0.options;
        match kind.format() {
            Some(format) => self.inspect(bytes, |findings| format.check(&self.0, findings)),
            None if kind == DocumentKind::Deployment => {
                let mut report = match (Deployment::parse(None, bytes, options), options.now) {
                    (Ok(deployment), Some(now)) => deployment.retirements(now).into(),
                    (parsed, _) => parsed.err().unwrap_or_default(),
                };
                for finding in &mut report.findings {
                    finding.place.document = None;
                }
                report.digest = (bytes.len() <= options.max_bytes).then(|| Digest::of(bytes));
                report
            }
            None => checker::check(bytes, options),
        }
    }

    /// Checks an A2A card of any version, and its signatures.
    pub fn card(&self, bytes: &[u8]) -> Report {
        self.check(DocumentKind::Card, bytes)
    }

    /// Checks a public capability manifest.
    pub fn manifest(&self, bytes: &[u8]) -> Report {
        self.check(DocumentKind::Manifest, bytes)
    }

    /// Checks a registration manifest, and its key claim.
    pub fn registration(&self, bytes: &[u8]) -> Report {
        self.check(DocumentKind::Registration, bytes)
    }

    /// Checks anyone's AgentDoc, of either layout, by the standard's twelve rules. Its sources are not
    /// fetched, and its signature is left to [`Self::drift`].
    pub fn agentdoc(&self, bytes: &[u8]) -> Report {
        self.check(DocumentKind::AgentDoc, bytes)
    }

    /// Reports where any kind of projection disagrees with `descriptor`. Each finding is placed in
    /// the projection, and its related place is in the Descriptor.
    pub fn drift(&self, descriptor: &Conforming, bytes: &[u8]) -> Report {
        self.drift_as(None, descriptor, bytes).0
    }

    /// As [`Self::drift`], and refuses a projection of any other kind than `expected`. Also returns the
    /// kind that was compared, if any was.
    pub fn drift_as(
        &self,
        expected: Option<DocumentKind>,
        descriptor: &Conforming,
        bytes: &[u8],
    ) -> (Report, Option<DocumentKind>) {
        let compared = Cell::new(None);
        let report = self.inspect(bytes, |findings| {
            let kind = DocumentKind::of(findings.root()).filter(|kind| kind.is_projection());
            let Some((kind, format)) = kind.zip(kind.and_then(DocumentKind::format)) else {
                findings.report(&UNRECOGNISED, "", "this is not a projection of any known kind");
                return None;
            };
            if let Some(expected) = expected.filter(|expected| *expected != kind) {
                let message =
                    format!("this is of the kind `{kind}`, and `{expected}` was asked for");
                findings
                    .report(&UNRECOGNISED, "", message)
                    .help("check where the document came from");
                return None;
            }
            compared.set(Some(kind));
            self.compare(format, descriptor, findings)
        });
        let details = compared.get().map(|kind| serde_json::json!({"kind": kind}));
        (report.with_details(&details), compared.get())
    }

    /// Returns the state of the projection's own signature, if its format has one.
    fn compare(
        &self,
        format: &dyn Format,
        descriptor: &Conforming,
        findings: &mut Findings<'_>,
    ) -> Option<SignatureState> {
        let document = descriptor.document();
        // Either side's default modes are compared once for each offering.
        let offerings = document.root().items("offerings").len();
        if !repetition::fits(offerings, &mut Findings::new(&document)) {
            let message = "the Descriptor has too many default modes to compare for each offering";
            findings.report(&repetition::TOO_LARGE, "", message);
            return None;
        }
        if !repetition::fits(offerings, findings) {
            return None;
        }
        let mut comparison = Comparison {
            conforming: descriptor,
            descriptor: descriptor.descriptor(),
            document: &document,
            findings,
        };
        format.compare(&self.0, &mut comparison)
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
                let kind = DocumentKind::of(findings.root());
                (check(findings), kind.is_some_and(DocumentKind::is_projection))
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
