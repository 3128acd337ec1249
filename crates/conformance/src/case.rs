//! One case, and the builder that states it. What a case expects is always written in the case.

use std::collections::BTreeMap;

use agent_descriptor_checker::{Edition, Severity};
use agent_descriptor_model::__private::vocabulary;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::clauses::Clause;

vocabulary! {
    /// What a case asks an implementation to do.
    pub enum Operation {
        /// Judge a Descriptor.
        Check = "check",
        /// Validate a Descriptor against the published JSON Schema.
        Schema = "schema",
        /// Say what a consumer must take each member to say.
        Read = "read",
        /// Parse a kind, and coarsen it to a mode.
        Kind = "kind",
        /// Write the RFC 8785 form.
        Canonical = "canonical",
        /// Digest exact bytes.
        Digest = "digest",
        /// Decode a public key or a seed.
        Key = "key",
        /// Make a tagged signature.
        Sign = "sign",
        /// Verify a Descriptor's statement, and any pins.
        Verify = "verify",
        /// Bind a draft and sign it.
        Bind = "bind",
        /// Derive the A2A card.
        ProjectA2a = "project-a2a",
        /// Derive the registration manifest.
        ProjectRegistration = "project-registration",
        /// Derive the capability manifest.
        ProjectManifest = "project-manifest",
        /// Assemble the AgentDoc.
        ProjectAgentdoc = "project-agentdoc",
        /// Write a SoW reference, alone or in a signed proposal.
        ProjectSow = "project-sow",
        /// Derive a projection of the kind that `as` names.
        Project = "project",
        /// Judge a card, a manifest or an AgentDoc on its own.
        CheckProjection = "check-projection",
        /// Make a draft from a card.
        ImportCard = "import-card",
        /// Compare a projection with its Descriptor.
        Drift = "drift",
        /// Verify a listing, and say where its agent is called.
        ReadListing = "read-listing",
        /// Say whether one Descriptor may replace another.
        Succession = "succession",
        /// Say what a new version breaks or weakens.
        Diff = "diff",
        /// Say whether a request fits.
        Preflight = "preflight",
        /// Hold declarations against requirements.
        Meets = "meets",
        /// Resolve a run config.
        Config = "config",
        /// Price a revision.
        Quote = "quote",
    }
}

vocabulary! {
    /// Why an implementation might rightly leave a case out.
    pub enum Tag {
        /// It holds this toolkit's reading, where the chapter is silent or pulls both ways.
        Interpretation = "interpretation",
        /// It uses a format or a feature that no standard defines.
        Extension = "extension",
    }
}

/// One vector: a request, and what must come back.
#[derive(Clone, Debug)]
pub struct Case {
    pub(crate) operation: Operation,
    pub(crate) name: String,
    pub(crate) clause: &'static Clause,
    pub(crate) edition: Edition,
    pub(crate) tags: Vec<Tag>,
    pub(crate) documents: BTreeMap<&'static str, Vec<u8>>,
    pub(crate) arguments: Map<String, Value>,
    pub(crate) expect: Expectation,
}

/// What a result must hold. It may hold more.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Expectation {
    /// JSON Pointers into the result, each with the value that must be there.
    pub(crate) values: Map<String, Value>,
    /// JSON Pointers at which the result must have nothing, or `null`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) absent: Vec<String>,
    /// If the result has `findings`, these are among them, and no other rule has an error or a warning.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) findings: Vec<ExpectedFinding>,
    /// If the result has `findings`, none is of these rules. The case comes close to breaking them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) keeps: Vec<&'static str>,
}

/// One finding. Its wording is no part of conformance.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct ExpectedFinding {
    /// The rule's name.
    pub(crate) rule: &'static str,
    /// How much it matters.
    pub(crate) severity: Severity,
    /// Where it is, in the document at fault.
    pub(crate) pointer: String,
}

/// Anything that can be a document's bytes.
pub(crate) trait Bytes {
    fn bytes(self) -> Vec<u8>;
}

impl Bytes for Value {
    fn bytes(self) -> Vec<u8> {
        format!("{self:#}\n").into_bytes()
    }
}

impl Bytes for String {
    fn bytes(self) -> Vec<u8> {
        self.into_bytes()
    }
}

impl Bytes for &str {
    fn bytes(self) -> Vec<u8> {
        self.into()
    }
}

impl Bytes for Vec<u8> {
    fn bytes(self) -> Vec<u8> {
        self
    }
}

impl Case {
    /// `operation/name`, which never changes.
    pub fn id(&self) -> String {
        format!("{}/{}", self.operation, self.name)
    }

    /// What the case asks for.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// The earliest edition whose members and rules an implementation must know to pass the case.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// The case's tags.
    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }

    #[doc(hidden)]
    pub fn clause(&self) -> &'static Clause {
        self.clause
    }

    pub(crate) fn new(operation: Operation, name: &str, clause: &'static Clause) -> Self {
        let (documents, arguments, expect) = Default::default();
        Self {
            operation,
            name: name.into(),
            clause,
            edition: Edition::default(),
            tags: Vec::new(),
            documents,
            arguments,
            expect,
        }
    }

    pub(crate) fn with(mut self, role: &'static str, document: impl Bytes) -> Self {
        self.documents.insert(role, document.bytes());
        self
    }

    pub(crate) fn argument(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.arguments.insert(name.into(), value.into());
        self
    }

    pub(crate) fn gives(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        self.expect.values.insert(pointer.into(), value.into());
        self
    }

    pub(crate) fn lacks(mut self, pointer: &str) -> Self {
        self.expect.absent.push(pointer.into());
        self
    }

    pub(crate) fn ok(self) -> Self {
        self.gives("/ok", true)
    }

    pub(crate) fn error(self, rule: &'static str, pointer: &str) -> Self {
        self.finding(Severity::Error, rule, pointer).gives("/ok", false)
    }

    pub(crate) fn warning(self, rule: &'static str, pointer: &str) -> Self {
        self.finding(Severity::Warning, rule, pointer)
    }

    pub(crate) fn note(self, rule: &'static str, pointer: &str) -> Self {
        self.finding(Severity::Note, rule, pointer)
    }

    fn finding(mut self, severity: Severity, rule: &'static str, pointer: &str) -> Self {
        self.expect.findings.push(ExpectedFinding { rule, severity, pointer: pointer.into() });
        self.expect.values.entry("/ok").or_insert(true.into());
        self
    }

    pub(crate) fn keeps(mut self, rules: &[&'static str]) -> Self {
        self.expect.keeps.extend(rules);
        self.expect.values.entry("/ok").or_insert(true.into());
        self
    }

    /// The case needs edition 0.42's members, and is judged under the default edition.
    pub(crate) fn since_0_42(self) -> Self {
        Self { edition: Edition::V0_42, ..self }
    }

    /// The case is judged under edition 0.42.
    pub(crate) fn under_0_42(self) -> Self {
        self.since_0_42().argument("edition", Edition::V0_42.as_str())
    }

    pub(crate) fn interpretation(self) -> Self {
        self.tagged(Tag::Interpretation)
    }

    pub(crate) fn extension(self) -> Self {
        self.tagged(Tag::Extension)
    }

    fn tagged(mut self, tag: Tag) -> Self {
        if !self.tags.contains(&tag) {
            self.tags.push(tag);
        }
        self
    }
}
