//! Proves that one recursive schema contains another of the same shape, which the `jsonschema` crate
//! does only when both start at a reference. It also takes apart schemas whose numbers that crate cannot take together.
//!
//! It walks the two together, and each pair of subschemas must hold. A pair that comes up again is
//! taken to hold, which is sound because every circle of references goes into a member or an item.

use std::{collections::HashSet, ptr};

use serde_json::{Map, Value};

use crate::{engine::ASSERTIONS, multiples::stay_in_range};

const MOST_PAIRS: usize = 2000;

static ANYTHING: Value = Value::Bool(true);

type Pair<'v> = [&'v Value; 2];

/// Both documents come from a `Writer`. `covers` is asked only about schemas that have no reference.
pub(crate) fn proves(documents: Pair<'_>, mut covers: impl FnMut(&Value, &Value) -> bool) -> bool {
    let (mut waiting, mut seen) = (vec![documents], HashSet::new());
    while let Some(pair) = waiting.pop() {
        let [outer, inner] = [0, 1].map(|side| followed(documents[side], pair[side]));
        if !seen.insert([outer, inner].map(ptr::from_ref)) || *outer == ANYTHING {
            continue;
        }
        let is_recursive = has_a_reference(outer) || has_a_reference(inner);
        let holds = if is_recursive || outer != inner && !stay_in_range([outer, inner]) {
            let inside = inner_pairs(documents, outer, inner).map(|pairs| waiting.extend(pairs));
            *inner == false || inside.is_some() && covers(&assertions(outer), &assertions(inner))
        } else {
            covers(outer, inner)
        };
        if !holds || seen.len() > MOST_PAIRS {
            return false;
        }
    }
    true
}

fn target<'v>(document: &'v Value, schema: &Value) -> Option<&'v Value> {
    document.pointer(schema.get("$ref")?.as_str()?.strip_prefix('#')?)
}

/// What a schema stands for, if it is only a reference.
fn followed<'v>(document: &'v Value, schema: &'v Value) -> &'v Value {
    let mut keywords = schema.as_object().into_iter().flat_map(Map::keys);
    let is_bare = keywords.all(|keyword| keyword == "$ref" || keyword == "$defs");
    target(document, schema).filter(|_| is_bare).map_or(schema, |it| followed(document, it))
}

fn has_a_reference(value: &Value) -> bool {
    match value {
        Value::Array(entries) => entries.iter().any(has_a_reference),
        Value::Object(object) => {
            object.contains_key("$ref") || object.values().any(has_a_reference)
        }
        _ => false,
    }
}

fn assertions(schema: &Value) -> Value {
    let keywords = schema.as_object().into_iter().flatten();
    let own = keywords.filter(|(keyword, _)| ASSERTIONS.contains(&keyword.as_str()));
    own.map(|(keyword, value)| (keyword.clone(), value.clone())).collect()
}

/// The pairs that must hold for each subschema of `outer` to be met. `None` if the shapes differ, or
/// if a wider subschema might make `outer` narrower, as under `not` and `oneOf`.
fn inner_pairs<'v>(
    documents: Pair<'v>,
    outer: &'v Value,
    inner: &'v Value,
) -> Option<Vec<Pair<'v>>> {
    if ["patternProperties", "prefixItems"].iter().any(|keyword| inner.get(keyword).is_some()) {
        return None;
    }
    let or_anything = |keyword| inner.get(keyword).unwrap_or(&ANYTHING);
    let named = |schema: &'v Value| schema["properties"].as_object().into_iter().flatten();
    let mut pairs = Vec::new();
    for (keyword, ours) in outer.as_object()? {
        match keyword.as_str() {
            "properties" => pairs.extend(named(outer).map(|(name, ours)| {
                [ours, inner["properties"].get(name).unwrap_or(or_anything("additionalProperties"))]
            })),
            "additionalProperties" => {
                let others =
                    named(inner).filter(|(name, _)| outer["properties"].get(name).is_none());
                pairs.extend(others.map(|(_, theirs)| [ours, theirs]));
                pairs.push([ours, or_anything("additionalProperties")]);
            }
            "items" => pairs.push([ours, or_anything("items")]),
            "$ref" => pairs.push([target(documents[0], outer)?, target(documents[1], inner)?]),
            "allOf" | "anyOf" => {
                let (ours, theirs) = (ours.as_array()?, inner[keyword].as_array()?);
                let [fewer, more] =
                    if keyword == "allOf" { [ours, theirs] } else { [theirs, ours] };
                if fewer.len() > more.len() {
                    return None;
                }
                pairs.extend(ours.iter().zip(theirs).map(Pair::from));
            }
            other if other == "$defs" || ASSERTIONS.contains(&other) => {}
            _ => return None,
        }
    }
    Some(pairs)
}
