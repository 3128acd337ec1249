//! An agent that can be relied on.

use agent_descriptor_caller::{
    self as caller, Advice, Assessment, Decision, Payload, Quote, Requirements, Revision,
};
use agent_descriptor_checker::{Conforming, Report, Trust, Trusted, model::Timestamp};
use agent_descriptor_projections::{Endpoint, Reach};

/// A verified agent about which nobody needs to look.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Agent {
    /// Its current Descriptor.
    pub descriptor: Trusted,
    /// What its listing says. The endpoints that were pinned come first.
    pub reach: Reach,
    /// The warnings and notes, such as that there is a harmless new version.
    pub report: Report,
}

impl Agent {
    /// The preferred endpoint for `a2a` or `mcp`.
    pub fn endpoint(&self, protocol: &str) -> Option<&Endpoint> {
        self.reach.endpoints.iter().find(|endpoint| endpoint.protocol == protocol)
    }

    /// Whether a request fits an offering.
    pub fn preflight(&self, offering: &str, inputs: &[(&str, Payload)]) -> Decision<Advice> {
        caller::preflight(self, offering, inputs)
    }

    /// What a revision costs.
    pub fn quote(&self, revision: &Revision, now: Timestamp) -> Decision<Quote> {
        caller::quote(self, revision, now)
    }

    /// Whether its declarations meet more requirements than the pin's.
    pub fn meets(&self, requirements: &Requirements, now: Timestamp) -> Decision<Assessment> {
        caller::meets(self, requirements, None, now)
    }
}

impl Trust for Agent {
    fn trusted(&self) -> Result<&Conforming, Report> {
        self.descriptor.trusted()
    }
}
