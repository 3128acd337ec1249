//! What a schema allows, in words.

use std::fmt;

use agent_descriptor_json::Node;

use crate::schema::{Key, ROOT, Schema, members};

/// How many subschemas one phrase describes, how many values or names it lists, and how long each may be.
const MOST_PARTS: usize = 16;
const MOST_LISTED: usize = 20;
const LONGEST_VALUE: usize = 120;

/// A keyword, and the words before and after its value.
const BOUNDS: [(&str, &str, &str); 11] = [
    ("minimum", "at least", ""),
    ("exclusiveMinimum", "more than", ""),
    ("maximum", "at most", ""),
    ("exclusiveMaximum", "less than", ""),
    ("multipleOf", "a multiple of", ""),
    ("minLength", "at least", "character"),
    ("maxLength", "at most", "character"),
    ("minItems", "at least", "item"),
    ("maxItems", "at most", "item"),
    ("minProperties", "at least", "member"),
    ("maxProperties", "at most", "member"),
];

/// The keywords that are only hinted at.
const UNSAID: [&str; 9] = [
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "patternProperties",
    "propertyNames",
    "unevaluatedItems",
    "unevaluatedProperties",
];

impl fmt::Display for Schema<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&allowed(self, ROOT))
    }
}

/// What a part allows: "an integer, at least 1".
pub(crate) fn allowed(schema: &Schema<'_>, index: usize) -> String {
    Phrase { schema, parts_left: MOST_PARTS }.of(index)
}

/// A value as JSON, cut if it is long.
pub(crate) fn value(node: &Node<'_>) -> String {
    let text = node.to_canonical();
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text,
    }
}

pub(crate) fn name(name: &str) -> String {
    value(&name.into())
}

pub(crate) fn listed(mut entries: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<_> = entries.by_ref().take(MOST_LISTED).collect();
    shown.extend(entries.next().map(|_| "and more".into()));
    shown.join(", ")
}

/// The names under a part's `properties`.
pub(crate) fn member_names<'s>(
    schema: &'s Schema<'_>,
    index: usize,
) -> impl Iterator<Item = &'s str> {
    schema.under(index, "properties").filter_map(|child| match schema.parts[child].key {
        Key::Name(name) => Some(name),
        _ => None,
    })
}

/// The names in a `type`, which is one or a list.
pub(crate) fn type_names<'n>(types: &'n Node<'n>) -> impl Iterator<Item = &'n str> {
    types.as_array().unwrap_or(std::slice::from_ref(types)).iter().filter_map(Node::as_str)
}

fn noun(type_name: &str) -> &'static str {
    match type_name {
        "string" => "a string",
        "number" => "a number",
        "integer" => "an integer",
        "boolean" => "true or false",
        "array" => "a list",
        "object" => "an object",
        _ => "null",
    }
}

fn head(node: &Node<'_>) -> Option<String> {
    let choices = node.get("const").map(std::slice::from_ref);
    match choices.or_else(|| node.get("enum")?.as_array()) {
        Some([]) => Some("nothing".into()),
        Some([only]) => Some(value(only)),
        Some(choices) => Some(format!("one of {}", listed(choices.iter().map(value)))),
        None => Some(type_names(node.get("type")?).map(noun).collect::<Vec<_>>().join(" or ")),
    }
}

fn bounds<'n>(node: &'n Node<'n>) -> impl Iterator<Item = String> {
    BOUNDS.into_iter().filter_map(|(keyword, before, unit)| {
        let figure = value(node.get(keyword)?);
        let plural = if figure == "1" || unit.is_empty() { "" } else { "s" };
        Some(format!("{before} {figure} {unit}{plural}").trim_end().to_owned())
    })
}

struct Phrase<'s> {
    schema: &'s Schema<'s>,
    parts_left: usize,
}

impl Phrase<'_> {
    fn of(&mut self, index: usize) -> String {
        let (schema, part) = (self.schema, &self.schema.parts[index]);
        let Some(parts_left) = self.parts_left.checked_sub(1) else { return "…".into() };
        self.parts_left = parts_left;
        let node = part.node;
        if node.as_bool() == Some(false) {
            return "nothing".into();
        }
        let mut clauses = Vec::from_iter(head(node));
        clauses.extend(part.target.map(|target| self.of(target)));
        clauses.extend(bounds(node));
        clauses.extend(node.get("pattern").map(|pattern| format!("matching {}", value(pattern))));
        let is_unique = node.get("uniqueItems").and_then(Node::as_bool) == Some(true);
        clauses.extend(is_unique.then(|| "no item twice".into()));
        clauses.extend(self.members(index));
        let each = if node.get("prefixItems").is_some() { "then each item" } else { "each item" };
        for (keyword, opening, between) in [
            ("prefixItems", "starting with ", " then "),
            ("items", &format!("{each} "), ""),
            ("allOf", "", " and "),
            ("anyOf", "", " or "),
            ("oneOf", "exactly one of ", " or "),
            ("not", "not ", ""),
        ] {
            let inner = schema.under(index, keyword).take(self.parts_left + 1);
            let inner: Vec<_> = inner.map(|child| self.nested(child)).collect();
            clauses
                .extend((!inner.is_empty()).then(|| format!("{opening}{}", inner.join(between))));
        }
        let unsaid = members(node).iter().filter(|member| UNSAID.contains(&member.name()));
        clauses.extend(unsaid.map(|member| format!("as its `{}` allows", member.name())));
        if clauses.is_empty() { "any value".into() } else { clauses.join(", ") }
    }

    fn nested(&mut self, index: usize) -> String {
        let phrase = self.of(index);
        if phrase.contains(", ") { format!("({phrase})") } else { phrase }
    }

    fn members(&self, index: usize) -> impl Iterator<Item = String> + use<> {
        let required = self.schema.parts[index].node.items("required");
        let is_optional = |name: &&str| !required.iter().any(|one| one.as_str() == Some(name));
        let optional = member_names(self.schema, index).filter(is_optional);
        [
            ("with", listed(required.iter().map(value))),
            ("optionally with", listed(optional.map(name))),
        ]
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(opening, names)| format!("{opening} {names}"))
    }
}
