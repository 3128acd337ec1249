//! A draft from an A2A card.

use agent_descriptor_checker::Report;
use agent_descriptor_projections::{Adoption, draft_from_card};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Error,
    answer::Answer,
    operation::{Operation, checking_request},
    values::Bytes,
};

checking_request! {
    /// Makes a draft Descriptor from an A2A card of any version.
    struct ImportCardRequest {
        /// The card.
        document: Bytes,
        /// Whether to write a deployment file too, and to report what the two files lose of the card.
        #[serde(default)]
        with_deployment: bool,
    }
}

/// What was made from a card, and a report of what its operator should confirm.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Imported {
    #[serde(flatten)]
    report: Report,
    /// The draft.
    #[serde(skip)]
    #[schemars(!skip)]
    document: Bytes,
    /// The deployment file, if it was asked for.
    #[serde(skip)]
    #[schemars(!skip, skip_serializing_if = "Option::is_none")]
    deployment: Option<Bytes>,
}

impl Answer for Imported {
    fn into_documents(self) -> Vec<(&'static str, Vec<u8>)> {
        let deployment = self.deployment.map(|bytes| ("deployment", bytes.0));
        [("document", self.document.0)].into_iter().chain(deployment).collect()
    }
}

impl Operation for ImportCardRequest {
    type Answer = Imported;

    fn perform(self) -> Result<Imported, Error> {
        let (draft, findings, deployment) = if self.with_deployment {
            let Adoption { draft, deployment, guesses, differences, .. } =
                Adoption::from_card(&self.document, &self.options())?;
            (draft, [guesses, differences].concat(), Some(Bytes(deployment.bytes().into())))
        } else {
            let (draft, guesses) = draft_from_card(&self.document, &self.options())?;
            (draft, guesses, None)
        };
        Ok(Imported { report: findings.into(), document: Bytes(draft.bytes().into()), deployment })
    }
}
