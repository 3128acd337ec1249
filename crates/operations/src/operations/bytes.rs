//! The two things that are computed from any document's bytes.

use agent_descriptor_checker::{Report, json::Digest};
use agent_descriptor_diagnostics::Document;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Error,
    answer::{Answer, Produced},
    operation::{Operation, options_up_to},
    values::Bytes,
};

/// Gives the digest of a document's exact bytes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DigestRequest {
    /// The document, which need not be valid.
    document: Bytes,
    /// The size of the largest document that is read. The default is 1 MiB.
    max_bytes: Option<u64>,
}

/// The name of some exact bytes.
#[derive(Serialize, JsonSchema)]
pub(crate) struct DigestAnswer {
    /// `sha256:` and the hash.
    #[schemars(with = "String")]
    digest: Digest,
}

impl Answer for DigestAnswer {}

impl Operation for DigestRequest {
    type Answer = DigestAnswer;

    fn perform(self) -> Result<DigestAnswer, Error> {
        let max_bytes = options_up_to(self.max_bytes).max_bytes;
        if self.document.len() > max_bytes {
            // The parser words that refusal.
            Document::parse(None, &self.document, max_bytes)?;
        }
        Ok(DigestAnswer { digest: Digest::of(&self.document) })
    }
}

/// Writes JSON in the canonical form of RFC 8785.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CanonicalRequest {
    /// Any JSON value.
    document: Bytes,
    /// The size of the largest document that is read. The default is 1 MiB.
    max_bytes: Option<u64>,
}

impl Operation for CanonicalRequest {
    type Answer = Produced;

    fn perform(self) -> Result<Produced, Error> {
        let document =
            Document::parse(None, &self.document, options_up_to(self.max_bytes).max_bytes)?;
        Ok(Produced::new(document.root().to_canonical(), Report::default()))
    }
}
