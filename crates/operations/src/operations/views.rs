//! What a person is shown of a Descriptor, which may still be a draft.

use agent_descriptor_checker::{Conforming, Options, Report};
use agent_descriptor_projections::{Deployment, Projector, describe_listed};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    listings::standing,
    projections::{A2aVersion, card, read_deployment},
};
use crate::{
    answer::Produced,
    error::Error,
    input::Input,
    operation::{Operation, now},
};

/// Writes the AgentDoc's view of a Descriptor as plain text.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowRequest {
    /// The Descriptor, draft or bound.
    pub descriptor: Input,
    /// The agent's listing, which adds where it is called. It must be signed by the subject.
    pub listing: Option<Input>,
    /// A revocation. If it is the subject's, nothing is shown.
    pub revocation: Option<Input>,
}

impl Operation for ShowRequest {
    type Answer = Produced;

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        let descriptor = self.descriptor.conforming(options)?;
        let beside = [self.listing.as_ref(), self.revocation.as_ref()];
        let standing = standing(&descriptor, beside, true, options)??;
        let text = describe_listed(&descriptor, standing.listing.as_ref(), now(options)?)?;
        let mut report = descriptor.report().clone();
        report.findings.extend(standing.findings);
        Ok(Produced::new(text, report))
    }
}

/// Writes the HTML page that a Descriptor's AgentDoc would have.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PreviewPageRequest {
    /// The Descriptor, draft or bound.
    pub descriptor: Input,
    /// The deployment file.
    pub deployment: Option<Input>,
}

impl Operation for PreviewPageRequest {
    type Answer = Produced;

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        let descriptor = self.descriptor.conforming(options)?;
        let deployment = read_deployment(self.deployment.as_ref(), options)?;
        let page = Projector::new(&deployment, now(options)?).preview(&descriptor)?;
        Ok(Produced::new(page, descriptor.report().clone()))
    }
}

/// Writes the unsigned A2A card that a Descriptor would have.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PreviewCardRequest {
    /// The Descriptor, draft or bound.
    pub descriptor: Input,
    /// The deployment file. Without it, the card has addresses at `agent.example`.
    pub deployment: Option<Input>,
    /// The card's layout. The default is the deployment file's `a2a.card_version`, or else 1.0.
    pub version: Option<A2aVersion>,
}

impl Operation for PreviewCardRequest {
    type Answer = Produced;

    fn perform(self, options: &Options) -> Result<Produced, Error> {
        let descriptor = self.descriptor.conforming(options)?;
        let deployment = match &self.deployment {
            Some(bytes) => read_deployment(Some(bytes), options)?,
            None => stand_in_deployment(&descriptor, self.version)?,
        };
        Ok(card(Projector::new(&deployment, now(options)?), &descriptor, self.version)?)
    }
}

fn stand_in_deployment(
    descriptor: &Conforming,
    version: Option<A2aVersion>,
) -> Result<Deployment, Report> {
    let version = if matches!(version, Some(A2aVersion::V0_3)) { "0.3" } else { "1.0" };
    let interface =
        json!({"url": "https://agent.example/a2a", "binding": "JSONRPC", "version": version});
    let mut facts = json!({
        "descriptor_url": "https://agent.example/.well-known/agent-descriptor.json",
        "a2a": {"interfaces": [interface]},
    });
    let model = descriptor.descriptor();
    let handle = model.subject.get().and_then(|subject| subject.handle.text());
    if model.name.text().or(handle).is_none() {
        facts["name"] = "Unnamed agent".into();
    }
    Deployment::parse(
        Some("the stand-in deployment"),
        facts.to_string().as_bytes(),
        &Options::new(),
    )
}
