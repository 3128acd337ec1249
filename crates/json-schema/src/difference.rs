//! Finds where two schemas part, once the one is not proved to take all that the other does.

use std::collections::{HashMap, HashSet};

use agent_descriptor_json::{Member, Node, Pointer};
use serde_json::Value;

use crate::{
    engine::{ASSERTIONS, INERT, Writer},
    schema::{Key, ROOT, Schema, holds, members},
    words,
};

/// How many pairs of subschemas are looked at, and how many of them may be compared in full.
const MOST_LOOKED_AT: usize = 256;
const MOST_COMPARED: usize = 16;

/// The innermost place at which the taking schema allows more than the refusing one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The place inside a value, where `*` stands for any item or any other member.
    pub place: Pointer,
    /// The subschema that takes the value.
    pub taking: Pointer,
    /// The subschema that refuses it.
    pub refusing: Pointer,
    /// The keywords that differ there.
    keywords: Vec<Keyword>,
    /// The values that only the taking schema's `enum` lists, in words.
    pub values: Option<String>,
}

/// A keyword, and its value in words in each schema.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Keyword {
    name: String,
    taking: String,
    refusing: String,
}

impl Difference {
    /// Each keyword that differs, with its value in words in the taking and in the refusing schema.
    pub fn keywords(&self) -> impl Iterator<Item = (&str, [&str; 2])> {
        self.keywords.iter().map(|it| (it.name.as_str(), [&*it.taking, &*it.refusing]))
    }
}

/// `refuses_some` says whether its first argument may refuse a value that its second takes.
pub(crate) fn find(
    refusing: &Schema<'_>,
    taking: &Schema<'_>,
    mut refuses_some: impl FnMut(&Value, &Value) -> bool,
) -> Difference {
    let (mut pair, mut place) = ([ROOT, ROOT], Pointer::root());
    let (mut seen, mut compared) = (HashSet::from([pair]), 0);
    loop {
        let mut is_the_cause = |[inner, other]: [usize; 2]| {
            if seen.len() > MOST_LOOKED_AT
                || compared > MOST_COMPARED
                || !seen.insert([inner, other])
            {
                return false;
            }
            let [inner, other] = [Writer::alone(refusing, inner), Writer::alone(taking, other)];
            compared += usize::from(inner != other);
            inner != other && refuses_some(&inner, &other)
        };
        let inner = inner_pairs([refusing, taking], pair);
        let Some((step, inner)) = inner.into_iter().find(|(_, inner)| is_the_cause(*inner)) else {
            break;
        };
        (pair, place) = (inner, step.into_iter().fold(place, Pointer::child));
    }
    let nodes = [refusing.parts[pair[0]].node, taking.parts[pair[1]].node];
    Difference {
        place,
        refusing: refusing.pointer(pair[0]),
        taking: taking.pointer(pair[1]),
        keywords: keywords([refusing, taking], pair),
        values: unlisted(nodes),
    }
}

/// The subschemas that stand at the same place in both parts, each with the step that it takes into a value.
fn inner_pairs(schemas: [&Schema<'_>; 2], pair: [usize; 2]) -> Vec<(Option<String>, [usize; 2])> {
    let [first, second] = [0, 1].map(|side| &schemas[side].parts[pair[side]]);
    let others: HashMap<_, _> = (second.children.iter())
        .map(|child| ((schemas[1].parts[*child].keyword, schemas[1].parts[*child].key), *child))
        .collect();
    let alike = first.children.iter().filter_map(|child| {
        let part = &schemas[0].parts[*child];
        let other = *others.get(&(part.keyword, part.key))?;
        let count = |node: &Node<'_>| node.items(part.keyword).len();
        let step = match (part.keyword, part.key) {
            ("properties", Key::Name(name)) => Some(name.to_owned()),
            ("prefixItems", Key::Index(index)) => Some(index.to_string()),
            ("items" | "additionalProperties", _) => Some("*".into()),
            ("allOf" | "anyOf" | "oneOf", _) if count(first.node) == count(second.node) => None,
            _ => return None,
        };
        // `false` says too little by itself, so the keyword around it is named.
        let is_plain = part.node.as_bool().or(schemas[1].parts[other].node.as_bool()).is_some();
        (!is_plain).then_some((step, [*child, other]))
    });
    let targets = [first.target.unwrap_or(pair[0]), second.target.unwrap_or(pair[1])];
    alike.chain([(None, targets)]).collect()
}

fn keywords(schemas: [&Schema<'_>; 2], pair: [usize; 2]) -> Vec<Keyword> {
    let nodes = [0, 1].map(|side| schemas[side].parts[pair[side]].node);
    let only_taking = members(nodes[1]).iter().filter(|it| nodes[0].get(it.name()).is_none());
    let asserts =
        |name: &&str| ASSERTIONS.contains(name) || holds(name).is_some() && !INERT.contains(name);
    let names = members(nodes[0]).iter().chain(only_taking).map(Member::name).filter(asserts);
    let differing = names.filter_map(|name| {
        let [refusing, taking] = [0, 1].map(|side| in_words(schemas[side], pair[side], name));
        (refusing != taking).then(|| Keyword { name: name.into(), taking, refusing })
    });
    differing.collect()
}

fn in_words(schema: &Schema<'_>, index: usize, keyword: &str) -> String {
    let Some(value) = schema.parts[index].node.get(keyword) else { return "not stated".into() };
    if holds(keyword).is_none() || value.as_bool().is_some() {
        return words::value(value);
    }
    let inner = schema.under(index, keyword).map(|child| match schema.parts[child].key {
        Key::Name(name) => words::name(name),
        _ => words::allowed(schema, child),
    });
    format!("[{}]", words::listed(inner))
}

fn unlisted([refusing, taking]: [&Node<'_>; 2]) -> Option<String> {
    let kept: HashSet<_> =
        refusing.get("enum")?.as_array()?.iter().map(Node::to_canonical).collect();
    let lost = taking.items("enum").iter().filter(|value| !kept.contains(&value.to_canonical()));
    Some(words::listed(lost.map(words::value))).filter(|lost| !lost.is_empty())
}
