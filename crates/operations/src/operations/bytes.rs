//! The two things that are computed from any document's bytes.

use agent_descriptor_checker::{Options, Report, json::Digest};
use agent_descriptor_diagnostics::Document;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    answer::{Plain, Produced},
    error::Error,
    input::Input,
    operation::Operation,
};

/// Gives the digest of a document's exact bytes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DigestRequest {
    /// The document, which need not be valid.
    pub document: Input,
}

/// The name of some exact bytes.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DigestAnswer {
    /// `sha256:` and the hash.
    #[schemars(with = "String")]
    pub digest: Digest,
}

impl Plain for DigestAnswer {}

impl Operation for DigestRequest {
    type Answer = DigestAnswer;
    const SETTINGS: &'static [&'static str] = &["max_bytes"];

    fn perform(self, options: &Options) -> Result<DigestAnswer, Error> {
        if self.document.bytes.len() > options.max_bytes {
            // The parser words that refusal.
            parse(&self.document, options)?;
        }
        Ok(DigestAnswer { digest: Digest::of(&self.document.bytes) })
    }
}

/// Writes JSON in the canonical form of RFC 8785.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CanonicalRequest {
    /// Any JSON value.
    pub document: Input,
}

impl Operation for CanonicalRequest {
    type Answer = Produced;
    const SETTINGS: &'static [&'static str] = &["max_bytes"];

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        Ok(Produced::new(parse(&self.document, options)?.root().to_canonical(), Report::default()))
    }
}

fn parse<'a>(input: &'a Input, options: &Options) -> Result<Document<'a>, Report> {
    Document::parse(input.name(), &input.bytes, options.max_bytes)
}
