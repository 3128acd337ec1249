use agent_descriptor_json::Node;
use agent_descriptor_kinds::MediaType;
use data_encoding::BASE64URL_NOPAD;
use serde::{Deserialize, Deserializer, de};

use crate::{
    Access, Compliance, DataUse, Limits, List, Offering, Reading, RunConfig, Shape, Stated, System,
    When, compliance, data_use,
    macros::{formatted_text, record, vocabulary},
    reader::read_leniently,
    schema,
};

record! {
    /// An operator's standing description of one agent. It holds shapes only: no address, credential
    /// or account identifier.
    #[schemars(title = "Agent Descriptor", transform = schema::add_signatures)]
    pub struct Descriptor as "Descriptor" {
        expected {
            /// The version of the format that the document follows.
            format: Format,
            /// The version of the agent, in the operator's own scheme. A changed agent needs a new one.
            agent_version: String,
            /// What the agent does, in one sentence.
            does: String,
        }
        optional {
            /// The agent that is described. A draft has none; once bound, it never changes.
            subject: Subject,
            /// The things that the agent can be hired for.
            offerings: List<Offering>,
            /// Whether a person attends the agent.
            interaction: Interaction,
            /// What the agent will not do, in the operator's words.
            refusals: String,
            /// The name of the standard role that the agent holds.
            role: String,
            /// The names of the interfaces that the agent implements.
            interfaces: List<String>,
            /// What the agent is made of.
            shape: Shape,
            /// The regions or jurisdictions in which the agent runs. Never a host name.
            hosted_in: List<String>,
            /// The systems that are bound at deployment and used across tasks.
            systems: List<System>,
            /// The ceilings for each caller.
            limits: Limits,
            /// Where the data-use declaration is kept, if not in `data_use`.
            handling_ref: Location,
            /// Where the price is kept.
            price_ref: Location,
            /// Where the samples document is kept.
            samples_ref: Location,
            /// What a job may set. Without it, the agent takes no settings.
            run_config: RunConfig,
            /// Declared only by a guest, which may have no offerings and no price.
            standing: Standing,
            /// The media types taken by an offering that names neither modes nor inputs.
            #[schemars(with = "Vec<String>")]
            default_input_modes: List<MediaType>,
            /// The media types returned by an offering that names neither modes nor outputs.
            #[schemars(with = "Vec<String>")]
            default_output_modes: List<MediaType>,
            /// Whether requests are to be encrypted to the agent. It needs `encryption_key`.
            sealing: Sealing,
            /// The public key that requests can be sealed to.
            encryption_key: EncryptionKey,
            /// What happens to a buyer's content. If any part is unreadable, all of it is dropped.
            data_use: DataUse => data_use::read_data_use,
            /// The postures that the operator claims. If any entry is unreadable, all are dropped.
            compliance: List<Compliance> => compliance::read_compliance,
            /// How a caller presents identity, and who is let in.
            access: Access,
        }
        later {
            /// The agent's name, for people. From a later edition.
            name: String,
            /// Whom the agent works for. From a later edition.
            acts_for: ActsFor,
            /// The organization that the agent works for. From a later edition.
            organization_name: String,
            /// What the agent leaves behind for a reader to check. From a later edition.
            records: List<Record>,
            /// The cases that the agent hands to a person. From a later edition.
            escalates: List<String>,
            /// Whether several processes answer as one identity. A later edition's place for `shape.fleet`.
            fleet: bool,
        }
        also { "signatures" }
    }
}

impl Descriptor {
    /// Reads a tree. There is a value whenever the tree is an object.
    pub fn read(root: &Node<'_>) -> Reading<Self> {
        read_leniently(root)
    }

    /// The JSON Schema (2020-12) of a Descriptor, as indented JSON.
    pub fn schema() -> String {
        schema::schema_of::<Self>()
    }

    /// The offering with this id, and its index in `offerings`.
    pub fn offering(&self, id: &str) -> Option<(usize, &Offering)> {
        self.offerings.indexed().find(|(_, offering)| offering.id == id)
    }
}

/// Reads by the doctrine, as [`Descriptor::read`] does, and discards the problems.
impl<'de> Deserialize<'de> for Descriptor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let root = Node::deserialize(deserializer)?;
        Self::read(&root).value.ok_or_else(|| de::Error::custom("a Descriptor is a JSON object"))
    }
}

record! {
    /// The identity of the agent that a bound Descriptor describes.
    pub struct Subject as "subject" {
        required {
            /// The agent's public key: a user nkey, 56 characters that start with `U`.
            id: String,
        }
        optional {
            /// The name that the agent goes by.
            handle: String,
        }
    }
}

record! {
    /// Something that the agent keeps so that its work can be checked.
    pub struct Record as "record" {
        required {
            /// What is kept.
            name: String,
        }
        optional {
            /// Whether it is kept for each task or across tasks.
            when: When,
            /// A pattern for the file's name.
            file: String,
        }
    }
}

vocabulary! {
    /// The versions of the format.
    pub enum Format {
        /// The only version so far.
        V1 = "agent-descriptor-v1",
    }
}

vocabulary! {
    /// Whether a person attends the agent.
    pub enum Interaction {
        /// Nobody is in the loop, so sending disturbs nobody.
        Service = "service",
        /// A person is in a live session, and sending may interrupt them.
        Interactive = "interactive",
    }
}

vocabulary! {
    /// The terms on which an agent exists.
    pub enum Standing {
        /// A platform runs the agent on trial terms. It buys and never sells.
        Guest = "guest",
    }
}

vocabulary! {
    /// Whether requests are to be encrypted to the agent.
    pub enum Sealing {
        /// Senders should seal when they can. The agent reads both forms.
        Preferred = "preferred",
        /// The agent refuses a request that is not sealed.
        Required = "required",
    }
}

vocabulary! {
    /// Whom an agent works for.
    pub enum ActsFor {
        /// One person.
        Person = "person",
        /// One organization.
        Organization = "organization",
        /// Whoever hires it.
        Anyone = "anyone",
    }
}

formatted_text! {
    /// The URL of a document that is kept elsewhere.
    pub struct Location {
        expected: "an absolute URL",
        pattern: "^[A-Za-z][A-Za-z0-9+.-]*://.",
        valid: |text| {
            text.split_once("://").is_some_and(|(scheme, rest)| {
                scheme.starts_with(|first: char| first.is_ascii_alphabetic())
                    && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+.-".contains(&byte))
                    && !rest.is_empty()
                    && !rest.contains(char::is_whitespace)
            })
        },
    }
}

formatted_text! {
    /// A raw X25519 public key.
    pub struct EncryptionKey {
        expected: "32 bytes in unpadded base64url",
        pattern: "^[A-Za-z0-9_-]{43}$",
        valid: |text| BASE64URL_NOPAD.decode(text.as_bytes()).is_ok_and(|key| key.len() == 32),
    }
}
