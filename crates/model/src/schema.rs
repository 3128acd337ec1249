//! JSON Schemas that agree with the reader.

use agent_descriptor_json::Number;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Value, json};

use crate::{
    Edition,
    reader::{Read, table_of},
    table::Table,
};

/// The JSON Schema (2020-12) of `T`, as indented JSON.
pub fn schema_of<T: JsonSchema>() -> String {
    format!("{:#}\n", generate::<T>())
}

fn generate<T: JsonSchema>() -> Value {
    let settings =
        SchemaSettings::draft2020_12().with_transform(RecursiveTransform(match_the_reader));
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// The schema of a Descriptor under `edition`, as indented JSON.
pub(crate) fn of_descriptor<Descriptor: JsonSchema + Read>(edition: Edition) -> String {
    let mut schema = generate::<Descriptor>();
    let mut tables = vec![table_of::<Descriptor>()];
    let mut next = 0;
    while let Some(table) = tables.get(next).copied() {
        let object = if next == 0 { String::new() } else { format!("/$defs/{}", table.type_name) };
        for member in table.members {
            let property = schema.pointer_mut(&format!("{object}/properties/{}", member.name()));
            match property {
                Some(property) if member.is_retired_in(edition) => *property = false.into(),
                Some(property) if !edition.at_least(member.decided.since) => {
                    admit_anything(property);
                }
                _ => {}
            }
            let is_new =
                |inner: &&Table| tables.iter().all(|seen| seen.type_name != inner.type_name);
            tables.extend(member.form.table().filter(is_new));
        }
        next += 1;
    }
    add_second_spellings(&mut schema, edition);
    if edition.at_least(Edition::V0_42) {
        add_the_floor(&mut schema);
    } else {
        // `Ceiling` has a schema of its own, which the table does not reach.
        let decided_by = schema.pointer_mut("/$defs/Ceiling/anyOf/1/properties/decided_by");
        decided_by.into_iter().for_each(admit_anything);
    }
    format!("{schema:#}\n")
}

fn add_second_spellings(schema: &mut Value, edition: Edition) {
    let data_use = &mut schema["$defs"]["DataUse"]["properties"];
    data_use["memory_pool"] = data_use["learns_from"].clone();
    data_use["retention_max_days"] = json!({
        "description": "The most days that content is kept. Another spelling of `retention`.",
        "type": "integer",
        "minimum": 1,
    });
    if !edition.at_least(Edition::V0_42) {
        admit_anything(&mut data_use["retention_max_days"]);
    }
}

/// What edition 0.42 requires of members together.
fn add_the_floor(schema: &mut Value) {
    schema["properties"]["scope"] = false.into();
    schema["dependentRequired"] = json!({ "subject": ["acts_for", "offerings", "signatures"] });
    schema["dependentSchemas"] = json!({
        "organization_name": {
            "required": ["acts_for"],
            "properties": { "acts_for": { "const": "organization" } },
        },
    });
    schema["$defs"]["Offering"]["required"] = json!(["id", "name", "inputs", "outputs"]);
}

/// Keeps a member's shape for editors to suggest, and lets any other value pass.
fn admit_anything(property: &mut Value) {
    let description = property.as_object_mut().and_then(|property| property.remove("description"));
    *property = json!({ "description": description, "anyOf": [property.take(), true] });
}

fn match_the_reader(schema: &mut Schema) {
    // `double` and `uint64` are Rust's words, and strict validators refuse them as formats.
    if schema.get("format").and_then(Value::as_str) == Some("double") {
        schema.remove("format");
    }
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

/// The schema of `signatures`, which the typed view does not hold.
pub(crate) fn add_signatures(schema: &mut Schema) {
    let signatures = json!({
        "description": "Tagged signatures over the RFC 8785 form of the document without this member. \
            `agent-descriptor sign` writes it.",
        "type": "array",
        "items": {
            "type": "object",
            "required": ["tag"],
            "properties": {
                "tag": {
                    "description": "What the signature states.",
                    "type": "string",
                    "examples": ["descriptor-statement-v1"],
                },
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
