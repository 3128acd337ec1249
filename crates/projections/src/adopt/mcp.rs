//! An MCP server's tools as offerings.

use std::collections::HashSet;

use agent_descriptor_checker::{
    json::{Member, Node, Value},
    kinds::{Kind, MediaType},
};
use agent_descriptor_diagnostics::{Findings, listed, quoted};
use agent_descriptor_model::{Descriptor, Format, Input, Offering, Output};
use agent_descriptor_scan::{Context, suspects};
use url::Url;

use super::{
    importer::{DIFFERENCE, Importer, can_name_something},
    source::{members, stated_list, stated_text},
};
use crate::deployment::{Facts, Mcp, WebUrl};

const NO_PLACE: &str = "neither file has a place for";

/// Neither result has been checked. `left_out` gets each member that neither has.
pub(super) fn read(
    importer: &mut Importer<'_>,
    left_out: &mut Findings<'_>,
    survey: &Node<'_>,
) -> (Descriptor, Facts) {
    let mut offerings = Vec::new();
    for tool in survey.items("tools") {
        match offering(importer, left_out, tool) {
            Some(offering) => offerings.push(offering),
            None => drop(left_out.report(
                &DIFFERENCE,
                tool,
                "a Descriptor may not hold this tool's name",
            )),
        }
    }
    let info = survey.get("serverInfo").unwrap_or(survey);
    let version = importer.version(info, "the server");
    if info.text("version") == Some(version) {
        let message =
            format!("{} is taken to be the agent's version, not its SDK's", quoted(version));
        importer.guess(info, message);
    }
    let mut draft =
        Descriptor::new(Format::V1, version, does(importer, left_out, survey, &offerings));
    draft.name =
        importer.text(info.get("title")).or_else(|| importer.text(info.get("name"))).into();
    draft.offerings = stated_list(offerings);
    if let Some(info) = survey.get("serverInfo") {
        report_the_rest(left_out, info, &["name", "title", "version", "description"]);
    }

    let capabilities = survey.get("capabilities");
    let others = capabilities.into_iter().flat_map(members);
    for other in others.filter(|member| matches!(member.name(), "resources" | "prompts")) {
        left_out.report(&DIFFERENCE, other.value(), "only tools become offerings");
    }
    let extensions =
        capabilities.and_then(|all| all.get("extensions")).into_iter().flat_map(members);
    let mcp = Mcp {
        endpoint: endpoint(left_out, survey).into(),
        version: stated_text(survey, "protocolVersion"),
        extensions: stated_list(extensions.map(|extension| extension.name().to_owned())),
    };
    let message = "a list of tools does not show what a call needs, so `access` is not stated";
    importer.guess(survey, message);
    (draft, Facts { mcp: mcp.into(), ..Facts::new() })
}

fn does(
    importer: &mut Importer<'_>,
    left_out: &mut Findings<'_>,
    survey: &Node<'_>,
    offerings: &[Offering],
) -> String {
    const MOST_NAMED: usize = 5;
    let description = survey.get("serverInfo").and_then(|info| info.get("description"));
    let instructions = survey.get("instructions");
    if let Some(description) = importer.text(description) {
        if let Some(instructions) = instructions {
            left_out.report(&DIFFERENCE, instructions, format_args!("{NO_PLACE} it"));
        }
        return description;
    }
    if let Some(text) = importer.text(instructions) {
        importer
            .guess(survey, "`does` is the server's `instructions`, which were written for a model");
        return text;
    }
    importer.guess(survey, "the server does not say what it does, so `does` only names its tools");
    let ids: Vec<_> =
        offerings.iter().take(MOST_NAMED).map(|offering| offering.id.as_str()).collect();
    match offerings.len() - ids.len() {
        _ if ids.is_empty() => "An MCP server that lists no tools.".into(),
        0 => format!("Offers these tools over MCP: {}.", ids.join(", ")),
        more => format!("Offers these tools over MCP: {} and {more} more.", ids.join(", ")),
    }
}

/// The address was the operator's to type, and may never have been public. So whatever could be a secret goes.
fn endpoint(left_out: &mut Findings<'_>, survey: &Node<'_>) -> Option<WebUrl> {
    let node = survey.get("endpoint")?;
    let mut typed = Url::parse(node.as_str()?).ok()?;
    typed.set_fragment(None);
    let public = format!("{}{}", typed.origin().ascii_serialization(), typed.path());
    let mut parts = typed.path().split('/').chain([public.as_str()]);
    if parts.any(|part| !suspects(&part.into(), Context::NONE).is_empty()) {
        let message = "its path may hold a credential, so `mcp.endpoint` is not stated";
        left_out.report(&DIFFERENCE, node, message);
        return None;
    }
    if public != typed.as_str() {
        let message = "its query or user may be a credential, so `mcp.endpoint` is without them";
        left_out.report(&DIFFERENCE, node, message);
    }
    WebUrl::new(&public)
}

