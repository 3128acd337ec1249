//! Checks a card's security schemes, and the requirements that name them.

use std::collections::{HashMap, HashSet};

use agent_descriptor_checker::json::{Member, Node, Object};
use agent_descriptor_diagnostics::{Findings, quoted};
use agent_descriptor_model::{KeyLocation, SchemeType};

use super::{
    read::{Card, CardScheme},
    rules::{CARD_INVALID, CARD_NONSTANDARD, CARD_SCOPE},
    versions::Layout,
};

pub(super) fn check(card: Card<'_>, layout: Layout, findings: &mut Findings<'_>) {
    let mut defined = HashMap::new();
    for scheme in card.schemes() {
        check_scheme(scheme, layout, findings);
        defined.insert(scheme.id, listed_scopes(scheme));
    }
    for required in card.requirement_lists().flat_map(|list| list.alternatives().flatten()) {
        let id = || quoted(required.name());
        match defined.get(required.name()) {
            None => {
                let message = format!("the scheme {} is required, and not defined", id());
                findings.report(&CARD_INVALID, required.value(), message);
            }
            Some(None) => {}
            Some(Some(listed)) => {
                let value = required.value();
                for node in value.as_array().unwrap_or(value.items("list")) {
                    if let Some(scope) = node.as_str().filter(|scope| !listed.contains(scope)) {
                        let message =
                            format!("no flow of {} has the scope {}", id(), quoted(scope));
                        findings.report(&CARD_SCOPE, node, message);
                    }
                }
            }
        }
    }
}

/// The scopes of all flows. Only OAuth lists them in the card.
fn listed_scopes(scheme: CardScheme<'_>) -> Option<HashSet<&str>> {
    let flows = scheme.body.get("flows").filter(|_| scheme.kind == Some(SchemeType::OAuth2))?;
    let scopes = flows.as_object()?.members().iter().filter_map(|flow| {
        // The JS SDK writes `{"flow": {"$case": …, "value": …}}`.
        flow.value().get("value").unwrap_or(flow.value()).get("scopes")?.as_object()
    });
    Some(scopes.flat_map(Object::members).map(Member::name).collect())
}

fn check_scheme(scheme: CardScheme<'_>, layout: Layout, findings: &mut Findings<'_>) {
    let (body, id) = (scheme.body, || quoted(scheme.id));
    let pointer = findings.document().place(body).pointer;
    let is_openapi = body.get("type").is_some();
    let needs: &[&str] = match scheme.kind {
        None if is_openapi || body.get("scheme").is_some() => {
            findings.report(
                &CARD_INVALID,
                body,
                format_args!("the scheme {} is of no known type", id()),
            );
            return;
        }
        Some(SchemeType::ApiKey) if is_openapi => &["in", "name"],
        Some(SchemeType::Http) if is_openapi => &["scheme"],
        Some(SchemeType::OAuth2) if is_openapi => &["flows"],
        Some(SchemeType::OpenIdConnect) if is_openapi => &["openIdConnectUrl"],
        _ => &[],
    };
    for name in needs.iter().filter(|name| body.get(name).is_none()) {
        let reported = findings.report(
            &CARD_INVALID,
            body,
            format_args!("the scheme {} has no `{name}`", id()),
        );
        if *name == "in" && body.get("location").is_some() {
            reported.help("beside `type`, the member `location` is called `in`");
        }
    }
    if scheme.kind == Some(SchemeType::ApiKey) {
        for location in ["location", "in"].into_iter().filter_map(|name| body.get(name)) {
            check_location(location, findings);
        }
    }
    let (version, help) = match layout {
        Layout::Legacy if !is_openapi && scheme.kind.is_some() => {
            ("0.3", "take it out of its wrapper, and give it a `type` such as `http`")
        }
        _ if is_openapi && layout == Layout::V1 || pointer.as_str().ends_with("/scheme/value") => {
            ("1.0", "wrap it in one member such as `httpAuthSecurityScheme`")
        }
        _ => return,
    };
    let message = format!("the scheme {} is not in the layout of A2A {version}", id());
    findings.report(&CARD_NONSTANDARD, body, message).help(help);
}

fn check_location(node: &Node<'_>, findings: &mut Findings<'_>) {
    let is_unknown = |text: &&str| !text.is_empty() && KeyLocation::from_word(text).is_none();
    if let Some(location) = node.as_str().filter(is_unknown) {
        findings
            .report(
                &CARD_INVALID,
                node,
                format_args!("an API key cannot be sent in {}", quoted(location)),
            )
            .help("use `header`, `query` or `cookie`");
    }
}
