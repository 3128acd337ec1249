//! Checks a card on its own.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Severity, SignatureState,
    json::{Node, Object, Value},
    kinds::{KindFault, MediaType},
};
use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_model::SchemeType;

use super::{
    Card,
    layout::{CARD, Field, Presence, Type},
    verify,
};
use crate::{
    address::{UrlUse, check_url},
    protocol::{is_binding, major_minor},
    scrutiny::Scrutiny,
};

declare_rules! {
    /// A card lacks a required member, or has one of the wrong type or value.
    ///
    /// Strict A2A clients refuse such a card. Lenient ones accept even `{}`, and fail later.
    ///
    /// Example: a skill without `tags`.
    ///
    /// Use instead: a card from `agent-descriptor project a2a`.
    CARD_INVALID("card-invalid", "A2A", Error, Decides::Always)
        => "correct it, or derive the card from a Descriptor with `agent-descriptor project a2a`";

    /// A card's mode is not a media type.
    ///
    /// Some hosts refuse it. A range such as `image/*` is only a warning.
    ///
    /// Example: the mode `text`.
    ///
    /// Use instead: `text/plain`.
    CARD_MODE("card-mode-invalid", "A2A", Error, Decides::ByCase)
        => "use a media type, such as `text/plain`";

    /// A card has a member or a spelling that its version of A2A does not define.
    ///
    /// Strict parsers refuse it, and lenient ones drop it without a word.
    ///
    /// Example: `security` in a 1.0 card, whose readers then see no requirement.
    ///
    /// Use instead: `securityRequirements`.
    CARD_NONSTANDARD("card-nonstandard", "A2A", Warning, Decides::Never)
        => "remove it, or carry it in an extension's `params`";

    /// A card has the layout of A2A 0.3 or earlier.
    ///
    /// It is checked by those rules. A client that knows only 1.0 finds no endpoint in it.
    ///
    /// Example: a root `url` and no `supportedInterfaces`.
    ///
    /// Use instead: a 1.0 card, once the server speaks 1.0.
    CARD_LEGACY("card-legacy", "A2A", Note, Decides::Never)
        => "serve a 1.0 card once the server speaks 1.0";
}

/// Members of 0.3 that official servers put beside their 1.0 counterparts.
const LEGACY_MEMBERS: [&str; 8] = [
    "url",
    "protocolVersion",
    "preferredTransport",
    "additionalInterfaces",
    "security",
    "supportsAuthenticatedExtendedCard",
    "stateTransitionHistory",
    "transport",
];

struct Checker<'f, 'd> {
    findings: &'f mut Findings<'d>,
    private: Severity,
    /// The card is held to the rules of 0.3.
    is_legacy: bool,
    /// The card has the members of both layouts.
    is_hybrid: bool,
}

pub(crate) fn check(scrutiny: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
    let card = findings.root();
    let has_root_url = card.get("url").is_some();
    let claims_v1 = card.text("protocolVersion").is_some_and(|version| !version.starts_with('0'));
    let is_legacy = has_root_url && !claims_v1 && card.get("supportedInterfaces").is_none();
    let mut checker = Checker {
        findings,
        private: scrutiny.private,
        is_legacy,
        is_hybrid: has_root_url && !is_legacy,
    };
    checker.value(card, "the card", Type::Message(CARD));
    card.as_object()?;
    checker.interfaces(card);
    checker.security(Card(card));
    let mut ids = HashSet::new();
    for id in card.items("skills").iter().filter_map(|skill| skill.get("id")) {
        if let Some(text) = id.as_str().filter(|text| !ids.insert(*text)) {
            findings.report(
                &CARD_INVALID,
                id,
                format_args!("the skill id {} is used twice", quoted(text)),
            );
        }
    }
    Some(verify(scrutiny.jwks.as_ref(), findings).0)
}

impl Checker<'_, '_> {
    fn invalid(&mut self, node: &Node<'_>, message: impl std::fmt::Display) {
        self.findings.report(&CARD_INVALID, node, message);
    }

