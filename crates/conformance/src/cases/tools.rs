//! `json_schema`, `effects` and `tool_digest`. All three are our own members.

use serde_json::{Value, json};

use super::fixtures::{Edit, NOW, check, draft, input, offering};
use crate::{Case, Operation, clauses::TOOLS};

const INPUT: &str = "/offerings/0/inputs/0/json_schema";
const OUTPUT: &str = "/offerings/0/outputs/0/json_schema";
const WHOLE: &str = "/offerings/0/json_schema";

pub(super) fn cases() -> Vec<Case> {
    let all = [schemas(), requests(), changes(), requirements()].concat();
    all.into_iter().map(Case::extension).collect()
}

/// The member `offerings`, whose one input has this schema.
fn taking(schema: Value) -> Value {
    input(json!({"kind": "application/json"})).set(INPUT, schema)
}

fn returning(schema: Value) -> Value {
    offering(json!({"outputs": [{"name": "desk", "kind": "application/json"}]})).set(OUTPUT, schema)
}

fn with_effects(effects: Value) -> Value {
    offering(json!({})).set("/offerings/0/effects", effects)
}

/// Two optional inputs, and a schema for both together.
fn together(schema: Value) -> Value {
    let inputs = json!([{"name": "number", "kind": "text"}, {"name": "title", "kind": "text"}]);
    offering(json!({"inputs": inputs})).set(WHOLE, schema)
}

fn either() -> Value {
    json!({"oneOf": [{"required": ["number"]}, {"required": ["title"]}]})
}

#[rustfmt::skip]
fn schemas() -> Vec<Case> {
    let case = |name, schema| check(name, &TOOLS, draft(taking(schema)));
    let invalid = |name, schema, inside: &str| case(name, schema).error("json-schema-invalid", &format!("{INPUT}{inside}"));
    let names = json!({"properties": {"password": {"type": "string"}, "rating": {"type": "integer"}, "user_id": {"type": "string"}}, "dependentRequired": {"password": ["user_id"]}});
    vec![
        case("schema-that-is-recursive", json!({"type": "object", "properties": {"next": {"$ref": "#"}}})).keeps(&["json-schema-invalid"]),
        case("schema-that-only-names-secrets", names).keeps(&["credential", "address", "verdict-member"]),
        case("schema-with-a-leading-lookahead", json!({"pattern": "^(?!\\.)[a-z.]+$"})).ok(),
        invalid("schema-that-is-a-string", json!("integer"), ""),
        invalid("schema-with-an-unknown-type", json!({"type": "int"}), "/type"),
        invalid("schema-with-a-reference-to-a-file", json!({"$ref": "other.json"}), "/$ref"),
        invalid("schema-with-a-reference-to-nothing", json!({"items": {"$ref": "#/$defs/gone"}}), "/items/$ref"),
        invalid("schema-that-leads-in-a-circle", json!({"allOf": [{"$ref": "#"}]}), ""),
        invalid("schema-with-a-backreference", json!({"pattern": "^(a+)+\\1$"}), "/pattern"),
        case("schema-with-an-address", json!({"default": "https://mail.example/a"})).error("address", &format!("{INPUT}/default")),
        case("schema-with-a-default-password", json!({"properties": {"password": {"default": "not-a-real-one"}}})).error("credential", &format!("{INPUT}/properties/password/default")),
        check("effects-that-agree", &TOOLS, draft(with_effects(json!({"read_only": true, "destructive": false})))).keeps(&["effects-contradict"]),
        check("effects-that-contradict", &TOOLS, draft(with_effects(json!({"read_only": true, "destructive": true})))).warning("effects-contradict", "/offerings/0/effects"),
        check("tool-digest-that-is-none", &TOOLS, draft(offering(json!({"tool_digest": "abc"})))).warning("member-unreadable", "/offerings/0/tool_digest"),
    ]
}

#[rustfmt::skip]
fn requests() -> Vec<Case> {
    let case = |name: &str, members, inputs: Value| Case::new(Operation::Preflight, name, &TOOLS).with("descriptor", draft(members)).argument("offering", "sort").argument("inputs", inputs);
    let one = |name, schema, value: Value| case(name, taking(schema), json!({"letter": value}));
    let sized = || json!({"type": "object", "properties": {"size": {"type": "integer", "maximum": 9}}});
    vec![
        one("number-that-fits", json!({"type": "integer"}), json!(7)).keeps(&["input-schema"]),
        one("null-that-fits", json!({"type": ["string", "null"]}), json!(null)).ok(),
        one("list-that-fits", json!({"items": {"type": "boolean"}}), json!([true])).ok(),
        one("object-that-looks-like-a-file", sized(), json!({"size": 1})).ok(),
        one("member-that-does-not-fit", sized(), json!({"size": 10})).error("input-schema", &format!("{INPUT}/properties/size")),
        one("string-is-no-number", json!({"type": "integer"}), json!("7")).error("input-schema", INPUT),
        one("word-outside-the-enum", json!({"enum": ["fixed"]}), json!("banana")).error("input-schema", INPUT),
        one("format-is-not-enforced", json!({"format": "uuid"}), json!("banana")).ok(),
        case("number-without-a-schema", input(json!({})), json!({"letter": 7})).error("input-kind", "/offerings/0/inputs/0/kind"),
        case("either-input", together(either()), json!({"title": "x"})).ok(),
        case("neither-input", together(either()), json!({})).error("input-schema", WHOLE),
        case("other-input-uninvited", together(either()), json!({"title": "x", "other": "x"})).error("input-undeclared", "/offerings/0/inputs"),
        case("other-input-invited", together(json!({"additionalProperties": {"type": "integer"}, "properties": {"title": true}})), json!({"title": "x", "other": 1})).ok(),
    ]
}

