//! The public capability manifest: what a stranger needs to decide whether and how to call an agent.

mod check;
pub(crate) mod compare;
mod excluded;
pub(crate) mod wire;
mod write;

use agent_descriptor_checker::{Conforming, Report, SignatureState, json::Node};
use agent_descriptor_diagnostics::Findings;

use crate::{
    drift::comparison::Comparison,
    format::{Format, Likeness, Schema, has_any},
    projector::{Projection, Projector},
    scrutiny::Scrutiny,
};

pub(crate) struct ManifestFormat;

impl Format for ManifestFormat {
    fn paths(&self) -> &'static [&'static str] {
        &["/.well-known/capability-manifest.json"]
    }

    fn schema(&self) -> Option<Schema> {
        Some(Schema {
            name: "manifest",
            file: "capability-manifest.schema.json",
            text: wire::schema,
        })
    }

    fn recognise(&self, root: &Node<'_>) -> Option<Likeness> {
        has_any(root, &["manifestVersion", "agentId"]).then_some(Likeness::Marked)
    }

    fn telltales(&self) -> &'static [&'static str] {
        &["manifestVersion", "agentId", "protocols", "cacheSeconds"]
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
        projector.manifest(&descriptor.clone().try_into()?)
    }

    fn compare(&self, _: &Scrutiny, comparison: &mut Comparison<'_, '_>) -> Option<SignatureState> {
        compare::compare(comparison);
        None
    }
}