    fn value(&mut self, node: &Node<'_>, name: &str, of: Type) {
        match (node.value(), of) {
            (Value::String(_), Type::Text)
            | (Value::Bool(_), Type::Flag)
            | (Value::Object(_), Type::Struct) => {}
            (Value::String(url), Type::Link) => {
                check_url(url, UrlUse::Link, self.private, node, self.findings);
            }
            (Value::String(url), Type::Endpoint) => {
                check_url(url, UrlUse::Endpoint, self.private, node, self.findings);
            }
            (Value::String(mode), Type::Mode) => self.mode(node, mode),
            (Value::Array(items), Type::List(entry)) => {
                for item in items {
                    self.value(item, &format!("an entry of {name}"), *entry);
                }
            }
            (Value::Object(object), Type::Map(entry)) => {
                for member in object.members() {
                    self.value(member.value(), &format!("an entry of {name}"), *entry);
                }
            }
            (Value::Object(object), Type::Message(fields)) => {
                self.message(node, object, name, fields);
            }
            (Value::Object(object), Type::OneOf(fields)) => self.one_of(node, object, name, fields),
            _ => {
                let expected = match of {
                    Type::Text | Type::Link | Type::Endpoint | Type::Mode => "a string",
                    Type::Flag => "true or false",
                    Type::List(_) => "a list",
                    Type::Struct | Type::Map(_) | Type::Message(_) | Type::OneOf(_) => "an object",
                };
                self.invalid(node, format_args!("{name} is {}, not {expected}", node.type_name()));
            }
        }
    }

    fn message(&mut self, node: &Node<'_>, object: &Object<'_>, owner: &str, fields: &[Field]) {
        for &(name, presence, of) in fields {
            let is_required = presence == Presence::Required
                && !(self.is_legacy && name == "supportedInterfaces");
            let Some(member) = object.get(name).filter(|member| *member.value() != Value::Null)
            else {
                if is_required {
                    self.invalid(node, format_args!("{owner} has no `{name}`"));
                }
                continue;
            };
            let is_empty_map = matches!(of, Type::Map(_))
                && member.as_object().is_some_and(|map| map.members().is_empty());
            let is_empty = member.as_str() == Some("")
                || member.as_array().is_some_and(<[_]>::is_empty)
                || is_empty_map;
            if is_empty && is_required && !self.is_legacy {
                self.invalid(member, format_args!("`{name}` is required, and is empty"));
            } else if member.as_str() != Some("") {
                self.value(member, &format!("`{name}`"), of);
            }
        }
        let is_known = |name: &str| {
            fields.iter().any(|field| field.0 == name)
                || self.is_hybrid && LEGACY_MEMBERS.contains(&name)
        };
        for member in
            object.members().iter().filter(|member| !self.is_legacy && !is_known(member.name()))
        {
            let reported = self.findings.report(
                &CARD_NONSTANDARD,
                member,
                format_args!("A2A 1.0 has no member {} here", quoted(member.name())),
            );
            if member.name() == "security" {
                reported
                    .help("use `securityRequirements`; as it is, a 1.0 client sees no requirement");
            }
        }
    }

    fn one_of(&mut self, node: &Node<'_>, object: &Object<'_>, owner: &str, fields: &[Field]) {
        let present: Vec<_> =
            fields.iter().filter_map(|field| Some((field, object.get(field.0)?))).collect();
        match present[..] {
            [((name, _, of), member)] => self.value(member, &format!("`{name}`"), *of),
            // A scheme in another layout, which `security` looks at.
            [] if object.get("type").is_some() || object.get("scheme").is_some() => {}
            _ => self.invalid(
                node,
                format_args!("{owner} must have exactly one member such as `{}`", fields[0].0),
            ),
        }
    }

    fn mode(&mut self, node: &Node<'_>, mode: &str) {
        let Err(error) = mode.parse::<MediaType>() else { return };
        let severity =
            if error.fault() == KindFault::Wildcard { Severity::Warning } else { Severity::Error };
        let reported = self.findings.report_as(
            severity,
            &CARD_MODE,
            node,
            format_args!("the mode {} is not a media type", quoted(mode)),
        );
        if let Some(meant) = error.suggestion() {
            reported.help(format_args!("use `{meant}`"));
        }
    }

