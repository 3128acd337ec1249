//! What a reader makes of a document or a word.

use agent_descriptor_checker::{
    self as checker,
    json::{DEFAULT_MAX_BYTES, parse_with_limit},
    kinds::Kind,
    model::{Descriptor, Fault, Problem},
};
use agent_descriptor_diagnostics::{Edition, Examination};
use agent_descriptor_projections::DocumentKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    Error,
    answer::Answer,
    operation::{Operation, checking_request},
    values::Bytes,
};

checking_request! {
    /// Gives what a consumer must take a Descriptor to say, whether or not it conforms.
    struct ReadRequest {
        /// The Descriptor.
        document: Bytes,
    }
}

/// What a Descriptor states.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Reading {
    /// The members that could be read, with `null` for a lost entry of a list. It is `null` itself if
    /// the bytes are not a JSON object.
    #[schemars(with = "Option<Map<String, Value>>")]
    document: Option<Descriptor>,
}

impl Answer for Reading {}

impl Operation for ReadRequest {
    type Answer = Reading;

    fn perform(self) -> Result<Reading, Error> {
        Ok(Reading { document: checker::read(&self.document, &self.options()).1 })
    }
}

checking_request! {
    /// Says whether a Descriptor has the shape that its edition's JSON Schema describes. It needs no
    /// validator: the reader that the schema is generated beside gives the answer.
    struct FitsSchemaRequest {
        /// The Descriptor.
        document: Bytes,
    }
}

/// Whether a document fits a schema.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Validity {
    /// Whether it does.
    valid: bool,
}

impl Answer for Validity {}

impl Operation for FitsSchemaRequest {
    type Answer = Validity;

    fn perform(self) -> Result<Validity, Error> {
        let options = self.options();
        let problems = parse_with_limit(&self.document, options.max_bytes)
            .map(|root| Descriptor::read_under(options.edition, &root).problems);
        let is_advice = |problem: &Problem| {
            matches!(problem.fault, Fault::Misspelt { .. } | Fault::Unfamiliar { .. })
                || !options.edition.at_least(problem.edition)
        };
        Ok(Validity { valid: problems.is_ok_and(|problems| problems.iter().all(is_advice)) })
    }
}

/// Says whether some text is the kind of an input or an output.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct KindRequest {
    /// The text, such as `url` or `application/pdf`.
    text: String,
}

/// Whether some text is a kind, and how it travels.
#[derive(Serialize, JsonSchema)]
pub(crate) struct KindAnswer {
    /// Whether it is one.
    valid: bool,
    /// The media type in which it travels, or `null`.
    mode: Option<String>,
}

impl Answer for KindAnswer {}

impl Operation for KindRequest {
    type Answer = KindAnswer;

    fn perform(self) -> Result<KindAnswer, Error> {
        let mode = self.text.parse::<Kind>().ok().map(|kind| kind.mode().as_str().to_owned());
        Ok(KindAnswer { valid: mode.is_some(), mode })
    }
}

/// Says which kind of projection a document looks like, by the members that only that kind has.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RecognizeRequest {
    /// The document.
    document: Bytes,
}

/// What a document looks like.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Recognition {
    /// Its kind. It is absent for a Descriptor, and for anything else that is no projection.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<DocumentKind>,
}

impl Answer for Recognition {}

impl Operation for RecognizeRequest {
    type Answer = Recognition;

    fn perform(self) -> Result<Recognition, Error> {
        // It sees past a comment or a trailing comma, as a check does.
        let examination = Examination {
            edition: Edition::default(),
            max_bytes: DEFAULT_MAX_BYTES,
            offers_fixes: false,
        };
        let examined =
            examination.run(&self.document, |findings| DocumentKind::of(findings.root()));
        Ok(Recognition { kind: examined.value.flatten().filter(|kind| kind.is_projection()) })
    }
}
