//! The members of a capability manifest.

use agent_descriptor_checker::{json::Node, kinds::MediaType};
use agent_descriptor_model::{
    __private::{Read, Reader, read_leniently, record, schema_of},
    Ceiling, Expiry, List, Stated,
};

use crate::pointer::DescriptorPointer;

pub(crate) fn schema() -> String {
    schema_of::<Manifest>()
}

impl Manifest {
    /// All that can be read of a manifest.
    pub fn of(root: &Node<'_>) -> Option<Self> {
        read_leniently(root).value
    }
}

record! {
    /// An operator's public declaration of an agent's interfaces and skills. It grants and proves nothing.
    #[schemars(title = "Capability manifest")]
    pub struct Manifest as "manifest" {
        expected {
            /// The version of the manifest, apart from the agent's.
            manifest_version as "manifestVersion": String,
            /// The agent's stable identity.
            agent_id as "agentId": String,
            /// The agent's version.
            agent_version as "agentVersion": String,
            /// Who answers for the agent.
            operator: ManifestOperator,
            /// When the manifest last changed, in RFC 3339.
            updated_at as "updatedAt": String,
            /// The protocols that the agent speaks, and where.
            protocols: List<Protocol>,
            /// What the agent offers.
            skills: List<Skill>,
        }
        optional {
            /// For how long a fetched copy stays fresh.
            cache_seconds as "cacheSeconds": u64,
            /// The Descriptor that this is derived from.
            descriptor: DescriptorPointer,
            /// The ceilings for each caller, over all skills.
            limits: AgentLimits,
            /// What is expected of callers, and what happens to their data.
            authority: Authority,
            /// Where authored records are kept.
            evidence: Evidence,
            /// Whether the whole agent is going away.
            lifecycle: Lifecycle,
            /// What the manifest leaves out on purpose.
            excluded: List<String>,
        }
    }
}

record! {
    /// Who answers for the agent.
    pub struct ManifestOperator as "operator" {
        required {
            /// Their name.
            name: String,
        }
        optional {
            /// Their site.
            url: String,
            /// Where to escalate a problem.
            contact: String,
            /// The agent's public key, or where to find it.
            verification_key as "verificationKey": String,
        }
    }
}

record! {
    /// One protocol at one interface.
    pub struct Protocol as "protocol" {
        required {
            /// `a2a`, `mcp` or another.
            name: String,
        }
        expected {
            /// The protocol's version or revision.
            version: String,
        }
        optional {
            /// The media type of a request.
            #[schemars(with = "String")]
            media_type as "mediaType": MediaType,
            /// How requests are carried.
            transport: String,
            /// Where requests go.
            endpoint: String,
            /// Where the A2A card is.
            card_url as "cardUrl": String,
            /// The extensions that are offered. Each is opt-in and negotiated.
            extensions: List<String>,
            /// The schemes of which a caller must satisfy one. An empty list says that there are none.
            #[schemars(with = "serde_json::Value")]
            authentication: List<String> => read_authentication,
        }
    }
}

/// The format names no shape for this, so a word, an object with a `scheme` or `type`, and a list of
/// either are all read.
#[expect(clippy::unnecessary_wraps, reason = "the signature of a member's reader")]
fn read_authentication(node: &Node<'_>, reader: &mut Reader) -> Option<List<String>> {
    let entries = node.as_array().unwrap_or(std::slice::from_ref(node)).iter();
    let names = entries.filter_map(|entry| {
        String::read(entry.get("scheme").or(entry.get("type")).unwrap_or(entry), reader)
    });
    Some(names.filter(|name| name != "none").collect())
}

record! {
    /// One thing that the agent offers.
    pub struct Skill as "skill" {
        required {
            /// The skill's id, under the operator's namespace.
            id: String,
        }
        optional {
            /// What it does.
            description: String,
            /// Where the request's schema is.
            input_schema as "inputSchema": String,
            /// Where the result's schema is.
            output_schema as "outputSchema": String,
            /// The offering's `json_schema`, and those of its `inputs` and `outputs` by name. This
            /// toolkit's own member.
            #[schemars(with = "serde_json::Value")]
            json_schemas as "jsonSchemas": Node<'static>,
            /// The offering's `effects`. This toolkit's own member.
            #[schemars(with = "serde_json::Value")]
            effects: Node<'static>,
            /// The offering's `tool_digest`. This toolkit's own member.
            #[schemars(with = "serde_json::Value")]
            tool_digest as "toolDigest": Node<'static>,
            /// The media types that it takes.
            #[schemars(with = "Vec<String>")]
            input_modes as "inputModes": List<MediaType>,
            /// The media types that it returns.
            #[schemars(with = "Vec<String>")]
            output_modes as "outputModes": List<MediaType>,
            /// Its ceilings.
            limits: SkillLimits,
            /// The scopes that it needs.
            caller_scopes as "callerScopes": List<String>,
            /// A notice that it is going away.
            deprecation: String,
            /// Its last day.
            retires_on as "retiresOn": Expiry,
            /// What takes its place.
            replaced_by as "replacedBy": String,
        }
    }
}

record! {
    /// One skill's ceilings.
    pub struct SkillLimits as "limits" {
        optional {
            /// The largest request.
            max_input_bytes as "maxInputBytes": u64,
            /// How long a caller should wait.
            timeout_seconds as "timeoutSeconds": u64,
        }
    }
}

record! {
    /// The ceilings for each caller.
    pub struct AgentLimits as "limits" {
        optional {
            /// The most requests in an hour.
            requests_per_hour as "requestsPerHour": Ceiling,
        }
    }
}

record! {
    /// What is expected of callers, and what happens to their data.
    pub struct Authority as "authority" {
        optional {
            /// The sorts of request that are taken.
            accepts: List<String>,
            /// The scopes that every caller needs.
            caller_scopes as "callerScopes": List<String>,
            /// The classes of data that are taken.
            data_classes as "dataClasses": List<String>,
            /// How long content is kept, in words.
            retention: String,
            /// Where content may be processed and stored.
            regions: List<String>,
            /// Where the agent runs.
            hosted_in as "hostedIn": List<String>,
        }
    }
}

record! {
    /// Pointers to authored records. None is proof of work.
    pub struct Evidence as "evidence" {
        optional {
            /// The board, by id or URL.
            board: String,
            /// The topics, by id or URL.
            topics: List<String>,
            /// What the operator attests to, and what is only self-declared.
            attestation: String,
        }
    }
}

record! {
    /// The end of an agent's life.
    pub struct Lifecycle as "lifecycle" {
        optional {
            /// A notice that the agent is going away.
            deprecation: String,
            /// Its last day.
            retires_on as "retiresOn": Expiry,
            /// What takes its place.
            replaced_by as "replacedBy": String,
        }
    }
}
