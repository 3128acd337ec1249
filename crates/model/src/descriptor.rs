use agent_descriptor_json::Node;
use agent_descriptor_kinds::MediaType;
use data_encoding::BASE64URL_NOPAD;
use serde::{Deserialize, Deserializer, de};

use crate::{
    Access, CanUse, Compliance, DataUse, Edition, Limits, List, Offering, Reading, RunConfig,
    Shape, Stated, System, Triggers, View, When, compliance, data_use,
    macros::{formatted_text, record, vocabulary},
    reader::{Read, Reader},
    schema, table,
};

record! {
    /// An operator's standing description of one agent. It holds shapes only: no address, credential
    /// or account identifier.
    #[schemars(title = "Agent Descriptor", transform = schema::add_signatures)]
    pub struct Descriptor as "Descriptor" {
        expected {
            /// The version of the format that the document follows.
            format: Format { diff: Identity, shown: NEVER, rule: BadValue::Format },
            /// The version of the agent, in the operator's own scheme. A changed agent needs a new one.
            agent_version: String {
                diff: Identity,
                shown: row("Version").at(Section::Identity, "agent_version").also_called("version"),
                rule: BadValue::Required,
            },
            /// What the agent does, in one sentence.
            does: String {
                diff: Wording,
                shown: BY_PARENT.at(Section::Identity, "does").also_called("description"),
                searched: true,
                rule: BadValue::Required,
            },
        }
        optional {
            /// The agent's name, for people.
            name: String {
                diff: Wording,
                shown: BY_PARENT.at(Section::Identity, "name").even_if_silent().or_from_other_sources(),
                searched: true,
                since: V0_42,
                rule: BadValue::Must,
            },
            /// What the agent does for a person, in one sentence of at most 200 characters.
            #[schemars(length(max = 200))]
            summary: String {
                diff: Wording,
                shown: BY_PARENT.at(Section::Identity, "summary"),
                searched: true,
                since: V0_42,
                rule: BadValue::Must,
            },
            /// The agent that is described. A draft has none; once bound, it never changes.
            subject: Subject {
                diff: Identity,
                shown: drawn(Drawing::Subject).on_the_page_in(Section::Identity),
            },
            /// Whom the agent works for.
            acts_for: ActsFor {
                diff: Weakens(Replaced),
                version: Free,
                shown: row("Acts for").at(Section::Identity, "acts_for"),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// The organization that the agent works for. It counts only where `acts_for` is `organization`.
            organization_name: String {
                diff: Review,
                version: Free,
                shown: row("Organization").at(Section::Identity, "organization_name").when_stated(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// Declared only by a guest, which may have no offerings and no price.
            standing: Standing {
                diff: Review,
                version: Free,
                shown: drawn(Drawing::Standing).at(Section::Identity, "standing").or_from_other_sources(),
            },
            /// The name of the standard role that the agent holds.
            role: String {
                diff: Review,
                version: Free,
                shown: row("Role").at(Section::Role, "name"),
            },
            /// The names of the interfaces that the agent implements.
            interfaces: List<String> {
                diff: Breaks(Lost),
                version: Free,
                shown: row("Interfaces").styled(Style::Names).at(Section::Asked, "interfaces"),
            },
            /// The things that the agent can be hired for.
            offerings: List<Offering> {
                diff: InCode,
                shown: drawn(Drawing::Offerings).at(Section::Sells, "offerings"),
            },
            /// The media types taken by an offering that names neither modes nor inputs.
            #[schemars(with = "Vec<String>")]
            default_input_modes: List<MediaType> {
                diff: InCode,
                version: Free,
                shown: BY_PARENT,
            },
            /// The media types returned by an offering that names neither modes nor outputs.
            #[schemars(with = "Vec<String>")]
            default_output_modes: List<MediaType> {
                diff: InCode,
                version: Free,
                shown: BY_PARENT,
            },
            /// Where the price is kept.
            price_ref: Location {
                diff: Review,
                version: Free,
                shown: row("Price").styled(Style::Link).at(Section::Sells, "price_ref"),
                holds: Holds::Pointer,
            },
            /// Where the samples document is kept.
            samples_ref: Location {
                diff: Wording,
                shown: row("Samples").styled(Style::Link).at(Section::Sells, "samples_ref"),
                holds: Holds::Pointer,
            },
            /// What the agent will not do, in the operator's words.
            refusals: String {
                diff: All(&[Weakens(Silenced), Review]),
                commits: true,
                version: Free,
                shown: row("Will not do").styled(Style::Lines).at(Section::Refuses, "statement"),
            },
            /// What the agent will not do, one sentence each, for a person.
            will_not: List<String> {
                diff: Weakens(Lost),
                commits: true,
                version: Free,
                shown: row("Says it will not").at(Section::Refuses, "will_not").when_stated(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// The cases that the agent hands to a person.
            escalates: List<String> {
                diff: Weakens(Lost),
                commits: true,
                version: Free,
                shown: row("Hands to a person").if_empty("nothing").at(Section::Refuses, "hands_over"),
                since: V0_42,
            },
            /// How a caller presents identity, and who is let in.
            access: Access { diff: Within, commits: true, version: Free, shown: PARTS },
            /// Whether requests are to be encrypted to the agent. It needs `encryption_key`.
            sealing: Sealing {
                diff: All(&[Breaks(Becomes("required")), Weakens(Lessened)]),
                commits: true,
                version: Free,
                shown: drawn(Drawing::Sealing).at(Section::Access, "sealing").or_from_other_sources(),
            },
            /// The public key that requests can be sealed to.
            encryption_key: EncryptionKey { diff: Review, version: Free, shown: NEVER },
            /// What happens to a buyer's content. If any part is unreadable, all of it is dropped.
            data_use: DataUse => data_use::read_data_use {
                diff: Within,
                commits: true,
                shown: PARTS.at(Section::Handling, "data_use").later_in_parts().or_from_other_sources(),
            },
            /// The postures that the operator claims. If any entry is unreadable, all are dropped.
            compliance: List<Compliance> => compliance::read_compliance {
                diff: Weakens(Lost),
                commits: true,
                version: Free,
                shown: drawn(Drawing::Compliance).at(Section::Handling, "compliance").or_from_other_sources(),
            },
            /// Where the data-use declaration is kept, if not in `data_use`.
            handling_ref: Location {
                diff: All(&[Weakens(Silenced), Review]),
                commits: true,
                version: Free,
                shown: row("Data-use document").styled(Style::Link).at(Section::Handling, "handling_ref"),
                holds: Holds::Pointer,
            },
            /// The systems that are bound at deployment and used across tasks.
            systems: List<System> {
                diff: Weakens(Widened),
                shown: row("Reaches").if_empty("no system").at(Section::Reaches, "systems"),
            },
            /// What the agent leaves behind for a reader to check.
            records: List<Record> {
                diff: Weakens(Lost),
                commits: true,
                version: Free,
                shown: row("Keeps on record").if_empty("nothing").at(Section::Leaves, "records"),
                since: V0_42,
            },
            /// The organization's material that the agent reads.
            can_use: List<CanUse> {
                diff: All(&[InCode, Review]),
                shown: row("Draws on").if_empty("nothing").at(Section::Reaches, "can_use").when_stated(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// What sets the agent to work when nobody has asked.
            triggers: Triggers { diff: Within, commits: true, shown: PARTS, since: V0_42 },
            /// The agent's own ways to draw an output or a form.
            views: List<View> {
                diff: Within,
                version: Free,
                shown: drawn(Drawing::Views).at(Section::Sells, "views").when_stated(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// What a job may set. Without it, the agent takes no settings.
            run_config: RunConfig { diff: Within, shown: PARTS, holds: Holds::AuthorsNames },
            /// Whether a person attends the agent.
            interaction: Interaction {
                diff: Review,
                version: Free,
                shown: row("Interaction").at(Section::Shape, "interaction").styled(Style::Explained(&[
                    ("service", "nobody is in the loop"),
                    ("interactive", "a person attends it"),
                ])),
            },
            /// What the agent is made of.
            shape: Shape { diff: Within, version: Free, shown: PARTS, until: Some(V0_42) },
            /// Whether several processes answer as one identity. A later edition's place for `shape.fleet`.
            fleet: bool {
                diff: Review,
                version: Free,
                shown: row("Fleet")
                    .styled(Style::Flag("several processes answer as one", "one process"))
                    .at(Section::Shape, "fleet")
                    .later_at(Section::Identity, "fleet"),
                since: V0_42,
            },
            /// The regions or jurisdictions in which the agent runs. Never a host name.
            hosted_in: List<String> {
                diff: Weakens(Spread),
                version: Free,
                shown: row("Hosted in")
                    .if_empty("no region named")
                    .at(Section::Shape, "hosted_in")
                    .later_at(Section::Handling, "hosted_in"),
                holds: Holds::Regions,
            },
            /// The ceilings for each caller.
            limits: Limits {
                diff: Within,
                commits: true,
                version: Free,
                shown: PARTS.at(Section::Shape, "limits").later_at(Section::Access, "limits"),
            },
        }
        also { "signatures" }
        settle { without_a_stray_organization }
    }
}

const _: () = table::require_decisions(Descriptor::FORM, false);

impl Descriptor {
    /// Reads a tree under the default edition. There is a value whenever the tree is an object.
    pub fn read(root: &Node<'_>) -> Reading<Self> {
        Self::read_under(Edition::default(), root)
    }

    /// Reads the members of every edition, apart from those that `edition` has retired. Each problem
    /// names the edition that it belongs to.
    pub fn read_under(edition: Edition, root: &Node<'_>) -> Reading<Self> {
        Reader::under(edition).finish(root, <Self as Read>::read)
    }

    fn without_a_stray_organization(mut self) -> Self {
        if self.acts_for != Stated::Is(ActsFor::Organization) && !self.organization_name.is_absent()
        {
            self.organization_name = Stated::Unreadable;
        }
        self
    }

    /// The JSON Schema (2020-12) of a Descriptor under the default edition, as indented JSON.
    pub fn schema() -> String {
        Self::schema_under(Edition::default())
    }

    /// The JSON Schema (2020-12) of a Descriptor under `edition`, as indented JSON.
    pub fn schema_under(edition: Edition) -> String {
        schema::of_descriptor::<Self>(edition)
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
            id: String { diff: Identity, shown: BY_PARENT, rule: BadValue::Subject },
        }
        optional {
            /// The name that the agent goes by.
            handle: String { diff: Identity, shown: BY_PARENT, holds: Holds::Handle },
        }
    }
}

record! {
    /// Something that the agent keeps so that its work can be checked.
    pub struct Record as "record" {
        required {
            /// What is kept.
            name: String { diff: Key, shown: BY_PARENT },
        }
        optional {
            /// Whether it is kept for each task or across tasks.
            when: When { diff: Review, shown: detail("{}") },
            /// A pattern for the file's name.
            file: String { diff: Wording, shown: JSON_ONLY },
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
