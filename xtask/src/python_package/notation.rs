//! How parts of a schema are written in Python.

use std::fmt::Write;

use serde_json::Value;

const LINE_LENGTH: usize = 100;

/// The definition that stands for a document, which travels beside the JSON.
pub(super) const BYTES: &str = "Bytes";

/// The way in which a value goes. What is passed in has the more general type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    In,
    Out,
}

/// One member of an object.
pub(super) struct Member<'s> {
    pub(super) name: &'s str,
    pub(super) schema: &'s Value,
    pub(super) is_required: bool,
}

pub(super) fn members(object: &Value) -> impl Iterator<Item = Member<'_>> {
    object["properties"].as_object().into_iter().flatten().map(|(name, schema)| Member {
        name,
        schema,
        is_required: list(&object["required"]).iter().any(|required| required == name),
    })
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

pub(super) fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

/// The name of the definition that a schema refers to.
pub(super) fn reference(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

/// The type of the values that fit `schema`.
pub(super) fn annotation(schema: &Value, direction: Direction) -> String {
    let is_in = direction == Direction::In;
    let of_type = |name: &Value| match name.as_str() {
        Some("string") => "str".into(),
        Some("integer") => "int".into(),
        Some("number") => "float".into(),
        Some("boolean") => "bool".into(),
        Some("null") => "None".into(),
        Some("array") => {
            let sequence = if is_in { "Sequence" } else { "list" };
            format!("{sequence}[{}]", annotation(&schema["items"], direction))
        }
        Some("object") => {
            let mapping = if is_in { "Mapping" } else { "dict" };
            format!("{mapping}[str, {}]", annotation(&schema["additionalProperties"], direction))
        }
        _ => if is_in { "object" } else { "Any" }.to_owned(),
    };
    let union = |mut parts: Vec<String>| {
        parts.sort_by_key(|part| part == "None");
        parts.join(" | ")
    };
    match (reference(schema), list(&schema["anyOf"]), list(&schema["type"])) {
        (Some(BYTES), ..) => if is_in { "Document" } else { "bytes" }.into(),
        (Some(name), ..) => name.into(),
        (_, [], []) => of_type(&schema["type"]),
        (_, [], types) => union(types.iter().map(of_type).collect()),
        (_, choices, _) => union(choices.iter().map(|one| annotation(one, direction)).collect()),
    }
}

/// The same type, with `None` among its values.
pub(super) fn optional(annotation: String) -> String {
    if annotation.ends_with("| None") || annotation == "Any" {
        annotation
    } else {
        annotation + " | None"
    }
}

/// `text` as lines that start with `first`, and then with `rest`.
pub(super) fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let (mut lines, mut line, mut is_empty) = (String::new(), first.to_owned(), true);
    for word in text.split_whitespace() {
        if !is_empty && line.len() + 1 + word.len() > LINE_LENGTH {
            let _ = writeln!(lines, "{line}");
            (line, is_empty) = (rest.to_owned(), true);
        }
        line += if is_empty { "" } else { " " };
        line += word;
        is_empty = false;
    }
    format!("{lines}{line}\n")
}

/// A docstring whose first line is the first sentence of `text`. `sections` follow as they are.
pub(super) fn docstring(text: &str, sections: &str, indent: &str) -> String {
    let text = text.replace('\\', "\\\\");
    let (summary, rest) = match text.split_once(". ") {
        Some((summary, rest)) => (format!("{summary}."), rest),
        None => (text.clone(), ""),
    };
    let line = format!("{indent}\"\"\"{summary}\"\"\"\n");
    if rest.is_empty() && sections.is_empty() && line.len() <= LINE_LENGTH + 1 {
        return line;
    }
    let mut docstring = wrapped(&summary, &format!("{indent}\"\"\""), indent);
    if !rest.is_empty() {
        docstring = docstring + "\n" + &wrapped(rest, indent, indent);
    }
    if !sections.is_empty() {
        docstring = docstring + "\n" + sections + "\n";
    }
    docstring + indent + "\"\"\"\n"
}

/// An import from a sibling module, with one name a line.
pub(super) fn import<'n>(module: &str, names: impl Iterator<Item = &'n str>) -> String {
    let mut names: Vec<_> = names.collect();
    names.sort_by_key(|name| (name.starts_with(char::is_lowercase), name.to_lowercase()));
    format!("from .{module} import (\n    {},\n)\n", names.join(",\n    "))
}

/// A module's source, and its public names.
pub(super) struct Module {
    pub(super) source: String,
    pub(super) names: std::collections::BTreeSet<String>,
}
