//! The members of a listing.

use agent_descriptor_model::{
    __private::{record, schema_of, vocabulary},
    Admission, Expiry, List, Scheme, Stated,
};

use crate::{
    address::{UrlUse, is_private_host},
    deployment::{Demand, Operator, WebUrl},
    statement::{KeyText, VersionDigest},
};

pub(super) const A2A: &str = "a2a";
pub(super) const MCP: &str = "mcp";

pub(super) fn schema() -> String {
    schema_of::<Members>()
}

vocabulary! {
    /// The name of the format, which is also the tag of its signature.
    pub(super) enum ListingTag {
        /// The first version.
        V1 = "agent-listing-v1",
    }
}

vocabulary! {
    /// Whether an agent still takes calls.
    pub enum ListingStatus {
        /// It takes calls.
        Active = "active",
        /// Its operator has withdrawn it.
        Retired = "retired",
    }
}

record! {
    /// Where an agent is called now. The agent's key signs it under the tag `agent-listing-v1`.
    #[schemars(title = "Agent listing")]
    pub(super) struct Members as "listing" {
        required {
            /// The format.
            format: ListingTag,
            /// The agent's public key.
            subject: KeyText,
            /// A number from 1 that rises whenever anything else changes.
            #[schemars(range(min = 1))]
            sequence: u64,
            /// The digest of the Descriptor that these endpoints serve.
            descriptor: VersionDigest,
            /// Whether the agent takes calls. It has also retired once `retires_on` has passed.
            status: ListingStatus,
        }
        optional {
            /// The agent's name.
            name: String,
            /// Who answers for the agent.
            operator: Operator,
            /// The site that serves the Descriptor and this listing.
            site: WebUrl,
            /// Where requests go, the preferred endpoint of each protocol first.
            endpoints: List<Endpoint>,
            /// The ways to sign in, of which any one will do. An empty list says that none is needed.
            sign_in: List<Scheme>,
            /// Who is let in.
            admission: Admission,
            /// The agent's last day.
            retires_on: Expiry,
            /// The agent or endpoint that takes its place.
            replaced_by: String,
        }
        also { "signatures" }
        check { counts_from_1 }
    }
}

impl Members {
    fn counts_from_1(&self) -> Result<(), &'static str> {
        (self.sequence > 0).then_some(()).ok_or("a listing whose `sequence` is 1 or more")
    }
}

record! {
    /// One place where an agent is called.
    pub struct Endpoint as "endpoint" {
        required {
            /// `a2a` or `mcp`. Skip an endpoint whose protocol you do not know.
            protocol: String,
            /// Where requests go. It is an `http` or `https` URL, except under gRPC or a custom binding.
            url: String,
        }
        optional {
            /// How A2A requests are framed, such as `JSONRPC`.
            binding: String,
            /// The protocol's version.
            version: String,
            /// The tenant that every A2A request must name.
            tenant: String,
            /// What a caller must present: all of any one entry. Without it, any one way to sign in.
            security: List<List<Demand>>,
        }
    }
}

impl Endpoint {
    /// Whether it speaks A2A.
    pub fn is_a2a(&self) -> bool {
        self.protocol == A2A
    }

    /// Whether it speaks MCP.
    pub fn is_mcp(&self) -> bool {
        self.protocol == MCP
    }

    /// Whether its host is a loopback, private or internal one, by its spelling alone.
    pub fn is_private(&self) -> bool {
        self.url_use().read(&self.url).is_some_and(|url| is_private_host(&url))
    }

    pub(super) fn url_use(&self) -> UrlUse {
        match &*self.protocol {
            A2A => UrlUse::of_binding(self.binding.text()),
            MCP => UrlUse::Endpoint,
            _ => UrlUse::Custom,
        }
    }
}
