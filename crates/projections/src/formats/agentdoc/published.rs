//! What a deployment file or a listing says beside the Descriptor. The page shows it. The JSON does not,
//! because it holds only what a cited source states.

use std::{collections::HashMap, fmt};

use agent_descriptor_model::{Access, Descriptor, Map, Stated, Timestamp};

use super::{
    endpoint::Endpoint,
    outline::{Entry, Row, Style},
};
use crate::{
    access::is_mesh_only,
    deployment::{Deployment, SkillFacts},
    formats::{
        card::read::Interface,
        listing::{
            reach::{self, Reach},
            wire,
        },
    },
};

#[derive(Clone, Debug, Default)]
pub(super) struct Published {
    pub(super) reach: Reach,
    pub(super) access: Option<Access>,
    pub(super) a2a: Option<Endpoint>,
    pub(super) mcp: Option<Endpoint>,
    pub(super) retirement: Option<Retirement>,
    /// By the id of each offering.
    pub(super) retirements: HashMap<String, Retirement>,
}

impl Published {
    pub(super) fn of(descriptor: &Descriptor, deployment: &Deployment, now: Timestamp) -> Self {
        let (facts, manifest) = (&deployment.facts, deployment.facts.manifest.get());
        let access = descriptor.access.get().or(facts.access.get());
        let is_mesh_only = is_mesh_only(access, facts.mesh.get().is_some());
        let (a2a, mcp) = addresses(&reach::endpoints(facts), is_mesh_only);
        let reach = Reach::of_deployment(descriptor, deployment, now);
        let skills =
            manifest.and_then(|manifest| manifest.skills.get()).into_iter().flat_map(Map::entries);
        Self {
            access: facts.access.get().filter(|_| descriptor.access.is_absent()).cloned(),
            a2a,
            mcp,
            retirement: Retirement::of_the_agent(
                &reach,
                manifest.and_then(|manifest| manifest.deprecation.text()),
            ),
            retirements: skills
                .filter_map(|(id, skill)| Some((id.into(), Retirement::of_a_skill(skill, now)?)))
                .collect(),
            reach,
        }
    }

    pub(super) fn of_listing(descriptor: &Descriptor, mut reach: Reach) -> Self {
        let is_mesh_only = is_mesh_only(descriptor.access.get(), false);
        let (a2a, mcp) = addresses(&reach.endpoints, is_mesh_only);
        reach.endpoints.retain(|_| !is_mesh_only);
        let mut access = Access::new();
        access.schemes = reach.sign_in.clone().map_or(Stated::Absent, Stated::from_iter);
        access.admission = reach.admission.into();
        Self {
            access: (access != Access::new() && descriptor.access.is_absent()).then_some(access),
            a2a,
            mcp,
            retirement: Retirement::of_the_agent(&reach, None),
            retirements: HashMap::new(),
            reach,
        }
    }

    /// Where all this comes from, in words.
    pub(super) fn origin(&self) -> String {
        match self.reach.listing_sequence {
            Some(sequence) => format!("signed listing {sequence}"),
            None => "the operator's deployment".into(),
        }
    }

    pub(super) fn operator(&self) -> Option<&str> {
        self.reach.operator.as_ref()?.name.text()
    }

    pub(super) fn contact(&self) -> Option<Row> {
        let contact = self.reach.operator.as_ref()?.contact.text()?;
        Some(Row::of("Contact", [Entry::styled(Style::Link, contact)]))
    }

    /// What is to be said of the agent's end, once it has come or before that.
    pub(super) fn notice(&self, has_passed: bool) -> Option<String> {
        let retirement = self.retirement.as_ref().filter(|it| it.has_passed == has_passed)?;
        Some(format!("The agent {retirement}"))
    }

    /// Whether the last day of the whole agent, or of this offering, has passed.
    pub(super) fn has_retired(&self, offering: &str) -> bool {
        self.retirement.iter().chain(self.retirements.get(offering)).any(|one| one.has_passed)
    }
}

/// The A2A address and the MCP address that stand for all.
fn addresses(all: &[wire::Endpoint], is_mesh_only: bool) -> (Option<Endpoint>, Option<Endpoint>) {
    let interfaces = all.iter().filter(|one| one.is_a2a()).map(|one| Interface {
        url: &one.url,
        binding: one.binding.text(),
        version: one.version.text(),
        tenant: None,
    });
    let mcp = all.iter().find(|one| one.is_mcp());
    (
        Endpoint::of_a2a(&interfaces.collect::<Vec<_>>(), is_mesh_only),
        mcp.map(|mcp| Endpoint::of_mcp(mcp, is_mesh_only)),
    )
}

/// The end of an agent or of an offering. It is displayed as a sentence without its subject.
#[derive(Clone, Debug)]
pub(super) struct Retirement {
    has_passed: bool,
    details: String,
}

impl Retirement {
    fn of_the_agent(reach: &Reach, notice: Option<&str>) -> Option<Self> {
        let day = reach.retires_on.as_ref().map(AsRef::as_ref);
        Self::new(reach.is_retired(), day, reach.replaced_by.as_deref(), notice)
    }

    fn of_a_skill(skill: &SkillFacts, now: Timestamp) -> Option<Self> {
        let SkillFacts { retires_on, replaced_by, deprecation, .. } = skill;
        let has_passed = retires_on.get().is_some_and(|day| day.has_passed(now));
        Self::new(has_passed, retires_on.text(), replaced_by.text(), deprecation.text())
    }

    fn new(
        has_passed: bool,
        day: Option<&str>,
        successor: Option<&str>,
        notice: Option<&str>,
    ) -> Option<Self> {
        let parts = [
            day.map(|day| format!(" on {day}")),
            successor.map(|successor| format!(", in favour of {successor}")),
            notice.map(|notice| format!(": {notice}")),
        ];
        let details: String = parts.into_iter().flatten().collect();
        (has_passed || !details.is_empty()).then_some(Self { has_passed, details })
    }
}

impl fmt::Display for Retirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tense = if self.has_passed { "was" } else { "is being" };
        write!(f, "{tense} retired{}", self.details)
    }
}
