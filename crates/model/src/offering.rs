use agent_descriptor_json::{Digest, Node};
use agent_descriptor_kinds::{Kind, MediaType};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

use crate::{
    Authority, DecidedBy, Delivers, Effects, Example, Fault, Focus, Giver, How, JobCeilings, List,
    Need, Permission, Presentation, Reporting, Revisions, Run, Scope, Starter, Stated,
    SystemAccess, Trial, ValueSchema, WorksAs, Workspace, list,
    macros::{formatted_text, record, vocabulary},
    people,
    reader::{Read, Reader},
    reporting, scope, spelling, trial,
};

record! {
    /// One thing that the agent can be hired for.
    pub struct Offering as "offering" {
        required {
            /// What a request calls this offering. Unique among the offerings.
            id: String {
                diff: Key,
                shown: row("Id").styled(Style::Code),
                searched: true,
                rule: BadValue::OfferingName,
            },
            /// The offering's name, for people.
            name: String {
                diff: Wording,
                shown: BY_PARENT,
                searched: true,
                rule: BadValue::OfferingName,
            },
        }
        optional {
            /// What the offering does, in one sentence. `description` is read in its place.
            does or "description": String {
                diff: Wording,
                shown: BY_PARENT.even_if_silent().unless_open_ended(),
                searched: true,
            },
            /// What a task takes. An empty list says that it takes nothing.
            inputs: List<Input> { diff: InCode, shown: drawn(Drawing::Inputs) },
            /// What a task returns.
            outputs: List<Output> { diff: InCode, shown: drawn(Drawing::Outputs) },
            /// A JSON Schema for the object that holds all the inputs by name. It says what no single
            /// input's schema can, such as "either `id` or `title`". This toolkit's own member.
            json_schema: ValueSchema {
                diff: InCode,
                shown: row("Inputs together").when_stated(),
                rule: BadValue::Schema,
                holds: Holds::AuthorsNames,
            },
            /// What a task does to the things that it works on. This toolkit's own member.
            effects: Effects { diff: Within, commits: true, shown: row("Effects").when_stated() },
            /// The SHA-256 of the MCP tool that this offering describes: of its RFC 8785 form as it is
            /// listed, without `_meta`. This toolkit's own member.
            #[schemars(with = "String", pattern("^(sha256:)?[0-9a-f]{64}$"))]
            tool_digest: Digest { diff: Wording, shown: JSON_ONLY },
            /// The stages of the work. They cannot be ordered on their own.
            steps: List<Step> {
                diff: Within,
                version: Inside,
                shown: row("How it works").if_empty("no steps"),
            },
            /// What must be in hand before work can start.
            needs: List<Need> {
                diff: All(&[InCode, Review]),
                commits: true,
                version: Free,
                shown: drawn(Drawing::Needs),
            },
            /// What the caller gets, and how.
            delivers: Delivers { diff: Within, version: Free, shown: drawn(Drawing::Delivers) },
            /// How much the agent reports while it works.
            reporting: Reporting => reporting::read_reporting {
                diff: InCode,
                commits: true,
                version: Free,
                shown: drawn(Drawing::Reporting),
            },
            /// What a change to delivered work costs. Without it, revisions are refused.
            revisions: Revisions {
                diff: Breaks(Silenced),
                commits: true,
                version: Free,
                shown: drawn(Drawing::Revisions),
            },
            /// The media types taken, where the inputs' kinds do not say it.
            #[schemars(with = "Vec<String>")]
            input_modes: List<MediaType> {
                diff: InCode,
                version: Free,
                shown: drawn(Drawing::InputModes).when_stated(),
            },
            /// The media types returned, where the outputs' kinds do not say it.
            #[schemars(with = "Vec<String>")]
            output_modes: List<MediaType> {
                diff: InCode,
                version: Free,
                shown: drawn(Drawing::OutputModes).when_stated(),
            },
            /// Words to find the offering by.
            tags: List<String> { diff: Wording, shown: JSON_ONLY, searched: true },
            /// Requests in words that the offering would take.
            examples: List<String> {
                diff: Wording,
                shown: row("Ask it").when_stated().unless_open_ended(),
                searched: true,
                since: V0_42,
            },
            /// How widely the offering applies, as written. Readers go by `effective_scope`.
            #[schemars(with = "Scope", description = "How widely the offering applies.")]
            scope: String => scope::read_scope {
                diff: InCode,
                commits: true,
                shown: drawn(Drawing::Scope),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// The field of work, for `open-with-focus`.
            focus: Focus {
                diff: All(&[Breaks(Replaced), Review]),
                commits: true,
                shown: row("Focus").when_stated().unless_open_ended(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// The name of the standard role that the offering fills.
            role: String {
                diff: Review,
                version: Free,
                shown: row("Role").when_stated().unless_open_ended(),
                since: V0_42,
            },
            /// What the offering works in. A request may bring no other resource.
            workspace: List<Workspace> {
                diff: InCode,
                commits: true,
                shown: drawn(Drawing::Workspace).bounds_an_open_scope(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// All that the offering may do on the way. One unknown word voids the list.
            authority: List<Authority> => list::read_every_entry {
                diff: All(&[Breaks(Lost), Breaks(Gains("spends-money")), Weakens(Widened), Review]),
                commits: true,
                shown: row("Authority")
                    .styled(Style::OneLine)
                    .if_empty("none: it only takes inputs and returns outputs")
                    .bounds_an_open_scope(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// What holds the offering to its authority.
            authority_decided_by: DecidedBy {
                diff: Weakens(Ceases("rule")),
                commits: true,
                shown: row("Held to it by").bounds_an_open_scope().styled(Style::Explained(&[
                    ("rule", "code, on the operator's word"),
                    ("model", "the model's own judgment"),
                ])),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// The most that one job may take.
            ceilings: JobCeilings {
                diff: Within,
                commits: true,
                version: Inside,
                shown: drawn(Drawing::Ceilings).bounds_an_open_scope(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// The permissions that a caller can be given.
            scopes: List<Permission> {
                diff: All(&[Breaks(Lost), Review]),
                commits: true,
                version: Free,
                shown: row("Permissions").when_stated(),
                since: V0_42,
            },
            /// Who starts the offering.
            started_by: List<Starter> => list::read_every_entry {
                diff: InCode,
                commits: true,
                version: Free,
                shown: row("Started by").styled(Style::OneLine).when_stated(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// How the offering is used once it is started.
            works_as: WorksAs {
                diff: Review,
                version: Free,
                shown: row("Works as").when_stated(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// A whole request that works. An offering that a person starts must have one.
            example: Example {
                diff: Wording,
                shown: drawn(Drawing::Example).when_stated(),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// A free, smaller run. Without it, there is none.
            trial: Trial => trial::read_trial {
                diff: InCode,
                commits: true,
                shown: drawn(Drawing::Trial),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// How the work gets done.
            how: How {
                diff: Within,
                commits: true,
                shown: row("Done by").when_stated(),
                since: V0_42,
            },
            /// The command that a host runs. It needs a `how` whose `control` is `script`.
            run: Run {
                diff: Review,
                commits: true,
                shown: NEVER,
                since: V0_42,
                rule: BadValue::Must,
            },
        }
    }
}

impl Offering {
    /// The scope that a reader must take the offering to have.
    ///
    /// Silence is `task-specific`. What cannot be understood is `open-ended`: an unknown scope, an
    /// unknown focus, or `open-with-focus` without one.
    pub fn effective_scope(&self) -> Scope {
        let declared = match &self.scope {
            Stated::Absent => Some(Scope::TaskSpecific),
            stated => stated.text().and_then(Scope::from_word),
        };
        match declared {
            _ if self.focus.is_unreadable() => Scope::OpenEnded,
            Some(Scope::OpenWithFocus) if self.focus.is_absent() => Scope::OpenEnded,
            declared => declared.unwrap_or(Scope::OpenEnded),
        }
    }

    /// Whether `authority` is readable and has this word.
    pub fn has_authority(&self, authority: Authority) -> bool {
        self.authority.readable().any(|word| *word == authority)
    }
}

record! {
    /// Something that is furnished or named for each task.
    pub struct Input as "input" {
        required {
            /// The input's name. Unique within its list.
            name: String { diff: Key, shown: BY_PARENT, rule: BadValue::InputOutputName },
            /// A media type for a file, or `text`, `identifier`, `url` or `document`.
            #[schemars(schema_with = "kind_schema")]
            kind: Kind { diff: InCode, shown: BY_PARENT, rule: BadValue::Kind },
        }
        optional {
            /// Whether every task must have it. A member of a `one_of` group must not be required.
            required: bool { diff: InCode, shown: BY_PARENT },
            /// True when the agent reaches the input instead of being sent it.
            external: bool { diff: InCode, commits: true, shown: BY_PARENT },
            /// The ways in which the operator accepts a grant of this input.
            #[schemars(schema_with = "via_schema")]
            via: List<Mechanism> => read_via { diff: InCode, commits: true, shown: BY_PARENT },
            /// The name of a group of inputs, of which at least one must arrive.
            one_of: String { diff: InCode, shown: BY_PARENT },
            /// The largest size taken, in bytes. A caller that has more sends nothing.
            max_bytes: u64 { diff: InCode, shown: BY_PARENT },
            /// The parts of a run context that the agent reads.
            fields: List<String> { diff: Review, shown: BY_PARENT },
            /// The only media types taken, where the kind is `document`.
            #[schemars(with = "Vec<String>", length(min = 1))]
            accepts: List<MediaType> => people::read_at_least_one {
                diff: InCode,
                shown: detail("only {}"),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// What the agent does with an external input.
            access: SystemAccess {
                diff: Weakens(Widened),
                commits: true,
                shown: detail("access: {}"),
                since: V0_42,
            },
            /// What the caller hands over for an external input.
            grant: Grant {
                diff: All(&[Breaks(Replaced), Review]),
                commits: true,
                shown: detail("grant: {}"),
                since: V0_42,
            },
            /// The product that holds an external input.
            provider: Provider {
                diff: All(&[Breaks(Replaced), Review]),
                shown: detail("at {}"),
                since: V0_42,
            },
            /// Who supplies it.
            given_by: Giver {
                diff: Review,
                version: Free,
                shown: detail("given by: {}"),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// The picker that suits it.
            presentation: Presentation {
                diff: Wording,
                shown: detail("shown as {}"),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// What it is, in one sentence for a person.
            about: String { diff: Wording, shown: detail("{}"), since: V0_42, rule: BadValue::Must },
            /// A JSON Schema (2020-12) for its value. It stands alone, and holds no address. This
            /// toolkit's own member.
            json_schema: ValueSchema {
                diff: InCode,
                shown: detail("{}"),
                rule: BadValue::Schema,
                holds: Holds::AuthorsNames,
            },
        }
        settle { without_members_that_do_not_apply }
    }
}

vocabulary! {
    /// What a caller hands over so that the agent can reach an input.
    pub enum Grant {
        /// A seat for the agent's own identity.
        Identity = "identity",
        /// A key of the caller's.
        Key = "key",
    }
}

impl Grant {
    /// The word of `via` that means the same.
    pub fn mechanism(self) -> &'static str {
        match self {
            Self::Identity => "seat",
            Self::Key => "api_token",
        }
    }
}

formatted_text! {
    /// The name of a product.
    pub struct Provider {
        expected: "lower-case letters, digits and hyphens",
        pattern: "^[a-z0-9-]+$",
        valid: |text| {
            !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        },
    }
}

impl Input {
    fn without_members_that_do_not_apply(mut self) -> Self {
        if !self.external.is_true() {
            (self.access, self.grant, self.provider) = Default::default();
        }
        if let Some(grant) = self.grant.get().filter(|_| !self.via.is_absent())
            && self.via.readable().all(|via| via.as_ref() != grant.mechanism())
        {
            self.grant = Stated::Unreadable;
        }
        if self.kind != Kind::Document {
            self.accepts = Stated::Absent;
        }
        self
    }

    /// Whether `accepts` lets this media type through. A list that cannot be read lets none.
    pub fn lists(&self, media_type: &MediaType) -> bool {
        self.accepts.is_absent()
            || self.accepts.readable().any(|listed| media_type.is_covered_by(listed))
    }

    /// Whether the caller grants access to the input instead of sending it.
    pub fn is_grant(&self) -> bool {
        self.external.is_true() || !self.via.is_absent()
    }
}

record! {
    /// Something that a task returns.
    pub struct Output as "output" {
        required {
            /// The output's name. Unique within its list.
            name: String { diff: Key, shown: BY_PARENT, rule: BadValue::InputOutputName },
            /// A media type for a file, or `text`, `identifier`, `url` or `document`.
            #[schemars(schema_with = "kind_schema")]
            kind: Kind { diff: InCode, shown: BY_PARENT, rule: BadValue::Kind },
        }
        optional {
            /// Whether each task produces it, or it is kept up across tasks.
            when: When { diff: InCode, shown: BY_PARENT },
            /// True when it is the agent's working out rather than the deliverable.
            working: bool { diff: Wording, version: Fixed, shown: BY_PARENT },
            /// The viewer that suits it.
            presentation: Presentation {
                diff: Wording,
                shown: detail("shown as {}"),
                since: V0_42,
                rule: BadValue::Must,
            },
            /// What it is, in one sentence for a person.
            about: String { diff: Wording, shown: detail("{}"), since: V0_42, rule: BadValue::Must },
            /// A JSON Schema (2020-12) for its value. It stands alone, and holds no address. This
            /// toolkit's own member.
            json_schema: ValueSchema {
                diff: InCode,
                shown: detail("{}"),
                rule: BadValue::Schema,
                holds: Holds::AuthorsNames,
            },
        }
    }
}

record! {
    /// One stage of an offering's work.
    pub struct Step as "step" {
        required {
            /// What a revision's price calls this step.
            id: String { diff: Key, shown: JSON_ONLY },
        }
        expected {
            /// The step's name, for people.
            name: String { diff: Wording, shown: BY_PARENT },
        }
        optional {
            /// What the step does.
            does: String { diff: Wording, shown: detail("{}") },
            /// What the step takes.
            inputs: List<Input> { diff: Wording, shown: JSON_ONLY },
            /// What the step produces.
            outputs: List<Output> { diff: Wording, shown: JSON_ONLY },
            /// How the step gets done.
            how: How { diff: Within, shown: detail("{}"), since: V0_42 },
        }
    }
}

vocabulary! {
    /// When something is produced.
    pub enum When {
        /// Each task produces one.
        PerTask = "per_task",
        /// One is kept up across tasks.
        Standing = "standing",
    }
}

/// A way to make a grant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(extend("examples" = Mechanism::WORDS))]
pub struct Mechanism(String);

impl Mechanism {
    /// The mechanisms that Agent SoW defines. Any other is kept as written.
    pub const WORDS: &'static [&'static str] =
        &["link", "mcp", "api_token", "oauth", "seat", "proxy"];

    /// The mechanism with this name.
    pub fn new(word: impl Into<String>) -> Self {
        Self(word.into())
    }
}

impl AsRef<str> for Mechanism {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl Read for Mechanism {
    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        let word = reader.text(node)?;
        if !Self::WORDS.contains(&word) {
            let nearest = spelling::meant(word, Self::WORDS);
            reader.report(node.span(), Fault::Unfamiliar { words: Self::WORDS, nearest });
        }
        Some(Self::new(word))
    }
}

fn read_via(node: &Node<'_>, reader: &mut Reader) -> Option<List<Mechanism>> {
    match node.as_array() {
        None => Mechanism::read(node, reader).map(|only| List::from_iter([only])),
        Some([]) => reader.refuse(node, Fault::Invalid { expected: "one mechanism or more" }),
        Some(_) => List::read(node, reader),
    }
}

fn via_schema(generator: &mut SchemaGenerator) -> Schema {
    let one = generator.subschema_for::<Mechanism>();
    json_schema!({ "anyOf": [one, { "type": "array", "items": one, "minItems": 1 }] })
}

fn kind_schema(_: &mut SchemaGenerator) -> Schema {
    let name = "[A-Za-z0-9][A-Za-z0-9!#$&^_.+-]{0,126}";
    json_schema!({
        "type": "string",
        "anyOf": [
            { "enum": ["text", "identifier", "url", "document"] },
            {
                "pattern": format!("^{name}/{name}( *;.+)?$"),
                "examples": ["application/pdf", "application/json", "text/markdown"],
            },
        ],
    })
}
