//! One MCP tool as an offering.

use std::collections::HashSet;

use agent_descriptor_checker::{
    __private::first_sentence,
    Report,
    json::{Digest, Member, Node, Object, Value},
    kinds::{Kind, MediaType},
};
use agent_descriptor_diagnostics::{Findings, listed};
use agent_descriptor_model::{Effects, Input, Offering, Output, Stated, ValueSchema};

use super::{
    arguments::{Argument, Arguments, conjuncts},
    references::References,
    standalone::Copier,
};
use crate::adopt::{
    importer::{DIFFERENCE, can_name_something},
    source::members,
};

/// The `one_of` group of the arguments among which a root `oneOf` or `anyOf` chooses.
const ALTERNATIVES: &str = "alternatives";

/// The `tool_digest` of a tool as a server lists it: the SHA-256 of its RFC 8785 form, without `_meta`.
pub fn tool_digest(tool: &Node<'_>) -> Digest {
    let mut canonical = String::new();
    match tool.as_object() {
        Some(tool) => tool.write_canonical_without("_meta", &mut canonical),
        None => canonical = tool.to_canonical(),
    }
    Digest::of(canonical.as_bytes())
}

pub(super) fn offering<'n>(
    copier: &mut Copier<'_>,
    id: &str,
    tool: &'n Node<'n>,
) -> Result<Offering, Report> {
    let annotations = tool.get("annotations");
    let title = tool.get("title").or_else(|| annotations?.get("title"));
    let mut offering = Offering::new(id, copier.importer.label(title).as_deref().unwrap_or(id));
    offering.does = copier.importer.prose(tool.get("description")).into();
    offering.effects = annotations.and_then(effects).into();
    offering.tool_digest = Stated::from(Some(tool_digest(tool)));
    let read =
        ["name", "title", "description", "inputSchema", "outputSchema", "annotations", "_meta"];
    // The TypeScript SDK writes out this default for every tool.
    let is_usual =
        tool.get("execution").and_then(|how| how.text("taskSupport")) == Some("forbidden");
    let read: Vec<_> = read.into_iter().chain(is_usual.then_some("execution")).collect();
    report_the_rest(&mut copier.left_out, tool, &read);

    let stated = |name| tool.get(name).filter(|schema| *schema.value() != Value::Null);
    let mut inputs = Vec::new();
    if let Some(schema) = stated("inputSchema") {
        let references = References::of(schema);
        let Arguments { each, rest } = Arguments::of(schema, &references)
            .map_err(|(place, problem)| copier.importer.invalid(place, problem))?;
        for argument in &each {
            inputs.extend(input(copier, &references, argument)?);
        }
        let rest = rest.map(|rest| copier.standalone(&references, "", &rest)).transpose()?;
        offering.json_schema = rest.and_then(ValueSchema::new).into();
    } else {
        copier.importer.guess(tool, "a tool with no `inputSchema` is taken to have no arguments");
    }
    offering.inputs = inputs.into_iter().collect();
    offering.outputs = [output(copier, tool, stated("outputSchema"))?].into();
    Ok(offering)
}

/// Only the hints that the server gives. MCP's defaults are assumptions, and not statements.
fn effects(annotations: &Node<'_>) -> Option<Effects> {
    let hint = |name| annotations.get(name).and_then(Node::as_bool).into();
    let mut effects = Effects::new();
    effects.read_only = hint("readOnlyHint");
    effects.destructive = hint("destructiveHint");
    effects.idempotent = hint("idempotentHint");
    effects.open_world = hint("openWorldHint");
    (effects != Effects::new()).then_some(effects)
}

fn input<'n>(
    copier: &mut Copier<'_>,
    references: &References<'n>,
    argument: &Argument<'n>,
) -> Result<Option<Input>, Report> {
    let &Argument { name, place, ref schemas, is_required, is_an_alternative } = argument;
    if !can_name_something(name) {
        let message = "a Descriptor may not hold this argument's name, so it is left out";
        copier.left_out.report(&DIFFERENCE, place, message);
        return Ok(None);
    }
    let schema = match schemas[..] {
        [] => Object::new().into(),
        [only] => copier.standalone(references, name, only)?,
        _ => {
            let all: Vec<_> = schemas.iter().copied().cloned().collect();
            copier.standalone(references, name, &Object::new().with("allOf", all).into())?
        }
    };
    let mut seen = HashSet::new();
    let described = schemas.iter().copied().chain([place]);
    let mut parts: Vec<_> =
        described.flat_map(|one| conjuncts(one, references, &mut seen)).collect();
    let description =
        place.get("description").or_else(|| parts.iter().find_map(|part| part.get("description")));
    let choices =
        parts.iter().flat_map(|part| part.items("anyOf").iter().chain(part.items("oneOf")));
    let choices: Vec<_> = choices.flat_map(|one| conjuncts(one, references, &mut seen)).collect();
    parts.extend(choices);

    let mut input = Input::new(name, kind(&parts, &schema));
    input.required = is_required.into();
    input.one_of = is_an_alternative.then(|| ALTERNATIVES.to_owned()).into();
    input.about =
        copier.importer.prose(description).map(|text| first_sentence(&text).to_owned()).into();
    input.json_schema = Some(value_schema(copier, place, schema)?).into();
    Ok(Some(input))
}

fn output<'n>(
    copier: &mut Copier<'_>,
    tool: &Node<'_>,
    schema: Option<&'n Node<'n>>,
) -> Result<Output, Report> {
    let Some(schema) = schema else {
        copier.importer.guess(tool, "a tool with no `outputSchema` is taken to return text");
        return Ok(Output::new("result", Kind::Text));
    };
    let copy = copier.standalone(&References::of(schema), "", schema)?;
    let mut output = Output::new("result", json_kind());
    output.json_schema = Some(value_schema(copier, schema, copy)?).into();
    Ok(output)
}

fn value_schema(
    copier: &Copier<'_>,
    place: &Node<'_>,
    copy: Node<'_>,
) -> Result<ValueSchema, Report> {
    ValueSchema::new(copy)
        .ok_or_else(|| copier.importer.invalid(place, "a schema must be an object"))
}

/// A value is text unless its schema says that it is a structure or a link.
///
/// `preflight` enforces the kind `url` unless the copy has a `format` at its top, and a tool may not.
fn kind(parts: &[&Node<'_>], copy: &Node<'_>) -> Kind {
    let has_type = |part: &Node<'_>, wanted| {
        part.items("type").iter().chain(part.get("type")).any(|word| word.as_str() == Some(wanted))
    };
    let mut strings = parts.iter().filter(|part| has_type(part, "string")).peekable();
    if parts.iter().any(|part| has_type(part, "object") || has_type(part, "array")) {
        json_kind()
    } else if copy.get("format").is_some()
        && strings.peek().is_some()
        && strings.all(|part| matches!(part.text("format"), Some("uri" | "url")))
    {
        Kind::Url
    } else {
        Kind::Text
    }
}

fn json_kind() -> Kind {
    "application/json".parse::<MediaType>().map_or(Kind::Text, Kind::from)
}

/// Names each member that says something and is not among those that were read.
pub(super) fn report_the_rest(left_out: &mut Findings<'_>, owner: &Node<'_>, read: &[&str]) {
    let rest = members(owner).filter(|member| *member.value().value() != Value::Null);
    let names: Vec<_> = rest.map(Member::name).filter(|name| !read.contains(name)).collect();
    if !names.is_empty() {
        let message = format!("neither file has a place for its {}", listed(names));
        left_out.report(&DIFFERENCE, owner, message);
    }
}
