//! A schema as a graph of its subschemas, with every reference resolved.

use std::{collections::HashMap, ptr};

use agent_descriptor_json::{Member, Node, Object, Pointer, Value};
use percent_encoding::percent_decode_str;

use crate::fault::{Cause, Fault, MAX_CHAIN, MAX_NESTING, MAX_PARTS};

/// How a keyword holds its subschemas.
#[derive(Clone, Copy)]
pub(crate) enum Holds {
    One,
    List,
    Map,
}

/// The keywords that hold subschemas. `definitions` and `dependencies` are draft-07's, which the
/// meta-schema of 2020-12 still describes.
pub(crate) fn holds(keyword: &str) -> Option<Holds> {
    Some(match keyword {
        "additionalProperties"
        | "contains"
        | "contentSchema"
        | "else"
        | "if"
        | "items"
        | "not"
        | "propertyNames"
        | "then"
        | "unevaluatedItems"
        | "unevaluatedProperties" => Holds::One,
        "allOf" | "anyOf" | "oneOf" | "prefixItems" => Holds::List,
        "$defs" | "definitions" | "dependencies" | "dependentSchemas" | "patternProperties"
        | "properties" => Holds::Map,
        _ => return None,
    })
}

/// The keywords whose subschemas apply to the same value as the schema around them.
const IN_PLACE: [&str; 9] =
    ["allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependencies", "dependentSchemas"];

const NOT_ALONE: [&str; 7] = [
    "$schema",
    "$id",
    "$vocabulary",
    "$dynamicRef",
    "$dynamicAnchor",
    "$recursiveRef",
    "$recursiveAnchor",
];

/// A schema that stands alone and keeps to the limits. It displays as what it allows, in words.
#[derive(Clone, Debug)]
pub struct Schema<'n> {
    /// The whole schema comes first.
    pub(crate) parts: Vec<Part<'n>>,
    /// The most alternatives that any part has, once its unions are multiplied out.
    pub(crate) most_alternatives: usize,
}

/// The index of the whole schema among its parts.
pub(crate) const ROOT: usize = 0;

/// One subschema.
#[derive(Clone, Debug)]
pub(crate) struct Part<'n> {
    pub(crate) node: &'n Node<'n>,
    /// The part that it is written in, under `keyword` and `key`.
    parent: Option<usize>,
    pub(crate) keyword: &'n str,
    pub(crate) key: Key<'n>,
    pub(crate) children: Vec<usize>,
    /// What its `$ref` names.
    pub(crate) target: Option<usize>,
}

/// Which of a keyword's subschemas a part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key<'n> {
    Only,
    Index(usize),
    Name(&'n str),
}

/// What it costs to apply a part to one value.
#[derive(Clone, Copy)]
struct Cost {
    parts: usize,
    chain: usize,
    alternatives: usize,
}

#[derive(Clone, Copy)]
enum Visit {
    Waiting,
    Open,
    Done(Cost),
}

pub(crate) fn members<'n>(node: &'n Node<'n>) -> &'n [Member<'n>] {
    node.as_object().map(Object::members).unwrap_or_default()
}

impl<'n> Schema<'n> {
    /// Reads the structure of a schema. A [`Vetter`](crate::Vetter) also judges its keywords' values.
    pub fn new(root: &'n Node<'n>) -> Result<Self, Fault> {
        if let Some(steps) = deeper_than(MAX_NESTING, root) {
            return Err(Cause::TooDeep.at(steps.iter().rev().fold(Pointer::root(), Pointer::child)));
        }
        let mut schema = Self { parts: Vec::new(), most_alternatives: 1 };
        schema.add(root, None, "", Key::Only)?;
        schema.resolve_references()?;
        let mut visits = vec![Visit::Waiting; schema.parts.len()];
        for index in 0..schema.parts.len() {
            let cost = schema.cost(index, 0, &mut visits)?;
            schema.most_alternatives = schema.most_alternatives.max(cost.alternatives);
        }
        Ok(schema)
    }

    fn add(
        &mut self,
        node: &'n Node<'n>,
        parent: Option<usize>,
        keyword: &'n str,
        key: Key<'n>,
    ) -> Result<usize, Fault> {
        let index = self.parts.len();
        if index == MAX_PARTS {
            return Err(Cause::TooLarge.at(Pointer::root()));
        }
        self.parts.push(Part { node, parent, keyword, key, children: Vec::new(), target: None });
        for member in members(node) {
            let (keyword, value) = (member.name(), member.value());
            if let Some(refused) = NOT_ALONE.into_iter().find(|refused| *refused == keyword) {
                return Err(Cause::NotAlone(refused).at(self.pointer(index).child(keyword)));
            }
            let inner: Vec<_> = match holds(keyword) {
                None => continue,
                Some(Holds::One) => vec![(Key::Only, value)],
                Some(Holds::List) => {
                    (0..).map(Key::Index).zip(value.as_array().unwrap_or_default()).collect()
                }
                Some(Holds::Map) => {
                    members(value).iter().map(|one| (Key::Name(one.name()), one.value())).collect()
                }
            };
            for (key, node) in inner {
                if matches!(node.value(), Value::Object(_) | Value::Bool(_)) {
                    let child = self.add(node, Some(index), keyword, key)?;
                    self.parts[index].children.push(child);
                }
            }
        }
        Ok(index)
    }

