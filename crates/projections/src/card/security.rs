//! An access declaration's `http` schemes as a card's security.

use agent_descriptor_model::{Flow, Map, Scheme, SchemeType, Transport};
use serde_json::{Value, json};

use super::{CardVersion, read::SCHEME_MEMBERS, write::object};
use crate::projector::{FACT_MISSING, INEXACT, Job, schemes_over};

/// What a caller presents, in a word: an HTTP scheme's own name, or else the type.
pub(crate) fn label(kind: SchemeType, http_scheme: Option<&str>) -> String {
    http_scheme
        .filter(|_| kind == SchemeType::Http)
        .map_or_else(|| kind.to_string(), str::to_ascii_lowercase)
}

/// One scheme of a card.
struct Entry {
    id: String,
    body: Value,
    scopes: Vec<String>,
}

/// `securitySchemes` and the list of requirements. Each is `null` when there is nothing to say.
pub(super) fn write(job: &mut Job<'_>, version: CardVersion) -> (Value, Value) {
    if job.access().is_none_or(|access| access.schemes.is_silent()) {
        job.on_deployment
            .report(
                &INEXACT,
                "/access",
                "access is not stated, and a card cannot tell that from an open door",
            )
            .help("declare `access.schemes`; `[]` says that there is nothing to present");
    }
    let (mut schemes, mut requirements) = (serde_json::Map::new(), Vec::new());
    for scheme in schemes_over(job.access(), Transport::Http) {
        for Entry { mut id, mut body, scopes } in entries(job, scheme, version) {
            while schemes.contains_key(&id) {
                id.push('_');
            }
            // Requirements are alternatives, as schemes are, so each names one scheme.
            requirements.push(match version {
                CardVersion::V0_3 => json!({&id: scopes}),
                CardVersion::V1 if scopes.is_empty() => json!({"schemes": {&id: {}}}),
                CardVersion::V1 => json!({"schemes": {&id: {"list": scopes}}}),
            });
            match SCHEME_MEMBERS.iter().find(|(kind, _)| *kind == scheme.kind) {
                Some(&(_, member)) if version == CardVersion::V1 => body = json!({member: body}),
                _ => body["type"] = scheme.kind.as_str().into(),
            }
            schemes.insert(id, body);
        }
    }
    if requirements.is_empty() {
        (Value::Null, Value::Null)
    } else {
        (schemes.into(), requirements.into())
    }
}

fn entries(job: &mut Job<'_>, scheme: &Scheme, version: CardVersion) -> Vec<Entry> {
    let description = &scheme.description;
    let body = match scheme.kind {
        SchemeType::OAuth2 => return flows(job, scheme, version),
        SchemeType::ApiKey => {
            let location = if version == CardVersion::V1 { "location" } else { "in" };
            json!({"description": description, location: scheme.location, "name": scheme.name})
        }
        SchemeType::Http => {
            json!({"description": description, "scheme": scheme.scheme, "bearerFormat": scheme.bearer_format})
        }
        SchemeType::OpenIdConnect => {
            json!({"description": description, "openIdConnectUrl": scheme.open_id_connect_url})
        }
        // The SDKs drop an empty object before they check a signature.
        _ => json!({"description": description.text().unwrap_or("A client certificate.")}),
    };
    vec![Entry { id: scheme.id.clone(), body: object(body), scopes: Vec::new() }]
}

/// A card's scheme has one flow, so a scheme with several becomes one for each.
fn flows(job: &mut Job<'_>, scheme: &Scheme, version: CardVersion) -> Vec<Entry> {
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
        let names: Vec<_> = scopes.entries().map(|(scope, _)| scope.to_owned()).collect();
        if version == CardVersion::V1 && names.is_empty() {
            let message = format!(
                "the `{name}` flow of `{}` has no `scopes`, which a card requires",
                scheme.id
            );
            job.on_deployment.report(&FACT_MISSING, "/access/schemes", message);
        }
        if version == CardVersion::V0_3 && name == "deviceCode" {
            let message = format!(
                "a 0.3 card has no `deviceCode` flow, so that of `{}` is left out",
                scheme.id
            );
            let severity = if flows.len() == 1 { FACT_MISSING.severity } else { INEXACT.severity };
            job.on_deployment
                .report_as(severity, &INEXACT, "/access/schemes", message)
                .help("write a 1.0 card, or add another flow");
            continue;
        }
        let flow = object(json!({
            "authorizationUrl": flow.authorization_url.get().filter(|_| name == "authorizationCode"),
            "deviceAuthorizationUrl": flow.device_authorization_url.get().filter(|_| name == "deviceCode"),
            "tokenUrl": flow.token_url,
            "refreshUrl": flow.refresh_url,
            "scopes": scopes,
        }));
        let id = if flows.len() == 1 { scheme.id.clone() } else { format!("{}-{name}", scheme.id) };
        entries.push(Entry {
            id,
            body: object(json!({"description": scheme.description, "flows": {name: flow}})),
            scopes: names,
        });
    }
    entries
}
