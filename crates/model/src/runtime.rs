//! What the agent is made of, what it reaches and how much it takes on (6.2, extensions).

use std::{borrow::Cow, fmt};

use agent_descriptor_json::{Node, Number};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer, ser::SerializeStruct};

use crate::{
    Stated,
    macros::{record, vocabulary},
    reader::{Read, Reader},
    table::Form,
};

record! {
    /// What the agent is made of, on the operator's word.
    pub struct Shape as "shape" {
        optional {
            /// The harness or framework that runs the agent.
            harness: String { diff: Review, shown: row("Harness").at(Section::Shape, "harness") },
            /// The AI model that it uses.
            model: String { diff: Review, shown: row("Model").at(Section::Shape, "model") },
            /// Who decides the steps of the work.
            steps: StepChoice { diff: Review, shown: row("Steps").at(Section::Shape, "steps") },
            /// Whether it remembers earlier tasks.
            memory: Memory {
                diff: All(&[Weakens(Becomes("keeps")), Review]),
                commits: true,
                shown: row("Memory").at(Section::Shape, "memory"),
            },
            /// Whether its tools are settled before it runs.
            tools_runtime: ToolsRuntime {
                diff: Review,
                shown: row("Tools").at(Section::Shape, "tools_runtime"),
            },
            /// True when several processes answer as one identity.
            fleet: bool {
                diff: Review,
                shown: row("Fleet")
                    .styled(Style::Flag("several processes answer as one", "one process"))
                    .at(Section::Shape, "fleet"),
            },
            /// How it is built.
            kind: AgentKind { diff: Review, shown: row("Built as").at(Section::Shape, "kind") },
        }
    }
}

vocabulary! {
    /// Who decides the steps of the work.
    pub enum StepChoice {
        /// The author did.
        Fixed = "fixed",
        /// The agent does, as it goes.
        Chosen = "chosen",
    }
}

vocabulary! {
    /// Whether an agent remembers earlier tasks.
    pub enum Memory {
        /// It does.
        Keeps = "keeps",
        /// Each task starts from nothing.
        StartsClean = "starts_clean",
    }
}

vocabulary! {
    /// Whether an agent's tools are settled before it runs.
    pub enum ToolsRuntime {
        /// They are.
        Fixed = "fixed",
        /// It finds tools as it goes.
        Discovered = "discovered",
    }
}

vocabulary! {
    /// How an agent is built.
    pub enum AgentKind {
        /// A harness as it comes.
        BareHarness = "bare-harness",
        /// A harness with a plugin.
        PluginOnHarness = "plugin-on-harness",
        /// Code written for the mesh.
        MeshCoded = "mesh-coded",
        /// Another party's framework.
        ThirdPartyFramework = "third-party-framework",
    }
}

record! {
    /// A system that is bound once, at deployment, and used across tasks.
    pub struct System as "system" {
        required {
            /// The system's name, never its address. `role` is an old name for this member.
            name or "role": String { diff: Key, shown: BY_PARENT },
        }
        optional {
            /// What the agent may do there.
            access: SystemAccess {
                diff: InCode,
                commits: true,
                shown: detail("access: {}").even_if_silent(),
            },
            /// What the access is for.
            needs: String { diff: Wording, shown: detail("{}") },
            /// True when a caller's material goes there.
            leaves: bool {
                diff: Weakens(Admitted),
                commits: true,
                shown: detail("{}")
                    .styled(Style::Flag("a caller's material goes there", "no caller's material goes there")),
                since: V0_42,
            },
        }
    }
}

vocabulary! {
    /// Levels of access to a system, least first.
    pub enum SystemAccess {
        /// The agent looks.
        Read = "read",
        /// The agent changes data.
        Write = "write",
        /// The agent sets actions off.
        Trigger = "trigger",
    }
}

record! {
    /// The ceilings for each caller.
    pub struct Limits as "limits" {
        optional {
            /// The most requests in an hour.
            requests_per_hour: Ceiling { diff: Breaks(Lowered), shown: row("Requests per hour") },
            /// The most that is spent on models in a day.
            model_budget_per_day: Ceiling { diff: Review, shown: row("Model budget per day") },
            /// What happens beyond the ceilings.
            past_them: String { diff: Wording, shown: row("Past the limits") },
        }
    }
}

vocabulary! {
    /// What holds an agent to a limit.
    pub enum DecidedBy {
        /// Code that the model cannot talk its way past.
        Rule = "rule",
        /// The model's own judgment.
        Model = "model",
    }
}

/// A ceiling: a number, or `{most, decided_by}`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ceiling {
    /// The highest value allowed.
    pub most: Number<'static>,
    /// What holds the agent to it: a word of [`DecidedBy`].
    pub decided_by: Stated<String>,
}

impl From<u64> for Ceiling {
    fn from(most: u64) -> Self {
        Self { most: most.into(), decided_by: Stated::Absent }
    }
}

impl fmt::Display for Ceiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.most.fmt(f)
    }
}

fn read_most(node: &Node<'_>, reader: &mut Reader) -> Option<Number<'static>> {
    let number = Number::read(node, reader)?;
    reader.valid(node, (number.as_f64() >= 0.0).then_some(number), "zero or more")
}

record! {
    /// A ceiling in its longer spelling.
    struct CeilingObject as "ceiling" {
        required {
            /// The highest value allowed.
            #[schemars(with = "f64")]
            most: Number<'static> => read_most { diff: InCode, shown: BY_PARENT },
        }
        optional {
            /// What holds the agent to it.
            decided_by: DecidedBy {
                diff: Weakens(Ceases("rule")),
                shown: detail("decided by a {}, on the operator's word"),
                since: V0_42,
                rule: BadValue::Must,
            },
        }
    }
}

impl Read for Ceiling {
    const FORM: Form = CeilingObject::FORM;
    const SHAPE: &str = "NUMBER";

    fn read(node: &Node<'_>, reader: &mut Reader) -> Option<Self> {
        if node.as_object().is_none() {
            return Some(Self { most: read_most(node, reader)?, decided_by: Stated::Absent });
        }
        let CeilingObject { most, decided_by } = CeilingObject::read(node, reader)?;
        let decided_by = match decided_by {
            Stated::Is(word) => word.as_str().into(),
            Stated::Absent => Stated::Absent,
            Stated::Unreadable => Stated::Unreadable,
        };
        Some(Self { most, decided_by })
    }
}

impl Serialize for Ceiling {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(decided_by) = self.decided_by.get() else {
            return self.most.serialize(serializer);
        };
        let mut object = serializer.serialize_struct("Ceiling", 2)?;
        object.serialize_field("most", &self.most)?;
        object.serialize_field("decided_by", decided_by)?;
        object.end()
    }
}

impl JsonSchema for Ceiling {
    fn schema_name() -> Cow<'static, str> {
        "Ceiling".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A ceiling: a number, or an object that also says what holds the agent to it.",
            "anyOf": [
                { "type": "number", "minimum": 0 },
                {
                    "type": "object",
                    "required": ["most"],
                    "properties": {
                        "most": { "description": "The highest value allowed.", "type": "number", "minimum": 0 },
                        "decided_by": { "description": "What holds the agent to it.", "enum": DecidedBy::WORDS },
                    },
                },
            ],
        })
    }
}
