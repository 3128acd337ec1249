//! The listing: an agent's signed statement of where it is called now. The format is ours.

pub(crate) mod breaks;
mod check;
mod compare;
pub(crate) mod reach;
pub(crate) mod signed;
pub(crate) mod wire;
mod write;

use agent_descriptor_checker::{Conforming, Report, SignatureState, json::Node};
use agent_descriptor_diagnostics::Findings;

use crate::{
    drift::comparison::Comparison,
    format::{Format, Likeness, Schema},
    projector::{Projection, Projector},
    scrutiny::Scrutiny,
};

pub(crate) struct ListingFormat;

impl Format for ListingFormat {
    fn paths(&self) -> &'static [&'static str] {
        &["/.well-known/agent-listing.json"]
    }

    fn schema(&self) -> Option<Schema> {
        Some(Schema { name: "listing", file: "agent-listing.schema.json", text: wire::schema })
    }

    fn recognise(&self, root: &Node<'_>) -> Option<Likeness> {
        root.text("format")?.starts_with("agent-listing-").then_some(Likeness::Declared)
    }

    fn check(&self, scrutiny: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
        Some(check::check(scrutiny.private, findings).1)
    }

    fn write(
        &self,
        projector: &Projector<'_>,
        descriptor: &Conforming,
    ) -> Result<Projection, Report> {
        projector.listing(&descriptor.clone().try_into()?, &[])
    }

    fn compare(
        &self,
        scrutiny: &Scrutiny,
        comparison: &mut Comparison<'_, '_>,
    ) -> Option<SignatureState> {
        let (_, signature) = check::check(scrutiny.private, comparison.findings);
        compare::compare(comparison);
        Some(signature)
    }
}
