//! Assembles an AgentDoc from documents of other formats.

use agent_descriptor_checker::{
    Bound, Conforming, Finding, Options, Place, Report, SignatureState,
    json::{self, Digest},
    redact,
};
use agent_descriptor_model::Timestamp;

use crate::{
    access::is_mesh_only,
    address::exact_web_url,
    deployment::Deployment,
    drift::{DIGEST_STALE, DRIFT, UNRECOGNISED},
    formats::{
        DocumentKind,
        agentdoc::{
            view::{Listed, View},
            write::{AgentDoc, json_of},
        },
        card::read::Card,
        sow::reference::MEMBER_UNRESOLVED,
    },
    inspector::Inspector,
    projector::Projector,
    repetition,
    scrutiny::SIGNATURE_INVALID,
};

/// A card, registration manifest or proposal to assemble an AgentDoc from.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    name: &'a str,
    bytes: &'a [u8],
}

impl<'a> Source<'a> {
    /// Findings refer to the source by `name`. If that is an `http` or `https` URL, the AgentDoc cites it.
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { name, bytes }
    }
}

impl Projector<'_> {
    /// Assembles an AgentDoc from the Descriptor and any cards, registration manifests and proposals.
    ///
    /// The deployment file is not a source: it says only where the sources are served. The projector's
    /// key, if it has one, signs as the assembler and may be anyone's.
    pub fn agentdoc(&self, descriptor: &Bound, sources: &[Source<'_>]) -> Result<AgentDoc, Report> {
        repetition::admit(descriptor)?;
        let (view, mut warnings) = View::assemble(descriptor, self.deployment, sources, self.now)?;
        let projection = json_of(self, descriptor, &view)?;
        warnings.extend(projection.warnings);
        Ok(AgentDoc { json: projection.text, view, warnings })
    }
}

impl View {
    fn assemble(
        descriptor: &Conforming,
        deployment: &Deployment,
        sources: &[Source<'_>],
        now: Timestamp,
    ) -> Result<(Self, Vec<Finding>), Report> {
        let (mut view, mut warnings, mut usable) =
            (Self::of(descriptor, deployment, now), Vec::new(), Vec::new());
        let inspector = Inspector::new(&Options::new().with_max_bytes(usize::MAX));
        for source in sources {
            let mut report = inspector.drift(descriptor, source.bytes).with_path(source.name);
            let is_drift = |finding: &Finding| {
                [&DRIFT, &DIGEST_STALE, &MEMBER_UNRESOLVED, &SIGNATURE_INVALID]
                    .contains(&finding.rule)
            };
            let root = json::parse_with_limit(source.bytes, usize::MAX).ok();
            let Some(root) = root.filter(|_| {
                report.findings.iter().all(|finding| is_drift(finding) || !finding.is_decisive())
            }) else {
                report.findings.retain(|finding| finding.is_decisive() && !is_drift(finding));
                return Err(report);
            };
            report.findings.retain(is_drift);
            let Some(kind @ (DocumentKind::Card | DocumentKind::Registration | DocumentKind::Sow)) =
                DocumentKind::of(&root)
            else {
                let mut finding = Finding::new(
                    &UNRECOGNISED,
                    Place::whole(Some(source.name)),
                    "an AgentDoc takes no such source",
                );
                finding.help = "give an A2A card, a registration manifest or a SoW proposal".into();
                return Err(vec![finding].into());
            };
            let listed = view.list(source, kind, &report, deployment);
            if listed.is_used {
                usable.push((kind, listed.id.clone(), root));
            }
            view.sources.push(listed);
            warnings.extend(report.findings.into_iter().map(|mut finding| {
                finding.place.document.clone_from(&report.path);
                finding.into_advice()
            }));
        }
        // A registration goes first: it says whether a card may name an outside endpoint.
        usable.sort_by_key(|(kind, ..)| *kind != DocumentKind::Registration);
        let mut is_on_a_mesh = deployment.facts.mesh.get().is_some();
        for (kind, id, root) in &usable {
            match kind {
                DocumentKind::Registration => {
                    is_on_a_mesh |= view.take_registration(id, root).is_some();
                }
                DocumentKind::Card => {
                    let access = view.descriptor.access.get().or(deployment.facts.access.get());
                    view.take_card(id, Card(root), is_mesh_only(access, is_on_a_mesh));
                }
                _ => {}
            }
        }
        Ok((view, warnings))
    }

    fn list(
        &self,
        source: &Source<'_>,
        kind: DocumentKind,
        drift: &Report,
        deployment: &Deployment,
    ) -> Listed {
        let (kind_name, served_at) = match kind {
            DocumentKind::Card => {
                ("a2a-card", deployment.facts.a2a.get().and_then(|a2a| a2a.card_url.text()))
            }
            DocumentKind::Registration => ("agent-manifest", None),
            _ => ("sow-standing-proposal", None),
        };
        let id = match self.sources.iter().filter(|listed| listed.kind == kind_name).count() {
            0 => kind.as_str().to_owned(),
            earlier => format!("{}-{}", kind.as_str(), earlier + 1),
        };
        let fetched_from =
            exact_web_url(source.name).map(|_| source.name).filter(|url| redact(url) == *url);
        let signature = drift.signature.unwrap_or(SignatureState::NotChecked);
        let is_about_another = drift
            .findings
            .iter()
            .filter_map(|finding| finding.related.as_ref())
            .any(|place| place.pointer.as_str() == "/subject/id");
        let disagreements =
            drift.findings.iter().filter(|finding| *finding.rule != SIGNATURE_INVALID);
        Listed {
            id,
            kind: kind_name,
            // A card that has drifted is not the one that this deployment serves.
            url: fetched_from
                .or(served_at.filter(|_| drift.findings.is_empty()))
                .map(str::to_owned),
            digest: Digest::of(source.bytes),
            signature,
            disagreements: disagreements
                .map(|finding| {
                    format!("at {:?}: {}", finding.place.pointer.as_str(), finding.message)
                })
                .collect(),
            is_used: signature != SignatureState::Failed && !is_about_another,
        }
    }
}
