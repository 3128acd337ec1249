//! Takes a tool's input schema apart: into its arguments, and the rest that concerns several at once.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::json::{Member, Node, Object, Span, Value};

use super::{
    references::References,
    standalone::{ANNOTATIONS, STRUCTURE},
};
use crate::adopt::source::members;

pub(super) struct Argument<'n> {
    pub(super) name: &'n str,
    /// Where it is first named.
    pub(super) place: &'n Node<'n>,
    /// What its value must fit in every call.
    pub(super) schemas: Vec<&'n Node<'n>>,
    pub(super) is_required: bool,
    /// Whether it is one of the arguments of which every call has at least one.
    pub(super) is_an_alternative: bool,
}

pub(super) struct Arguments<'n> {
    pub(super) each: Vec<Argument<'n>>,
    /// What the object of all arguments must also fit. With the arguments, it says all that the schema said.
    pub(super) rest: Option<Node<'n>>,
}

/// A part of the schema that is not what JSON Schema says, and what it should be.
pub(super) type Misshapen<'n> = (&'n Node<'n>, &'static str);

impl<'n> Arguments<'n> {
    pub(super) fn of(
        root: &'n Node<'n>,
        references: &References<'n>,
    ) -> Result<Self, Misshapen<'n>> {
        let always = conjuncts(root, references, &mut HashSet::new());
        always.iter().try_for_each(|part| check_shape(part))?;
        let mut list = List::default();
        for part in &always {
            for (name, schema) in properties(part) {
                list.entry(name, schema).schemas.push(schema);
            }
        }
        for (name, place) in always.iter().flat_map(|part| required(part)) {
            list.entry(name, place).is_required = true;
        }
        for (name, place) in always.iter().flat_map(|part| dependent_names(part)) {
            list.entry(name, place);
        }
        // A call that fits another branch may give any value for these, so they get no schema of their own.
        let mut seen: HashSet<_> = always.iter().map(|part| part.span()).collect();
        let mut conditional: Vec<_> = always.iter().flat_map(|part| branches(part)).collect();
        conditional.reverse();
        while let Some(branch) = conditional.pop() {
            for part in conjuncts(branch, references, &mut seen) {
                for (name, place) in
                    properties(part).chain(required(part)).chain(dependent_names(part))
                {
                    list.entry(name, place);
                }
                conditional.extend(branches(part));
            }
        }
        let unions = always.iter().flat_map(|part| [part.items("oneOf"), part.items("anyOf")]);
        if let Some(union) = unions.into_iter().find(|union| !union.is_empty()) {
            list.mark_what_a_union_requires(union, references);
        }
        Ok(Self { each: list.each, rest: rest(root, &always, references) })
    }
}

#[derive(Default)]
struct List<'n> {
    each: Vec<Argument<'n>>,
    positions: HashMap<&'n str, usize>,
}

impl<'n> List<'n> {
    fn entry(&mut self, name: &'n str, place: &'n Node<'n>) -> &mut Argument<'n> {
        let position = *self.positions.entry(name).or_insert(self.each.len());
        if position == self.each.len() {
            let (is_required, is_an_alternative) = (false, false);
            self.each.push(Argument {
                name,
                place,
                schemas: Vec::new(),
                is_required,
                is_an_alternative,
            });
        }
        &mut self.each[position]
    }

    /// What every branch requires is required. If each requires something more, one of those must arrive.
    fn mark_what_a_union_requires(&mut self, union: &'n [Node<'n>], references: &References<'n>) {
        /// A larger union is left to the schema of the whole, which says the same.
        const MOST_BRANCHES: usize = 64;
        if union.len() > MOST_BRANCHES {
            return;
        }
        let needs = |branch| {
            let parts = conjuncts(branch, references, &mut HashSet::new());
            parts.into_iter().flat_map(required).map(|(name, _)| name).collect::<HashSet<_>>()
        };
        let needs: Vec<_> = union.iter().map(needs).collect();
        for argument in &mut self.each {
            argument.is_required |= needs.iter().all(|names| names.contains(argument.name));
        }
        let optional = || self.each.iter().filter(|argument| !argument.is_required);
        if needs.iter().all(|names| optional().any(|argument| names.contains(argument.name))) {
            for argument in self.each.iter_mut().filter(|argument| !argument.is_required) {
                argument.is_an_alternative =
                    needs.iter().any(|names| names.contains(argument.name));
            }
        }
    }
}

/// The schema, and all that it takes in through `$ref` and `allOf`, each once.
pub(super) fn conjuncts<'n>(
    schema: &'n Node<'n>,
    references: &References<'n>,
    seen: &mut HashSet<Span>,
) -> Vec<&'n Node<'n>> {
    let (mut found, mut waiting) = (Vec::new(), vec![schema]);
    while let Some(next) = waiting.pop() {
        if !seen.insert(next.span()) {
            continue;
        }
        let target = references.followed(next);
        if references.counts_beside_a_ref(next) || target.is_none() {
            found.push(next);
            waiting.extend(next.items("allOf").iter().rev());
        }
        waiting.extend(target);
    }
    found
}