/// `None` if its name cannot be kept, since a caller would ask for another.
fn offering(
    importer: &mut Importer<'_>,
    left_out: &mut Findings<'_>,
    tool: &Node<'_>,
) -> Option<Offering> {
    let id = importer.label(tool.get("name")).filter(|id| tool.text("name") == Some(id))?;
    let title = tool.get("title").or_else(|| tool.get("annotations")?.get("title"));
    let mut offering = Offering::new(&id, importer.label(title).as_ref().unwrap_or(&id));
    offering.does = importer.text(tool.get("description")).into();
    report_the_rest(left_out, tool, &["name", "title", "description", "inputSchema"]);
    if tool.get("outputSchema").is_some_and(|schema| schema.as_object().is_some()) {
        importer.guess(tool, format_args!("the output of {} is called `result`", quoted(&id)));
        offering.outputs = stated_list(json_kind().map(|kind| Output::new("result", kind)));
    }
    if let Some(schema) = tool.get("inputSchema").filter(|schema| schema.as_object().is_some()) {
        let inputs = inputs(importer, left_out, schema);
        if !inputs.is_empty() {
            let kinds =
                inputs.iter().map(|input| format!("{}: {}", input.name, input.kind.as_str()));
            let message = format!("the kinds for {} are guessed: {}", quoted(&id), listed(kinds));
            importer.guess(schema, message);
        }
        // `[]` says that the tool takes nothing, which a schema that is built from others does not show.
        let may_take_more = ["$ref", "allOf", "anyOf", "oneOf", "patternProperties"]
            .iter()
            .any(|keyword| schema.get(keyword).is_some());
        let names_none = schema.get("properties").into_iter().flat_map(members).next().is_none();
        if !inputs.is_empty() || names_none && !may_take_more {
            offering.inputs = inputs.into_iter().collect();
        }
    }
    Some(offering)
}

fn inputs(
    importer: &mut Importer<'_>,
    left_out: &mut Findings<'_>,
    schema: &Node<'_>,
) -> Vec<Input> {
    report_the_rest(left_out, schema, &["$schema", "type", "title", "properties", "required"]);
    let required =
        || schema.items("required").iter().filter_map(|name| Some((name.as_str()?, name)));
    let is_required: HashSet<_> = required().map(|(name, _)| name).collect();
    let described = schema.get("properties").into_iter().flat_map(members);
    let mut arguments: Vec<_> =
        described.map(|member| (member.name(), member.value())).chain(required()).collect();
    let mut seen = HashSet::new();
    arguments.retain(|(name, _)| seen.insert(*name));

    let mut inputs = Vec::new();
    for (name, argument) in arguments {
        if !can_name_something(name) {
            left_out.report(
                &DIFFERENCE,
                argument,
                "a Descriptor may not hold this argument's name",
            );
            continue;
        }
        let mut input = Input::new(name, kind(argument));
        input.required = is_required.contains(name).into();
        input.about = importer.text(argument.get("description")).into();
        report_the_rest(left_out, argument, &["type", "title", "description"]);
        inputs.push(input);
    }
    inputs
}

/// A value is text unless its schema says that it is a link, a file or a structure.
fn kind(argument: &Node<'_>) -> Kind {
    let choices = argument.items("anyOf").iter().chain(argument.items("oneOf"));
    let schemas: Vec<_> = [argument].into_iter().chain(choices).collect();
    let has_type = |wanted| {
        schemas.iter().any(|schema| {
            schema.text("type") == Some(wanted)
                || schema.items("type").iter().any(|one| one.as_str() == Some(wanted))
        })
    };
    let is_a_structure = has_type("object")
        || has_type("array")
        || schemas.iter().any(|one| one.get("$ref").is_some());
    let media_type = schemas
        .iter()
        .find_map(|schema| schema.text("contentMediaType")?.parse::<MediaType>().ok());
    match media_type {
        Some(media_type) => media_type.into(),
        None if is_a_structure => json_kind().unwrap_or(Kind::Text),
        None if schemas.iter().any(|one| matches!(one.text("format"), Some("uri" | "url"))) => {
            Kind::Url
        }
        None => Kind::Text,
    }
}

fn json_kind() -> Option<Kind> {
    "application/json".parse().ok()
}

/// Names each member that says something and is not among those that were read.
fn report_the_rest(left_out: &mut Findings<'_>, owner: &Node<'_>, read: &[&str]) {
    let rest = members(owner).filter(|member| *member.value().value() != Value::Null);
    let names = rest.map(Member::name).filter(|name| !read.contains(name));
    let names: Vec<_> = names.map(quoted).collect();
    if !names.is_empty() {
        left_out.report(&DIFFERENCE, owner, format_args!("{NO_PLACE} its {}", names.join(", ")));
    }
}