#[rustfmt::skip]
fn changes() -> Vec<Case> {
    let case = |name: &str, old, new| Case::new(Operation::Diff, name, &TOOLS).with("old", draft(old)).with("new", draft(new).set("/agent_version", "2.0.0"));
    let breaks = |name: &str, old, new, at: &str| case(name, old, new).warning("breaking-change", at).gives("/breaking", true);
    let safe = |name: &str, old, new| case(name, old, new).keeps(&["schema-change-undecided"]).gives("/breaking", false).gives("/unjudged", json!([]));
    let weakens = |name, old, new, at: &str| case(name, with_effects(old), with_effects(new)).warning("declaration-weakened", at).gives("/weakened", true);
    let tree = |leaf: &str| json!({"type": "object", "properties": {"leaf": {"type": leaf}, "next": {"$ref": "#"}}});
    let pairs = [
        ("type", json!({"type": "number"}), json!({"type": "integer"}), ""),
        ("enum", json!({"enum": ["a", "b"]}), json!({"enum": ["a"]}), ""),
        ("bound", json!({"type": "integer", "maximum": 9}), json!({"type": "integer", "exclusiveMaximum": 9}), ""),
        ("required", json!({"type": "object"}), json!({"type": "object", "required": ["a"]}), ""),
        ("items", json!({"items": {"type": ["string", "null"]}}), json!({"items": {"type": "string"}}), "/items"),
        ("union", json!({"anyOf": [{"type": "string"}, {"type": "null"}]}), json!({"type": "string"}), ""),
        ("other-members", json!({"type": "object"}), json!({"type": "object", "additionalProperties": false}), ""),
        ("recursion", tree("number"), tree("integer"), "/properties/leaf"),
    ];
    let mut cases = Vec::new();
    for (name, wide, narrow, inside) in pairs {
        cases.extend([
            breaks(&format!("input-narrowed-in-{name}"), taking(wide.clone()), taking(narrow.clone()), &format!("{INPUT}{inside}")),
            safe(&format!("input-widened-in-{name}"), taking(narrow.clone()), taking(wide.clone())),
        ]);
        if name == "enum" {
            cases.push(breaks("output-schema-widened", returning(narrow.clone()), returning(wide.clone()), OUTPUT));
            cases.push(safe("output-schema-narrowed", returning(wide), returning(narrow)));
        }
    }
    let format = || case("format-is-for-a-person", taking(json!({"type": "string"})), taking(json!({"type": "string", "format": "uuid"})));
    let tool = |schema| together(schema).set("/offerings/0/tool_digest", format!("sha256:{}", "a".repeat(64)));
    let open = || json!({"type": "object"});
    let others = |schema: Value| json!({"properties": {"number": true, "title": true}, "additionalProperties": schema});
    let with_a_note = |schema| tool(schema).set("/offerings/0/inputs", json!([{"name": "number", "kind": "text"}, {"name": "title", "kind": "text"}, {"name": "note", "kind": "text"}]));
    cases.extend([
        breaks("tool-now-refuses-other-arguments", tool(open()).without(WHOLE), tool(others(json!(false))), WHOLE),
        breaks("tool-now-limits-other-arguments", tool(open()), tool(others(json!({"type": "string"}))), WHOLE),
        safe("tool-now-takes-other-arguments", tool(others(json!(false))), tool(open())),
        safe("tool-gains-an-argument-with-a-rule", tool(open()), with_a_note(json!({"dependentRequired": {"note": ["title"]}}))),
        safe("undeclared-inputs-were-refused-already", together(open()), together(others(json!(false)))),
        safe("string-may-now-be-null", input(json!({"json_schema": {"type": "string"}})), taking(json!({"type": ["string", "null"]}))),
        breaks("first-schema-of-an-input", input(json!({})), input(json!({"json_schema": {"enum": ["a"]}})), INPUT),
        breaks("inputs-now-exclude-each-other", together(json!({"anyOf": either()["oneOf"]})), together(either()), WHOLE),
        safe("inputs-no-longer-exclude-each-other", together(either()), together(json!({"anyOf": either()["oneOf"]}))),
        format().warning("schema-change-undecided", INPUT).gives("/unjudged", json!([INPUT])),
        weakens("becomes-destructive", json!({"destructive": false}), json!({"destructive": true}), "/offerings/0/effects/destructive"),
        weakens("no-longer-says-read-only", json!({"read_only": true}), json!({}), "/offerings/0/effects"),
        case("becomes-read-only", with_effects(json!({"read_only": false})), with_effects(json!({"read_only": true}))).ok().gives("/weakened", false),
    ]);
    cases
}

#[rustfmt::skip]
fn requirements() -> Vec<Case> {
    let case = |name, stated, wanted: Value| Case::new(Operation::Meets, name, &TOOLS).with("descriptor", draft(with_effects(stated))).with("requirements", json!({"effects": wanted})).argument("now", NOW);
    let harmless = || json!({"destructive": false});
    vec![
        case("destroys-nothing", harmless(), harmless()).ok().gives("/requirements/0/result", "met"),
        case("can-destroy", json!({"destructive": true}), harmless()).error("requirement-not-met", "/offerings"),
        case("silent-on-destroying", json!({"idempotent": true}), harmless()).error("requirement-not-stated", "/offerings"),
    ]
}
