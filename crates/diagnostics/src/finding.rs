use std::{borrow::Cow, fmt};

use agent_descriptor_model::Edition;
use agent_descriptor_scan::redact;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::{Fix, Place, Rule, Severity};

/// One thing that a rule found. None of its text repeats a credential.
#[derive(Clone, Debug, PartialEq, Eq, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's stable name.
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
    /// The edits that remedy it, if they are known and were asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Fix")]
    pub fix: Option<Box<Fix>>,
    /// Whether it decides conformance. It is stated only where the rule and the severity imply otherwise.
    #[schemars(rename = "decides", with = "Option<bool>", extend("type" = "boolean"))]
    #[schemars(skip_serializing_if = "Option::is_none")]
    is_decisive: bool,
}

impl Finding {
    /// A finding at the rule's usual severity, with the rule's help. Within a parsed document,
    /// [`Findings::report`](crate::Findings::report) also works out the place.
    pub fn new(rule: &'static Rule, place: Place, message: impl fmt::Display) -> Self {
        Self::weighed(rule, rule.weigh(rule.severity, Edition::default()), place, message)
    }

    pub(crate) fn weighed(
        rule: &'static Rule,
        (severity, is_decisive): (Severity, bool),
        place: Place,
        message: impl fmt::Display,
    ) -> Self {
        Self {
            rule,
            severity,
            section: rule.section,
            place,
            related: None,
            message: redact(&message.to_string()).into_owned(),
            help: rule.help.into(),
            fix: None,
            is_decisive,
        }
    }

    /// The same finding, with other help than the rule's.
    #[must_use]
    pub fn with_help(mut self, help: impl fmt::Display) -> Self {
        self.set_help(help);
        self
    }

    pub(crate) fn set_help(&mut self, help: impl fmt::Display) {
        self.help = redact(&help.to_string()).into_owned().into();
    }

    /// The same finding, as a warning that decides nothing. It suits a finding about one document
    /// that is passed on in the report about another.
    #[must_use]
    pub fn into_advice(self) -> Self {
        Self { severity: Severity::Warning, is_decisive: false, ..self }
    }

    /// The same finding, as an error that decides. It suits a warning that a later step cannot pass.
    #[must_use]
    pub fn into_refusal(self) -> Self {
        Self { severity: Severity::Error, is_decisive: true, ..self }
    }

    /// Whether it is shown as an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it settles that the document does not conform, or that the request is refused.
    /// Changing `severity` does not change this.
    pub fn is_decisive(&self) -> bool {
        self.is_decisive
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { place, severity, rule, message, .. } = self;
        write!(f, "{}:{}: {severity}[{}]: {message}", place.line, place.column, rule.name)
    }
}

/// Written by hand, because whether `decides` is needed depends on other members.
impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Wire<'f> {
            rule: &'f str,
            severity: Severity,
            #[serde(skip_serializing_if = "Option::is_none")]
            decides: Option<bool>,
            section: &'f str,
            #[serde(flatten)]
            place: &'f Place,
            #[serde(skip_serializing_if = "Option::is_none")]
            related: Option<&'f Place>,
            message: &'f str,
            help: &'f str,
            #[serde(skip_serializing_if = "Option::is_none")]
            fix: Option<&'f Fix>,
        }

        let Self { rule, severity, section, place, related, message, help, fix, is_decisive } =
            self;
        let decides = (*is_decisive != rule.implies_a_verdict(*severity)).then_some(*is_decisive);
        let (rule, severity, related) = (rule.name, *severity, related.as_deref());
        Wire {
            rule,
            severity,
            decides,
            section,
            place,
            related,
            message,
            help,
            fix: fix.as_deref(),
        }
        .serialize(serializer)
    }
}
