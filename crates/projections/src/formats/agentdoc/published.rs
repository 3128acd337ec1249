//! What a deployment publishes beside the Descriptor. The page shows it. The JSON does not, because it
//! holds only what a cited source states.

use std::collections::HashMap;

use agent_descriptor_model::{Access, Descriptor, Map, Stated};

use super::outline::{Entry, Row, Style};
use crate::{
    access::is_mesh_only,
    address::{exact_web_url, is_private_host},
    deployment::Deployment,
};

#[derive(Clone, Debug, Default)]
pub(super) struct Published {
    pub(super) access: Option<Access>,
    pub(super) operator: Option<String>,
    contact: Option<String>,
    /// The endpoint and the revision.
    mcp: Option<(String, Option<String>)>,
    /// The rest of a sentence about the agent.
    pub(super) retirement: Option<String>,
    /// The same for each offering, by its id.
    pub(super) retirements: HashMap<String, String>,
}

impl Published {
    pub(super) fn of(descriptor: &Descriptor, deployment: &Deployment) -> Self {
        let facts = &deployment.facts;
        let (operator, manifest) = (facts.operator.get(), facts.manifest.get());
        let access = descriptor.access.get().or(facts.access.get());
        let mcp = facts.mcp.get().filter(|_| !is_mesh_only(access, facts.mesh.get().is_some()));
        let is_public =
            |endpoint: &&str| exact_web_url(endpoint).is_some_and(|url| !is_private_host(&url));
        let skills =
            manifest.and_then(|manifest| manifest.skills.get()).into_iter().flat_map(Map::entries);
        Self {
            access: facts.access.get().filter(|_| descriptor.access.is_absent()).cloned(),
            operator: operator.and_then(|operator| operator.name.get().cloned()),
            contact: operator.and_then(|operator| operator.contact.get().cloned()),
            mcp: mcp.and_then(|mcp| {
                Some((mcp.endpoint.text().filter(is_public)?.into(), mcp.version.get().cloned()))
            }),
            retirement: manifest.and_then(|all| {
                retirement(&all.deprecation, all.retires_on.text(), &all.replaced_by)
            }),
            retirements: skills
                .filter_map(|(id, one)| {
                    Some((
                        id.to_owned(),
                        retirement(&one.deprecation, one.retires_on.text(), &one.replaced_by)?,
                    ))
                })
                .collect(),
        }
    }

    pub(super) fn contact(&self) -> Option<Row> {
        self.contact
            .as_ref()
            .map(|contact| Row::of("Contact", [Entry::styled(Style::Link, contact)]))
    }

    pub(super) fn mcp_endpoint(&self) -> Option<Entry> {
        let (endpoint, revision) = self.mcp.as_ref()?;
        let protocol = ["mcp"].into_iter().chain(revision.as_deref()).collect::<Vec<_>>().join(" ");
        Some(Entry::styled(Style::Code, endpoint).detail(Some(protocol)))
    }
}

fn retirement(
    notice: &Stated<String>,
    day: Option<&str>,
    successor: &Stated<String>,
) -> Option<String> {
    if notice.is_silent() && day.is_none() && successor.is_silent() {
        return None;
    }
    let parts = [
        day.map(|day| format!(" on {day}")),
        successor.get().map(|successor| format!(", in favour of {successor}")),
        notice.get().map(|notice| format!(": {notice}")),
    ];
    Some(["being retired".to_owned()].into_iter().chain(parts.into_iter().flatten()).collect())
}
