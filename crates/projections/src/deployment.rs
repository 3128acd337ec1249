//! The deployment file: the connection facts that a Descriptor may not hold. The format is ours.

use agent_descriptor_checker::{
    __private::{check_access, parse_own_format},
    Options, Report,
    json::{self, Node},
};
use agent_descriptor_diagnostics::{Document, declare_rules};
use agent_descriptor_model::{
    __private::{formatted_text, record, schema_of},
    Access, Expiry, List, Map, Stated,
};

use crate::{
    address::web_url,
    protocol::{is_binding, major_minor},
};

declare_rules! {
    /// `access` is in both the Descriptor and the deployment file.
    ///
    /// A fact has one spelling. With OAuth URLs it can only be in the deployment file.
    ///
    /// Example: an `access` block in each.
    ///
    /// Use instead: one of the two.
    pub(crate) ACCESS_TWICE("access-twice", "6.4", Error, Decides::Always)
        => "keep `access` in one of the two files";

    /// The deployment file has facts for an offering that the Descriptor lacks.
    ///
    /// They are left out, which usually means that an id was renamed in one file only.
    ///
    /// Example: `manifest.skills.reviews` for the offering `review`.
    ///
    /// Use instead: the offering's id.
    pub(crate) SKILL_UNKNOWN("deployment-skill-unknown", "agent-descriptor", Warning, Decides::Never)
        => "use the id of an offering";
}

/// A deployment file that has no error. The default states nothing.
#[derive(Clone, Debug)]
pub struct Deployment {
    name: Option<String>,
    bytes: Vec<u8>,
    pub(crate) facts: Facts,
}

impl Deployment {
    /// A deployment that is built in code. It is held to all that a file is held to.
    pub fn new(facts: &Facts) -> Result<Self, Report> {
        // Findings about a deployment are placed in its text, so it needs one.
        let text = json::to_node(facts).map(|tree| tree.to_pretty()).unwrap_or_default();
        Self::parse(None, text.as_bytes(), &Options::new().with_max_bytes(usize::MAX))
    }

    /// Reads a deployment file. Findings refer to it by `name`.
    pub fn parse(name: Option<&str>, bytes: &[u8], options: &Options) -> Result<Self, Report> {
        let facts = parse_own_format(name, bytes, options, |findings| {
            if let Some(access) = findings.root().get("access") {
                check_access(access, findings);
            }
        })?;
        Ok(Self { name: name.map(str::to_owned), bytes: bytes.into(), facts })
    }

    /// All that it states.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Where the Descriptor is served.
    pub fn descriptor_url(&self) -> Option<&str> {
        self.facts.descriptor_url.text()
    }

    pub(crate) fn document(&self) -> Document<'_> {
        Document::reparse(Some(self.name.as_deref().unwrap_or("the deployment file")), &self.bytes)
    }
}

impl Default for Deployment {
    fn default() -> Self {
        Self { name: None, bytes: b"{}".into(), facts: Facts::new() }
    }
}

pub(crate) fn schema() -> String {
    schema_of::<Facts>()
}

record! {
    /// How one agent is reached. It holds no secret and restates nothing that the Descriptor says.
    #[schemars(title = "agent-descriptor deployment file", deny_unknown_fields)]
    #[schemars(extend("patternProperties" = {"^\\$schema$": {}}))]
    pub struct Facts as "deployment file" {
        optional {
            /// The agent's name on cards and manifests.
            name: String,
            /// Who answers for the agent.
            operator: Operator,
            /// Where the current Descriptor is served.
            descriptor_url: WebUrl,
            /// For how long a fetched capability manifest stays fresh.
            cache_seconds: u64,
            /// How callers identify themselves and who is admitted, unless the Descriptor declares it.
            access: Access,
            /// The agent's A2A service.
            a2a: A2a,
            /// The agent's MCP service.
            mcp: Mcp,
            /// Present when the agent is on a mesh.
            mesh: Mesh,
            /// What only the capability manifest says.
            manifest: ManifestFacts,
        }
        also { "$schema" }
    }
}

record! {
    /// Who answers for the agent.
    #[schemars(deny_unknown_fields)]
    pub struct Operator as "operator" {
        optional {
            /// The organization's or person's name.
            name: String,
            /// Their site.
            url: WebUrl,
            /// Where to escalate a problem.
            contact: String,
        }
    }
}

