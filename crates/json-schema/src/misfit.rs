//! Whether a value fits a schema, and where it does not.
//!
//! The `jsonschema` crate gives every verdict. Its list of errors is not used, because for a recursive
//! union that list doubles with each level of the value.

use std::collections::HashMap;

use agent_descriptor_json::{Node, Pointer};
use jsonschema::Validator;
use serde_json::{Map, Value, json};

use crate::{
    engine::{self, Writer, value_of},
    fault::Fault,
    schema::{Key, ROOT, Schema, members},
    words,
};

/// How many misfits of one value are named.
const MOST: usize = 10;

/// How many subschemas of one `allOf` are searched for them.
const MOST_SEARCHED: usize = 32;

/// One place where a value does not fit. It holds nothing of the value but the names of its members.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Misfit {
    /// The place inside the value.
    pub place: Pointer,
    /// The subschema that refuses it.
    pub schema: Pointer,
    /// What is demanded, as the rest of a sentence about that place: `must be an integer`.
    pub demand: String,
}

/// A schema that is compiled once, for many values.
#[derive(Debug)]
pub struct Matcher(Validator);

impl Matcher {
    /// Whether [`Schema::misfits`] would find none.
    pub fn fits(&self, value: &Value) -> bool {
        self.0.is_valid(value)
    }
}

impl Schema<'_> {
    /// Compiles it.
    pub fn matcher(&self) -> Result<Matcher, Fault> {
        engine::compile(&Writer::alone(self, ROOT)).map(Matcher)
    }

    /// The first few places where `value` does not fit. There are none exactly when it fits.
    pub fn misfits(&self, value: &Value) -> Result<Vec<Misfit>, Fault> {
        if self.matcher()?.fits(value) {
            return Ok(Vec::new());
        }
        let mut writer = Writer::default();
        writer.defines_every_part = true;
        let by_index: Map<_, _> = (0..self.parts.len())
            .map(|index| (index.to_string(), json!({ "$ref": writer.reference(self, index) })))
            .collect();
        let by_index = engine::compile(&writer.finish(json!({ "properties": by_index })))?;
        let mut search = Search { schema: self, by_index, misfits: Vec::new() };
        search.explain(ROOT, value, &Pointer::root());
        Ok(search.misfits)
    }

    /// The value that a person means by `text` on a command line: `7` is a number where the schema
    /// takes one, and otherwise a string.
    pub fn read_text(&self, text: &str) -> Value {
        let parsed = agent_descriptor_json::parse(text.as_bytes()).ok().map(|node| value_of(&node));
        // Where a string is no better, the misfit should be about what was meant.
        let takes_a_string = || self.takes_the_type(ROOT, &text.into());
        parsed
            .filter(|value| !value.is_string())
            .filter(|value| self.takes_the_type(ROOT, value) || !takes_a_string())
            .unwrap_or_else(|| text.into())
    }

    /// Whether a part's types and listed values leave room for `value`.
    fn takes_the_type(&self, index: usize, value: &Value) -> bool {
        let part = &self.parts[index];
        let is_of = |type_name: &str| match value {
            Value::Null => type_name == "null",
            Value::Bool(_) => type_name == "boolean",
            Value::Number(number) if number.as_f64().is_some_and(|it| it.fract() == 0.0) => {
                matches!(type_name, "number" | "integer")
            }
            Value::Number(_) => type_name == "number",
            Value::String(_) => type_name == "string",
            Value::Array(_) => type_name == "array",
            Value::Object(_) => type_name == "object",
        };
        let is_it = |choice: &Node<'_>| value_of(choice) == *value;
        let takes = |inner| self.takes_the_type(inner, value);
        let has_a_branch =
            |keyword| part.node.get(keyword).is_none() || self.under(index, keyword).any(takes);
        part.node.as_bool() != Some(false)
            && part.node.get("type").is_none_or(|types| words::type_names(types).any(is_of))
            && part.node.get("const").is_none_or(is_it)
            && (part.node.get("enum").is_none() || part.node.items("enum").iter().any(is_it))
            && self.under(index, "allOf").chain(part.target).all(takes)
            && has_a_branch("anyOf")
            && has_a_branch("oneOf")
    }

    /// Whether `value` may be meant for a branch of a union: it has the type, and each tag such as `"kind": "page"`.
    fn may_be_meant(&self, index: usize, value: &Value) -> bool {
        let has_the_tag = |child: usize| {
            let part = &self.parts[child];
            let is_a_tag = part.node.get("const").is_some() || part.node.items("enum").len() == 1;
            let given = if let Key::Name(name) = part.key { value.get(name) } else { None };
            !is_a_tag || given.is_none_or(|given| self.takes_the_type(child, given))
        };
        self.takes_the_type(index, value)
            && self.under(index, "properties").all(has_the_tag)
            && self.parts[index].target.is_none_or(|target| self.may_be_meant(target, value))
    }
}

