//! `_types.py`: a class for each answer, and an alias for each list of words.

use std::{collections::BTreeSet, fmt::Write};

use serde_json::Value;

use super::notation::{
    BYTES, Direction, Member, Module, annotation, description, docstring, list, members, optional,
    reference,
};

const OPENING: &str = r#""""The types of arguments and answers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, TypeAlias, TypedDict

from ._answer import Answer
"#;

/// The class of which every other report is a subclass.
const REPORT: &str = "Report";

/// The members that say yes or no for their whole answer. Without this, every answer would be true.
const VERDICTS: [&str; 2] = ["ok", "valid"];

pub(super) fn module(schema: &Value) -> Module {
    let definitions = &schema["$defs"];
    let editions = &definitions["CheckRequest"]["properties"]["edition"]["enum"];
    let mut aliases = words("Edition", list(editions), "An edition of the standard.");
    let (mut names, mut classes, mut unions) =
        (BTreeSet::from(["Edition".to_owned()]), String::new(), String::new());
    let mut ordered: Vec<_> = definitions.as_object().into_iter().flatten().collect();
    ordered.retain(|(name, _)| *name != BYTES && !name.ends_with("Request"));
    ordered.sort_by_key(|(name, _)| *name != REPORT);
    for (name, definition) in ordered {
        names.insert(name.clone());
        let about = description(definition);
        if let choices @ [_, ..] = list(&definition["oneOf"]) {
            aliases += &words(name, choices.iter().map(|choice| &choice["const"]), about);
        } else if definition.get("properties").is_none() {
            let annotation = annotation(definition, Direction::Out);
            let _ =
                write!(unions, "\n{name}: TypeAlias = {annotation}\n{}", docstring(about, "", ""));
        } else if definition["additionalProperties"] == false
            && !is_part_of_an_answer(name, definitions)
        {
            classes += &typed_dict(name, definition);
        } else {
            classes += &class(name, definition, definitions);
        }
    }
    Module { source: format!("{OPENING}{aliases}{classes}\n{unions}"), names }
}

fn is_part_of_an_answer(name: &str, definitions: &Value) -> bool {
    let all = definitions.as_object().into_iter().flatten().map(|(_, definition)| definition);
    let answers = all.filter(|definition| definition["properties"].get("findings").is_some());
    answers.flat_map(members).any(|member| reference(member.schema) == Some(name))
}

fn words<'w>(name: &str, words: impl IntoIterator<Item = &'w Value>, about: &str) -> String {
    let words: Vec<_> = words.into_iter().map(Value::to_string).collect();
    let literal = format!("Literal[\n    {},\n]", words.join(",\n    "));
    format!("\n{name}: TypeAlias = {literal}\n{}", docstring(about, "", ""))
}

/// An object that is passed in. Python 3.10 can mix required and optional keys only by inheritance.
fn typed_dict(name: &str, definition: &Value) -> String {
    let keys = |is_required| {
        let mut keys = String::new();
        for key in members(definition).filter(|key| key.is_required == is_required) {
            let _ = writeln!(keys, "    {}: {}", key.name, annotation(key.schema, Direction::In));
            keys += &docstring(description(key.schema), "", "    ");
        }
        keys
    };
    let (about, required, others) =
        (docstring(description(definition), "", "    "), keys(true), keys(false));
    if others.is_empty() {
        return format!("\n\nclass {name}(TypedDict):\n{about}\n{required}");
    }
    if required.is_empty() {
        return format!("\n\nclass {name}(TypedDict, total=False):\n{about}\n{others}");
    }
    format!(
        "\n\nclass _{name}(TypedDict):\n{required}\n\nclass {name}(_{name}, total=False):\n{about}\n{others}"
    )
}

fn class(name: &str, definition: &Value, definitions: &Value) -> String {
    let has = |object: &Value, member: &str| object["properties"].get(member).is_some();
    let is_a_report = name != REPORT && has(definition, "findings");
    let base = if is_a_report { REPORT } else { "Answer" };
    let about = docstring(description(definition), "", "    ");
    let mut class = format!("\n\nclass {name}({base}):\n{about}");
    if has(definition, "seed") {
        class += "\n    _SECRETS = (\"seed\",)\n";
    }
    let is_own = |member: &Member<'_>| !is_a_report || !has(&definitions[REPORT], member.name);
    for member in members(definition).filter(is_own) {
        class += &property(&member, definitions);
        if VERDICTS.contains(&member.name) {
            let _ = write!(
                class,
                "\n    def __bool__(self) -> bool:\n        return self.{}\n",
                member.name
            );
        }
    }
    class
}

/// Objects within an answer are wrapped when they are first asked for.
fn property(member: &Member<'_>, definitions: &Value) -> String {
    let Member { name, schema, is_required } = *member;
    let class_of = |schema| reference(schema).filter(|name| definitions[*name]["type"] == "object");
    let wrapping = class_of(schema)
        .map(|class| format!("{class}(value)"))
        .or(class_of(&schema["items"]).map(|class| format!("[{class}(item) for item in value]")))
        .or(class_of(&schema["additionalProperties"])
            .map(|class| format!("{{name: {class}(item) for name, item in value.items()}}")));
    let mut annotation = annotation(schema, Direction::Out);
    let mut lookup = format!("self._members[\"{name}\"]");
    if !is_required {
        (annotation, lookup) = (optional(annotation), format!("self._members.get(\"{name}\")"));
    }
    let (decorator, body) = match wrapping {
        None => ("property", format!("value: {annotation} = {lookup}\n        return value")),
        Some(wrapped) if is_required => {
            ("cached_property", format!("value = {lookup}\n        return {wrapped}"))
        }
        Some(wrapped) => {
            let body =
                format!("value = {lookup}\n        return None if value is None else {wrapped}");
            ("cached_property", body)
        }
    };
    let attribute = if name == "from" { "from_" } else { name };
    let about = docstring(description(schema), "", "        ");
    format!(
        "\n    @{decorator}\n    def {attribute}(self) -> {annotation}:\n{about}        {body}\n"
    )
}
