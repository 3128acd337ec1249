//! How an agent is reached, whether a listing or a deployment file says it.

use agent_descriptor_checker::json::{self, Node};
use agent_descriptor_model::{
    __private::read_leniently, Admission, Descriptor, Expiry, KeyLocation, List, Scheme, Stated,
    Timestamp, Transport,
};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    breaks::Way,
    wire::{A2A, Endpoint, ListingStatus, MCP},
};
use crate::{
    access::{is_mesh_only, label, schemes_over},
    deployment::{Demand, Deployment, Facts, Operator},
    formats::{
        card::read::{Card, CardScheme, RequirementList},
        manifest::wire::Manifest,
    },
    projector::text_of,
};

/// Where an agent is called, how to sign in, and who answers for it. The default states nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Reach {
    /// Whether the agent takes calls. It is unknown without a listing.
    pub status: Option<ListingStatus>,
    /// Where requests go, the preferred endpoint of each protocol first.
    pub endpoints: Vec<Endpoint>,
    /// The ways to sign in, as OpenAPI security schemes. Any one will do, and an empty list says that
    /// none is needed.
    #[schemars(with = "Option<Vec<serde_json::Map<String, serde_json::Value>>>")]
    pub sign_in: Option<Vec<Scheme>>,
    /// Who is let in.
    pub admission: Option<Admission>,
    /// Who answers for the agent.
    pub operator: Option<Operator>,
    /// The site that serves the Descriptor.
    pub site: Option<String>,
    /// The agent's last day.
    #[schemars(with = "Option<String>")]
    pub retires_on: Option<Expiry>,
    /// The agent or endpoint that takes its place.
    pub replaced_by: Option<String>,
    /// The sequence of the listing that says all this.
    pub listing_sequence: Option<u64>,
    /// Whether that listing names another version of the Descriptor.
    pub listing_out_of_date: bool,
}

impl Reach {
    /// What the listing of this deployment says at `now`.
    pub fn of_deployment(descriptor: &Descriptor, deployment: &Deployment, now: Timestamp) -> Self {
        let facts = &deployment.facts;
        let access = descriptor.access.get().or(facts.access.get());
        let is_open_to_the_outside = !is_mesh_only(access, facts.mesh.get().is_some());
        let schemes = access.filter(|access| is_open_to_the_outside && !access.schemes.is_silent());
        let retires_on = facts.last_day();
        Self {
            status: Some(status(retires_on.as_ref(), now)),
            endpoints: if is_open_to_the_outside { endpoints(facts) } else { Vec::new() },
            sign_in: schemes.map(|_| schemes_over(access, Transport::Http).cloned().collect()),
            admission: access.and_then(|access| access.admission.get().copied()),
            operator: facts.operator.get().cloned(),
            site: deployment.site_url().map(str::to_owned),
            retires_on,
            replaced_by: facts.successor().map(str::to_owned),
            ..Self::default()
        }
    }

    /// The same, but with the endpoints and the sign-in of a site's card and capability manifest. That is
    /// all that a site with no listing says of how its agent is reached.
    #[must_use]
    pub fn with_endpoints_of(self, card: Option<&[u8]>, manifest: Option<&[u8]>) -> Self {
        let [card, manifest] = [card, manifest].map(|bytes| json::parse(bytes?).ok());
        let owned = |text: Option<&str>| Stated::from(text.map(str::to_owned));
        let interfaces = card.iter().flat_map(|card| Card(card).interfaces());
        let security = card.as_ref().map(demands_of);
        let of_a2a = interfaces.map(|interface| Endpoint {
            security: security.clone().unwrap_or_default(),
            binding: owned(interface.binding),
            tenant: owned(interface.tenant),
            ..Endpoint::new(A2A, interface.url)
        });
        let manifest = manifest.as_ref().and_then(Manifest::of);
        let protocols = manifest.iter().flat_map(|manifest| manifest.protocols.readable());
        let of_mcp = (protocols.filter(|protocol| protocol.name == MCP))
            .filter_map(|protocol| Some(Endpoint::new(MCP, protocol.endpoint.text()?)));
        let endpoints = of_a2a.chain(of_mcp).collect();
        let of_the_card =
            card.as_ref().map(|card| Card(card).schemes().filter_map(scheme_of).collect());
        Self { endpoints, sign_in: of_the_card.or(self.sign_in), ..self }
    }