    fn interfaces(&mut self, card: &Node<'_>) {
        for interface in card.items("supportedInterfaces") {
            let stated = |name| {
                interface
                    .get(name)
                    .and_then(|node| Some((node, node.as_str().filter(|text| !text.is_empty())?)))
            };
            if let Some((node, binding)) =
                stated("protocolBinding").filter(|(_, binding)| !is_binding(binding))
            {
                self.invalid(
                    node,
                    format_args!(
                        "the binding {} is not `JSONRPC`, `GRPC`, `HTTP+JSON` or a URI",
                        quoted(binding)
                    ),
                );
            }
            if let Some((node, version)) = stated("protocolVersion")
                .filter(|(_, version)| major_minor(version) != Some(version))
            {
                self.findings
                    .report(
                        &CARD_NONSTANDARD,
                        node,
                        format_args!(
                            "the version {} is not just a major and a minor number",
                            quoted(version)
                        ),
                    )
                    .help("write it as `1.0`; clients compare it as text");
            }
        }
        let additional =
            card.items("additionalInterfaces").iter().filter_map(|interface| interface.get("url"));
        for url in card.get("url").into_iter().chain(additional) {
            self.value(url, "`url`", Type::Endpoint);
        }
        if let Some(transport) =
            card.text("preferredTransport").filter(|transport| !is_binding(transport))
        {
            self.findings
                .report(
                    &CARD_NONSTANDARD,
                    "/preferredTransport",
                    format_args!("A2A has no transport {}", quoted(transport)),
                )
                .help("use `JSONRPC`, `GRPC` or `HTTP+JSON`");
        }
        if self.is_legacy {
            self.findings.report(
                &CARD_LEGACY,
                "/url",
                "the card has the layout of A2A 0.3 or earlier",
            );
            if card.get("protocolVersion").is_none() {
                self.findings
                    .report(
                        &CARD_NONSTANDARD,
                        "",
                        "the card has no `protocolVersion`, so a client must guess it",
                    )
                    .help("state the version of A2A that the server speaks");
            }
        }
    }

    fn security(&mut self, card: Card<'_>) {
        let mut ids = HashSet::new();
        for scheme in card.schemes() {
            ids.insert(scheme.id);
            let is_openapi = scheme.body.get("type").is_some();
            let needs: &[&str] = match scheme.kind {
                None if is_openapi || scheme.body.get("scheme").is_some() => {
                    self.invalid(
                        scheme.body,
                        format_args!("the scheme {} is of no known type", quoted(scheme.id)),
                    );
                    continue;
                }
                Some(SchemeType::ApiKey) if is_openapi => &["in", "name"],
                Some(SchemeType::Http) if is_openapi => &["scheme"],
                Some(SchemeType::OAuth2) if is_openapi => &["flows"],
                Some(SchemeType::OpenIdConnect) if is_openapi => &["openIdConnectUrl"],
                _ => &[],
            };
            for name in needs.iter().filter(|name| scheme.body.get(name).is_none()) {
                self.invalid(
                    scheme.body,
                    format_args!("the scheme {} has no `{name}`", quoted(scheme.id)),
                );
            }
            if is_openapi {
                self.openapi_urls(scheme.body);
            }
            let place = self.findings.document().place(scheme.body);
            if is_openapi && !self.is_legacy && !self.is_hybrid
                || place.pointer.as_str().ends_with("/scheme/value")
            {
                self.findings
                    .report(
                        &CARD_NONSTANDARD,
                        scheme.body,
                        format_args!(
                            "the scheme {} is not in the layout of A2A 1.0",
                            quoted(scheme.id)
                        ),
                    )
                    .help("wrap it in one member such as `httpAuthSecurityScheme`");
            }
        }
        for member in
            card.requirements().into_iter().filter_map(Node::as_object).flat_map(Object::members)
        {
            if !ids.contains(member.name()) {
                self.invalid(
                    member.value(),
                    format_args!(
                        "the scheme {} is required, and not defined",
                        quoted(member.name())
                    ),
                );
            }
        }
    }

    fn openapi_urls(&mut self, node: &Node<'_>) {
        for member in node.as_object().into_iter().flat_map(Object::members) {
            match member.name() {
                "scopes" => {}
                name if name.ends_with("Url") => {
                    self.value(member.value(), "a scheme's URL", Type::Endpoint);
                }
                _ => self.openapi_urls(member.value()),
            }
        }
    }
}
