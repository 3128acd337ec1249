//! Gathers what the sources say. The Descriptor always wins, and another source only fills its silences.

use std::collections::HashMap;

use agent_descriptor_checker::{
    Conforming, Edition, Finding, Options, Place, Report, SignatureState,
    json::{self, Digest, Node},
    redact,
};
use agent_descriptor_model::{
    Access, Descriptor, KeyLocation, Scheme, Stated, Timestamp, Transport,
};
use data_encoding::{BASE64URL_NOPAD, HEXLOWER};

use super::published::Published;
use crate::{
    Deployment, Inspector, ProjectionKind,
    address::{is_private_host, web_url},
    card::{Card, Interface},
    drift::{DIGEST_STALE, DRIFT, UNRECOGNISED},
    placement::Section,
    projector::is_mesh_only,
    registration::Registration,
    scrutiny::SIGNATURE_INVALID,
    sow::MEMBER_UNRESOLVED,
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

/// A source as the AgentDoc lists it.
#[derive(Clone, Debug)]
pub(super) struct Listed {
    pub(super) id: String,
    pub(super) kind: &'static str,
    pub(super) url: Option<String>,
    pub(super) digest: Digest,
    pub(super) signature: SignatureState,
    pub(super) disagreements: Vec<String>,
    pub(super) is_used: bool,
}

impl Listed {
    /// Where it is served, or else its RFC 6920 name, which claims no location.
    pub(super) fn citation(&self) -> String {
        self.url.clone().unwrap_or_else(|| {
            format!(
                "ni:///sha-256;{}",
                BASE64URL_NOPAD
                    .encode(&HEXLOWER.decode(self.digest.to_hex().as_bytes()).unwrap_or_default())
            )
        })
    }
}

pub(super) const DESCRIPTOR_ID: &str = "descriptor";

/// Everything that an AgentDoc shows.
#[derive(Clone, Debug)]
pub(super) struct View {
    /// The Descriptor, with the silences filled that another source may fill.
    pub(super) descriptor: Descriptor,
    pub(super) edition: Edition,
    pub(super) operator: Option<String>,
    /// Where the agent is reached, and by which protocol.
    pub(super) address: Option<(String, String)>,
    /// The Descriptor comes first.
    pub(super) sources: Vec<Listed>,
    /// Each section that another source added to, with that source's id.
    pub(super) contributions: Vec<(Section, String)>,
    pub(super) now: Timestamp,
    pub(super) published: Published,
    /// The `description` of each input that has one, by its offering's id and then its name. No edition
    /// defines the member, and many real inputs have nothing else.
    pub(super) descriptions: HashMap<String, HashMap<String, String>>,
}

impl View {
    pub(super) fn of(descriptor: &Conforming, deployment: &Deployment, now: Timestamp) -> Self {
        let listed = Listed {
            id: DESCRIPTOR_ID.into(),
            kind: "agent-descriptor",
            url: deployment.descriptor_url().map(str::to_owned),
            digest: descriptor.digest(),
            signature: descriptor.signature(),
            disagreements: Vec::new(),
            is_used: true,
        };
        Self {
            descriptor: descriptor.descriptor().clone(),
            edition: descriptor.edition(),
            operator: None,
            address: None,
            sources: vec![listed],
            contributions: Vec::new(),
            now,
            published: Published::of(descriptor.descriptor(), deployment),
            descriptions: descriptions(descriptor.document().root()),
        }
    }

    pub(super) fn assemble(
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
            let Some(
                kind @ (ProjectionKind::Card | ProjectionKind::Registration | ProjectionKind::Sow),
            ) = ProjectionKind::of(&root)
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
        usable.sort_by_key(|(kind, ..)| *kind != ProjectionKind::Registration);
        let mut is_on_a_mesh = deployment.facts.mesh.get().is_some();
        for (kind, id, root) in &usable {
            match kind {
                ProjectionKind::Registration => {
                    is_on_a_mesh |= view.take_registration(id, root).is_some();
                }
                ProjectionKind::Card => {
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
        kind: ProjectionKind,
        drift: &Report,
        deployment: &Deployment,
    ) -> Listed {
        let (kind_name, served_at) = match kind {
            ProjectionKind::Card => {
                ("a2a-card", deployment.facts.a2a.get().and_then(|a2a| a2a.card_url.text()))
            }
            ProjectionKind::Registration => ("agent-manifest", None),
            _ => ("sow-standing-proposal", None),
        };
        let id = match self.sources.iter().filter(|listed| listed.kind == kind_name).count() {
            0 => kind.as_str().to_owned(),
            earlier => format!("{}-{}", kind.as_str(), earlier + 1),
        };
        let fetched_from =
            web_url(source.name).map(|_| source.name).filter(|url| redact(url) == *url);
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

    fn take_registration(&mut self, id: &str, root: &Node<'_>) -> Option<()> {
        let mut manifest = Registration::of(root)?;
        let access = manifest.public.get().map(|public| public.access.clone());
        let operator = manifest.provider.get().and_then(|provider| provider.name.text());
        self.take_identity(id, manifest.name.text(), operator);
        if manifest.encryption_key.is_silent() && self.descriptor.encryption_key.is_silent() {
            manifest.sealing = Stated::Absent;
        }
        let descriptor = &mut self.descriptor;
        let filled = [
            (Section::Identity, fill(&mut descriptor.standing, manifest.standing)),
            (Section::Access, fill(&mut descriptor.access, access.unwrap_or_default())),
            (Section::Access, fill(&mut descriptor.sealing, manifest.sealing)),
            (Section::Handling, fill(&mut descriptor.data_use, manifest.data_use)),
            (Section::Handling, fill(&mut descriptor.compliance, manifest.compliance)),
        ];
        self.contributions.extend(
            filled
                .into_iter()
                .filter(|(_, filled)| *filled)
                .map(|(section, _)| (section, id.to_owned())),
        );
        if let Some(inbox) =
            manifest.endpoint.text().filter(|endpoint| endpoint.starts_with("mesh."))
        {
            self.take_address(id, inbox, "agent-messaging".into());
        }
        Some(())
    }

    fn take_card(&mut self, id: &str, card: Card<'_>, is_mesh_only: bool) {
        self.take_identity(
            id,
            card.0.text("name"),
            card.0.get("provider").and_then(|provider| provider.text("organization")),
        );
        if is_mesh_only {
            return;
        }
        let is_public = |interface: &&Interface<'_>| {
            web_url(interface.url).is_some_and(|url| !is_private_host(&url))
        };
        if let Some(interface) = card.interfaces().iter().find(is_public) {
            let protocol = ["a2a"]
                .into_iter()
                .chain(interface.version)
                .chain(interface.binding)
                .collect::<Vec<_>>()
                .join(" ");
            self.take_address(id, interface.url, protocol);
        }
        let schemes: Vec<_> = card
            .schemes()
            .filter_map(|found| {
                let mut scheme = Scheme::new(found.id, Transport::Http, found.kind?);
                let text = |member| Stated::from(found.body.text(member).map(str::to_owned));
                (scheme.scheme, scheme.name) = (text("scheme"), text("name"));
                scheme.location = found
                    .body
                    .text("location")
                    .or(found.body.text("in"))
                    .and_then(KeyLocation::from_word)
                    .into();
                Some(scheme)
            })
            .collect();
        // A card with no schemes has not said that there are none.
        if !schemes.is_empty() {
            let mut access = self.descriptor.access.get().cloned().unwrap_or_else(Access::new);
            if !self.descriptor.access.is_unreadable()
                && fill(&mut access.schemes, schemes.into_iter().collect())
            {
                self.descriptor.access = access.into();
                self.contributions.push((Section::Access, id.to_owned()));
            }
        }
    }

    fn take_identity(&mut self, id: &str, name: Option<&str>, operator: Option<&str>) {
        let mut filled = fill(&mut self.descriptor.name, name.map(str::to_owned).into());
        if self.operator.is_none() && operator.is_some() {
            (self.operator, filled) = (operator.map(str::to_owned), true);
        }
        if filled {
            self.contributions.push((Section::Identity, id.to_owned()));
        }
    }

    /// An address that strangers can reach takes the place of one on a mesh.
    fn take_address(&mut self, id: &str, address: &str, protocol: String) {
        if self.address.as_ref().is_none_or(|(earlier, _)| earlier.starts_with("mesh.")) {
            self.address = Some((address.to_owned(), protocol));
            self.contributions.push((Section::Access, id.to_owned()));
        }
    }

    /// The ids of the sources behind a section.
    pub(super) fn sources_of(&self, section: Section) -> Vec<&str> {
        let contributes = |id: &str| {
            id == DESCRIPTOR_ID
                || self.contributions.iter().any(|(to, by)| *to == section && by == id)
        };
        self.sources.iter().map(|source| source.id.as_str()).filter(|id| contributes(id)).collect()
    }
}

fn descriptions(root: &Node<'_>) -> HashMap<String, HashMap<String, String>> {
    let of_an_input =
        |input: &Node<'_>| Some((input.text("name")?.into(), input.text("description")?.into()));
    let of_an_offering = |offering: &Node<'_>| {
        Some((
            offering.text("id")?.into(),
            offering.items("inputs").iter().filter_map(of_an_input).collect(),
        ))
    };
    root.items("offerings").iter().filter_map(of_an_offering).collect()
}

/// Fills a member that the Descriptor does not have, and says whether it did.
fn fill<T>(member: &mut Stated<T>, with: Stated<T>) -> bool {
    let fills = member.is_absent() && !with.is_silent();
    if fills {
        *member = with;
    }
    fills
}
