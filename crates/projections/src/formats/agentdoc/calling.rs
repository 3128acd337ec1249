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
    let scheme = reach.sign_in.as_deref().and_then(<[_]>::first);
    let (label, snippet) = match exact_web_url(&endpoint.url) {
        Some(_) if endpoint.is_a2a() => ("Send a message", curl(endpoint, scheme)),
        Some(_) if endpoint.is_mcp() => ("Client settings", Some(settings(endpoint, scheme, name))),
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
        _ => None,
    }
}

/// A command that sends one message, for the bindings that curl can speak.
fn curl(endpoint: &Endpoint, scheme: Option<&Scheme>) -> Option<String> {
    let version = major_minor(endpoint.version.text()?)?;
    let tenant = endpoint.tenant.text();
    let message = json!({"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "Hello"}]});
    let mut params = json!({"message": message});
    let call =
        |method, params| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let (url, body) = match (core_binding(endpoint.binding.text()?)?, version, tenant) {
        ("JSONRPC", "0.3", None) => {
            let parts = json!([{"kind": "text", "text": "Hello"}]);
            let message =
                json!({"kind": "message", "messageId": "1", "role": "user", "parts": parts});
            (endpoint.url.clone(), call("message/send", json!({"message": message})))
        }
        ("JSONRPC", "1.0", _) if tenant.is_none_or(is_plain) => {
            if let Some(tenant) = tenant {
                params["tenant"] = tenant.into();
            }
            (endpoint.url.clone(), call("SendMessage", params))
        }
        ("HTTP+JSON", "1.0", None) => {
            (format!("{}/message:send", endpoint.url.trim_end_matches('/')), params)
        }
        _ => return None,
    };
    let credential = scheme.and_then(header).map(|(name, value)| format!(" -H '{name}: {value}'"));
    Some(format!(
        "curl -g '{}' -H 'Content-Type: application/json' -H 'A2A-Version: {version}'{} -d '{body}'",
        url.replace('\'', r"'\''"),
        credential.unwrap_or_default(),
    ))
}

/// The entry for an MCP client's list of servers. Such a client signs in by OAuth on its own.
fn settings(endpoint: &Endpoint, scheme: Option<&Scheme>, name: &str) -> String {
    let mut server = json!({"type": "http", "url": endpoint.url});
    let by_hand = scheme.filter(|it| matches!(it.kind, SchemeType::Http | SchemeType::ApiKey));
    if let Some((name, value)) = by_hand.and_then(header) {
        server["headers"] = json!({name: value});
    }
    let name = name.to_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let name = joined(words.filter(|word| !word.is_empty()).take(4), "-");
    format!("{:#}", json!({"mcpServers": {name.as_deref().unwrap_or("agent"): server}}))
}
