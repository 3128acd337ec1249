//! The reference by which an Agent SoW proposal makes Descriptor members binding (6.5, 6.8).

mod compare;
pub(crate) mod reference;

use agent_descriptor_checker::{Conforming, Finding, Place, Report, SignatureState, json::Node};
use agent_descriptor_diagnostics::Findings;

use crate::{
    drift::comparison::Comparison,
    format::{Format, Likeness, Schema, has_any},
    projector::{Projection, Projector},
    scrutiny::Scrutiny,
};

pub(crate) struct SowFormat;

impl Format for SowFormat {
    fn schema(&self) -> Option<Schema> {
        Some(Schema {
            name: "sow-reference",
            file: "sow-reference.schema.json",
            text: reference::schema,
        })
    }

    fn recognise(&self, root: &Node<'_>) -> Option<Likeness> {
        let is_a_reference = has_any(root, &["members"]) && has_any(root, &["digest"]);
        (is_a_reference || has_any(root, &["sow"])).then_some(Likeness::Marked)
    }

    fn telltales(&self) -> &'static [&'static str] {
        &["sow", "members", "digest", "signatures", "provider"]
    }

    fn check(&self, _: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
        Some(reference::read(findings).1)
    }

    fn write(&self, _: &Projector<'_>, _: &Conforming) -> Result<Projection, Report> {
        let message = "a reference must name the members that become binding";
        let finding = Finding::new(&reference::PROPOSAL_INVALID, Place::whole(None), message);
        Err(vec![finding.with_help("use the operation for SoW references, which takes them")]
            .into())
    }

    fn compare(&self, _: &Scrutiny, comparison: &mut Comparison<'_, '_>) -> Option<SignatureState> {
        Some(compare::compare(comparison))
    }
}
