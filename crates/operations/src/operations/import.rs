//! A draft from an A2A card.

use agent_descriptor_checker::{Options, Report};
use agent_descriptor_projections::{Adoption, DocumentKind, draft_from_card};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{answer::Plain, error::Error, input::Input, operation::Operation, values::Bytes};

/// Makes a draft Descriptor from an A2A card of any version.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportCardRequest {
    /// The card.
    pub document: Input,
    /// Whether to write a deployment file too, and to report what the two files lose of the card.
    #[serde(default)]
    pub with_deployment: bool,
}

/// What was made from a card, and a report of what its operator should confirm.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Imported {
    /// The findings.
    #[serde(flatten)]
    pub report: Report,
    /// The draft.
    #[serde(skip)]
    #[schemars(!skip, with = "Bytes")]
    pub document: Vec<u8>,
    /// The deployment file, if it was asked for.
    #[serde(skip)]
    #[schemars(!skip, with = "Option<Bytes>", skip_serializing_if = "Option::is_none")]
    pub deployment: Option<Vec<u8>>,
}

impl Plain for Imported {
    fn into_documents(self) -> Vec<(&'static str, Vec<u8>)> {
        let deployment = self.deployment.map(|bytes| ("deployment", bytes));
        [("document", self.document)].into_iter().chain(deployment).collect()
    }
}

impl Operation for ImportCardRequest {
    type Answer = Imported;

    fn perform(self, options: &Options) -> Result<Imported, Error> {
        let (draft, findings, deployment) = if self.with_deployment {
            let Adoption { draft, deployment, guesses, differences, .. } =
                DocumentKind::Card.import(&self.document.bytes, options)?;
            (draft, [guesses, differences].concat(), Some(deployment.bytes().into()))
        } else {
            let (draft, guesses) = draft_from_card(&self.document.bytes, options)?;
            (draft, guesses, None)
        };
        Ok(Imported { report: findings.into(), document: draft.bytes().into(), deployment })
    }
}
