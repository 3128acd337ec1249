//! The members of a registration manifest.

use agent_descriptor_checker::{__private::has_binding, json::Node, kinds::MediaType};
use agent_descriptor_model::{
    __private::{
        read_compliance, read_data_use, read_leniently, read_reporting, record, schema_of,
    },
    Access, Compliance, DataUse, Delivers, EncryptionKey, Interaction, List, Need, Reporting,
    Sealing, Standing, Stated,
};

use crate::pointer::DescriptorPointer;

pub(crate) fn schema() -> String {
    schema_of::<Registration>()
}

impl Registration {
    /// All that a consumer may take from a manifest.
    pub(crate) fn of(root: &Node<'_>) -> Option<Self> {
        let mut manifest: Self = read_leniently(root).value?;
        // An access block that carries a binding is dropped whole (6.9).
        if root.get("public").and_then(|public| public.get("access")).is_some_and(has_binding) {
            manifest.public = Stated::Unreadable;
        }
        Some(manifest)
    }
}

record! {
    /// What an agent registers on a mesh. Only the members that a Descriptor bears on are described.
    #[schemars(title = "Registration manifest")]
    pub(crate) struct Registration as "registration manifest" {
        expected {
            /// The agent's public key.
            id: String,
            /// The agent's name.
            name: String,
            /// What the agent does.
            description: String,
            /// The agent's version, as a semantic version.
            version: String,
            /// The agent's inbox on the mesh.
            endpoint: String,
        }
        optional {
            /// The version of Agent Messaging. A registry requires it.
            protocol_version: String,
            /// What the agent's node issued. A registry requires it.
            #[schemars(with = "serde_json::Value")]
            node: Node<'static>,
            /// The agent's capabilities on the mesh.
            #[schemars(with = "Vec<serde_json::Value>")]
            capabilities: List<Node<'static>>,
            /// Who may find the agent. Without it, a first registration is private.
            visibility: String,
            /// Who answers for the agent.
            provider: Provider,
            /// The Descriptor that this is derived from. Its digest is bare hex.
            descriptor: DescriptorPointer,
            /// Whether a person attends the agent.
            interaction: Interaction,
            /// The harness that runs the agent.
            harness: String,
            /// The AI model that it uses.
            model: String,
            /// Present for a guest.
            standing: Standing,
            /// What the agent can be hired for. Older manifests say `skills`.
            offerings or "skills": List<RegisteredOffering>,
            /// The media types taken by an offering that names none.
            #[schemars(with = "Vec<String>")]
            default_input_modes: List<MediaType>,
            /// The media types returned by an offering that names none.
            #[schemars(with = "Vec<String>")]
            default_output_modes: List<MediaType>,
            /// Whether requests are to be encrypted to the agent.
            sealing: Sealing,
            /// The key that requests can be sealed to. It needs `trust`.
            encryption_key: EncryptionKey,
            /// What happens to a buyer's content.
            data_use: DataUse => read_data_use,
            /// The postures that the operator claims.
            compliance: List<Compliance> => read_compliance,
            /// What strangers may read before admission.
            public: Public,
            /// The agent's claim to its keys.
            trust: Trust,
        }
    }
}

record! {
    /// Who answers for the agent.
    pub(crate) struct Provider as "provider" {
        optional {
            /// Their name.
            name: String,
            /// Their site.
            url: String,
        }
    }
}

record! {
    /// One offering, as a registry lists it.
    pub(crate) struct RegisteredOffering as "offering" {
        required {
            /// The offering's id.
            id: String,
        }
        expected {
            /// Its name.
            name: String,
            /// What it does.
            description: String,
        }
        optional {
            /// Words to find it by.
            tags: List<String>,
            /// The media types that it takes.
            #[schemars(with = "Vec<String>")]
            input_modes: List<MediaType>,
            /// The media types that it returns.
            #[schemars(with = "Vec<String>")]
            output_modes: List<MediaType>,
            /// What must be in hand before work can start.
            needs: List<Need>,
            /// What the caller gets.
            delivers: Delivers,
            /// How much the agent reports while it works.
            reporting: Reporting => read_reporting,
        }
    }
}

record! {
    /// What strangers may read before admission.
    pub(crate) struct Public as "public section" {
        optional {
            /// How callers identify themselves, and who is admitted.
            access: Access,
        }
    }
}

record! {
    /// A signature that ties the encryption key to the agent's own.
    pub(crate) struct Trust as "key claim" {
        optional {
            /// When it was made.
            issued_at: String,
            /// The signature, in unpadded base64url.
            signature: String,
        }
    }
}
