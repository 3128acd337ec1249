//! One JSON Schema for every request and answer. The bindings' types are generated from it.

use agent_descriptor_checker::Report;
use schemars::{
    JsonSchema, Schema, SchemaGenerator,
    generate::SchemaSettings,
    transform::{RecursiveTransform, Transform},
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::{
    answer::Answer,
    list::{Visitor, visit_each},
    operation::Operation,
    settings::Settings,
};

/// The JSON Schema (2020-12) of every operation, as indented JSON.
///
/// Each operation is a member with its `request`, its `answer` and, if it produces something, the
/// `refusal` that it may fail with.
pub fn schema() -> String {
    let mut schemas = Schemas {
        requests: SchemaSettings::draft2020_12().for_deserialize().into_generator(),
        answers: SchemaSettings::draft2020_12().for_serialize().into_generator(),
        operations: Map::new(),
    };
    visit_each(&mut schemas);
    let mut definitions = schemas.requests.take_definitions(false);
    definitions.extend(schemas.answers.take_definitions(false));
    definitions.sort_keys();
    let mut schema = schemars::json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "agent-descriptor operations",
        "description": "Each operation's request and answer. One that produces something may fail with its `refusal`.",
        "type": "object",
        "properties": schemas.operations,
        "additionalProperties": false,
        "$defs": definitions,
    });
    RecursiveTransform(tidy).transform(&mut schema);
    let mut schema = schema.to_value();
    schema["title"] = "agent-descriptor operations".into();
    format!("{schema:#}\n")
}

struct Schemas {
    requests: SchemaGenerator,
    answers: SchemaGenerator,
    operations: Map<String, Value>,
}

impl Visitor for Schemas {
    fn visit<O>(&mut self, name: &'static str)
    where
        O: Operation<Answer: Answer> + DeserializeOwned + JsonSchema,
    {
        let mut parts = json!({
            "request": self.requests.subschema_for::<O>(),
            "answer": self.answers.subschema_for::<<O::Answer as Answer>::Schema>(),
        });
        if !O::Answer::IS_A_JUDGEMENT {
            parts["refusal"] = self.answers.subschema_for::<Report>().into();
        }
        let settings = Settings::json_schema(&mut self.requests).to_value();
        let request = &mut self.requests.definitions_mut()[&*O::schema_name()];
        for name in O::SETTINGS {
            request["properties"][name] = settings["properties"][name].clone();
        }
        let description = &request["description"];
        let operation = json!({"description": description, "type": "object", "properties": parts});
        self.operations.insert(name.into(), operation);
    }
}

/// Takes out what belongs to Rust, and not to the JSON.
fn tidy(schema: &mut Schema) {
    for keyword in ["format", "title", "default"] {
        schema.remove(keyword);
    }
    // A doc comment's line breaks belong to the source file.
    if let Some(Value::String(text)) = schema.get_mut("description") {
        let paragraphs: Vec<_> = text.split("\n\n").map(|lines| lines.replace('\n', " ")).collect();
        *text = paragraphs.join("\n\n");
    }
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let members = schema.get_mut("properties").and_then(Value::as_object_mut);
    for (name, member) in members.into_iter().flatten() {
        let may_be_null =
            member.as_object_mut().and_then(|member| member.remove(NULLABLE)).is_some();
        if !may_be_null && !required.iter().any(|required| required == name) {
            forbid_null(member);
        }
    }
}

/// Marks a member that is `null` in an answer, where others would be left out.
const NULLABLE: &str = "nullable";

/// An `Option` stands for a member that is left out.
fn forbid_null(member: &mut Value) {
    let Some(member) = member.as_object_mut() else { return };
    if let Some(Value::Array(words)) = member.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }
    if let Some(types) = member.get_mut("type")
        && let Some([only, null]) = types.as_array().map(Vec::as_slice)
        && null == "null"
    {
        *types = only.clone();
    }
    if let Some([Value::Object(only), null]) =
        member.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && null["type"] == "null"
    {
        let only = only.clone();
        member.remove("anyOf");
        member.extend(only);
    }
}
