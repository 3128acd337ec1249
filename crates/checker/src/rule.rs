use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

/// How much a finding matters. The variants are ordered from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Something that a reader should know.
    Note,
    /// A SHOULD that is not met, or a member that a consumer will read as not stated.
    Warning,
    /// The document does not conform, or the request is refused.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One thing that is checked.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// The stable name, such as `kind-invalid`.
    pub name: &'static str,
    /// The usual severity of its findings.
    pub severity: Severity,
    /// The section of the specification that it comes from, or the name of another standard.
    pub section: &'static str,
    /// What to do, where a finding has nothing more exact to say.
    pub help: &'static str,
    doc: &'static str,
}

impl Rule {
    #[doc(hidden)]
    pub const fn __new(
        name: &'static str,
        severity: Severity,
        section: &'static str,
        help: &'static str,
        doc: &'static str,
    ) -> Self {
        Self { name, severity, section, help, doc }
    }

    /// What the rule finds, in one line.
    pub fn summary(&self) -> &'static str {
        self.doc.lines().next().unwrap_or_default().trim()
    }

    /// The rule's page, in Markdown: what it finds, why, an example and what to use instead.
    pub fn explanation(&self) -> String {
        self.doc.lines().map(str::trim).collect::<Vec<_>>().join("\n")
    }
}

/// Declares a module's rules, and lists them in its `RULES`. A rule's doc comment becomes its page.
#[doc(hidden)]
#[macro_export]
macro_rules! __declare_rules {
    ($($(#[doc = $doc:literal])+ $vis:vis $id:ident($name:literal, $severity:ident, $section:literal) => $help:literal;)+) => {
        $(
            $(#[doc = $doc])+
            $vis static $id: $crate::Rule =
                $crate::Rule::__new($name, $crate::Severity::$severity, $section, $help, concat!($($doc, "\n"),+));
        )+
        pub(crate) static RULES: &[&$crate::Rule] = &[$(&$id),+];
    };
}

pub(crate) use crate::__declare_rules as declare_rules;
