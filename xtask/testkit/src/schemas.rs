//! Small JSON Schemas and values, drawn from so few words that a value often fits a schema.

use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::{Value, json};

pub fn any_value() -> impl Strategy<Value = Value> {
    let plain = json!([null, true, -1, 0, 1, 2, 2.5, 4, "", "a", "ab", "b"]);
    select(plain.as_array().unwrap().clone()).prop_recursive(3, 8, 2, |inner| {
        let members = vec((select(vec!["a", "b", "c"]), inner.clone()), 0..3);
        prop_oneof![vec(inner, 0..3).prop_map(Value::from), members.prop_map(Value::from_iter)]
    })
}

fn any_leaf() -> impl Strategy<Value = Value> {
    let leaves = json!([
        true,
        false,
        {"type": "integer"},
        {"type": "number", "minimum": 1},
        {"type": "integer", "exclusiveMaximum": 2},
        {"multipleOf": 2},
        {"type": "string"},
        {"type": ["string", "object"], "minLength": 1},
        {"enum": [1, "ab", null]},
        {"enum": [1, "ab"]},
        {"const": "a"},
        {"pattern": "^a"},
        {"pattern": "^(?!a)"},
        {"required": ["a"], "maxItems": 1},
        {"type": "array", "uniqueItems": true},
        {"dependentRequired": {"a": ["b"]}},
        {"dependencies": {"a": ["b"]}},
        {"items": {"$ref": "#"}},
        {"properties": {"c": {"$ref": "#/$defs/shared"}}},
    ]);
    select(leaves.as_array().unwrap().clone())
}

/// A valid schema with one definition. It may be recursive through its root or that definition.
pub fn any_schema() -> impl Strategy<Value = Value> {
    let tree = any_leaf().prop_recursive(2, 6, 2, |inner| {
        (0..10, inner.clone(), inner).prop_map(|(shape, a, b)| match shape {
            0 => json!({"anyOf": [a, b]}),
            1 => json!({"oneOf": [a, b]}),
            2 => json!({"allOf": [a], "not": b}),
            3 => json!({"properties": {"a": a}, "additionalProperties": b}),
            4 => json!({"type": "object", "properties": {"a": a, "b": b}, "required": ["a"]}),
            5 => json!({"prefixItems": [a], "items": b}),
            6 => json!({"type": "array", "items": a}),
            7 => json!({"if": a, "then": b}),
            8 => json!({"patternProperties": {"^b": a}, "unevaluatedProperties": b}),
            _ => json!({"contains": a, "dependentSchemas": {"c": b}}),
        })
    });
    (tree, any_leaf())
        .prop_map(|(root, shared)| json!({"allOf": [root], "$defs": {"shared": shared}}))
}

/// The schema with another subschema in one place.
pub fn edited(schema: &Value) -> impl Strategy<Value = Value> + use<> {
    let mut places = vec!["/$defs/shared".to_owned()];
    subschemas(schema, "", &mut places);
    let schema = schema.clone();
    (select(places), any_leaf()).prop_map(move |(place, leaf)| {
        let mut edited = schema.clone();
        *edited.pointer_mut(&place).unwrap() = leaf;
        edited
    })
}

fn subschemas(schema: &Value, pointer: &str, found: &mut Vec<String>) {
    const STEPS: &str = "allOf/0 anyOf/0 anyOf/1 oneOf/0 oneOf/1 not properties/a properties/b \
        additionalProperties prefixItems/0 items if then unevaluatedProperties contains";
    for place in STEPS.split(' ').map(|step| format!("{pointer}/{step}")) {
        if schema.pointer(&place).is_some() {
            subschemas(schema, &place, found);
            found.push(place);
        }
    }
}
