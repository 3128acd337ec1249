//! The judgements that the operations share with the command line. They are no part of the public
//! API and may change in any release.

use agent_descriptor_checker::{
    self as checker, Conforming, Edition, Finding, Options, Pins, Report, Verified, json::Digest,
};
use agent_descriptor_projections::{Deployment, Inspector};
use schemars::JsonSchema;
use serde::Deserialize;

/// The kind of document that is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DocumentKind {
    /// An Agent Descriptor.
    #[default]
    Descriptor,
    /// An A2A card of any version.
    Card,
    /// A capability manifest.
    Manifest,
    /// A registration manifest.
    Registration,
    /// An AgentDoc, from any assembler.
    Agentdoc,
    /// A deployment file.
    Deployment,
}

/// The report on one document of any kind.
pub fn check(kind: DocumentKind, bytes: &[u8], inspector: &Inspector, options: &Options) -> Report {
    match kind {
        DocumentKind::Descriptor => checker::check(bytes, options),
        DocumentKind::Card => inspector.card(bytes),
        DocumentKind::Manifest => inspector.manifest(bytes),
        DocumentKind::Registration => inspector.registration(bytes),
        DocumentKind::Agentdoc => inspector.agentdoc(bytes),
        DocumentKind::Deployment => {
            let mut report = Deployment::parse(None, bytes, options).err().unwrap_or_default();
            report.digest = (bytes.len() <= options.max_bytes).then(|| Digest::of(bytes));
            report
        }
    }
}

/// Whether a Descriptor conforms, is signed by its subject and matches `pins`. There is a proof only
/// if all of that holds.
pub fn verify(bytes: &[u8], pins: Pins, options: &Options) -> (Report, Option<Verified>) {
    let verified = Verified::check(bytes, options);
    let mut report = verified.as_ref().map_or_else(|report| report, |proof| proof.report()).clone();
    // Advice on the content is `check`'s to give.
    report.findings.retain(Finding::is_decisive);
    if report.state.is_some() && pins != Pins::default() {
        report.findings.extend(pins.check(bytes));
    }
    let verified = verified.ok().filter(|_| report.conforms());
    (report, verified)
}

/// Checks an earlier version. It may have been published under an earlier edition than today's.
pub fn published(bytes: &[u8], options: &Options) -> Result<Conforming, Report> {
    Conforming::check(bytes, options).or_else(|refusal| {
        let earliest = options.clone().with_edition(Edition::default());
        Conforming::check(bytes, &earliest).map_err(|_| refusal)
    })
}
