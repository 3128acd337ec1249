//! Whether one schema takes every value that another does.

use jsonschema::{
    Draft,
    canonical::{self, Containment as Verdict, UnknownContainmentReason as Reason},
};
use serde_json::{Map, Value, json};

use crate::{
    difference::{self, Difference},
    engine::{self, MAX_PATTERN_BYTES, Writer},
    lockstep, multiples,
    schema::{ROOT, Schema},
};

/// The comparison follows references by recursion, so a schema whose definitions are together nested
/// more deeply than this is not compared.
const MAX_DEPTH: usize = 400;

/// The comparison multiplies unions out, so a schema that then has more alternatives is not compared.
const MAX_ALTERNATIVES: usize = 256;

/// How many comparisons of one pair of documents may run until the `jsonschema` crate gives up.
const MOST_EXHAUSTED: usize = 8;

/// Whether a schema takes every value that another does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Containment {
    /// It is proved to.
    Yes,
    /// It refuses some value that the other takes, or one of its subschemas does so against the
    /// other's at the same place.
    No(Difference),
    /// Neither is proved. That includes a stricter `format`, which only some programs enforce.
    Unknown,
}

/// The object that holds a request's arguments by name.
#[derive(Clone, Debug, Default)]
pub struct Arguments<'s> {
    /// Each argument's name and schema.
    pub each: Vec<(&'s str, Schema<'s>)>,
    /// The sets of names of which a request must have at least one.
    pub demands: Vec<Vec<&'s str>>,
    /// A schema for the whole object.
    pub whole: Option<Schema<'s>>,
    /// Whether a request may have other members wherever `whole` does not forbid them. If not, `whole` must invite them.
    pub is_open: bool,
}

impl<'s> Arguments<'s> {
    fn schemas(&self) -> impl Iterator<Item = &Schema<'s>> {
        self.each.iter().map(|(_, schema)| schema).chain(&self.whole)
    }

    fn written(&self) -> Value {
        let mut writer = Writer::default();
        let each: Map<_, _> = (self.each.iter())
            .map(|(name, schema)| ((*name).to_owned(), writer.part(schema, ROOT)))
            .collect();
        let one_of = |names: &Vec<&str>| {
            let choices: Vec<_> = names.iter().map(|name| json!({ "required": [name] })).collect();
            json!({ "anyOf": choices })
        };
        let whole = self.whole.as_ref().map_or(true.into(), |whole| writer.part(whole, ROOT));
        writer.finish(json!({
            "type": "object",
            "properties": each,
            "additionalProperties": self.is_open || self.whole.as_ref().is_some_and(Schema::invites_other_members),
            "allOf": self.demands.iter().map(one_of).chain([whole]).collect::<Vec<_>>(),
        }))
    }
}

/// Compares the schemas of two documents. After a few comparisons that ran out of their allowance of
/// work, it gives up on every further change at once.
#[derive(Debug, Default)]
pub struct Comparer {
    exhausted: usize,
}

impl Comparer {
    /// Whether `outer` takes every value that `inner` does.
    pub fn contains(&mut self, outer: &Schema<'_>, inner: &Schema<'_>) -> Containment {
        let written = [outer, inner].map(|schema| Writer::alone(schema, ROOT));
        if written[0] != written[1] && [outer, inner].into_iter().any(is_too_wide) {
            return Containment::Unknown;
        }
        let verdict = self.covers(&written[0], &written[1], false);
        if verdict == Some(true) {
            let is_proved = self.holds_with_formats(&written[0], &written[1]);
            return if is_proved { Containment::Yes } else { Containment::Unknown };
        }
        // No whole value may be found that tells two large schemas apart, where one of a member is.
        let mut is_refuted = verdict.is_some();
        let difference = difference::find(outer, inner, |outer, inner| {
            let verdict = self.covers(outer, inner, false);
            let is_the_cause = verdict == Some(false) || verdict.is_none() && !is_refuted;
            is_refuted |= verdict == Some(false);
            is_the_cause
        });
        if is_refuted { Containment::No(difference) } else { Containment::Unknown }
    }

    /// Whether `outer` takes every request that `inner` does. `None` if neither is proved.
    pub fn takes_all(&mut self, outer: &Arguments<'_>, inner: &Arguments<'_>) -> Option<bool> {
        if outer.schemas().chain(inner.schemas()).any(is_too_wide) {
            return None;
        }
        let (outer, inner) = (outer.written(), inner.written());
        if !self.covers(&outer, &inner, false)? {
            return Some(false);
        }
        self.holds_with_formats(&outer, &inner).then_some(true)
    }

    fn holds_with_formats(&mut self, outer: &Value, inner: &Value) -> bool {
        !names_a_format(outer) || self.covers(outer, inner, true) == Some(true)
    }

    fn covers(&mut self, outer: &Value, inner: &Value, asserts_formats: bool) -> Option<bool> {
        if outer == inner {
            return Some(true);
        }
        if self.exhausted >= MOST_EXHAUSTED
            || depth_through_references(outer).max(depth_through_references(inner)) > MAX_DEPTH
        {
            return None;
        }
        if !multiples::stay_in_range([outer, inner]) {
            // Most often, the step and the large number are in different members.
            let is_proved = lockstep::proves([outer, inner], |outer, inner| {
                (outer == inner || multiples::stay_in_range([outer, inner]))
                    && self.covers(outer, inner, asserts_formats) == Some(true)
            });
            return is_proved.then_some(true);
        }
        let reduced = |schema| {
            canonical::options()
                .with_draft(Draft::Draft202012)
                .with_pattern_options(engine::patterns(MAX_PATTERN_BYTES))
                .should_validate_formats(asserts_formats)
                .offline()
                .canonicalize(schema)
        };
        let is_exhausted = match reduced(outer).and_then(|outer| outer.covers(&reduced(inner)?)) {
            Ok(Verdict::Yes) => return Some(true),
            Ok(Verdict::No) => return Some(false),
            Ok(Verdict::Unknown(
                Reason::CounterexampleNotFound
                | Reason::DifferenceNotExpressible
                | Reason::InexactKeywordCombination,
            )) => false,
            _ => true,
        };
        let is_proved = outer.get("$defs").is_some()
            && lockstep::proves([outer, inner], |outer, inner| {
                self.covers(outer, inner, asserts_formats) == Some(true)
            });
        self.exhausted += usize::from(is_exhausted && !is_proved);
        is_proved.then_some(true)
    }
}

fn is_too_wide(schema: &Schema<'_>) -> bool {
    schema.most_alternatives > MAX_ALTERNATIVES
}

fn names_a_format(value: &Value) -> bool {
    match value {
        Value::Array(entries) => entries.iter().any(names_a_format),
        Value::Object(object) => {
            object.get("format").is_some_and(Value::is_string)
                || object.values().any(names_a_format)
        }
        _ => false,
    }
}

/// How deep a walk can go that enters each definition once.
fn depth_through_references(document: &Value) -> usize {
    let definitions = document.get("$defs").and_then(Value::as_object);
    definitions.into_iter().flat_map(Map::values).map(depth).sum()
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(entries) => 1 + entries.iter().map(depth).max().unwrap_or(0),
        Value::Object(object) => 1 + object.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
