//! The registration manifest of Agent Messaging.

mod check;
mod compare;
mod key_claim;
mod limits;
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

pub(crate) struct RegistrationFormat;

impl Format for RegistrationFormat {
    fn schema(&self) -> Option<Schema> {
        Some(Schema { name: "registration", file: "registration.schema.json", text: wire::schema })
    }

    fn recognise(&self, root: &Node<'_>) -> Option<Likeness> {
        let is_on_a_mesh =
            root.text("endpoint").is_some_and(|endpoint| endpoint.starts_with("mesh."));
        let own = ["protocol_version", "node", "offerings", "descriptor", "trust"];
        (is_on_a_mesh || has_any(root, &own)).then_some(Likeness::Marked)
    }

    fn telltales(&self) -> &'static [&'static str] {
        &["protocol_version", "node", "offerings", "descriptor", "endpoint"]
    }

    fn check(&self, scrutiny: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
        check::check(scrutiny, findings)
    }

    fn write(
        &self,
        projector: &Projector<'_>,
        descriptor: &Conforming,
    ) -> Result<Projection, Report> {
        projector.registration(&descriptor.clone().try_into()?)
    }

    fn compare(&self, _: &Scrutiny, comparison: &mut Comparison<'_, '_>) -> Option<SignatureState> {
        Some(compare::compare(comparison))
    }
}
