//! JSON Schemas that agree with the reader.

use agent_descriptor_json::Number;
use schemars::{
    JsonSchema, Schema,
    generate::SchemaSettings,
    json_schema,
    transform::{RecursiveTransform, Transform},
};
use serde_json::Value;

/// The JSON Schema (2020-12) of `T`, as indented JSON.
pub fn schema_of<T: JsonSchema>() -> String {
    let settings =
        SchemaSettings::draft2020_12().with_transform(RecursiveTransform(match_the_reader));
    format!("{:#}\n", settings.into_generator().into_root_schema_for::<T>().as_value())
}

fn match_the_reader(schema: &mut Schema) {
    // `uint64` is Rust's word, and strict validators refuse it as a format.
    if schema.get("format").and_then(Value::as_str) == Some("uint64") {
        schema.remove("format");
        schema.insert("maximum".into(), Number::MAX_SAFE.into());
    }
    // A doc comment's line breaks belong to the source file.
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text
            .split("\n\n")
            .map(|paragraph| paragraph.replace('\n', " "))
            .collect::<Vec<_>>()
            .join("\n\n");
    }
}

/// Keeps a member's shape for editors to suggest, and lets any other value pass.
#[derive(Clone, Copy, Debug)]
pub struct Lenient;

impl Transform for Lenient {
    fn transform(&mut self, schema: &mut Schema) {
        let description = schema.remove("description");
        *schema = json_schema!({ "description": description, "anyOf": [schema.clone(), true] });
    }
}

/// The schema of `signatures`, which the typed view does not hold.
pub(crate) fn add_signatures(schema: &mut Schema) {
    let signatures = serde_json::json!({
        "description": "Tagged signatures over the RFC 8785 form of the document without this member. `agent-descriptor sign` writes it.",
        "type": "array",
        "items": {
            "type": "object",
            "required": ["tag"],
            "properties": {
                "tag": { "description": "What the signature states.", "type": "string", "examples": ["descriptor-statement-v1"] },
                "by": { "description": "The signer's public key. For a statement, the same as `subject.id`." },
                "sig": { "description": "The Ed25519 signature, in base64." },
                "alg": { "description": "`ed25519`, if given." },
            },
        },
    });
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert("signatures".into(), signatures);
    }
}
