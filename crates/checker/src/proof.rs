//! Types that exist only for documents which passed the check.

use std::ops::Deref;

use agent_descriptor_diagnostics::{
    Document, Finding, Report, Rule, SignatureState, declare_rules, quoted,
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
    /// Nothing binds to a draft: no proposal may reference one, and no registry may store one.
    ///
    /// Example: `project sow` on a document with no `subject`.
    ///
    /// Use instead: the output of `agent-descriptor sign`.
    pub DESCRIPTOR_IS_DRAFT("descriptor-is-draft", "6.2", Error, Decides::Always)
        => "bind it to a key first, as `agent-descriptor sign` does";

    /// A verified signature was asked for, and the document has none.
    ///
    /// An unsigned copy proves nothing about its subject: anyone could have written it.
    ///
    /// Example: `verify` on a document with no `signatures`.
    ///
    /// Use instead: a copy that the subject's key has signed.
    pub SIGNATURE_REQUIRED("signature-required", "6.6", Error, Decides::Always)
        => "get a signed copy from the operator, or sign it with `agent-descriptor sign`";

    /// The bytes do not have the digest that was pinned.
    ///
    /// A digest names exact bytes, so even a reformatted copy is another artifact.
    ///
    /// Example: `verify --digest` on a copy whose line ends were changed.
    ///
    /// Use instead: the bytes as they were served.
    pub DIGEST_MISMATCH("digest-mismatch", "6.5", Error, Decides::Always)
        => "fetch the version by its digest, and keep its bytes exactly as served";

    /// The document describes another agent than the one that was asked for.
    ///
    /// A valid signature shows only that the document's own subject signed it.
    ///
    /// Example: `verify --subject` with one key, on a Descriptor bound to another.
    ///
    /// Use instead: that agent's own Descriptor.
    pub SUBJECT_MISMATCH("subject-mismatch", "6.6", Error, Decides::Always)
        => "check where the document came from, and the key that you expected";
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
            None => Err(conforming.refusal(
                &DESCRIPTOR_IS_DRAFT,
                "",
                "this is a draft: it has no `subject` and no signature",
            )),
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
        match bound.subject.id.parse() {
            Ok(key) if bound.signature() == SignatureState::Verified => Ok(Self { bound, key }),
            _ => Err(bound.refusal(
                &SIGNATURE_REQUIRED,
                "/signatures",
                "the document is not signed by its subject",
            )),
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

/// What a consumer already knows about the Descriptor that it wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pins {
    /// The digest that the bytes must have.
    pub digest: Option<Digest>,
    /// The key that must be the subject's.
    pub subject: Option<PublicKey>,
}

impl Pins {
    /// Pins a digest, a subject, both or neither.
    pub fn new(digest: Option<Digest>, subject: Option<PublicKey>) -> Self {
        Self { digest, subject }
    }

    /// An error for each pin that `bytes` do not match.
    pub fn check(&self, bytes: &[u8]) -> Vec<Finding> {
        let document = Document::reparse(None, bytes);
        let mut findings = Vec::new();
        let digest = Digest::of(bytes);
        if let Some(pinned) = self.digest.filter(|pinned| *pinned != digest) {
            let message = format!("the bytes have the digest {digest}, not {pinned}");
            findings.push(Finding::new(&DIGEST_MISMATCH, document.place(""), message));
        }
        let subject = document.root().get("subject").and_then(|subject| subject.text("id"));
        if let Some(pinned) = self.subject.filter(|pinned| subject != Some(&pinned.to_string())) {
            let message = format!(
                "the subject is {}, not {pinned}",
                subject.map_or("not stated".into(), quoted)
            );
            findings.push(Finding::new(&SUBJECT_MISMATCH, document.place("/subject/id"), message));
        }
        findings
    }
}
