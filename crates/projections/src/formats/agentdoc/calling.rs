//! "How to call it": each endpoint, with something to copy.

use agent_descriptor_model::{KeyLocation, Scheme, SchemeType};
use serde_json::json;

use super::{
    outline::{Entry, Group, Row, Section, Style, joined},
    view::View,
};
use crate::{
    address::exact_web_url,
    formats::listing::{reach::Reach, wire::Endpoint},
    protocol::{core_binding, major_minor},
};

/// `None` unless the agent has an endpoint that strangers can reach.
pub(super) fn section(view: &View) -> Option<Section> {
    let reach = &view.published.reach;
    let name = view.descriptor.name.text().unwrap_or_default();
    let public = reach.endpoints.iter().filter(|endpoint| !endpoint.is_private());
    let groups: Vec<_> = public.map(|endpoint| group(endpoint, reach, name)).collect();
    let sign_in = Row::text("Sign in with", reach.sign_in_words());
    (!groups.is_empty()).then(|| Section {
        title: "How to call it",
        from: Some(view.published.origin()),
        groups,
        rows: [sign_in].into_iter().chain(view.published.contact()).collect(),
    })
}

fn group(endpoint: &Endpoint, reach: &Reach, name: &str) -> Group {
    let way = reach.ways_into(endpoint).into_iter().next().unwrap_or_default();
    let schemes: Vec<_> = way.into_iter().map(|(scheme, _)| scheme).collect();
    let (label, snippet) = match exact_web_url(&endpoint.url) {
        Some(_) if endpoint.is_a2a() => ("Send a message", curl(endpoint, &schemes)),
        Some(_) if endpoint.is_mcp() => {
            ("Client settings", Some(settings(endpoint, &schemes, name)))
        }
        _ => ("", None),
    };
    let protocol = endpoint.protocol.to_uppercase();
    let words = [Some(&*protocol), endpoint.version.text(), endpoint.binding.text()];
    let tenant = endpoint.tenant.text().map(|tenant| format!("tenant {tenant}"));
    let address = Entry::styled(Style::Code, &endpoint.url).detail(tenant);
    let snippet = snippet.map(|text| Row::of(label, [Entry::styled(Style::Snippet, text)]));
    Group {
        title: joined(words.into_iter().flatten(), " ").unwrap_or_default(),
        lead: None,
        alerts: Vec::new(),
        rows: [Row::of("Address", [address])].into_iter().chain(snippet).collect(),
    }
}

/// Whether a stranger's word means nothing but itself, in a header, a shell and a settings file.
fn is_plain(word: &str) -> bool {
    !word.is_empty()
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// The header that carries a credential, with a placeholder for it.
fn header(scheme: &Scheme) -> Option<(&str, String)> {
    let plain = |word| Option::filter(word, |word: &&str| is_plain(word));
    match scheme.kind {
        SchemeType::OAuth2 | SchemeType::OpenIdConnect => {
            Some(("Authorization", "Bearer <token>".into()))
        }
        SchemeType::Http => {
            let (initial, rest) = plain(scheme.scheme.text())?.split_at(1);
            Some(("Authorization", format!("{}{rest} <token>", initial.to_uppercase())))
        }
        SchemeType::ApiKey if scheme.location.get() == Some(&KeyLocation::Header) => {
            Some((plain(scheme.name.text())?, "<key>".into()))
        }
        SchemeType::ApiKey if scheme.location.get() == Some(&KeyLocation::Cookie) => {
            Some(("Cookie", format!("{}=<key>", plain(scheme.name.text())?)))
        }
        _ => None,
    }
}

/// The endpoint's URL with `route` after its path, and a placeholder for each key that goes in the query.
fn address(endpoint: &Endpoint, route: Option<&str>, schemes: &[&Scheme]) -> String {
    let url = endpoint.url.split('#').next().unwrap_or_default();
    let (base, query) =
        url.split_once('?').map_or((url, None), |(base, query)| (base, Some(query)));
    let base = route.map_or(base.into(), |route| format!("{}/{route}", base.trim_end_matches('/')));
    let in_the_query = schemes.iter().filter(|it| it.location.get() == Some(&KeyLocation::Query));
    let names = in_the_query.filter_map(|scheme| scheme.name.text()).filter(|name| is_plain(name));
    let pairs: Vec<_> = query
        .map(str::to_owned)
        .into_iter()
        .chain(names.map(|name| format!("{name}=<key>")))
        .collect();
    if pairs.is_empty() { base } else { format!("{base}?{}", pairs.join("&")) }
}

/// A command that sends one message, for the bindings that curl can speak.
fn curl(endpoint: &Endpoint, schemes: &[&Scheme]) -> Option<String> {
    let version = major_minor(endpoint.version.text()?)?;
    let tenant = endpoint.tenant.text();
    let message = json!({"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "Hello"}]});
    let mut params = json!({"message": message});
    let call =
        |method, params| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let (route, body) = match (core_binding(endpoint.binding.text()?)?, version, tenant) {
        ("JSONRPC", "0.3", None) => {
            let parts = json!([{"kind": "text", "text": "Hello"}]);
            let message =
                json!({"kind": "message", "messageId": "1", "role": "user", "parts": parts});
            (None, call("message/send", json!({"message": message})))
        }
        ("JSONRPC", "1.0", _) if tenant.is_none_or(is_plain) => {
            if let Some(tenant) = tenant {
                params["tenant"] = tenant.into();
            }
            (None, call("SendMessage", params))
        }
        ("HTTP+JSON", "1.0", None) => (Some("message:send"), params),
        _ => return None,
    };
    let headers = schemes.iter().copied().filter_map(header);
    let credentials: Vec<_> =
        headers.map(|(name, value)| format!(" -H '{name}: {value}'")).collect();
    Some(format!(
        "curl -g '{}' -H 'Content-Type: application/json' -H 'A2A-Version: {version}'{} -d '{body}'",
        address(endpoint, route, schemes).replace('\'', r"'\''"),
        credentials.concat(),
    ))
}

/// The entry for an MCP client's list of servers. Such a client signs in by OAuth on its own.
fn settings(endpoint: &Endpoint, schemes: &[&Scheme], name: &str) -> String {
    let mut server = json!({"type": "http", "url": address(endpoint, None, schemes)});
    let by_hand =
        schemes.iter().filter(|it| matches!(it.kind, SchemeType::Http | SchemeType::ApiKey));
    for (name, value) in by_hand.copied().filter_map(header) {
        server["headers"][name] = value.into();
    }
    let name = name.to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let name = joined(words.filter(|word| !word.is_empty()).take(4), "-");
    format!("{:#}", json!({"mcpServers": {name.as_deref().unwrap_or("agent"): server}}))
}
