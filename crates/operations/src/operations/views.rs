//! What a person is shown of a Descriptor, which may still be a draft.

use agent_descriptor_checker::{Conforming, Options, Report};
use agent_descriptor_projections::{Deployment, Projector, describe};
use serde_json::json;

use super::projections::{A2aVersion, card, read_deployment};
use crate::{
    Error,
    answer::Produced,
    operation::{Operation, checking_request, now},
    values::Bytes,
};

checking_request! {
    /// Writes the AgentDoc's view of a Descriptor as plain text.
    struct ShowRequest {
        /// The Descriptor, draft or bound.
        descriptor: Bytes,
    }
}

impl Operation for ShowRequest {
    type Answer = Produced;

    fn perform(self) -> Result<Produced, Error> {
        let options = self.options();
        let descriptor = Conforming::check(self.descriptor.0, &options)?;
        Ok(Produced::new(describe(&descriptor, now(&options)?)?, descriptor.report().clone()))
    }
}

checking_request! {
    /// Writes the HTML page that a Descriptor's AgentDoc would have.
    struct PreviewPageRequest {
        /// The Descriptor, draft or bound.
        descriptor: Bytes,
        /// The deployment file.
        deployment: Option<Bytes>,
    }
}

impl Operation for PreviewPageRequest {
    type Answer = Produced;

    fn perform(self) -> Result<Produced, Error> {
        let options = self.options();
        let descriptor = Conforming::check(self.descriptor.0, &options)?;
        let deployment = read_deployment(self.deployment.as_ref(), &options)?;
        let page = Projector::new(&deployment, now(&options)?).preview(&descriptor)?;
        Ok(Produced::new(page, descriptor.report().clone()))
    }
}

checking_request! {
    /// Writes the unsigned A2A card that a Descriptor would have.
    struct PreviewCardRequest {
        /// The Descriptor, draft or bound.
        descriptor: Bytes,
        /// The deployment file. Without it, the card has addresses at `agent.example`.
        deployment: Option<Bytes>,
        /// The card's layout. The default is the deployment file's `a2a.card_version`, or else 1.0.
        version: Option<A2aVersion>,
    }
}

impl Operation for PreviewCardRequest {
    type Answer = Produced;

    fn perform(self) -> Result<Produced, Error> {
        let options = self.options();
        let descriptor = Conforming::check(self.descriptor.0, &options)?;
        let deployment = match &self.deployment {
            Some(bytes) => read_deployment(Some(bytes), &options)?,
            None => stand_in_deployment(&descriptor, self.version)?,
        };
        Ok(card(Projector::new(&deployment, now(&options)?), &descriptor, self.version)?)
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
