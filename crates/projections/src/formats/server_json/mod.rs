//! `server.json`: what the MCP registry is told of a server.

mod check;
mod legacy;
mod package;
mod wire;

use agent_descriptor_checker::{
    Conforming, Report, SignatureState,
    json::{Node, Object, Value},
};
use agent_descriptor_diagnostics::{Document, Findings};
use wire::{PUBLISHERS, SCHEMA};

use crate::{
    discovery::{
        leads::Leads,
        server::{compare::compare, is_a_name, is_an_a2a_card, remotes, write::Server},
    },
    drift::comparison::Comparison,
    format::{Format, Likeness, has_any},
    projector::{Projection, Projector},
    scrutiny::Scrutiny,
};

pub(crate) struct ServerJsonFormat;

impl Format for ServerJsonFormat {
    fn recognise(&self, root: &Node<'_>) -> Option<Likeness> {
        let is_its_schema = |schema: &str| {
            schema.contains("modelcontextprotocol")
                && (schema.ends_with("/server.schema.json") || schema.ends_with("/server.json"))
        };
        let is_a_list = |name| root.get(name).and_then(Node::as_array).is_some();
        if root.text("$schema").is_some_and(is_its_schema) {
            Some(Likeness::Declared)
        } else if is_an_a2a_card(root) || !has_any(root, &["name", "description"]) {
            None
        } else if is_a_list("packages") || is_a_list("remotes") {
            Some(Likeness::Marked)
        } else {
            let is_alike =
                root.text("name").is_some_and(is_a_name) && root.get("version").is_some();
            is_alike.then_some(Likeness::Resembles)
        }
    }

    fn telltales(&self) -> &'static [&'static str] {
        &["packages", "remotes", "name"]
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
            server.meta = server.meta.map(|meta| Object::new().with(PUBLISHERS, meta));
            server.into_document()
        })
    }

    fn compare(
        &self,
        scrutiny: &Scrutiny,
        comparison: &mut Comparison<'_, '_>,
    ) -> Option<SignatureState> {
        compare(self, |root| root.get("_meta")?.get(PUBLISHERS), scrutiny, comparison);
        None
    }

    fn leads(&self, document: &Document<'_>) -> Result<Option<Leads>, Report> {
        let package = || package::best(document.root()).map(Leads::Package);
        remotes::endpoint(document).or_else(|refusal| package().ok_or(refusal)).map(Some)
    }
}
