//! The AgentDoc: one agent's assembled view, in which every section names its sources and every
//! silence is named.

mod bounds;
mod calling;
mod check;
mod compare;
mod drawings;
mod endpoint;
mod glance;
pub(crate) mod html;
mod json;
mod offerings;
mod outline;
mod published;
mod rows;
mod sections;
mod settings;
mod silences;
pub(crate) mod statements;
mod text;
mod trying;
pub(crate) mod view;
mod words;
pub(crate) mod write;

use agent_descriptor_checker::{Conforming, Report, SignatureState, json::Node};
use agent_descriptor_diagnostics::Findings;
use view::View;

use crate::{
    drift::comparison::Comparison,
    format::{Format, Likeness, has_any},
    projector::{Projection, Projector},
    scrutiny::Scrutiny,
};

pub(crate) struct AgentDocFormat;

impl Format for AgentDocFormat {
    fn paths(&self) -> &'static [&'static str] {
        &["/.well-known/agentdoc.json"]
    }

    fn recognise(&self, root: &Node<'_>) -> Option<Likeness> {
        has_any(root, &["agentdoc"]).then_some(Likeness::Marked)
    }

    fn telltales(&self) -> &'static [&'static str] {
        &["agentdoc", "assembled_at", "subject", "sources", "not_stated"]
    }

    fn check(&self, _: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
        check::check(findings);
        None
    }

    fn write(
        &self,
        projector: &Projector<'_>,
        descriptor: &Conforming,
    ) -> Result<Projection, Report> {
        let view = View::of(descriptor, projector.deployment, projector.now);
        write::json_of(projector, &descriptor.clone().try_into()?, &view)
    }

    fn compare(&self, _: &Scrutiny, comparison: &mut Comparison<'_, '_>) -> Option<SignatureState> {
        Some(compare::compare(comparison))
    }
}
