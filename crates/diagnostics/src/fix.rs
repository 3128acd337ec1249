//! The edits that remedy a finding.

use agent_descriptor_json::Span;
use agent_descriptor_scan::redact;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Whether a fix may be applied without a look from the document's author.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Applicability {
    /// It spells what the author wrote as the format wants it.
    Safe,
    /// It could remove the author's words, make a promise, grant something, add an error or break a signature.
    Unsafe,
}

/// Puts `text` in the place of some bytes of the document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Edit {
    /// The offset of the first byte.
    pub start: usize,
    /// The offset after the last. It equals `start` where the text is only inserted.
    pub end: usize,
    /// What stands there afterwards. It never repeats a credential.
    pub text: String,
}

impl Edit {
    /// Puts `text` in the place of `span`.
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { start: span.start(), end: span.end(), text: text.into() }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// The remedy for one finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fix {
    /// Whether it may be applied without a look.
    pub applicability: Applicability,
    /// What it does. The wording may change between releases.
    #[serde(default)]
    pub message: String,
    /// The edits, in order and without overlap. They are applied together or not at all.
    pub edits: Vec<Edit>,
    /// The member that it adds: where its object starts, and its name. Only one fix may add it.
    #[serde(skip)]
    pub(crate) adds: Option<(usize, String)>,
    /// Whether the JSON value stays as it is, and a signature with it.
    #[serde(skip)]
    pub(crate) is_layout: bool,
}

impl Fix {
    /// A safe fix. The check makes it unsafe if it touches a comment, a promise or a permission, if the
    /// document is signed, or if trying it shows harm.
    pub fn new(message: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|edit| (edit.start, edit.end));
        Self {
            applicability: Applicability::Safe,
            message: redact(&message.into()).into_owned(),
            edits,
            adds: None,
            is_layout: false,
        }
    }

    /// A fix that changes bytes, and no JSON value.
    pub fn of_layout(message: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { is_layout: true, ..Self::new(message, edits) }
    }

    /// The same fix, as an unsafe one if `is_a_guess`.
    #[must_use]
    pub fn unsafe_if(self, is_a_guess: bool) -> Self {
        if is_a_guess { Self { applicability: Applicability::Unsafe, ..self } } else { self }
    }
}
