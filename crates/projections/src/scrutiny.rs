//! What every check of a projection shares.

use agent_descriptor_checker::{Options, Severity, json::Digest};
use agent_descriptor_diagnostics::declare_rules;

use crate::{deployment::Deployment, discovery::leads::Target, jwks::Jwks};

declare_rules! {
    /// A projection's own signature does not hold.
    ///
    /// That is a card's JWS, a registration's key claim, or a proposal's or an AgentDoc's signature. An
    /// AgentDoc lists such a source and uses nothing from it. A listing or a revocation also fails if its
    /// subject has not signed it under that format's own tag.
    ///
    /// Example: a signed card whose description was then edited.
    ///
    /// Use instead: a projection derived and signed afresh.
    pub SIGNATURE_INVALID("projection-signature-invalid", "6.8", Error, Decides::Always)
        => "do not trust this copy; its operator should derive and sign it again";
}

/// How closely a projection is looked at.
#[derive(Clone, Debug)]
pub(crate) struct Scrutiny {
    pub(crate) options: Options,
    pub(crate) jwks: Option<Jwks>,
    /// How much a private address matters.
    pub(crate) private: Severity,
    /// The connection facts, where they are known.
    pub(crate) deployment: Option<Deployment>,
    /// The digests of the cards that a catalog may list.
    pub(crate) linked: Vec<(Target, Digest)>,
}
