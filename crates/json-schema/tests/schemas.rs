//! Vetting, wording, matching and comparing.
#![cfg(test)]

use agent_descriptor_json_schema::{
    Cause, Comparer, Containment, Fault, Schema, Vetter,
    json::{Node, to_node},
};
use proptest::{collection::vec, prelude::*};
use serde_json::{Map, Value, json};
use testkit::schemas::{any_schema, any_value};

fn node(value: &Value) -> Node<'static> {
    to_node(value).unwrap()
}

fn fault(schema: &Value) -> Option<Fault> {
    Vetter::default().vet(&node(schema)).err()
}

fn demands(schema: &Value, value: &Value) -> Vec<String> {
    let misfits = Vetter::default().vet(&node(schema)).unwrap().misfits(value).unwrap();
    misfits.iter().map(|it| format!("{} {}", it.place, it.demand).trim().to_owned()).collect()
}

fn contains(outer: &Value, inner: &Value) -> Containment {
    let [outer, inner] = [outer, inner].map(node);
    Comparer::default().contains(&Schema::new(&outer).unwrap(), &Schema::new(&inner).unwrap())
}

/// Definitions `0` to `length`, each made from a reference to the next.
fn chain(length: usize, link: impl Fn(Value) -> Value, last: Value) -> Value {
    let to = |index: usize| json!({"$ref": format!("#/$defs/{index}")});
    let links = (0..length).map(|index| (index.to_string(), link(to(index + 1))));
    let definitions: Map<_, _> = links.chain([(length.to_string(), last)]).collect();
    json!({"$ref": "#/$defs/0", "$defs": definitions})
}

#[test]
fn a_schema_that_cannot_be_used_is_refused_at_its_place() {
    let deep = (0..50).fold(json!({}), |inner, _| json!({"items": inner}));
    let wide: Map<_, _> = (0..10_000).map(|index| (index.to_string(), json!(true))).collect();
    let doubling = chain(14, |next| json!({"allOf": [next, next]}), json!(true));
    for (schema, cause, place) in [
        (json!({"$id": "a"}), Cause::NotAlone("$id"), "/$id"),
        (json!({"not": {"$dynamicRef": "#a"}}), Cause::NotAlone("$dynamicRef"), "/not/$dynamicRef"),
        (json!({"$ref": "file:///a.json"}), Cause::OutsideReference, "/$ref"),
        (json!({"$ref": "#/default", "default": {}}), Cause::DanglingReference, "/$ref"),
        (
            json!({"$anchor": "a", "items": {"$anchor": "a"}}),
            Cause::RepeatedAnchor,
            "/items/$anchor",
        ),
        (json!({"not": {"$ref": "#"}}), Cause::Circle, ""),
        (json!({"pattern": "("}), Cause::Pattern, "/pattern"),
        (json!({"pattern": "a(?=b)"}), Cause::Pattern, "/pattern"),
        (json!({"pattern": "^(?!a)b|c"}), Cause::Pattern, "/pattern"),
        (json!({"pattern": "(a{1000}){1000}"}), Cause::Pattern, "/pattern"),
        (json!({"patternProperties": {"(a)\\1": {}}}), Cause::Pattern, "/patternProperties/(a)\\1"),
        (deep, Cause::TooDeep, &"/items".repeat(48)),
        (json!({"properties": wide}), Cause::TooLarge, ""),
        (doubling, Cause::TooLarge, "/$defs/2"),
        (chain(40, |next| next, json!(true)), Cause::ChainTooLong, "/$defs/32"),
    ] {
        let found = fault(&schema).map(|fault| (fault.cause, fault.pointer.to_string()));
        assert_eq!(found, Some((cause, place.to_owned())));
    }
    for (schema, place, advice) in [
        (json!({"properties": {"a/b": {"type": "int"}}}), "/properties/a~1b/type", "the types are"),
        (json!({"items": [{}]}), "/items", "prefixItems"),
        (json!({"minLength": "secret"}), "/minLength", "the value is not of type \"integer\""),
    ] {
        let fault = fault(&schema).unwrap();
        assert_eq!(fault.pointer.as_str(), place);
        assert!(fault.to_string().contains(advice), "{fault}");
    }
}

