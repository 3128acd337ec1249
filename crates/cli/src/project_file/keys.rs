//! The keys of a project file. The reader and the schema both go by these tables.

use agent_descriptor_checker::{
    Edition,
    diagnostics::{Level, rules},
    model::ActsFor,
};
use serde_json::{Map, Value, json};

pub(super) struct Key {
    pub(super) name: &'static str,
    form: Form,
    description: &'static str,
}

enum Form {
    RequiredText,
    Text,
    TextOrWords,
    RuleName,
    Word(fn() -> Vec<&'static str>),
    Levels,
    Tables(&'static [Key]),
}

const fn key(name: &'static str, form: Form, description: &'static str) -> Key {
    Key { name, form, description }
}

pub(super) const TOP: &[Key] = &[
    key("edition", Form::Word(editions), "The edition of the standard that decides conformance."),
    key(
        "rules",
        Form::Levels,
        "Each rule's level. One that decides conformance cannot be lowered.",
    ),
    key("waiver", Form::Tables(WAIVER), "Findings that are excused, each with its reason."),
    key("agent", Form::Tables(AGENT), "The agents that a command with no path acts on."),
];

pub(super) const WAIVER: &[Key] = &[
    key("rule", Form::RuleName, "The rule whose findings are excused."),
    key("file", Form::Text, "The file that they are in. Without it, every file."),
    key(
        "pointer",
        Form::Text,
        "A JSON Pointer to the value that they are in. Without it, the whole file.",
    ),
    key("reason", Form::RequiredText, "Why they are acceptable."),
];

pub(super) const AGENT: &[Key] = &[
    key("descriptor", Form::RequiredText, "The agent's Descriptor, usually a draft."),
    key("deployment", Form::Text, "Its deployment file."),
    key("out", Form::Text, "The folder that its site is built in."),
    key(
        "source",
        Form::TextOrWords,
        "What `sync` reads: a URL or a file, or a command as a list of words.",
    ),
    key("source_dir", Form::Text, "The folder that the command runs in. Without it, this file's."),
    key(
        "source_entry",
        Form::Text,
        "The identifier of the agent's entry, where the source is a catalog.",
    ),
    key("subject", Form::Text, "Its public key. No other key may sign it."),
    key("handle", Form::Text, "The name that it goes by."),
    key("acts_for", Form::Word(|| ActsFor::WORDS.to_vec()), "Whom it works for."),
    key("organization_name", Form::Text, "The organization that it works for."),
];

pub(super) const LEVELS: [(&str, Level); 3] =
    [("allow", Level::Allow), ("warn", Level::Warn), ("deny", Level::Deny)];

pub(super) fn editions() -> Vec<&'static str> {
    [Edition::WORDS, &["latest"]].concat()
}

/// The JSON Schema (2020-12) of a project file, as indented JSON.
pub(crate) fn schema() -> String {
    let mut schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "agent-descriptor.toml",
        "description": "An author's edition, levels, waivers and agents. Paths are relative to this file.",
    });
    for (name, value) in object(TOP).as_object().into_iter().flatten() {
        schema[name] = value.clone();
    }
    let names: Vec<_> = rules().map(|rule| rule.name).collect();
    schema["$defs"] = json!({ "Rule": { "enum": names } });
    format!("{schema:#}\n")
}

fn object(keys: &[Key]) -> Value {
    let is_required = |key: &&Key| matches!(key.form, Form::RequiredText | Form::RuleName);
    let required: Vec<_> = keys.iter().filter(is_required).map(|key| key.name).collect();
    let properties: Map<_, _> = keys.iter().map(|key| (key.name.into(), property(key))).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn property(key: &Key) -> Value {
    let rule = json!({ "$ref": "#/$defs/Rule" });
    let mut property = match key.form {
        Form::RequiredText | Form::Text => json!({ "type": "string", "pattern": "\\S" }),
        Form::TextOrWords => json!({ "anyOf": [
            { "type": "string", "pattern": "\\S" },
            { "type": "array", "items": { "type": "string" }, "minItems": 1 },
        ] }),
        Form::RuleName => rule,
        Form::Word(words) => json!({ "enum": words() }),
        Form::Levels => json!({
            "type": "object",
            "propertyNames": rule,
            "additionalProperties": { "enum": LEVELS.map(|(word, _)| word) },
        }),
        Form::Tables(keys) => json!({ "type": "array", "items": object(keys) }),
    };
    property["description"] = key.description.into();
    property
}
