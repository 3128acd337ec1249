//! The revocation: a key's final statement that nothing it signed is to be trusted. The format is ours.

pub(crate) mod signed;
mod wire;

use agent_descriptor_checker::{Conforming, Finding, Place, Report, SignatureState, json::Node};
use agent_descriptor_diagnostics::Findings;

use crate::{
    drift::comparison::Comparison,
    format::{Format, Likeness, Schema},
    projector::{IMPOSSIBLE, Projection, Projector},
    scrutiny::Scrutiny,
};

pub(crate) struct RevocationFormat;

impl Format for RevocationFormat {
    fn is_derived(&self) -> bool {
        false
    }

    fn paths(&self) -> &'static [&'static str] {
        &["/.well-known/agent-revocation.json"]
    }

    fn schema(&self) -> Option<Schema> {
        Some(Schema {
            name: "revocation",
            file: "agent-revocation.schema.json",
            text: wire::schema,
        })
    }

    fn recognise(&self, root: &Node<'_>) -> Option<Likeness> {
        root.text("format")?.starts_with("agent-revocation-").then_some(Likeness::Declared)
    }

    fn check(&self, _: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
        Some(signed::check(findings).1)
    }

    fn write(&self, _: &Projector<'_>, _: &Conforming) -> Result<Projection, Report> {
        let message = "a revocation is made from a key alone, and is not derived";
        Err(vec![Finding::new(&IMPOSSIBLE, Place::whole(None), message)].into())
    }

    fn compare(&self, _: &Scrutiny, _: &mut Comparison<'_, '_>) -> Option<SignatureState> {
        None
    }
}
