//! What a reader makes of a document or a word.

use agent_descriptor_checker::{
    self as checker, Options,
    json::parse_with_limit,
    kinds::Kind,
    model::{Descriptor, Fault, Problem},
};
use agent_descriptor_diagnostics::{Edition, Examination};
use agent_descriptor_projections::DocumentKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{answer::Plain, error::Error, input::Input, operation::Operation};

/// Gives what a consumer must take a Descriptor to say, whether or not it conforms.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadRequest {
    /// The Descriptor.
    pub document: Input,
}

/// What a Descriptor states.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Reading {
    /// The members that could be read, with `null` for a lost entry of a list. It is `null` itself if
    /// the bytes are not a JSON object.
    #[schemars(with = "Option<Map<String, Value>>")]
    pub document: Option<Descriptor>,
}

impl Plain for Reading {}

impl Operation for ReadRequest {
    type Answer = Reading;

    fn perform(self, options: &Options) -> Result<Reading, Error> {
        Ok(Reading { document: checker::read(&self.document.bytes, options).1 })
    }
}

/// Says whether a Descriptor has the shape that its edition's JSON Schema describes. It needs no
/// validator: the reader that the schema is generated beside gives the answer.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FitsSchemaRequest {
    /// The Descriptor.
    pub document: Input,
}

/// Whether a document fits a schema.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Validity {
    /// Whether it does.
    pub valid: bool,
}

impl Plain for Validity {}

impl Operation for FitsSchemaRequest {
    type Answer = Validity;

    fn perform(self, options: &Options) -> Result<Validity, Error> {
        let problems = parse_with_limit(&self.document.bytes, options.max_bytes)
            .map(|root| Descriptor::read_under(options.edition, &root).problems);
        let is_advice = |problem: &Problem| {
            matches!(problem.fault, Fault::Misspelt { .. } | Fault::Unfamiliar { .. })
                || !options.edition.at_least(problem.edition)
        };
        Ok(Validity { valid: problems.is_ok_and(|problems| problems.iter().all(is_advice)) })
    }
}

/// Says whether some text is the kind of an input or an output.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KindRequest {
    /// The text, such as `url` or `application/pdf`.
    pub text: String,
}

/// Whether some text is a kind, and how it travels.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct KindAnswer {
    /// Whether it is one.
    pub valid: bool,
    /// The media type in which it travels, or `null`.
    pub mode: Option<String>,
}

impl Plain for KindAnswer {}

impl Operation for KindRequest {
    type Answer = KindAnswer;
    const SETTINGS: &'static [&'static str] = &[];

    fn perform(self, _: &Options) -> Result<KindAnswer, Error> {
        let mode = self.text.parse::<Kind>().ok().map(|kind| kind.mode().as_str().to_owned());
        Ok(KindAnswer { valid: mode.is_some(), mode })
    }
}

/// Says which kind of document this looks like, by the members that only that kind has.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecognizeRequest {
    /// The document.
    pub document: Input,
}

/// What a document looks like.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Recognition {
    /// Its kind. It is absent for a Descriptor, and for a document of no known kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<DocumentKind>,
}

impl Plain for Recognition {}

impl Operation for RecognizeRequest {
    type Answer = Recognition;
    const SETTINGS: &'static [&'static str] = &[];

    fn perform(self, options: &Options) -> Result<Recognition, Error> {
        // It sees past a comment or a trailing comma, as a check does.
        let examination = Examination {
            edition: Edition::default(),
            max_bytes: options.max_bytes,
            offers_fixes: false,
        };
        let Input { name, bytes, .. } = &self.document;
        let examined =
            examination.run(bytes, |findings| DocumentKind::of_file(name, Some(findings.root())));
        let kind = examined.value.unwrap_or_else(|| DocumentKind::of_file(name, None));
        Ok(Recognition { kind: kind.filter(|kind| *kind != DocumentKind::Descriptor) })
    }
}