record! {
    /// An A2A service.
    #[schemars(deny_unknown_fields)]
    pub struct A2a as "A2A service" {
        optional {
            /// Where the card is served.
            card_url: WebUrl,
            /// Whether the service streams updates.
            streaming: bool,
            /// Whether the service sends push notifications.
            push_notifications: bool,
            /// Where people read about the agent.
            documentation_url: WebUrl,
            /// The agent's icon.
            icon_url: WebUrl,
            /// The endpoints, the preferred one first.
            interfaces: List<Interface>,
        }
    }
}

record! {
    /// One A2A endpoint.
    #[schemars(deny_unknown_fields)]
    pub struct Interface as "interface" {
        required {
            /// Where requests go.
            url: WebUrl,
            /// How they are framed.
            binding: Binding,
            /// The version of A2A that is spoken there.
            version: ProtocolVersion,
        }
        optional {
            /// The tenant that every request must name.
            tenant: String,
        }
    }
}

formatted_text! {
    /// An A2A protocol binding.
    pub struct Binding {
        expected: "`JSONRPC`, `GRPC`, `HTTP+JSON` or a URI",
        pattern: "^(JSONRPC|GRPC|HTTP\\+JSON)$|:",
        valid: is_binding,
    }
}

formatted_text! {
    /// A version of A2A.
    pub struct ProtocolVersion {
        expected: "a version such as `1.0`",
        pattern: "^[0-9]+\\.[0-9]+",
        valid: |text| major_minor(text).is_some(),
    }
}

record! {
    /// An MCP service over streamable HTTP.
    #[schemars(deny_unknown_fields)]
    pub struct Mcp as "MCP service" {
        optional {
            /// Where requests go.
            endpoint: WebUrl,
            /// The protocol revision, such as `2026-07-28`.
            version: String,
            /// The ids of the extensions that the server offers.
            extensions: List<String>,
        }
    }
}

record! {
    /// What a registration manifest needs from the mesh. Each member is copied as it is.
    #[schemars(deny_unknown_fields)]
    pub struct Mesh as "mesh section" {
        optional {
            /// The version of Agent Messaging.
            protocol_version: String,
            /// What the agent's node issued.
            #[schemars(with = "serde_json::Value")]
            node: Node<'static>,
            /// The agent's capabilities on the mesh.
            #[schemars(with = "Vec<serde_json::Value>")]
            capabilities: List<Node<'static>>,
        }
    }
}

record! {
    /// What only the capability manifest says.
    #[schemars(deny_unknown_fields)]
    pub struct ManifestFacts as "manifest section" {
        optional {
            /// The manifest's own version. Without it, `1.0.0`.
            version: String,
            /// The prefix of each skill's id, such as `example.clauses`.
            namespace: String,
            /// The sorts of request that are taken, such as `delegated-task` and `query`.
            accepts: List<String>,
            /// The scopes that every caller needs.
            caller_scopes: List<String>,
            /// The classes of data that the agent takes.
            data_classes: List<String>,
            /// More facts for some offerings, by id.
            skills: Map<SkillFacts>,
            /// Where authored records are kept.
            evidence: EvidenceFacts,
            /// A notice that the whole agent is going away.
            deprecation: String,
            /// The agent's last day.
            retires_on: Expiry,
            /// The agent or endpoint that takes its place.
            replaced_by: String,
        }
    }
}

record! {
    /// What the capability manifest says of one offering.
    #[schemars(deny_unknown_fields)]
    pub struct SkillFacts as "skill" {
        optional {
            /// How long a caller should wait.
            timeout_seconds: u64,
            /// Where the request's schema is.
            input_schema: WebUrl,
            /// Where the result's schema is.
            output_schema: WebUrl,
            /// The scopes that this skill needs.
            caller_scopes: List<String>,
            /// A notice that the skill is going away.
            deprecation: String,
            /// The skill's last day.
            retires_on: Expiry,
            /// The offering, skill or endpoint that takes its place.
            replaced_by: String,
        }
    }
}

record! {
    /// Pointers to authored records. None is proof of work.
    #[schemars(deny_unknown_fields)]
    pub struct EvidenceFacts as "evidence section" {
        optional {
            /// The board, by id or URL.
            board: String,
            /// The topics, by id or URL.
            topics: List<String>,
        }
    }
}

formatted_text! {
    /// An absolute `http` or `https` URL.
    pub struct WebUrl {
        expected: "an absolute `http` or `https` URL",
        pattern: "^[Hh][Tt][Tt][Pp][Ss]?://.",
        valid: |text| web_url(text).is_some(),
    }
}
