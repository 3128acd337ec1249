//! The A2A agent card.

mod adopt;
mod adopt_security;
mod check;
mod compare;
mod differences;
pub(crate) mod import;
mod layout;
mod legacy_form;
pub(crate) mod read;
mod remedies;
mod requirements;
mod rules;
mod security;
pub(crate) mod signature;
pub(crate) mod versions;
mod wire;
mod write;

use agent_descriptor_checker::{Conforming, Options, Report, SignatureState, json::Node};
use agent_descriptor_diagnostics::Findings;

use crate::{
    adopt::Adoption,
    drift::comparison::Comparison,
    format::{Format, Likeness, has_any},
    projector::{Projection, Projector},
    scrutiny::Scrutiny,
};

pub(crate) struct CardFormat;

impl Format for CardFormat {
    fn paths(&self) -> &'static [&'static str] {
        &["/.well-known/agent-card.json", "/.well-known/agent.json"]
    }

    fn recognise(&self, root: &Node<'_>) -> Option<Likeness> {
        if has_any(root, &["supportedInterfaces", "defaultInputModes", "protocolVersion"]) {
            return Some(Likeness::Marked);
        }
        (has_any(root, &["skills", "capabilities", "url"])
            && has_any(root, &["name", "description"]))
        .then_some(Likeness::Resembles)
    }

    fn telltales(&self) -> &'static [&'static str] {
        &[
            "skills",
            "capabilities",
            "supportedInterfaces",
            "defaultInputModes",
            "defaultOutputModes",
        ]
    }

    fn check(&self, scrutiny: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
        check::check(scrutiny, findings)
    }

    fn write(
        &self,
        projector: &Projector<'_>,
        descriptor: &Conforming,
    ) -> Result<Projection, Report> {
        projector.card(descriptor, projector.card_version())
    }

    fn compare(
        &self,
        scrutiny: &Scrutiny,
        comparison: &mut Comparison<'_, '_>,
    ) -> Option<SignatureState> {
        Some(compare::compare(comparison, scrutiny.jwks.as_ref()))
    }

    fn import(&self, bytes: &[u8], options: &Options) -> Result<Adoption, Report> {
        Adoption::from_card(bytes, options)
    }
}
