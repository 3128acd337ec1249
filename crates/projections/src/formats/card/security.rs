//! An access declaration's `http` schemes as a card's security.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::{Severity, json::Pointer, refusal::FILE_INVALID};
use agent_descriptor_diagnostics::quoted;
use agent_descriptor_model::{Flow, List, Map, Scheme, SchemeType, Transport};

use super::{
    read::SCHEME_MEMBERS,
    versions::CardVersion,
    wire::{self, Requirement, Requirements, SchemeBody, Schemes, Scopes, Security},
};
use crate::{
    access::schemes_over,
    deployment::Demand,
    projector::{FACT_MISSING, INEXACT, Writing},
};

/// One scheme of a card.
struct Entry<'a> {
    id: String,
    kind: SchemeType,
    body: SchemeBody<'a>,
    scopes: Vec<&'a str>,
}

/// The schemes of a card that is being written.
pub(super) struct Offered<'a> {
    entries: Vec<Entry<'a>>,
    /// The entries that each scheme of `access` became, by its id.
    by_origin: HashMap<&'a str, Vec<usize>>,
    version: CardVersion,
}

/// The schemes that the access declaration gives a card of this version.
pub(super) fn offered<'a>(writing: &mut Writing<'a>, version: CardVersion) -> Offered<'a> {
    if writing.access().is_none_or(|access| access.schemes.is_silent()) {
        writing
            .on_deployment
            .report(
                &INEXACT,
                "/access",
                "access is not stated, and a card cannot tell that from needing no credentials",
            )
            .help("declare `access.schemes`; `[]` says that there is nothing to present");
    }
    let mut offered = Offered { entries: Vec::new(), by_origin: HashMap::new(), version };
    let mut ids = HashSet::new();
    for scheme in schemes_over(writing.access(), Transport::Http) {
        for mut entry in entries(writing, scheme, version) {
            while !ids.insert(entry.id.clone()) {
                entry.id.push('_');
            }
            offered.by_origin.entry(&scheme.id).or_default().push(offered.entries.len());
            offered.entries.push(entry);
        }
    }
    offered
}

/// Schemes by their ids in the card, each with the scopes that a caller needs.
type Alternative<'a> = Vec<(String, Vec<&'a str>)>;

impl<'a> Offered<'a> {
    /// The schemes and the whole card's requirements, unless there are none.
    pub(super) fn into_security(self, writing: &mut Writing<'a>) -> Option<Security<'a>> {
        let alone = |entry: &Entry<'a>| vec![(entry.id.clone(), entry.scopes.clone())];
        let requirements = match writing.facts.a2a.get().and_then(|a2a| a2a.security.get()) {
            Some(stated) => self.requirements(writing, stated, &Pointer::root().child("a2a")),
            None => self.in_layout(self.entries.iter().map(alone).collect()),
        };
        if self.entries.is_empty() {
            return None;
        }
        let entries = self.entries.into_iter();
        let security_schemes = if self.version == CardVersion::V0_3 {
            let typed = entries.map(|entry| {
                (entry.id, SchemeBody { legacy_type: Some(entry.kind), ..entry.body })
            });
            Schemes::V0_3(typed.collect())
        } else {
            let wrapped = entries.filter_map(|entry| {
                let (_, member) = SCHEME_MEMBERS.iter().find(|(kind, _)| *kind == entry.kind)?;
                Some((entry.id, only(member, entry.body)))
            });
            Schemes::V1(wrapped.collect())
        };
        Some(Security { security_schemes, requirements })
    }

    /// The `security` of `owner`, an object of the deployment file.
    pub(super) fn requirements(
        &self,
        writing: &mut Writing<'_>,
        stated: &'a List<List<Demand>>,
        owner: &Pointer,
    ) -> Option<Requirements<'a>> {
        let mut alternatives = Vec::new();
        for (index, demands) in stated.indexed() {
            let mut choices = Vec::new();
            for demand in demands.readable() {
                if let Some(entries) = self.by_origin.get(demand.scheme.as_str()) {
                    choices.push((entries, demand));
                } else {
                    let at = owner.clone().child("security").child(index);
                    let message = format!("the card has no scheme {}", quoted(&demand.scheme));
                    let reported = writing.on_deployment.report(&FILE_INVALID, &at, message);
                    reported.help("use the id of an `http` scheme in `access`");
                }
            }
            // A scheme that became one for each of its flows gives an alternative for each.
            let most_flows = choices.iter().map(|(entries, _)| entries.len()).max().unwrap_or(1);
            alternatives.extend((0..most_flows).map(|flow| {
                let chosen = choices.iter().map(|&(entries, demand)| {
                    let id = self.entries[entries[flow % entries.len()]].id.clone();
                    (id, demand.scopes.readable().map(String::as_str).collect())
                });
                chosen.collect()
            }));
        }
        self.in_layout(alternatives)
    }

