//! Checks a card on its own.

use std::collections::HashSet;

use agent_descriptor_checker::{
    Severity, SignatureState,
    json::{Node, Object, Value},
    kinds::{KindFault, MediaType},
};
use agent_descriptor_diagnostics::{Findings, Locate, quoted};

use super::{
    layout::{CARD, Field, LEGACY_REQUIREMENTS, Presence, Type},
    read::Card,
    remedies, requirements,
    rules::{CARD_INVALID, CARD_LEGACY, CARD_MODE, CARD_NONSTANDARD},
    signature::verify,
    versions::{self, Layout},
};
use crate::{
    address::{UrlUse, check_url},
    protocol::{is_well_named, major_minor},
    scrutiny::Scrutiny,
};

struct Checker<'f, 'd> {
    findings: &'f mut Findings<'d>,
    private: Severity,
    layout: Layout,
}

pub(crate) fn check(scrutiny: &Scrutiny, findings: &mut Findings<'_>) -> Option<SignatureState> {
    let card = findings.root();
    let layout = Layout::of(card);
    let mut checker = Checker { findings, private: scrutiny.private, layout };
    checker.value(card, "the card", Type::Message(CARD));
    card.as_object()?;
    checker.interfaces(card);
    checker.legacy_security(Card(card));
    requirements::check(Card(card), layout, findings);
    versions::check(card, layout, findings);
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

/// Any name may be a custom binding's, but few clients would know it.
pub(super) fn check_binding(binding: &str, at: impl Locate + Copy, findings: &mut Findings<'_>) {
    if !is_well_named(binding) {
        let message = format!("the binding {} is not one of A2A's own, nor a URI", quoted(binding));
        findings
            .report(&CARD_NONSTANDARD, at, message)
            .help("use `JSONRPC`, `GRPC` or `HTTP+JSON`, or name a custom binding by a URI")
            .fix(|document| {
                remedies::for_binding(document.root().resolve(&document.place(at).pointer)?)
            });
    }
}

impl Checker<'_, '_> {
    fn invalid(&mut self, node: &Node<'_>, message: impl std::fmt::Display) {
        self.findings.report(&CARD_INVALID, node, message);
    }

    fn value(&mut self, node: &Node<'_>, name: &str, of: Type) {
        match (node.value(), of) {
            // `interfaces` judges an address, by its binding.
            (Value::String(_), Type::Text | Type::Address)
            | (Value::Bool(_), Type::Flag)
            | (Value::Object(_), Type::Struct) => {}
            (Value::String(url), Type::Url(usage)) => {
                check_url(url, usage, self.private, node, self.findings);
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
                    Type::Text | Type::Url(_) | Type::Address | Type::Mode => "a string",
                    Type::Flag => "true or false",
                    Type::List(_) => "a list",
                    Type::Struct | Type::Map(_) | Type::Message(_) | Type::OneOf(_) => "an object",
                };
                self.findings
                    .report(
                        &CARD_INVALID,
                        node,
                        format_args!("{name} is {}, not {expected}", node.type_name()),
                    )
                    .fix(|document| remedies::for_type(document, node, of));
            }
        }
    }

    fn message(&mut self, node: &Node<'_>, object: &Object<'_>, owner: &str, fields: &[Field]) {
        let is_legacy = self.layout == Layout::Legacy;
        for &(name, presence, of) in fields {
            let is_required =
                presence == Presence::Required && !(is_legacy && name == "supportedInterfaces");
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
            if is_empty && is_required && !is_legacy {
                self.invalid(member, format_args!("`{name}` is required, and is empty"));
            } else if member.as_str() != Some("") {
                self.value(member, &format!("`{name}`"), of);
            }
        }
        let is_known =
            |name: &str| fields.iter().any(|field| field.0 == name) || self.layout.tolerates(name);
        for member in object.members().iter().filter(|member| !is_known(member.name())) {
            let message = format!("A2A 1.0 has no member {} here", quoted(member.name()));
            let reported = self
                .findings
                .report(&CARD_NONSTANDARD, member, message)
                .fix(|document| remedies::for_member(document, node, member, fields));
            if let Some(help) = versions::in_version_1(member, fields) {
                reported.help(help);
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
            reported.help(format_args!("use `{meant}`")).fix(|_| remedies::for_mode(node, &error));
        }
    }

    fn interfaces(&mut self, card: &Node<'_>) {
        for interface in card.items("supportedInterfaces") {
            let stated = |name| {
                interface
                    .get(name)
                    .and_then(|node| Some((node, node.as_str().filter(|text| !text.is_empty())?)))
            };
            if let Some((node, binding)) = stated("protocolBinding") {
                check_binding(binding, node, self.findings);
            }
            if let Some((node, url)) = stated("url") {
                let binding = interface.text("protocolBinding").or(interface.text("transport"));
                check_url(url, UrlUse::of_binding(binding), self.private, node, self.findings);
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
                    .help("write it as `1.0`; clients compare it as text")
                    .fix(|_| remedies::for_version(node));
            }
        }
        let additional = card.items("additionalInterfaces").iter().map(|one| (one, "transport"));
        for (interface, member) in [(card, "preferredTransport")].into_iter().chain(additional) {
            if let (Some(node), Some(binding)) = (interface.get(member), interface.text(member)) {
                check_binding(binding, node, self.findings);
            }
            if let Some(url) = interface.get("url") {
                let binding = interface.text(member).or(interface.text("protocolBinding"));
                self.value(url, "`url`", Type::Url(UrlUse::of_binding(binding)));
            }
        }
        let version = card.get("protocolVersion").filter(|node| *node.value() != Value::Null);
        if let Some(version) = version.filter(|_| self.layout != Layout::V1) {
            self.value(version, "`protocolVersion`", Type::Text);
        }
        if self.layout == Layout::Legacy {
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

    /// The types of 0.3's members, which the table of 1.0 lacks.
    fn legacy_security(&mut self, card: Card<'_>) {
        for scheme in card.schemes().filter(|scheme| scheme.body.get("type").is_some()) {
            self.openapi_urls(scheme.body);
        }
        for list in card.requirement_lists().filter(|list| list.is_legacy) {
            if self.layout != Layout::V1 && list.node.value() != &Value::Null {
                self.value(list.node, "`security`", LEGACY_REQUIREMENTS);
            }
        }
    }

    fn openapi_urls(&mut self, node: &Node<'_>) {
        for member in node.as_object().into_iter().flat_map(Object::members) {
            match member.name() {
                "scopes" => {}
                name if name.ends_with("Url") => {
                    self.value(member.value(), "a scheme's URL", Type::Url(UrlUse::Endpoint));
                }
                _ => self.openapi_urls(member.value()),
            }
        }
    }
}