    fn resolve_references(&mut self) -> Result<(), Fault> {
        let (mut by_node, mut by_anchor) = (HashMap::new(), HashMap::new());
        for (index, part) in self.parts.iter().enumerate() {
            by_node.insert(ptr::from_ref(part.node), index);
            if part.node.text("$anchor").is_some_and(|name| by_anchor.insert(name, index).is_some())
            {
                return Err(Cause::RepeatedAnchor.at(self.pointer(index).child("$anchor")));
            }
        }
        let root = self.parts[ROOT].node;
        let find = |fragment: &str| {
            let fragment = percent_decode_str(fragment).decode_utf8().ok()?;
            match fragment.parse::<Pointer>() {
                Ok(pointer) => by_node.get(&ptr::from_ref(root.resolve(&pointer)?)).copied(),
                Err(_) => by_anchor.get(&*fragment).copied(),
            }
        };
        for index in 0..self.parts.len() {
            let Some(reference) = self.parts[index].node.text("$ref") else { continue };
            let target = (reference.strip_prefix('#').ok_or(Cause::OutsideReference))
                .and_then(|fragment| find(fragment).ok_or(Cause::DanglingReference))
                .map_err(|cause| cause.at(self.pointer(index).child("$ref")))?;
            self.parts[index].target = Some(target);
        }
        Ok(())
    }

    /// `behind` is how many parts led here on the same value.
    fn cost(&self, index: usize, behind: usize, visits: &mut [Visit]) -> Result<Cost, Fault> {
        let refuse = |cause: Cause| Err(cause.at(self.pointer(index)));
        match visits[index] {
            Visit::Done(cost) => return Ok(cost),
            Visit::Open => return refuse(Cause::Circle),
            Visit::Waiting if behind > MAX_CHAIN => return refuse(Cause::ChainTooLong),
            Visit::Waiting => visits[index] = Visit::Open,
        }
        let mut cost = Cost { parts: 1, chain: 0, alternatives: 1 };
        let mut of_unions = 0_usize;
        for child in self.in_place(index) {
            let inner = self.cost(child, behind + 1, visits)?;
            (cost.parts, cost.chain) = (cost.parts + inner.parts, cost.chain.max(inner.chain + 1));
            let is_written_here = self.parts[index].target != Some(child);
            let factor = match self.parts[child].keyword {
                "anyOf" | "oneOf" if is_written_here => {
                    of_unions = of_unions.saturating_add(inner.alternatives);
                    1
                }
                "not" | "if" | "dependencies" | "dependentSchemas" => {
                    inner.alternatives.saturating_add(1)
                }
                _ => inner.alternatives,
            };
            cost.alternatives = cost.alternatives.saturating_mul(factor);
        }
        cost.alternatives = cost.alternatives.saturating_mul(of_unions.max(1));
        if cost.parts > MAX_PARTS {
            return refuse(Cause::TooLarge);
        }
        if cost.chain > MAX_CHAIN {
            return refuse(Cause::ChainTooLong);
        }
        visits[index] = Visit::Done(cost);
        Ok(cost)
    }

    /// Where a part is written.
    pub(crate) fn pointer(&self, index: usize) -> Pointer {
        let Part { parent, keyword, key, .. } = self.parts[index];
        let Some(parent) = parent else { return Pointer::root() };
        let pointer = self.pointer(parent).child(keyword);
        match key {
            Key::Only => pointer,
            Key::Index(index) => pointer.child(index),
            Key::Name(name) => pointer.child(name),
        }
    }

    /// The subschemas under one keyword of a part.
    pub(crate) fn under(&self, index: usize, keyword: &str) -> impl Iterator<Item = usize> {
        let children = self.parts[index].children.iter().copied();
        children.filter(move |child| self.parts[*child].keyword == keyword)
    }

    /// The parts that apply to the same value as this one.
    fn in_place(&self, index: usize) -> impl Iterator<Item = usize> {
        let part = &self.parts[index];
        let children = part.children.iter().copied();
        children.filter(|child| IN_PLACE.contains(&self.parts[*child].keyword)).chain(part.target)
    }

    /// Whether the schema of an object expressly allows members that it does not name.
    pub fn invites_other_members(&self) -> bool {
        self.invites(ROOT)
    }

    fn invites(&self, index: usize) -> bool {
        const OPENINGS: [&str; 3] =
            ["additionalProperties", "patternProperties", "unevaluatedProperties"];
        let is_an_opening = |part: &Part<'_>| {
            OPENINGS.contains(&part.keyword) && part.node.as_bool() != Some(false)
        };
        self.parts[index].children.iter().any(|child| is_an_opening(&self.parts[*child]))
            || self.in_place(index).any(|inner| {
                !matches!(self.parts[inner].keyword, "not" | "if") && self.invites(inner)
            })
    }
}

/// The steps to a value that is nested more deeply, innermost first.
fn deeper_than(levels: usize, node: &Node<'_>) -> Option<Vec<String>> {
    let inside = |step: &dyn ToString, inner| {
        let mut steps = deeper_than(levels - 1, inner)?;
        steps.push(step.to_string());
        Some(steps)
    };
    match node.value() {
        Value::Array(_) | Value::Object(_) if levels == 0 => Some(Vec::new()),
        Value::Array(entries) => {
            entries.iter().enumerate().find_map(|(index, entry)| inside(&index, entry))
        }
        Value::Object(object) => {
            object.members().iter().find_map(|member| inside(&member.name(), member.value()))
        }
        _ => None,
    }
}
