//! Where a projection disagrees with its Descriptor (6.8). Nothing here merges or picks a side.

mod agentdoc;
mod card;
mod comparison;
mod manifest;
mod modes;
mod registration;
mod sow;

use agent_descriptor_checker::{
    __declare_rules as declare_rules, __private::Findings, Conforming, SignatureState, json::Node,
};
use agent_descriptor_model::__vocabulary as vocabulary;
use comparison::Comparison;
pub use manifest::endings;

use crate::{Inspector, repetition};

declare_rules! {
    /// A projection says something other than its Descriptor.
    ///
    /// A copy is derived and never edited, so a disagreement is a defect in one of the two. It is a warning
    /// where the copy is merely silent, or says what the Descriptor may leave to it.
    ///
    /// Example: a card whose `description` is not the Descriptor's `does`.
    ///
    /// Use instead: a Descriptor that says what is true, and a card derived from it again.
    pub(crate) DRIFT("drift", Error, "6.8") => "make the Descriptor say what is true, then derive the projection again";

    /// A projection points at another version of the Descriptor.
    ///
    /// It was derived from other bytes, even if no fact that it shows has changed.
    ///
    /// Example: a card that was not rebuilt after the Descriptor was signed again.
    ///
    /// Use instead: a projection of the current bytes. A signed proposal rightly keeps its own digest.
    pub(crate) DIGEST_STALE("drift-digest", Error, "6.5") => "derive the projection again, or compare it with the version that it names";

    /// Part of a projection could not be compared.
    ///
    /// No finding about it does not mean that it agrees.
    ///
    /// Example: a card's endpoints, which a Descriptor never holds.
    ///
    /// Use instead: `audit`, which compares interfaces with the live agent.
    NOT_COMPARED("drift-not-compared", Note, "6.8") => "check it by other means";

    /// The document is no known kind of projection.
    ///
    /// Nothing could be compared, which must not pass for agreement.
    ///
    /// Example: a second Descriptor given to `drift`.
    ///
    /// Use instead: `diff` for two Descriptors.
    pub(crate) UNRECOGNISED("projection-unrecognised", Error, "6.8") => "give an A2A card, a registration or capability manifest, a SoW proposal or reference, or an AgentDoc";
}

vocabulary! {
    /// The kinds of projection.
    pub enum ProjectionKind {
        /// An A2A card of any version.
        Card = "card",
        /// A registration manifest.
        Registration = "registration",
        /// A capability manifest.
        Manifest = "manifest",
        /// A SoW proposal, or a reference alone.
        Sow = "sow",
        /// An AgentDoc.
        AgentDoc = "agentdoc",
    }
}

impl ProjectionKind {
    /// Recognises a projection by the members that only its kind has.
    pub fn of(root: &Node<'_>) -> Option<Self> {
        let any = |names: &[&str]| names.iter().any(|name| root.get(name).is_some());
        let is_on_a_mesh =
            root.text("endpoint").is_some_and(|endpoint| endpoint.starts_with("mesh."));
        Some(match () {
            () if any(&["format", "agent_version"]) => return None,
            () if any(&["agentdoc"]) => Self::AgentDoc,
            () if any(&["sow"]) || any(&["members"]) && any(&["digest"]) => Self::Sow,
            () if any(&["manifestVersion", "agentId"]) => Self::Manifest,
            () if any(&["supportedInterfaces", "defaultInputModes", "protocolVersion"]) => {
                Self::Card
            }
            () if is_on_a_mesh
                || any(&["protocol_version", "node", "offerings", "descriptor", "trust"]) =>
            {
                Self::Registration
            }
            () if any(&["skills", "capabilities", "url"]) && any(&["name", "description"]) => {
                Self::Card
            }
            () => return None,
        })
    }
}

/// Returns the state of the projection's own signature, if its kind has one.
pub(crate) fn check(
    inspector: &Inspector,
    kind: Option<ProjectionKind>,
    descriptor: &Conforming,
    findings: &mut Findings<'_>,
) -> Option<SignatureState> {
    let Some(kind) = kind else {
        findings.report(&UNRECOGNISED, "", "this is not a projection of any known kind");
        return None;
    };
    let document = descriptor.document();
    // Either side's default modes are compared once for each offering.
    let offerings = document.root().items("offerings").len();
    if !repetition::fits(offerings, &mut Findings::new(&document)) {
        findings.report(
            &repetition::TOO_LARGE,
            "",
            "the Descriptor has too many default modes to compare for each offering",
        );
        return None;
    }
    if !repetition::fits(offerings, findings) {
        return None;
    }
    let mut comparison = Comparison {
        conforming: descriptor,
        descriptor: descriptor.descriptor(),
        document: &document,
        findings,
    };
    match kind {
        ProjectionKind::Card => Some(card::compare(&mut comparison, inspector.jwks.as_ref())),
        ProjectionKind::Registration => Some(registration::compare(&mut comparison)),
        ProjectionKind::Sow => Some(sow::compare(&mut comparison)),
        ProjectionKind::AgentDoc => Some(agentdoc::compare(&mut comparison)),
        ProjectionKind::Manifest => {
            manifest::compare(&mut comparison);
            None
        }
    }
}