fn properties<'n>(part: &'n Node<'n>) -> impl Iterator<Item = (&'n str, &'n Node<'n>)> {
    let listed = part.get("properties").into_iter().flat_map(members);
    listed.map(|member| (member.name(), member.value()))
}

fn required<'n>(part: &'n Node<'n>) -> impl Iterator<Item = (&'n str, &'n Node<'n>)> {
    part.items("required").iter().filter_map(|name| Some((name.as_str()?, name)))
}

/// The arguments that another one requires, and those on which something depends.
fn dependent_names<'n>(part: &'n Node<'n>) -> impl Iterator<Item = (&'n str, &'n Node<'n>)> {
    let keywords = ["dependentRequired", "dependentSchemas", "dependencies"];
    keywords.into_iter().filter_map(|keyword| part.get(keyword)).flat_map(|map| {
        members(map).flat_map(move |member| {
            let needed = member.value().as_array().into_iter().flatten();
            let needed = needed.filter_map(|name| Some((name.as_str()?, name)));
            [(member.name(), map)].into_iter().chain(needed)
        })
    })
}

/// The schemas that apply to some calls only.
fn branches<'n>(part: &'n Node<'n>) -> impl Iterator<Item = &'n Node<'n>> {
    let unions = part.items("oneOf").iter().chain(part.items("anyOf"));
    let conditions = ["if", "then", "else"].into_iter().filter_map(|keyword| part.get(keyword));
    let dependent =
        ["dependentSchemas", "dependencies"].into_iter().filter_map(|keyword| part.get(keyword));
    unions.chain(conditions).chain(dependent.flat_map(members).map(Member::value))
}

/// These keywords are taken apart here, so the check of the draft never sees them.
fn check_shape<'n>(part: &'n Node<'n>) -> Result<(), Misshapen<'n>> {
    if part.as_object().is_none() && part.as_bool().is_none() {
        return Err((part, "a schema must be an object"));
    }
    for member in members(part) {
        let value = member.value();
        let is_object = |word: &Node<'_>| word.as_str() == Some("object");
        let all_are_text = || {
            value.as_array().is_some_and(|names| names.iter().all(|name| name.as_str().is_some()))
        };
        let problem = match member.name() {
            // Servers in Go and Java write `null` for an empty list or map.
            "properties" | "required" if *value.value() == Value::Null => continue,
            "properties" if value.as_object().is_none() => "`properties` must be an object",
            "required" if !all_are_text() => "`required` must be a list of names",
            "allOf" if value.as_array().is_none() => "`allOf` must be a list of schemas",
            "type" if !is_object(value) && !part.items("type").iter().any(is_object) => {
                "the `type` of a tool's arguments must be `object`"
            }
            _ => continue,
        };
        return Err((value, problem));
    }
    Ok(())
}

fn rest<'n>(
    root: &'n Node<'n>,
    always: &[&'n Node<'n>],
    references: &References<'n>,
) -> Option<Node<'n>> {
    // This keyword looks into the schemas beside it, so they cannot be taken apart.
    if always.iter().any(|part| part.get("unevaluatedProperties").is_some()) {
        return Some(root.clone());
    }
    let mut remains: Vec<_> =
        always.iter().filter_map(|part| remainder(part, references)).collect();
    match remains.len() {
        0 | 1 => remains.pop(),
        _ => Some(Object::new().with("allOf", remains).into()),
    }
}

/// What a conjunct says beyond its own arguments.
fn remainder<'n>(part: &'n Node<'n>, references: &References<'n>) -> Option<Node<'n>> {
    if let Some(takes_any) = part.as_bool() {
        return (!takes_any).then(|| part.clone());
    }
    let says_more = |name: &str| match name {
        "type" | "properties" | "required" | "allOf" => false,
        "$ref" => references.followed(part).is_none(),
        _ => !ANNOTATIONS.contains(&name) && !STRUCTURE.contains(&name) && !name.starts_with("x-"),
    };
    let more = members(part).filter(|member| says_more(member.name()));
    let more: Vec<_> = more.map(|member| (member.name(), member.value().clone())).collect();
    if more.is_empty() {
        return None;
    }
    let mut known = vec![("type", "object".into())];
    if part.get("additionalProperties").is_some() {
        let names = properties(part).map(|(name, _)| (name, true.into()));
        known.push(("properties", names.collect::<Object<'_>>().into()));
    }
    Some(known.into_iter().chain(more).collect::<Object<'_>>().into())
}