struct Search<'s> {
    schema: &'s Schema<'s>,
    /// Takes `{"7": value}` if the part with index 7 takes the value.
    by_index: Validator,
    misfits: Vec<Misfit>,
}

impl Search<'_> {
    fn fits(&self, index: usize, value: &Value) -> bool {
        self.by_index.is_valid(&json!({ index.to_string(): value }))
    }

    fn add(&mut self, index: usize, place: &Pointer, demand: String) {
        if self.misfits.len() < MOST {
            let schema = self.schema.pointer(index);
            self.misfits.push(Misfit { place: place.clone(), schema, demand });
        }
    }

    /// Adds at least one misfit, as far inside the value as it can. The value does not fit the part.
    fn explain(&mut self, index: usize, value: &Value, place: &Pointer) {
        let before = self.misfits.len();
        if (value.is_object() || value.is_array()) && self.schema.takes_the_type(index, value) {
            match value {
                Value::Object(object) => self.in_members(index, object, place),
                Value::Array(items) => self.in_items(index, items, place),
                _ => {}
            }
            self.in_place(index, value, place);
        }
        if self.misfits.len() == before {
            let demand = match self.schema.parts[index].node.as_bool() {
                Some(_) => "may not be given".into(),
                None => format!("must be {}", words::allowed(self.schema, index)),
            };
            self.add(index, place, demand);
        }
    }

    fn look(&mut self, index: usize, value: &Value, place: impl FnOnce() -> Pointer) {
        if self.misfits.len() < MOST && !self.fits(index, value) {
            self.explain(index, value, &place());
        }
    }

    fn in_members(&mut self, index: usize, object: &Map<String, Value>, place: &Pointer) {
        let (schema, node) = (self.schema, self.schema.parts[index].node);
        let is_missing =
            |name: &&Node<'_>| name.as_str().is_some_and(|it| !object.contains_key(it));
        for name in node.items("required").iter().filter(is_missing) {
            self.add(index, place, format!("must have {}", words::value(name)));
        }
        let dependents = node.get("dependentRequired").map(members).unwrap_or_default();
        for given in dependents.iter().filter(|member| object.contains_key(member.name())) {
            for name in given.value().as_array().unwrap_or_default().iter().filter(is_missing) {
                let [name, given] = [words::value(name), words::name(given.name())];
                self.add(index, place, format!("must have {name} along with {given}"));
            }
        }
        let named: HashMap<_, _> =
            words::member_names(schema, index).zip(schema.under(index, "properties")).collect();
        let others = schema
            .under(index, "additionalProperties")
            .next()
            .filter(|_| node.get("patternProperties").is_none());
        for (name, value) in object {
            match (named.get(name.as_str()), others) {
                (None, Some(others)) if schema.parts[others].node.as_bool() == Some(false) => {
                    let names = words::listed(words::member_names(schema, index).map(words::name));
                    let names = if names.is_empty() { "none" } else { &names };
                    let name = words::name(name);
                    self.add(index, place, format!("may not have {name}; it may have {names}"));
                }
                (Some(&child), _) | (None, Some(child)) => {
                    self.look(child, value, || place.clone().child(name));
                }
                (None, None) => {}
            }
        }
    }

    fn in_items(&mut self, index: usize, items: &[Value], place: &Pointer) {
        let schema = self.schema;
        let rest = schema.under(index, "items").flat_map(std::iter::repeat);
        for (at, (item, child)) in
            items.iter().zip(schema.under(index, "prefixItems").chain(rest)).enumerate()
        {
            self.look(child, item, || place.clone().child(at));
        }
    }

    fn in_place(&mut self, index: usize, value: &Value, place: &Pointer) {
        let schema = self.schema;
        let mut demanded = Vec::from_iter(schema.parts[index].target);
        demanded.extend(schema.under(index, "allOf").take(MOST_SEARCHED));
        for condition in schema.under(index, "if") {
            let branch = if self.fits(condition, value) { "then" } else { "else" };
            demanded.extend(schema.under(index, branch));
        }
        for union in ["anyOf", "oneOf"] {
            let branches = || schema.under(index, union);
            let meant: Vec<_> = branches().filter(|it| schema.may_be_meant(*it, value)).collect();
            demanded.extend(if meant.len() == 1 { meant } else { Vec::new() });
        }
        for inner in demanded {
            self.look(inner, value, || place.clone());
        }
    }
}
