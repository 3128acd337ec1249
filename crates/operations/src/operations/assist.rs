//! Help while a document is typed. None of it needs the document to be JSON yet.

use agent_descriptor_assist::{Completions, Hover, Sketch, Symbol};
use agent_descriptor_checker::{Options, Rule};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_projections::DocumentKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{answer::Plain, error::Error, input::Input, operation::Operation};

/// Nothing past the size limit is looked at.
fn sketch<'d>(document: &'d Input, options: &Options) -> Sketch<'d> {
    Sketch::of(document.bytes.get(..options.max_bytes).unwrap_or(&document.bytes))
}

fn kind_of(sketch: &Sketch<'_>, document: &Input, given: Option<DocumentKind>) -> DocumentKind {
    given.or_else(|| sketch.kind(&document.name)).unwrap_or(DocumentKind::Descriptor)
}

/// Lists the members or the values that could be typed at a place in a document.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CompleteRequest {
    /// The document, which may be half typed.
    pub document: Input,
    /// The cursor, in bytes from the start.
    pub offset: usize,
    /// Its kind. The default is the kind that it looks like, or else a Descriptor.
    #[serde(rename = "as")]
    pub kind: Option<DocumentKind>,
}

impl Plain for Completions {}

impl Operation for CompleteRequest {
    type Answer = Completions;

    fn perform(self, options: &Options) -> Result<Completions, Error> {
        let sketch = sketch(&self.document, options);
        let kind = kind_of(&sketch, &self.document, self.kind);
        let mut completions = sketch.complete(self.offset, kind, options.edition);
        completions.items.retain(|_| self.offset <= options.max_bytes);
        Ok(completions)
    }
}

/// Explains the member at a place in a document.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HoverRequest {
    /// The document, which may be half typed.
    pub document: Input,
    /// A byte of the member's name or value, counted from the start.
    pub offset: usize,
    /// Its kind. The default is the kind that it looks like, or else a Descriptor.
    #[serde(rename = "as")]
    pub kind: Option<DocumentKind>,
}

/// What is at a place in a document.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Hovered {
    /// It is absent where there is no known member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<Hover>,
}

impl Plain for Hovered {}

impl Operation for HoverRequest {
    type Answer = Hovered;

    fn perform(self, options: &Options) -> Result<Hovered, Error> {
        let sketch = sketch(&self.document, options);
        let kind = kind_of(&sketch, &self.document, self.kind);
        Ok(Hovered { member: sketch.hover(self.offset, kind, options.edition) })
    }
}

/// Explains a rule, without the advice that is for the command line.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExplainRequest {
    /// The rule's name, as a finding has it.
    pub rule: String,
}

/// A rule's page.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Explanation {
    /// What the rule finds and why, with an example, in Markdown.
    pub text: String,
}

impl Plain for Explanation {}

impl Operation for ExplainRequest {
    type Answer = Explanation;
    const SETTINGS: &'static [&'static str] = &[];

    fn perform(self, _: &Options) -> Result<Explanation, Error> {
        let unknown = || Error::invalid("rule", format!("there is no rule {}", quoted(&self.rule)));
        let rule = Rule::named(&self.rule).ok_or_else(unknown)?;
        let page = rule.explanation();
        let mut paragraphs = page.split("\n\n");
        let summary = paragraphs.next();
        let is_for_anyone =
            |text: &&str| !text.contains("`agent-descriptor ") && !text.contains("`--");
        let kept: Vec<_> = summary.into_iter().chain(paragraphs.filter(is_for_anyone)).collect();
        Ok(Explanation { text: format!("`{}`: {}", rule.name, kept.join("\n\n")) })
    }
}

/// Lists a document's offerings, with their inputs and outputs.
#[derive(Clone, Debug)]
pub struct OutlineRequest {
    /// The document, which may be half typed.
    pub document: Input,
}

impl Operation for OutlineRequest {
    type Answer = Vec<Symbol>;

    fn perform(self, options: &Options) -> Result<Vec<Symbol>, Error> {
        Ok(sketch(&self.document, options).outline())
    }
}

/// Says whether a file that an editor has opened is plainly of a kind that the toolkit knows.
#[derive(Clone, Debug)]
pub struct IsOursRequest {
    /// The document, which may be half typed, under its path.
    pub document: Input,
}

impl Operation for IsOursRequest {
    type Answer = bool;

    fn perform(self, options: &Options) -> Result<bool, Error> {
        Ok(sketch(&self.document, options).kind(&self.document.name).is_some())
    }
}
