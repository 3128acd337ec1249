//! An access declaration's `http` schemes as a card's security.

use std::collections::HashSet;

use agent_descriptor_checker::Severity;
use agent_descriptor_model::{Flow, Map, Scheme, SchemeType, Transport};

use super::{
    CardVersion,
    read::SCHEME_MEMBERS,
    wire::{self, Requirement, SchemeBody, Scopes, Security},
};
use crate::projector::{FACT_MISSING, INEXACT, Writing, schemes_over};

/// What a caller presents, in a word: an HTTP scheme's own name, or else the type.
pub(crate) fn label(kind: SchemeType, http_scheme: Option<&str>) -> String {
    http_scheme
        .filter(|_| kind == SchemeType::Http)
        .map_or_else(|| kind.to_string(), str::to_ascii_lowercase)
}

/// One scheme of a card.
struct Entry<'a> {
    id: String,
    kind: SchemeType,
    body: SchemeBody<'a>,
    scopes: Vec<&'a str>,
}

/// The schemes and the requirements, unless there are none.
pub(super) fn write<'a>(writing: &mut Writing<'a>, version: CardVersion) -> Option<Security<'a>> {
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
    let schemes = schemes_over(writing.access(), Transport::Http);
    let mut entries: Vec<_> =
        schemes.flat_map(|scheme| entries(writing, scheme, version)).collect();
    let mut ids = HashSet::new();
    for entry in &mut entries {
        while !ids.insert(entry.id.clone()) {
            entry.id.push('_');
        }
    }
    (!entries.is_empty()).then(|| in_layout(entries, version))
}

/// Requirements are alternatives, as schemes are, so each names one scheme.
fn in_layout(entries: Vec<Entry<'_>>, version: CardVersion) -> Security<'_> {
    if version == CardVersion::V0_3 {
        let security = entries.iter().map(|entry| only(&entry.id, entry.scopes.clone())).collect();
        let typed = entries
            .into_iter()
            .map(|entry| (entry.id, SchemeBody { legacy_type: Some(entry.kind), ..entry.body }));
        return Security::V0_3 { security_schemes: typed.collect(), security };
    }
    let security_requirements = entries
        .iter()
        .map(|entry| Requirement {
            schemes: only(&entry.id, Scopes { list: entry.scopes.clone() }),
        })
        .collect();
    let wrapped = entries.into_iter().filter_map(|entry| {
        let (_, member) = SCHEME_MEMBERS.iter().find(|(kind, _)| *kind == entry.kind)?;
        Some((entry.id, only(member, entry.body)))
    });
    Security::V1 { security_schemes: wrapped.collect(), security_requirements }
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
