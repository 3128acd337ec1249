use std::{borrow::Cow, fmt};

use agent_descriptor_json::{Pointer, Span};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::{Rule, Severity, redact};

/// One thing that a rule found. None of its text repeats a credential.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's stable name.
    #[serde(serialize_with = "rule_name")]
    #[schemars(with = "String")]
    pub rule: &'static Rule,
    /// How much it matters.
    pub severity: Severity,
    /// The section of the specification, or the other standard, that the rule comes from.
    pub section: &'static str,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// A second place, such as the other side of a disagreement.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Place")]
    pub related: Option<Box<Place>>,
    /// What is wrong. The wording may change between releases.
    pub message: String,
    /// What to do about it.
    pub help: Cow<'static, str>,
}

/// A place in a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Place {
    /// The document's name, where a command reads several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub document: Option<String>,
    /// An RFC 6901 pointer into that document.
    #[schemars(with = "String")]
    pub pointer: Pointer,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The bytes of the source.
    #[serde(skip)]
    pub span: Span,
}

impl Place {
    /// A document as a whole.
    #[doc(hidden)]
    pub fn whole(document: Option<&str>) -> Self {
        let document = document.map(|name| redact(name).into_owned());
        Self { document, pointer: Pointer::root(), line: 1, column: 1, span: Span::default() }
    }
}

impl Finding {
    #[doc(hidden)]
    pub fn new(rule: &'static Rule, place: Place, message: impl fmt::Display) -> Self {
        Self {
            rule,
            severity: rule.severity,
            section: rule.section,
            place,
            related: None,
            message: redact(&message.to_string()).into_owned(),
            help: rule.help.into(),
        }
    }

    /// Whether it is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { place, severity, rule, message, .. } = self;
        write!(f, "{}:{}: {severity}[{}]: {message}", place.line, place.column, rule.name)
    }
}

fn rule_name<S: Serializer>(rule: &Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rule.name)
}
