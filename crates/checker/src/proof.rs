//! Types that exist only for documents which passed the check.

use std::ops::Deref;

use agent_descriptor_diagnostics::{
    Document, Finding, Report, Rule, SignatureState, declare_rules,
};
use agent_descriptor_json::Digest;
use agent_descriptor_model::{Descriptor, Edition, Subject};
use agent_descriptor_signing::PublicKey;

use crate::{
    Options, read,
    rules::{leaks, signature},
};

declare_rules! {
    /// A draft is used where only a bound Descriptor will do.
    ///
    /// Nothing binds to a draft: no proposal may reference one, and no registry may store one. A draft at a
    /// URL is not answered about either, since anyone on the way could have taken the subject out.
    ///
    /// Example: `project sow` on a document with no `subject`.
    ///
    /// Use instead: the output of `agent-descriptor sign`.
    pub DESCRIPTOR_IS_DRAFT("descriptor-is-draft", "6.2", Error, Decides::Always)
        => "bind it to a key first, as `agent-descriptor sign` does";

    /// The document names a subject, and that subject has not signed it.
    ///
    /// Anyone could have written or edited such a copy, so it is not verified, fetched or answered about.
    /// `--allow-unsigned` accepts it, except in `verify`.
    ///
    /// Example: `meets` on a published Descriptor whose `signatures` were deleted.
    ///
    /// Use instead: a copy that the subject's key has signed.
    pub SIGNATURE_REQUIRED("signature-required", "6.6", Error, Decides::Always)
        => "get a signed copy from the operator";
}

/// A Descriptor, draft or bound, against which no rule of its edition decides.
#[derive(Clone, Debug)]
pub struct Conforming {
    bytes: Vec<u8>,
    digest: Digest,
    descriptor: Descriptor,
    edition: Edition,
    pub(crate) report: Report,
}

impl Conforming {
    /// Checks `bytes`, and keeps them if they conform.
    pub fn check(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Self, Report> {
        let bytes = bytes.into();
        Self::from_reading(read(&bytes, options), bytes, options.edition)
    }

    /// Opens a Descriptor from a history that this toolkit keeps, and that accepted it at the time.
    ///
    /// The scan learns new shapes with each release, and what it would refuse today is only a warning here.
    #[doc(hidden)]
    pub fn accepted_earlier(bytes: impl Into<Vec<u8>>) -> Result<Self, Report> {
        let (bytes, options) = (bytes.into(), Options::new().with_max_bytes(usize::MAX));
        let (mut report, descriptor) = read(&bytes, &options);
        for finding in &mut report.findings {
            if [&leaks::CREDENTIAL, &leaks::ADDRESS].contains(&finding.rule) {
                *finding = finding.clone().into_advice();
            }
        }
        Self::from_reading((report, descriptor), bytes, options.edition)
    }

    fn from_reading(
        (report, descriptor): (Report, Option<Descriptor>),
        bytes: Vec<u8>,
        edition: Edition,
    ) -> Result<Self, Report> {
        match (descriptor, report.digest) {
            (Some(descriptor), Some(digest)) if report.conforms() => {
                Ok(Self { bytes, digest, descriptor, edition, report })
            }
            _ => Err(report),
        }
    }

    /// The same Descriptor under a path or URL, by which later findings name it.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { report: self.report.with_path(name), ..self }
    }

    /// The exact bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The digest of the exact bytes.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The typed view.
    pub fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    /// The edition that it conforms to.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// The check's report, which has warnings and notes at most.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The signature's state, which is never `Failed`.
    pub fn signature(&self) -> SignatureState {
        self.report.signature.unwrap_or(SignatureState::NotChecked)
    }

    /// The agent's version, which a conforming Descriptor always states.
    pub fn agent_version(&self) -> &str {
        self.descriptor.agent_version.text().unwrap_or_default()
    }

    /// What the agent does, which a conforming Descriptor always states.
    pub fn does(&self) -> &str {
        self.descriptor.does.text().unwrap_or_default()
    }

    /// The bytes, parsed again so that findings can be placed in them.
    pub fn document(&self) -> Document<'_> {
        Document::reparse(self.report.path.as_deref(), &self.bytes)
    }

    /// A report on this Descriptor with other findings than the check's.
    pub fn report_with(&self, findings: Vec<Finding>) -> Report {
        let mut report = Report::from(findings);
        report.path.clone_from(&self.report.path);
        (report.state, report.signature, report.digest) =
            (self.report.state, self.report.signature, Some(self.digest));
        report
    }

    /// The key that the subject names, whether or not it has signed.
    pub fn subject_key(&self) -> Option<PublicKey> {
        self.descriptor.subject.get()?.id.parse().ok()
    }

    pub(crate) fn refusal_as_a_draft(&self) -> Report {
        self.refusal(
            &DESCRIPTOR_IS_DRAFT,
            "",
            "this is a draft: it has no `subject` and no signature",
        )
    }

    pub(crate) fn refusal_as_unsigned(&self) -> Report {
        self.refusal(
            &SIGNATURE_REQUIRED,
            "/signatures",
            "the document is not signed by its subject",
        )
    }

    fn refusal(&self, rule: &'static Rule, pointer: &str, message: &str) -> Report {
        let mut report = self.report.clone();
        // The refusal says the same, and more firmly.
        report.findings.retain(|finding| *finding.rule != signature::UNSIGNED);
        report.findings.push(Finding::new(rule, self.document().place(pointer), message));
        report
    }
}

/// A conforming Descriptor that has a subject. It may be unsigned.
#[derive(Clone, Debug)]
pub struct Bound {
    conforming: Conforming,
    subject: Subject,
}

impl Bound {
    /// Checks `bytes`, and keeps them if they conform and have a subject.
    pub fn check(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Self, Report> {
        Conforming::check(bytes, options)?.try_into()
    }

    /// The agent that is described.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }
}

impl TryFrom<Conforming> for Bound {
    type Error = Report;

    fn try_from(conforming: Conforming) -> Result<Self, Report> {
        match conforming.descriptor.subject.get().cloned() {
            Some(subject) => Ok(Self { conforming, subject }),
            None => Err(conforming.refusal_as_a_draft()),
        }
    }
}

impl From<Bound> for Conforming {
    fn from(bound: Bound) -> Self {
        bound.conforming
    }
}

impl Deref for Bound {
    type Target = Conforming;

    fn deref(&self) -> &Conforming {
        &self.conforming
    }
}

/// A bound Descriptor that its subject's key has signed.
#[derive(Clone, Debug)]
pub struct Verified {
    bound: Bound,
    key: PublicKey,
}

impl Verified {
    /// Checks `bytes`, and keeps them if they conform and their signature holds.
    pub fn check(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Self, Report> {
        Bound::check(bytes, options)?.try_into()
    }

    /// The subject's key.
    pub fn key(&self) -> PublicKey {
        self.key
    }
}

impl TryFrom<Bound> for Verified {
    type Error = Report;

    fn try_from(bound: Bound) -> Result<Self, Report> {
        match bound.subject_key().filter(|_| bound.signature() == SignatureState::Verified) {
            Some(key) => Ok(Self { bound, key }),
            None => Err(bound.refusal_as_unsigned()),
        }
    }
}

impl From<Verified> for Bound {
    fn from(verified: Verified) -> Self {
        verified.bound
    }
}

impl Deref for Verified {
    type Target = Bound;

    fn deref(&self) -> &Bound {
        &self.bound
    }
}