#[test]
fn one_document_has_one_allowance_for_patterns() {
    let mut vetter = Vetter::default();
    let mut cause = |pattern: String| {
        vetter.vet(&node(&json!({"pattern": pattern}))).err().map(|fault| fault.cause)
    };
    assert!((0..3000).all(|_| cause("^a".into()).is_none()));
    assert_eq!((0..3000).find_map(|at| cause(format!("^a{at}"))), Some(Cause::TooManyPatterns));
}

#[test]
fn a_misfit_names_its_place_and_what_is_allowed() {
    let tagged =
        |tag: &str, id: &str| json!({"properties": {"tag": {"const": tag}, "id": {"type": id}}});
    let escaped = json!({"$ref": "#/$defs/a%20b~1c", "$defs": {"a b/c": {"type": "null"}}});
    let anchored =
        json!({"items": {"$ref": "#a"}, "$defs": {"b": {"$anchor": "a", "minLength": 1}}});
    for (schema, value, expected) in [
        (json!({"type": "integer", "minimum": 1}), json!(0), "must be an integer, at least 1"),
        (json!({"enum": ["a", 1, null]}), json!("b"), r#"must be one of "a", 1, null"#),
        (
            json!({"anyOf": [{"type": "string"}, {"type": "null"}]}),
            json!(1),
            "must be a string or null",
        ),
        (json!({"required": ["id"]}), json!({}), r#"must have "id""#),
        (
            json!({"dependentRequired": {"a": ["b"]}}),
            json!({"a": 1}),
            r#"must have "b" along with "a""#,
        ),
        (
            json!({"properties": {"id": {}}, "additionalProperties": false}),
            json!({"di": 1}),
            r#"may not have "di"; it may have "id""#,
        ),
        (
            json!({"oneOf": [tagged("a", "string"), tagged("b", "integer")]}),
            json!({"tag": "b", "id": "x"}),
            "/id must be an integer",
        ),
        (json!({"prefixItems": [true], "items": false}), json!([1, 2]), "/1 may not be given"),
        (escaped, json!(1), "must be null"),
        (anchored, json!(["a", ""]), "/1 must be at least 1 character"),
    ] {
        assert_eq!(demands(&schema, &value), [expected]);
    }
}

#[test]
fn leading_lookaheads_match_as_a_backtracking_engine_has_them() {
    for pattern in [r"^(?!\.)(?!.*\.\.)([a-z.]*)[a-z]@[a-z]+$", r"^(?=.*[)|])(?=.{3,}$)(?!a|\()"] {
        let schema = json!({"pattern": pattern, "allOf": [{"maxLength": 5}]});
        let oracle = jsonschema::validator_for(&schema).unwrap();
        let texts = ["a@b", ".a@b", "a..a@b", "a.a@b", "abcd@b", "b)c", "a)c", "(|)", "b)", "bcd"];
        let values = texts.map(Value::from).into_iter().chain([json!(1)]);
        let fitting = values.filter(|value| {
            assert_eq!(demands(&schema, value).is_empty(), oracle.is_valid(value), "{value}");
            oracle.is_valid(value)
        });
        assert!(fitting.count() > 1);
    }
}

/// Listing every error of every branch would take 2^60 steps.
#[test]
fn a_deep_value_of_a_recursive_union_is_explained() {
    let branch =
        |name: &str| json!({"type": "object", "properties": {"a": {"$ref": "#"}, name: true}});
    let schema = json!({"anyOf": [branch("x"), branch("y")]});
    let value = (0..60).fold(json!(1), |inner, _| json!({"a": inner}));
    assert_eq!(demands(&schema, &value).len(), 1);
}

#[test]
fn a_long_chain_of_definitions_overflows_no_stack() {
    let member = |next| json!({"type": "object", "properties": {"a": next}, "required": ["a"]});
    for (length, is_compared) in [(30, true), (4000, false)] {
        let [wide, narrow] =
            ["number", "integer"].map(|it| chain(length, member, json!({"type": it})));
        assert_eq!(demands(&wide, &json!({"a": {}})), [r#"/a must have "a""#]);
        assert_eq!(contains(&wide, &narrow) == Containment::Yes, is_compared);
        assert_ne!(contains(&narrow, &wide), Containment::Yes);
    }
    let [wide, narrow] = ["number", "integer"].map(|it| chain(130, member, json!({"type": it})));
    assert_ne!(contains(&narrow, &wide), Containment::Yes);
}

#[test]
fn a_recursive_schema_is_compared_wherever_the_recursion_starts() {
    let to = json!({"$ref": "#/$defs/tree"});
    let tree = |leaf: &str| {
        let members = json!({"leaf": {"type": leaf}, "kids": {"type": "array", "items": to}});
        json!({"type": "object", "properties": members, "required": ["leaf"]})
    };
    for start in [to.clone(), json!({"items": to}), json!({"anyOf": [to, {"type": "null"}]})] {
        let [wide, narrow] = ["number", "integer"].map(|leaf| {
            let mut schema = start.clone();
            schema["$defs"] = json!({"tree": tree(leaf)});
            schema
        });
        assert_eq!(contains(&wide, &narrow), Containment::Yes, "{start}");
        assert!(matches!(contains(&narrow, &wide), Containment::No(_)), "{start}");
    }
}

/// Multiplied out, these have 2^30 alternatives.
#[test]
fn unions_that_multiply_are_not_compared() {
    let schema = |most: u8| {
        let either =
            |at| json!({"anyOf": [{"required": [format!("a{at}")]}, {"maxProperties": most}]});
        json!({"allOf": (0..30).map(either).collect::<Value>()})
    };
    assert_eq!(contains(&schema(5), &schema(4)), Containment::Unknown);
    assert_eq!(contains(&schema(5), &schema(5)), Containment::Yes);
}

#[test]
fn numbers_at_the_ends_of_the_integers_are_compared_rightly_or_not_at_all() {
    let ends = json!([1, 0.3, 4e18, i64::MAX, i64::MIN, u64::MAX, 1e70, -1e70, f64::MAX]);
    let ends = ends.as_array().unwrap();
    let mut schemas = vec![json!({"type": "integer"}), json!({"type": "number", "minimum": 1})];
    for end in ends {
        for keyword in ["minimum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"] {
            schemas.extend([json!({keyword: end}), json!({"type": "integer", keyword: end})]);
        }
    }
    for step in [2.0, 0.123_456_789_012_345_67, 1e-300, 4_000_000_007.0, 4_000_000_009.0] {
        schemas.push(json!({"type": "number", "minimum": 1, "multipleOf": step}));
    }
    let large = 9_223_372_000_000_000_000_u64;
    schemas.extend([
        json!({"type": "number", "multipleOf": 144_115_189_062.5, "not": {"const": large}}),
        json!({"type": "number", "multipleOf": 144_115_189_062.5}),
        json!({"enum": [1, large]}),
    ]);
    schemas.retain(|schema| fault(schema).is_none());
    let taken = |schema| ends.iter().map(|end| demands(schema, end).is_empty()).collect();
    let taken: Vec<Vec<_>> = schemas.iter().map(taken).collect();
    for (outer, by_outer) in schemas.iter().zip(&taken) {
        for (inner, by_inner) in schemas.iter().zip(&taken) {
            let is_disproved = by_outer.iter().zip(by_inner).any(|(outer, inner)| inner > outer);
            let is_contained = contains(outer, inner) == Containment::Yes;
            assert!(!(is_contained && is_disproved), "{outer} is said to contain {inner}");
        }
    }
    let even = |step| json!({"type": "integer", "maximum": (1_u64 << 53) - 1, "multipleOf": step});
    assert_eq!(contains(&even(2), &even(4)), Containment::Yes);
    let order = |most: u8| {
        let id = json!({"type": "integer", "maximum": i64::MAX});
        json!({"properties": {"id": id, "price": {"multipleOf": 0.01}, "count": {"maximum": most}}})
    };
    assert_eq!(contains(&order(9), &order(5)), Containment::Yes);
    assert!(matches!(contains(&order(5), &order(9)), Containment::No(_)));
}

#[test]
fn text_is_read_by_the_schemas_type() {
    for (schema, text, expected) in [
        (json!({"type": "integer"}), "7", json!(7)),
        (json!({"type": "integer"}), "seven", json!("seven")),
        (json!({"type": "string"}), "7", json!("7")),
        (json!({"type": "string"}), "\"7\"", json!("\"7\"")),
        (json!({"enum": ["1", 2]}), "1", json!("1")),
        (json!({"enum": ["1", 2]}), "2", json!(2)),
        (json!({"anyOf": [{"type": "string"}, {"type": "null"}]}), "true", json!("true")),
        (json!({"anyOf": [{"type": "string"}, {"type": "null"}]}), "null", json!(null)),
        (json!({"$ref": "#/$defs/a", "$defs": {"a": {"type": "array"}}}), "[1]", json!([1])),
    ] {
        assert_eq!(Schema::new(&node(&schema)).unwrap().read_text(text), expected, "{schema}");
    }
}

#[test]
fn a_difference_is_found_through_references() {
    let schema = |name: &str, words: Value| {
        let list = json!({"items": {"$ref": format!("#/$defs/{name}")}});
        json!({"properties": {"id": {"type": "string"}, "tags": list}, "$defs": {name: {"enum": words}}})
    };
    let (old, new) = (schema("Tag", json!(["a", "b"])), schema("Label", json!(["a", "c"])));
    let Containment::No(difference) = contains(&new, &old) else { panic!("it is a break") };
    assert_eq!(difference.place.as_str(), "/tags/*");
    assert_eq!(
        [difference.taking.as_str(), difference.refusing.as_str()],
        ["/$defs/Tag", "/$defs/Label"]
    );
    assert_eq!(difference.values.as_deref(), Some(r#""b""#));
    assert_eq!(contains(&schema("Label", json!(["b", "a"])), &old), Containment::Yes);
}

#[test]
fn a_format_that_only_some_enforce_leaves_a_change_undecided() {
    let string =
        |format: &str, most: u8| json!({"type": "string", "format": format, "maxLength": most});
    let plain = json!({"type": "string", "maxLength": 50});
    assert_eq!(contains(&string("uuid", 50), &plain), Containment::Unknown);
    assert_eq!(contains(&string("uuid", 50), &string("date", 50)), Containment::Unknown);
    assert_eq!(contains(&plain, &string("uuid", 50)), Containment::Yes);
    for format in ["uuid", "json", "int32"] {
        assert_eq!(
            contains(&string(format, 60), &string(format, 50)),
            Containment::Yes,
            "{format}"
        );
    }
}

proptest! {
    /// The schema is rewritten before the `jsonschema` crate sees it, which must change no verdict.
    #[test]
    fn a_value_has_misfits_exactly_when_the_schema_as_written_refuses_it(
        schema in any_schema(),
        values in vec(any_value(), 6),
    ) {
        let oracle = jsonschema::draft202012::new(&schema).unwrap();
        for value in values {
            prop_assert_eq!(demands(&schema, &value).is_empty(), oracle.is_valid(&value), "{}", value);
        }
    }
}