    /// Whether the agent's operator has withdrawn it.
    pub fn is_retired(&self) -> bool {
        self.status == Some(ListingStatus::Retired)
    }

    /// The ways to sign in, in a few words such as `bearer or oauth2`.
    pub fn sign_in_words(&self) -> Option<String> {
        let name = |scheme: &Scheme| label(scheme.kind, scheme.scheme.text());
        let mut names: Vec<_> = self.sign_in.as_ref()?.iter().map(name).collect();
        if self.endpoints.iter().all(|endpoint| endpoint.security.is_silent()) {
            return Some(any_of(&names));
        }
        let all_of =
            |way: Way<'_>| way.iter().map(|it| name(it.0)).collect::<Vec<_>>().join(" and ");
        let words = |endpoint: &Endpoint| {
            let ways: Vec<_> = self.ways_into(endpoint).into_iter().map(all_of).collect();
            format!("{} for {}", any_of(&ways), endpoint.protocol.to_uppercase())
        };
        names = self.endpoints.iter().map(words).collect();
        names.dedup();
        Some(names.join("; "))
    }
}

fn any_of(ways: &[String]) -> String {
    let is_open = ways.is_empty() || ways.iter().any(String::is_empty);
    if is_open { "none needed".into() } else { ways.join(" or ") }
}

fn demands_of(card: &Node<'_>) -> Stated<List<List<Demand>>> {
    let demand = |member: &json::Member<'_>| {
        let scopes = member.value().as_array().unwrap_or(member.value().items("list"));
        let scopes = scopes.iter().filter_map(Node::as_str).map(str::to_owned).collect();
        Demand { scopes, ..Demand::new(member.name()) }
    };
    let lists =
        RequirementList::of(card, false).into_iter().flat_map(RequirementList::alternatives);
    lists.map(|way| way.iter().map(demand).collect::<List<_>>()).collect()
}

fn scheme_of(CardScheme { id, kind, body }: CardScheme<'_>) -> Option<Scheme> {
    let text = |member| Stated::from(body.text(member).map(str::to_owned));
    let mut scheme = Scheme::new(id, Transport::Http, kind?);
    scheme.location =
        body.text("location").or(body.text("in")).and_then(KeyLocation::from_word).into();
    scheme.name = text("name");
    scheme.scheme = text("scheme");
    scheme.open_id_connect_url = text("openIdConnectUrl");
    scheme.flows = body.get("flows").and_then(|flows| read_leniently(flows).value).into();
    Some(scheme)
}

/// Each address in a way to sign in.
pub(super) fn addresses_of(scheme: &Scheme) -> impl Iterator<Item = &str> {
    let flows = scheme.flows.get().into_iter();
    let flows =
        flows.flat_map(|all| [&all.authorization_code, &all.client_credentials, &all.device_code]);
    let of_flows = flows.filter_map(Stated::get).flat_map(|flow| {
        let others = [&flow.authorization_url, &flow.device_authorization_url, &flow.refresh_url];
        others.into_iter().filter_map(Stated::text).chain([flow.token_url.as_str()])
    });
    of_flows.chain(scheme.open_id_connect_url.text())
}

pub(super) fn status(retires_on: Option<&Expiry>, now: Timestamp) -> ListingStatus {
    match retires_on {
        Some(day) if day.has_passed(now) => ListingStatus::Retired,
        _ => ListingStatus::Active,
    }
}

/// Every endpoint of a deployment file, even if the agent takes no callers from outside its mesh.
pub(crate) fn endpoints(facts: &Facts) -> Vec<Endpoint> {
    let of_a2a = facts.a2a.get().into_iter().flat_map(|a2a| {
        a2a.interfaces.readable().map(|interface| Endpoint {
            binding: interface.binding.as_str().into(),
            version: interface.version.as_str().into(),
            tenant: interface.tenant.clone(),
            security: a2a.security.clone(),
            ..Endpoint::new(A2A, &interface.url)
        })
    });
    let of_mcp = facts.mcp.get().and_then(|mcp| {
        let endpoint = Endpoint::new(MCP, mcp.endpoint.text()?);
        Some(Endpoint { version: text_of(&mcp.version), ..endpoint })
    });
    of_a2a.chain(of_mcp).collect()
}