    fn in_layout(&self, alternatives: Vec<Alternative<'a>>) -> Option<Requirements<'a>> {
        if alternatives.is_empty() {
            return None;
        }
        let alternatives = alternatives.into_iter();
        if self.version == CardVersion::V0_3 {
            return Some(Requirements::V0_3 {
                security: alternatives.map(Map::from_iter).collect(),
            });
        }
        let requirement = |alternative: Alternative<'a>| Requirement {
            schemes: alternative.into_iter().map(|(id, list)| (id, Scopes { list })).collect(),
        };
        Some(Requirements::V1 { security_requirements: alternatives.map(requirement).collect() })
    }
}

/// An object with one member.
fn only<T>(name: &str, value: T) -> Map<T> {
    Map::from_iter([(name, value)])
}

fn entries<'a>(
    writing: &mut Writing<'_>,
    scheme: &'a Scheme,
    version: CardVersion,
) -> Vec<Entry<'a>> {
    let mut body = SchemeBody { description: scheme.description.text(), ..SchemeBody::default() };
    match scheme.kind {
        SchemeType::OAuth2 => return flows(writing, scheme, version),
        SchemeType::ApiKey => {
            let location = if version == CardVersion::V1 {
                &mut body.location
            } else {
                &mut body.legacy_location
            };
            *location = scheme.location.get().copied();
            body.name = scheme.name.text();
        }
        SchemeType::Http => {
            body.scheme = scheme.scheme.text();
            body.bearer_format = scheme.bearer_format.text();
        }
        SchemeType::OpenIdConnect => body.open_id_connect_url = scheme.open_id_connect_url.text(),
        // The SDKs drop an empty object before they check a signature.
        _ => body.description = body.description.or(Some("A client certificate.")),
    }
    vec![Entry { id: scheme.id.clone(), kind: scheme.kind, body, scopes: Vec::new() }]
}

/// A card's scheme has one flow, so a scheme with several becomes one for each.
fn flows<'a>(
    writing: &mut Writing<'_>,
    scheme: &'a Scheme,
    version: CardVersion,
) -> Vec<Entry<'a>> {
    let all = scheme.flows.get().map(|flows| {
        [
            ("authorizationCode", &flows.authorization_code),
            ("clientCredentials", &flows.client_credentials),
            ("deviceCode", &flows.device_code),
        ]
    });
    let flows: Vec<(_, &Flow)> =
        all.into_iter().flatten().filter_map(|(name, flow)| Some((name, flow.get()?))).collect();
    let mut entries = Vec::new();
    for &(name, flow) in &flows {
        // The SDKs drop an empty description too, and its scope with it.
        let scopes: Map<_> = flow
            .scopes
            .get()
            .into_iter()
            .flat_map(Map::entries)
            .map(|(scope, allows)| (scope, if allows.is_empty() { scope } else { allows }))
            .collect();
        let names: Vec<_> =
            flow.scopes.get().into_iter().flat_map(Map::entries).map(|(scope, _)| scope).collect();
        if version == CardVersion::V1 && names.is_empty() {
            let message = format!(
                "the `{name}` flow of `{}` has no `scopes`, which a card requires",
                scheme.id
            );
            writing.on_deployment.report(&FACT_MISSING, "/access/schemes", message);
        }
        if version == CardVersion::V0_3 && name == "deviceCode" {
            let message = format!(
                "a 0.3 card has no `deviceCode` flow, so that of `{}` is left out",
                scheme.id
            );
            let severity = if flows.len() == 1 { Severity::Error } else { Severity::Warning };
            writing
                .on_deployment
                .report_as(severity, &INEXACT, "/access/schemes", message)
                .help("write a 1.0 card, or add another flow");
            continue;
        }
        let flow = wire::Flow {
            authorization_url: flow
                .authorization_url
                .text()
                .filter(|_| name == "authorizationCode"),
            device_authorization_url: flow
                .device_authorization_url
                .text()
                .filter(|_| name == "deviceCode"),
            token_url: &flow.token_url,
            refresh_url: flow.refresh_url.text(),
            scopes,
        };
        let id = if flows.len() == 1 { scheme.id.clone() } else { format!("{}-{name}", scheme.id) };
        let body = SchemeBody {
            description: scheme.description.text(),
            flows: Some(only(name, flow)),
            ..SchemeBody::default()
        };
        entries.push(Entry { id, kind: scheme.kind, body, scopes: names });
    }
    entries
}
