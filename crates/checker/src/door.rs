//! The one way to open a Descriptor that is going to be relied on.
//!
//! Fetching, searching, watching, building and every decision come through [`Wanted::open`].

use std::ops::Deref;

use agent_descriptor_diagnostics::{
    Document, Finding, Report, SignatureState, declare_rules, quoted,
};
use agent_descriptor_json::Digest;
use agent_descriptor_signing::PublicKey;

use crate::{
    options::Options,
    proof::{Bound, Conforming, Verified},
};

declare_rules! {
    /// The bytes do not have the digest that was pinned.
    ///
    /// A digest names exact bytes, so even a reformatted copy has another one.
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

/// What a reader already knows about the Descriptor that it wants.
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

    /// An error for each pin that `bytes` do not match. The bytes need not conform.
    pub fn check(&self, bytes: &[u8]) -> Vec<Finding> {
        let mut findings = Vec::new();
        if *self == Self::default() {
            return findings;
        }
        let document = Document::reparse(None, bytes);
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

    /// Refuses a Descriptor that does not match each pin.
    pub fn require(&self, descriptor: &Conforming) -> Result<(), Report> {
        match self.check(descriptor.bytes()) {
            mismatches if mismatches.is_empty() => Ok(()),
            mismatches => Err(descriptor.report_with(mismatches)),
        }
    }
}

/// Where a document's bytes came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A local file, or the program itself. A draft is accepted from here, and from nowhere else.
    #[default]
    Local,
    /// A URL or a registry. Whoever can change the bytes there could also take the subject out.
    Network,
    /// A history of published versions. An earlier release accepted each, under its own rules and limits.
    History,
}

/// What a Descriptor must be before it is relied on. By default it must conform, and be signed by its subject.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Wanted {
    /// The digest and subject that it must have. With a pinned digest it needs no signature.
    pub pins: Pins,
    /// Whether it may name a subject and have no signature. Anyone could have written such a copy.
    pub allow_unsigned: bool,
}

impl Wanted {
    /// A Descriptor of `subject`, or of any agent for `None`.
    pub fn of(subject: Option<PublicKey>) -> Self {
        Self { pins: Pins::new(None, subject), allow_unsigned: false }
    }

    /// The same, with a pinned digest or without one.
    #[must_use]
    pub fn with_digest(self, digest: Option<Digest>) -> Self {
        Self { pins: Pins { digest, ..self.pins }, ..self }
    }

    /// The same, with or without the need for a signature.
    #[must_use]
    pub fn allow_unsigned(self, allow_unsigned: bool) -> Self {
        Self { allow_unsigned, ..self }
    }

    /// Checks `bytes`, and gives proof that they are what is wanted. Findings call the document `name`.
    pub fn open(
        &self,
        name: Option<&str>,
        bytes: impl Into<Vec<u8>>,
        origin: Origin,
        options: &Options,
    ) -> Result<Trusted, Report> {
        let checked = match origin {
            Origin::Local | Origin::Network => Conforming::check(bytes, options),
            Origin::History => Conforming::accepted_earlier(bytes),
        };
        let descriptor = match name {
            Some(name) => checked.map_err(|report| report.with_path(name))?.named(name),
            None => checked?,
        };
        self.admit(&descriptor, origin)?;
        Ok(Trusted(descriptor))
    }

    fn admit(&self, descriptor: &Conforming, origin: Origin) -> Result<(), Report> {
        self.pins.require(descriptor)?;
        if descriptor.descriptor().subject.get().is_none() {
            return if origin == Origin::Local {
                Ok(())
            } else {
                Err(descriptor.refusal_as_a_draft())
            };
        }
        let needs_no_signature = self.allow_unsigned || self.pins.digest.is_some();
        if needs_no_signature || descriptor.signature() == SignatureState::Verified {
            Ok(())
        } else {
            Err(descriptor.refusal_as_unsigned())
        }
    }
}

/// A Descriptor that [`Wanted::open`] accepted.
#[derive(Clone, Debug)]
pub struct Trusted(Conforming);

impl Deref for Trusted {
    type Target = Conforming;

    fn deref(&self) -> &Conforming {
        &self.0
    }
}

impl From<Trusted> for Conforming {
    fn from(trusted: Trusted) -> Self {
        trusted.0
    }
}

/// A Descriptor that a decision can be asked about.
///
/// One that has only been checked is held to the default [`Wanted`] first, so no decision rests on a missing
/// signature by accident. To allow that, open it with [`Wanted::allow_unsigned`].
pub trait Trust {
    /// The Descriptor, or the reason not to rely on it.
    fn trusted(&self) -> Result<&Conforming, Report>;
}

impl Trust for Trusted {
    fn trusted(&self) -> Result<&Conforming, Report> {
        Ok(self)
    }
}

impl Trust for Verified {
    fn trusted(&self) -> Result<&Conforming, Report> {
        Ok(self)
    }
}

impl Trust for Bound {
    fn trusted(&self) -> Result<&Conforming, Report> {
        Conforming::trusted(self)
    }
}

impl Trust for Conforming {
    fn trusted(&self) -> Result<&Conforming, Report> {
        Wanted::default().admit(self, Origin::Local).map(|()| self)
    }
}
