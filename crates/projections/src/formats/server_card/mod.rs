//! The MCP Server Card: where a remote MCP server is, before any session is opened.

mod check;
mod legacy;
mod wire;

use agent_descriptor_checker::{
    Conforming, Report, SignatureState,
    json::{Node, Value},
};
use agent_descriptor_diagnostics::{Document, Findings};
use wire::SCHEMA;

use crate::{
    discovery::{
        leads::Leads,
        server::{POINTER, compare::compare, is_an_a2a_card, remotes, write::Server},
    },
    drift::comparison::Comparison,
    format::{Format, Likeness},
    projector::{Projection, Projector},
    scrutiny::Scrutiny,
};

pub(crate) const MEDIA_TYPE: &str = "application/mcp-server-card+json";

pub(crate) struct ServerCardFormat;

impl Format for ServerCardFormat {
    fn paths(&self) -> &'static [&'static str] {
        &["/.well-known/mcp-server-card.json", "/.well-known/mcp/server-card.json"]
    }

    fn media_type(&self) -> &'static str {
        MEDIA_TYPE
    }

    fn recognise(&self, root: &Node<'_>) -> Option<Likeness> {
        if root.text("$schema").is_some_and(|schema| schema.contains("server-card")) {
            return Some(Likeness::Declared);
        }
        let names_revisions = |remote: &Node<'_>| remote.get("supportedProtocolVersions").is_some();
        let is_marked = root.get("serverInfo").is_some()
            || root.get("packages").is_none() && root.items("remotes").iter().any(names_revisions);
        (is_marked && !is_an_a2a_card(root)).then_some(Likeness::Marked)
    }

    fn telltales(&self) -> &'static [&'static str] {
        &["serverInfo", "remotes", "transport", "name"]
    }

    fn check(&self, scrutiny: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
        check::check(scrutiny, findings);
        None
    }

    fn write(
        &self,
        projector: &Projector<'_>,
        descriptor: &Conforming,
    ) -> Result<Projection, Report> {
        projector.run(descriptor, |writing| {
            let Some(mut server) = Server::of(writing, SCHEMA) else { return Value::Null.into() };
            if let Some(revision) = writing.facts.mcp.get().and_then(|mcp| mcp.version.get()) {
                server.remote.insert("supportedProtocolVersions", vec![revision.clone().into()]);
            }
            server.into_document()
        })
    }

    fn compare(
        &self,
        scrutiny: &Scrutiny,
        comparison: &mut Comparison<'_, '_>,
    ) -> Option<SignatureState> {
        compare(self, |root| root.get("_meta"), scrutiny, comparison);
        None
    }

    fn leads(&self, document: &Document<'_>) -> Result<Option<Leads>, Report> {
        let root = document.root();
        match remotes::endpoint(document).or_else(|error| legacy::endpoint(root).ok_or(error)) {
            // A saved answer to `tools/list` has `serverInfo` too, and is adopted as it is.
            Err(_) if root.get("tools").is_some() && root.get("name").is_none() => Ok(None),
            endpoint => endpoint.map(Some),
        }
    }
}

/// Whether a server card points at a Descriptor, as one that we derived from a bound Descriptor does.
pub fn is_derived_server_card(root: &Node<'_>) -> bool {
    root.get("_meta").is_some_and(|meta| meta.get(POINTER).is_some())
}
