use std::{borrow::Cow, fmt};

use agent_descriptor_json::Digest;
use agent_descriptor_model::__private::{schema_of, vocabulary};
use agent_descriptor_scan::redact;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::{Finding, Rule, Severity};

vocabulary! {
    /// Whether a Descriptor has a subject.
    pub enum State {
        /// It has none yet.
        Draft = "draft",
        /// It describes one agent.
        Bound = "bound",
    }
}

vocabulary! {
    /// What became of a document's signature.
    pub enum SignatureState {
        /// It has a signature, and every one holds.
        Verified = "verified",
        /// It has none.
        Unsigned = "unsigned",
        /// At least one does not hold.
        Failed = "failed",
        /// There is no key to check against.
        NotChecked = "not_checked",
    }
}

/// The judgement of one document. It serializes as the JSON report that every command prints,
/// and deserializes from that.
///
/// It is also the error of any function that refuses a document.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The document's name, which the caller supplies.
    pub path: Option<String>,
    /// Draft or bound. `None` when the bytes are not a Descriptor's JSON object.
    pub state: Option<State>,
    /// The signature's state, whatever else is wrong.
    pub signature: Option<SignatureState>,
    /// The digest of the exact bytes, if they were read whole.
    pub digest: Option<Digest>,
    /// Everything that was found.
    pub findings: Vec<Finding>,
    details: Option<Box<Map<String, Value>>>,
}

impl Report {
    /// Whether no finding is an error.
    pub fn ok(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }

    /// Whether no finding decides against the document. Unlike [`Self::ok`], this does not depend
    /// on the level at which any finding is shown.
    pub fn conforms(&self) -> bool {
        !self.findings.iter().any(Finding::is_decisive)
    }

    /// The first finding of `rule`. This is how a program tells one refusal from another.
    pub fn find(&self, rule: &Rule) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.rule == rule)
    }

    /// How many findings have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// The same report, under the document's name.
    #[must_use]
    pub fn with_path(self, path: &str) -> Self {
        Self { path: Some(redact(path).into_owned()), ..self }
    }

    /// The same report with a command's own members: those of `details`, written as a JSON object.
    #[must_use]
    pub fn with_details(mut self, details: &impl Serialize) -> Self {
        if let Ok(Value::Object(members)) = serde_json::to_value(details) {
            self.details.get_or_insert_default().extend(members);
        }
        self
    }

    /// The JSON Schema (2020-12) of a report, as indented JSON.
    pub fn schema() -> String {
        schema_of::<Wire<'_>>()
    }
}

impl From<Vec<Finding>> for Report {
    fn from(findings: Vec<Finding>) -> Self {
        Self { findings, ..Self::default() }
    }
}

/// The judgement of one document. A command may add members of its own.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "agent-descriptor report")]
struct Wire<'r> {
    /// The document's path or URL; `FILE:N` for a line of a stream.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    path: Option<&'r str>,
    /// False when any finding is an error.
    ok: bool,
    /// Whether the Descriptor has a subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "State")]
    state: Option<State>,
    /// What became of the signature.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "SignatureState")]
    signature: Option<SignatureState>,
    /// `sha256:` and the hash of the exact bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    digest: Option<Digest>,
    #[serde(flatten)]
    #[schemars(skip)]
    details: Option<&'r Map<String, Value>>,
    /// Everything that was found.
    findings: Cow<'r, [Finding]>,
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let wire = Wire {
            path: self.path.as_deref(),
            ok: self.ok(),
            state: self.state,
            signature: self.signature,
            digest: self.digest,
            details: self.details.as_deref(),
            findings: Cow::Borrowed(&self.findings),
        };
        wire.serialize(serializer)
    }
}

impl JsonSchema for Report {
    fn schema_name() -> Cow<'static, str> {
        "Report".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Wire::json_schema(generator)
    }
}

/// The first error, and how many more there are.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut errors = self.findings.iter().filter(|finding| finding.is_error());
        match (errors.next(), errors.count()) {
            (None, _) => f.write_str("no errors"),
            (Some(only), 0) => only.fmt(f),
            (Some(first), more) => write!(f, "{first} (and {more} more)"),
        }
    }
}

impl std::error::Error for Report {}
