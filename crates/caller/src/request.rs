//! A whole request, and the file that holds one. The format is ours.

use agent_descriptor_checker::{
    Options, Report,
    json::{self, Node},
    kinds::{Kind, MediaType},
    refusal::FILE_INVALID,
};
use agent_descriptor_diagnostics::{Document, Findings};
use agent_descriptor_model::{
    Fault, Input, List, Map, Money, Offering, Problem, ResourceAccess, Stated,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::Value;

use crate::formats::{Read, Reader, read_strictly, record, report_problems, schema_of};

/// What a request has for one input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Payload {
    /// A string given inline.
    Value(String),
    /// A file, known by its size and type alone.
    File {
        /// Its size in bytes.
        size: u64,
        /// Its media type, if that is known.
        media_type: Option<MediaType>,
    },
    /// A grant, by the mechanism that it is made with, or as `identity` or `key`.
    Grant(String),
    /// Any JSON value, for an input that has a `json_schema`. For any other input, an object with a
    /// `size` is a file, and one with a `grant` is a grant.
    Json(Value),
    /// Text from a command line. It is a number, a list or another JSON value where the input's
    /// `json_schema` takes that type, and otherwise a string.
    Untyped(String),
}

impl From<Value> for Payload {
    fn from(value: Value) -> Self {
        if let Value::String(text) = value { Self::Value(text) } else { Self::Json(value) }
    }
}

impl Payload {
    /// The file or the grant that an object describes.
    pub(crate) fn described_by(value: &Value) -> Option<Self> {
        fn exactly<T: Read>(node: &Node<'_>) -> Option<T> {
            let reading = read_strictly(node);
            let is_a_fault = |it: &Problem| !matches!(it.fault, Fault::UnregisteredType { .. });
            reading.value.filter(|_| !reading.problems.iter().any(is_a_fault))
        }
        let node = json::to_node(value).ok()?;
        let file = |file: GivenFile| Self::File {
            size: file.size,
            media_type: file.media_type.get().cloned(),
        };
        exactly(&node).map(file).or_else(|| Some(Self::Grant(exactly::<GivenGrant>(&node)?.grant)))
    }
}

/// What a caller is about to send.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The offering's id.
    pub offering: String,
    /// What is given for each of some inputs, by name.
    pub inputs: Vec<(String, Payload)>,
    /// The words of the message. They stand for the first `text` input that is not among `inputs`, a
    /// required one before any other.
    pub text: Option<String>,
    /// What the agent is given to work in.
    pub resources: Vec<Resource>,
    /// What the agent is allowed to do. `None` allows all that the offering declares.
    pub authority: Option<Vec<String>>,
    /// The most that the agent may pay to others.
    pub spend_limit: Option<Money>,
}

impl Request {
    /// A request for this offering, with nothing in it.
    pub fn new(offering: impl Into<String>) -> Self {
        Self { offering: offering.into(), ..Self::default() }
    }

    /// Reads a request file, in which an unknown member is an error. Findings refer to it by `name`.
    pub fn parse(name: Option<&str>, bytes: &[u8], options: &Options) -> Result<Self, Report> {
        // Unlike our other files it is not scanned: it is the caller's own material, and is never shown.
        let document = Document::parse(name, bytes, options.max_bytes)?;
        let mut findings = Findings::new(&document);
        let reading = read_strictly::<File>(document.root());
        report_problems(&FILE_INVALID, &reading.problems, &mut findings);
        let Some(file) = reading.value.filter(|_| !findings.is_decided()) else {
            return Err(findings.finish().into());
        };
        let inputs = file.inputs.get().into_iter().flat_map(Map::entries);
        Ok(Self {
            offering: file.offering.text().unwrap_or_default().into(),
            inputs: inputs.map(|(name, given)| (name.into(), given.0.clone().into())).collect(),
            text: file.text.get().cloned(),
            resources: file.resources.readable().cloned().collect(),
            authority: file.authority.get().map(|words| words.readable().cloned().collect()),
            spend_limit: file.spend_limit.get().cloned(),
        })
    }

    /// The file's JSON Schema (2020-12), as indented JSON.
    pub fn schema() -> String {
        schema_of::<File>()
    }

    /// The input that `text` stands for, if any.
    pub(crate) fn text_as_an_input<'o>(
        &self,
        offering: &'o Offering,
    ) -> Option<(&'o str, Payload)> {
        let text = self.text.clone()?;
        let given: std::collections::HashSet<_> =
            self.inputs.iter().map(|(name, _)| name).collect();
        let is_open = |input: &&Input| input.kind == Kind::Text && !given.contains(&input.name);
        let input = offering
            .inputs
            .readable()
            .filter(is_open)
            .min_by_key(|input| !input.required.is_true())?;
        Some((&input.name, Payload::Value(text)))
    }
}

record! {
    /// Something that the agent is given to work in.
    #[schemars(deny_unknown_fields)]
    pub struct Resource as "resource" {
        required {
            /// Its sort, as a `workspace` names it, or the name of one of the agent's systems.
            kind: String,
            /// What the agent may do to it.
            access: ResourceAccess,
        }
        optional {
            /// Where it is. No check reads this.
            uri: String,
        }
    }
}

record! {
    /// What a caller is about to send.
    #[schemars(title = "agent-descriptor request file", deny_unknown_fields)]
    #[schemars(extend("patternProperties" = {"^\\$schema$": {}}))]
    struct File as "request file" {
        optional {
            /// The offering's id.
            offering: String,
            /// What is given for each of some inputs, by name.
            inputs: Map<Given>,
            /// The words of the message. They stand for the first `text` input that is not among `inputs`.
            text: String,
            /// What the agent is given to work in.
            resources: List<Resource>,
            /// What the agent is allowed to do. Without it, all that the offering declares.
            authority: List<String>,
            /// The most that the agent may pay to others.
            spend_limit: Money,
        }
        also { "$schema" }
    }
}

/// A string, a file or a grant. An input that has a `json_schema` takes any JSON value.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
struct Given(#[schemars(schema_with = "given_schema")] Value);

fn given_schema(generator: &mut SchemaGenerator) -> Schema {
    let (grant, file) =
        (generator.subschema_for::<GivenGrant>(), generator.subschema_for::<GivenFile>());
    json_schema!({ "anyOf": [{ "type": "string" }, grant, file, true] })
}

record! {
    /// A grant.
    #[schemars(deny_unknown_fields)]
    struct GivenGrant as "grant" {
        required {
            /// The mechanism, such as `oauth`, or `identity` or `key`.
            grant or "via": String,
        }
    }
}

record! {
    /// A file.
    #[schemars(deny_unknown_fields)]
    struct GivenFile as "file" {
        required {
            /// Its size in bytes.
            size: u64,
        }
        optional {
            /// Its media type.
            #[schemars(with = "String")]
            media_type: MediaType,
        }
    }
}

impl Read for Given {
    fn read(node: &Node<'_>, _: &mut Reader) -> Option<Self> {
        serde_json::to_value(node).ok().map(Self)
    }
}
