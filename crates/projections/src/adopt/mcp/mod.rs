//! An MCP server as a draft: each tool is an offering, with every argument's schema.

mod arguments;
mod references;
mod standalone;
mod tool;
mod unshown;

use std::collections::HashMap;

use agent_descriptor_checker::{
    Conforming, Finding, Options, Report,
    json::{Node, Object, Pointer},
};
use agent_descriptor_diagnostics::{Document, Findings, quoted};
use agent_descriptor_model::{Descriptor, Format, Offering};
use agent_descriptor_scan::{Context, suspects};
use standalone::Copier;
pub use tool::tool_digest;
use url::Url;

use super::{
    Adoption,
    importer::{DIFFERENCE, Importer, TOOL_INVALID, can_name_something},
    prune,
    source::{members, stated_list, stated_text},
};
use crate::{
    deployment::{Facts, Mcp, WebUrl},
    projector::tree,
};

impl Adoption {
    /// Adopts an MCP server. `survey` is an object with the `tools` that it lists. It may also have the
    /// server's `serverInfo`, `instructions`, `capabilities` and `protocolVersion`, and its `endpoint`.
    ///
    /// `options.max_bytes` limits the draft. Whoever reads the survey bounds its size.
    pub fn from_tools(survey: &[u8], options: &Options) -> Result<Self, Report> {
        let document = Document::parse(None, survey, usize::MAX)?;
        let survey = document.root();
        let mut copier =
            Copier::new(Importer { findings: Findings::new(&document) }, options.max_bytes);
        let (tools, offerings): (Vec<_>, Vec<_>) =
            offerings(&mut copier, survey)?.into_iter().unzip();
        let draft = tree(&draft(&mut copier, survey, offerings)).to_pretty();
        if draft.len() > options.max_bytes {
            return Err(copier.too_large());
        }
        let Copier { mut importer, mut left_out, .. } = copier;
        let draft = Conforming::check(&*draft, options)
            .map_err(|report| blame(&document, &tools, draft.as_bytes(), report))?;
        let written = draft.document();
        let pairs = tools.iter().zip(written.root().items("offerings"));
        let unshown = pairs.filter_map(|(tool, offering)| {
            Some((offering.text("id")?.to_owned(), unshown::digests(tool, offering)))
        });
        let unshown = Some(unshown.collect::<Object<'_>>().into());
        let facts = facts(&mut left_out, survey);
        let deployment = prune::deployment(&mut importer, &facts, options)?;
        let message = "a list of tools does not show what a call needs, so `access` is not stated";
        importer.guess(survey, message);
        // A definition that several arguments share is read once for each.
        let [guesses, differences] = [importer.findings, left_out].map(|findings| {
            let mut findings = findings.finish();
            findings.dedup();
            findings
        });
        Ok(Self { draft, deployment, guesses, differences, unshown })
    }
}

/// Each tool with its offering.
fn offerings<'n>(
    copier: &mut Copier<'_>,
    survey: &'n Node<'n>,
) -> Result<Vec<(&'n Node<'n>, Offering)>, Report> {
    let Some(tools) = survey.get("tools").and_then(Node::as_array) else {
        return Err(copier.importer.impossible("/tools", "this has no list of `tools`"));
    };
    let (mut offerings, mut positions) = (Vec::new(), HashMap::new());
    for (position, tool) in tools.iter().enumerate() {
        let Some(name) = tool.text("name") else {
            return Err(copier.importer.invalid(tool, "this tool has no `name`"));
        };
        if let Some(first) = positions.insert(name, position) {
            let document = copier.importer.findings.document();
            let message = format!(
                "two tools are named {}: `/tools/{first}` and `/tools/{position}`",
                quoted(name)
            );
            let mut finding = Finding::new(&TOOL_INVALID, document.place(tool), message);
            finding.related = Some(Box::new(document.place(&tools[first])));
            return Err(vec![finding].into());
        }
        if can_name_something(name) {
            offerings.push((tool, tool::offering(copier, name, tool)?));
        } else {
            let message = "a Descriptor may not hold this tool's name, so the tool is left out";
            copier.left_out.report(&DIFFERENCE, tool, message);
        }
    }
    Ok(offerings)
}

fn draft(copier: &mut Copier<'_>, survey: &Node<'_>, offerings: Vec<Offering>) -> Descriptor {
    let Copier { importer, left_out, .. } = copier;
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
        importer.prose(info.get("title")).or_else(|| importer.prose(info.get("name"))).into();
    draft.offerings = offerings.into_iter().collect();
    if let Some(info) = survey.get("serverInfo") {
        tool::report_the_rest(left_out, info, &["name", "title", "version", "description"]);
    }
    draft
}

fn facts(left_out: &mut Findings<'_>, survey: &Node<'_>) -> Facts {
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
        ..Mcp::new()
    };
    Facts { mcp: mcp.into(), ..Facts::new() }
}

/// Turns the draft's errors into errors about the tools that they come from, since no draft is written.
fn blame(survey: &Document<'_>, tools: &[&Node<'_>], draft: &[u8], report: Report) -> Report {
    let draft = Document::reparse(None, draft);
    let blamed = |fault: Finding| {
        let steps: Vec<_> = fault.place.pointer.steps().collect();
        let tool = steps.get(1).and_then(|index| tools.get(index.parse::<usize>().ok()?));
        let Some(tool) = tool.filter(|_| steps[0] == "offerings") else {
            return Finding::new(&TOOL_INVALID, survey.place(""), format_args!("{fault}"));
        };
        let mut source = survey.place(*tool).pointer;
        source = match steps.get(2).map(AsRef::as_ref) {
            Some("inputs") => {
                let input = steps.iter().take(4).fold(Pointer::root(), Pointer::child);
                let name = draft.root().nearest(&input).text("name").unwrap_or_default();
                source.child("inputSchema").child("properties").child(name)
            }
            Some("outputs") => source.child("outputSchema"),
            _ => source.child("inputSchema"),
        };
        let inside = steps.iter().skip_while(|step| *step != "json_schema").skip(1);
        let place = survey.place(&inside.fold(source, Pointer::child));
        let name = quoted(tool.text("name").unwrap_or_default());
        let message =
            format!("the tool {name} is refused at `{}`: {}", place.pointer, fault.message);
        Finding::new(&TOOL_INVALID, place, message)
    };
    report.findings.into_iter().filter(Finding::is_decisive).map(blamed).collect::<Vec<_>>().into()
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
    if let Some(description) = importer.prose(description) {
        if let Some(instructions) = instructions {
            left_out.report(&DIFFERENCE, instructions, "neither file has a place for it");
        }
        return description;
    }
    if let Some(text) = importer.prose(instructions) {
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
