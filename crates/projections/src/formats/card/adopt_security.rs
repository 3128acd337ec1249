//! A card's security, as an access declaration and the requirements that it cannot express.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Options, Report,
    json::{Member, Node, Object},
};
use agent_descriptor_model::{
    Access, Flow, Flows, KeyLocation, List, Map, Scheme, Stated, Transport,
};

use super::read::{Card, CardScheme, RequirementList};
use crate::{
    adopt::{
        importer::Importer,
        prune,
        source::{stated_list, stated_text},
    },
    deployment::{A2a, Demand, Facts},
};

/// The schemes that a deployment file can hold.
pub(super) struct Schemes {
    list: Vec<Scheme>,
    ids: HashSet<String>,
}

impl Schemes {
    pub(super) fn read(
        importer: &mut Importer<'_>,
        card: Card<'_>,
        options: &Options,
    ) -> Result<Self, Report> {
        let mut facts = Facts::new();
        facts.access = access(card.schemes().filter_map(scheme));
        let accepted = prune::deployment(importer, &facts, options)?;
        let access = accepted.facts().access.get();
        let list: Vec<_> =
            access.into_iter().flat_map(|access| access.schemes.readable()).cloned().collect();
        Ok(Self { ids: list.iter().map(|scheme| scheme.id.clone()).collect(), list })
    }

    pub(super) fn of_skill(&self, skill: &Node<'_>) -> Stated<List<List<Demand>>> {
        stated_list(RequirementList::of(skill, true).into_iter().flat_map(|list| self.usable(list)))
    }

    /// An alternative that names a lost scheme goes whole, since the rest of it would not be enough.
    fn usable(&self, list: RequirementList<'_>) -> Vec<List<Demand>> {
        let is_whole =
            |members: &&[Member<'_>]| members.iter().all(|member| self.ids.contains(member.name()));
        let demand = |member: &Member<'_>| {
            let scopes = member.value().as_array().unwrap_or(member.value().items("list"));
            let scopes = stated_list(scopes.iter().filter_map(Node::as_str).map(str::to_owned));
            Demand { scopes, ..Demand::new(member.name()) }
        };
        let whole = list.alternatives().filter(is_whole);
        whole.map(|members| members.iter().map(demand).collect()).collect()
    }
}

/// States `access`, and `a2a.security` where `access` alone would give the card other requirements.
pub(super) fn state(
    importer: &mut Importer<'_>,
    card: &Node<'_>,
    schemes: Schemes,
    facts: &mut Facts,
    a2a: &mut A2a,
) {
    let stated = RequirementList::of(card, false);
    let usable = stated.map(|list| schemes.usable(list)).unwrap_or_default();
    if let Some(list) = stated.filter(|_| usable.is_empty()) {
        let message = "none of these requirements can be carried over, so the built card does \
            not say what a caller needs; correct `access` before you publish it";
        importer.guess(list.node, message);
    } else if schemes.list.is_empty() {
        let message = "no security scheme was read from the card, so `access` is not stated; \
            `\"schemes\": []` there would say that callers need nothing";
        importer.guess(card, message);
    } else if !usable.iter().cloned().eq(schemes.list.iter().map(alone)) {
        let only = |demands: &List<Demand>| {
            let mut ids = demands.readable().map(|demand| demand.scheme.clone());
            ids.next().filter(|_| ids.next().is_none())
        };
        if usable.iter().filter_map(only).collect::<HashSet<_>>() != schemes.ids {
            let message = "`access` says that any one scheme will do, and the card does not; \
                `a2a.security` keeps its requirements, for the card alone";
            importer.guess(stated.map_or(card, |list| list.node), message);
        }
        a2a.security = usable.into_iter().collect();
    }
    facts.access = access(schemes.list);
}

/// The alternative that a card gets for this scheme when `a2a.security` is not stated.
fn alone(scheme: &Scheme) -> List<Demand> {
    let flows = scheme.flows.get().into_iter().flat_map(|flows| {
        [&flows.authorization_code, &flows.client_credentials, &flows.device_code]
    });
    let scopes = flows.filter_map(|flow| flow.get()?.scopes.get()).flat_map(Map::entries);
    let scopes = stated_list(scopes.map(|(name, _)| name.to_owned()));
    List::from_iter([Demand { scopes, ..Demand::new(&scheme.id) }])
}

fn access(schemes: impl IntoIterator<Item = Scheme>) -> Stated<Access> {
    let mut access = Access::new();
    access.schemes = stated_list(schemes);
    (!access.schemes.is_silent()).then_some(access).into()
}

fn scheme(found: CardScheme<'_>) -> Option<Scheme> {
    let body = found.body;
    let mut scheme = Scheme::new(found.id, Transport::Http, found.kind?);
    let location = body.text("location").or(body.text("in"));
    scheme.description = stated_text(body, "description");
    scheme.location = location.and_then(KeyLocation::from_word).into();
    scheme.name = stated_text(body, "name");
    scheme.scheme = stated_text(body, "scheme");
    scheme.bearer_format = stated_text(body, "bearerFormat");
    scheme.open_id_connect_url = stated_text(body, "openIdConnectUrl");
    scheme.flows = body.get("flows").map(flows).into();
    Some(scheme)
}

fn flows(node: &Node<'_>) -> Flows {
    // The JS SDK writes `{"flow": {"$case": …, "value": …}}`.
    let case =
        |name| node.get("flow").filter(|flow| flow.text("$case") == Some(name))?.get("value");
    let named = |name| node.get(name).or_else(|| case(name)).and_then(flow).into();
    let mut flows = Flows::new();
    flows.authorization_code = named("authorizationCode");
    flows.client_credentials = named("clientCredentials");
    flows.device_code = named("deviceCode");
    flows
}

fn flow(node: &Node<'_>) -> Option<Flow> {
    let mut flow = Flow::new(node.text("tokenUrl")?);
    flow.authorization_url = stated_text(node, "authorizationUrl");
    flow.device_authorization_url = stated_text(node, "deviceAuthorizationUrl");
    flow.refresh_url = stated_text(node, "refreshUrl");
    let described = |scopes: &Object<'_>| {
        let scopes = scopes.members().iter();
        scopes
            .map(|scope| (scope.name(), scope.value().as_str().unwrap_or_default().to_owned()))
            .collect()
    };
    flow.scopes = node.get("scopes").and_then(Node::as_object).map(described).into();
    Some(flow)
}
