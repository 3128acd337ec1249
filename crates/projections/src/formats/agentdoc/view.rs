//! Gathers what the sources say. The Descriptor always wins, and another source only fills its silences.

use std::collections::HashMap;

use agent_descriptor_checker::{
    Conforming, Edition, SignatureState,
    json::{Digest, Node},
};
use agent_descriptor_model::{
    Access, Descriptor, KeyLocation, Scheme, Stated, Timestamp, Transport,
};
use data_encoding::{BASE64URL_NOPAD, HEXLOWER};

use super::{endpoint::Endpoint, published::Published};
use crate::{
    deployment::Deployment,
    formats::{card::read::Card, listing::signed::Listing, registration::wire::Registration},
    placement::Section,
};

/// A source as the AgentDoc lists it.
#[derive(Clone, Debug)]
pub(crate) struct Listed {
    pub(crate) id: String,
    pub(crate) kind: &'static str,
    pub(crate) url: Option<String>,
    pub(crate) digest: Digest,
    pub(crate) signature: SignatureState,
    pub(crate) disagreements: Vec<String>,
    pub(crate) is_used: bool,
}

impl Listed {
    /// Where it is served, or else its RFC 6920 name, which claims no location.
    pub(crate) fn citation(&self) -> String {
        self.url.clone().unwrap_or_else(|| {
            format!(
                "ni:///sha-256;{}",
                BASE64URL_NOPAD
                    .encode(&HEXLOWER.decode(self.digest.to_hex().as_bytes()).unwrap_or_default())
            )
        })
    }
}

pub(crate) const DESCRIPTOR_ID: &str = "descriptor";

/// Everything that an AgentDoc shows.
#[derive(Clone, Debug)]
pub(crate) struct View {
    /// The Descriptor, with the silences filled that another source may fill.
    pub(crate) descriptor: Descriptor,
    pub(crate) edition: Edition,
    pub(crate) operator: Option<String>,
    /// Where the agent is reached, and by which protocol.
    pub(super) address: Option<Endpoint>,
    /// The Descriptor comes first.
    pub(crate) sources: Vec<Listed>,
    /// Each section that another source added to, with that source's id.
    pub(crate) contributions: Vec<(Section, String)>,
    pub(crate) now: Timestamp,
    pub(super) published: Published,
    /// The `description` of each input that has one, by its offering's id and then its name. No edition
    /// defines the member, and many real inputs have nothing else.
    pub(crate) descriptions: HashMap<String, HashMap<String, String>>,
}

impl View {
    pub(crate) fn of(descriptor: &Conforming, deployment: &Deployment, now: Timestamp) -> Self {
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
            published: Published::of(descriptor.descriptor(), deployment, now),
            descriptions: descriptions(descriptor.document().root()),
        }
    }

    /// Shows a listing in place of the deployment file.
    pub(crate) fn take_listing(&mut self, listing: &Listing) {
        fill(&mut self.descriptor.name, listing.agent_name().map(str::to_owned).into());
        let reach = listing.reach(self.sources[0].digest, self.now);
        self.published = Published::of_listing(&self.descriptor, reach);
    }

    pub(crate) fn take_registration(&mut self, id: &str, root: &Node<'_>) -> Option<()> {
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
            let protocol = "agent-messaging".into();
            self.take_address(id, Endpoint::Shown { address: inbox.into(), protocol });
        }
        Some(())
    }

    pub(crate) fn take_card(&mut self, id: &str, card: Card<'_>, is_mesh_only: bool) {
        self.take_identity(
            id,
            card.0.text("name"),
            card.0.get("provider").and_then(|provider| provider.text("organization")),
        );
        if let Some(endpoint) = Endpoint::of_a2a(&card.interfaces(), is_mesh_only) {
            self.take_address(id, endpoint);
        }
        if is_mesh_only {
            return;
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

    /// An address that strangers can reach takes the place of one on a mesh, and any address takes the
    /// place of a withheld one.
    fn take_address(&mut self, id: &str, endpoint: Endpoint) {
        let earlier = self.address.as_ref().and_then(Endpoint::shown);
        if endpoint.shown().is_none() {
            self.address.get_or_insert(endpoint);
        } else if earlier.is_none_or(|(address, _)| address.starts_with("mesh.")) {
            self.address = Some(endpoint);
            self.contributions.push((Section::Access, id.to_owned()));
        }
    }

    /// The ids of the sources behind a section.
    pub(crate) fn sources_of(&self, section: Section) -> Vec<&str> {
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
