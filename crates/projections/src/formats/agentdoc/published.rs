//! What a deployment publishes beside the Descriptor. The page shows it. The JSON does not, because it
//! holds only what a cited source states.

use std::{collections::HashMap, fmt};

use agent_descriptor_model::{Access, Descriptor, Map, Stated, Timestamp};

use super::{
    endpoint::Endpoint,
    outline::{Entry, Row, Style},
};
use crate::{
    access::is_mesh_only,
    deployment::{Deployment, LastDay},
    formats::card::read::Interface,
};

#[derive(Clone, Debug, Default)]
pub(super) struct Published {
    pub(super) access: Option<Access>,
    pub(super) operator: Option<String>,
    contact: Option<String>,
    pub(super) a2a: Option<Endpoint>,
    pub(super) mcp: Option<Endpoint>,
    pub(super) retirement: Option<Retirement>,
    /// By the id of each offering.
    pub(super) retirements: HashMap<String, Retirement>,
}

impl Published {
    pub(super) fn of(descriptor: &Descriptor, deployment: &Deployment, now: Timestamp) -> Self {
        let facts = &deployment.facts;
        let (operator, manifest) = (facts.operator.get(), facts.manifest.get());
        let access = descriptor.access.get().or(facts.access.get());
        let is_mesh_only = is_mesh_only(access, facts.mesh.get().is_some());
        let interfaces = facts.a2a.get().into_iter().flat_map(|a2a| a2a.interfaces.readable());
        let interfaces = interfaces.map(|interface| Interface {
            url: &interface.url,
            binding: Some(&interface.binding),
            version: Some(interface.version.as_str()),
            tenant: None,
        });
        let skills =
            manifest.and_then(|manifest| manifest.skills.get()).into_iter().flat_map(Map::entries);
        Self {
            access: facts.access.get().filter(|_| descriptor.access.is_absent()).cloned(),
            operator: operator.and_then(|operator| operator.name.get().cloned()),
            contact: operator.and_then(|operator| operator.contact.get().cloned()),
            a2a: Endpoint::of_a2a(&interfaces.collect::<Vec<_>>(), is_mesh_only),
            mcp: facts.mcp.get().and_then(|mcp| Endpoint::of_mcp(mcp, is_mesh_only)),
            retirement: manifest.and_then(|all| {
                Retirement::of(&all.deprecation, &all.retires_on, &all.replaced_by, now)
            }),
            retirements: skills
                .filter_map(|(id, one)| {
                    let retirement =
                        Retirement::of(&one.deprecation, &one.retires_on, &one.replaced_by, now);
                    Some((id.to_owned(), retirement?))
                })
                .collect(),
        }
    }

    pub(super) fn contact(&self) -> Option<Row> {
        self.contact
            .as_ref()
            .map(|contact| Row::of("Contact", [Entry::styled(Style::Link, contact)]))
    }

    /// Whether the last day of the whole agent, or of this offering, has passed.
    pub(super) fn has_retired(&self, offering: &str) -> bool {
        self.retirement.iter().chain(self.retirements.get(offering)).any(|one| one.has_passed)
    }
}

/// The end of an agent or of an offering. It is displayed as a sentence without its subject.
#[derive(Clone, Debug)]
pub(super) struct Retirement {
    has_passed: bool,
    details: String,
}

impl Retirement {
    fn of(
        notice: &Stated<String>,
        day: &Stated<LastDay>,
        successor: &Stated<String>,
        now: Timestamp,
    ) -> Option<Self> {
        let parts = [
            day.text().map(|day| format!(" on {day}")),
            successor.get().map(|successor| format!(", in favour of {successor}")),
            notice.get().map(|notice| format!(": {notice}")),
        ];
        let details: String = parts.into_iter().flatten().collect();
        let has_passed = day.get().is_some_and(|day| day.has_passed(now));
        (!details.is_empty()).then_some(Self { has_passed, details })
    }
}

impl fmt::Display for Retirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tense = if self.has_passed { "was" } else { "is being" };
        write!(f, "{tense} retired{}", self.details)
    }
}
