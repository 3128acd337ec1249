//! A card's detached JWS signatures, over any of its canonical forms.

use std::{cell::LazyCell, collections::HashSet};

use agent_descriptor_checker::{
    Severity, SignatureState,
    json::{Node, Object, Span, Value},
    signing::{MAX_ENTRIES, PublicKey, SecretKey},
};
use agent_descriptor_diagnostics::{Findings, declare_rules, listed, quoted};
use agent_descriptor_signing::jose::{Jwk, Jws, JwsVerifyError};

use super::{
    layout::{CARD, Presence, Type},
    legacy_form,
    versions::CardVersion,
};
use crate::{jwks::Jwks, scrutiny::SIGNATURE_INVALID};

declare_rules! {
    /// A card's signature holds, and the finding says over which canonical form.
    ///
    /// The A2A specification's form covers every value. The official SDKs drop empty values and unknown members
    /// before they sign, so their signature still holds when a requirement with no scopes is removed. It is a
    /// warning when the only signatures that hold leave part of this card uncovered.
    ///
    /// Example: a card signed by an SDK, with a bearer scheme that has no scopes.
    ///
    /// Use instead: one signature in each form, as `project a2a --key` writes.
    SIGNATURE_FORM("card-signature-form", "A2A", Note, Decides::Never)
        => "for full cover, sign the specification's form as well";

    /// There is no key to check a card's signature against, or its algorithm is not one of ours.
    ///
    /// No key is ever fetched from an address that the card itself names. The algorithms are `EdDSA`, and
    /// RS, PS and ES at 256, 384 and 512.
    ///
    /// Example: a signature whose `kid` is not an nkey.
    ///
    /// Use instead: `--jwk FILE` with the signer's public key.
    pub SIGNATURE_UNCHECKED("card-signature-unchecked", "A2A", Warning, Decides::Never)
        => "supply the signer's public key as a JWK";
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// The card exactly as written, as the specification of 0.3 has it.
    Written,
    /// Without default values, unless the member is required or tracks presence.
    Specification,
    /// Without any empty value or unknown member.
    Sdk,
    /// What the SDK for 0.3 signs.
    LegacySdk,
}

/// One canonical form of a card.
struct Payload {
    is_an_sdks: bool,
    canonical: String,
    /// The parts of the card that mean something and are left out.
    uncovered: Vec<Span>,
}

impl Payload {
    fn of(card: &Node<'_>, form: Form) -> Self {
        let mut uncovered = Vec::new();
        let reduced = match form {
            Form::LegacySdk => {
                let (canonical, uncovered) = legacy_form::of(card);
                return Self { is_an_sdks: true, canonical, uncovered };
            }
            Form::Written => Some(card.clone()),
            _ => reduce(card, Type::Message(CARD), form, &mut uncovered),
        };
        let mut canonical = String::new();
        reduced
            .as_ref()
            .and_then(Node::as_object)
            .unwrap_or(&Object::new())
            .write_canonical_without("signatures", &mut canonical);
        Self { is_an_sdks: form == Form::Sdk, canonical, uncovered }
    }

    /// An endpoint that the signature does not cover, and that no covered one repeats. Each SDK ignores
    /// the other version's members, so anyone could have added it.
    fn unsigned_endpoint<'n>(&self, card: &'n Node<'n>) -> Option<&'n Node<'n>> {
        let root = card.get("url").map(|url| (url, url));
        let listed = ["supportedInterfaces", "additionalInterfaces"].into_iter().flat_map(|name| {
            card.items(name).iter().filter_map(move |one| Some((card.get(name)?, one.get("url")?)))
        });
        let left_out: HashSet<_> = self.uncovered.iter().collect();
        let (outside, covered): (Vec<_>, Vec<_>) = root
            .into_iter()
            .chain(listed)
            .partition(|(member, _)| left_out.contains(&member.span()));
        let covered: HashSet<_> = covered.iter().map(|(_, url)| url.as_str()).collect();
        outside
            .into_iter()
            .map(|(_, url)| url)
            .find(|url| !is_empty(url) && !covered.contains(&url.as_str()))
    }
}

fn is_empty(node: &Node<'_>) -> bool {
    match node.value() {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(object) => object.members().is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// `None` when the form leaves the whole value out.
fn reduce<'a>(
    node: &Node<'a>,
    of: Type,
    form: Form,
    uncovered: &mut Vec<Span>,
) -> Option<Node<'a>> {
    let before = uncovered.len();
    let reduced: Node<'a> = match (node.value(), of) {
        (Value::Array(items), _) => {
            let of = if let Type::List(entry) = of { *entry } else { Type::Struct };
            items
                .iter()
                .filter_map(|item| reduce(item, of, form, uncovered))
                .collect::<Vec<_>>()
                .into()
        }
        (Value::Object(object), _) => {
            let kept = object.members().iter().filter_map(|member| {
                let value = member.value();
                let of = match of {
                    Type::Map(entry) => *entry,
                    Type::Message(fields) | Type::OneOf(fields) => {
                        match fields.iter().find(|field| field.0 == member.name()) {
                            Some((_, Presence::Implicit, _))
                                if is_empty(value) || value.as_bool() == Some(false) =>
                            {
                                return None;
                            }
                            Some(field) => field.2,
                            None if form == Form::Sdk => {
                                uncovered.push(value.span());
                                return None;
                            }
                            None => Type::Struct,
                        }
                    }
                    _ => Type::Struct,
                };
                Some((member.name().to_owned(), reduce(value, of, form, uncovered)?))
            });
            kept.collect::<Object<'_>>().into()
        }
        _ => node.clone(),
    };
    if form == Form::Sdk && is_empty(&reduced) {
        uncovered.truncate(before);
        uncovered.push(node.span());
        return None;
    }
    Some(reduced)
}

/// Adds one signature for each form that differs.
pub(super) fn sign(
    card: &mut Node<'static>,
    version: CardVersion,
    key: &SecretKey,
    jku: Option<&str>,
) {
    let forms = match version {
        CardVersion::V1 => [Form::Specification, Form::Sdk],
        CardVersion::V0_3 => [Form::Written, Form::LegacySdk],
    };
    let mut payloads: Vec<_> =
        forms.iter().map(|form| Payload::of(card, *form).canonical).collect();
    payloads.dedup();
    let entry =
        |payload: &String| Node::from(Jws::sign_with_jku(payload.as_bytes(), key, jku).to_object());
    if let Some(card) = card.as_object_mut() {
        card.insert("signatures", payloads.iter().map(entry).collect::<Vec<_>>());
    }
}

/// Checks every signature that there is a key for. Returns the state, and the `kid` of each that holds.
pub(crate) fn verify(
    jwks: Option<&Jwks>,
    findings: &mut Findings<'_>,
) -> (SignatureState, Vec<String>) {
    let card = findings.root();
    let nodes = card.items("signatures");
    if nodes.is_empty() {
        if jwks.is_some() {
            findings.report(
                &SIGNATURE_INVALID,
                "",
                "a key was given to check against, and the card has no signature",
            );
        }
        return (SignatureState::Unsigned, Vec::new());
    }
    let Some(entries) = nodes
        .iter()
        .map(|node| Jws::read(node).ok())
        .collect::<Option<Vec<_>>>()
        .filter(|_| nodes.len() <= MAX_ENTRIES)
    else {
        let message = format!(
            "`signatures` is not a list of at most {MAX_ENTRIES} JWS signatures with readable headers"
        );
        findings.report(&SIGNATURE_INVALID, "/signatures", message);
        return (SignatureState::Failed, Vec::new());
    };

    let payloads = [Form::Specification, Form::Written, Form::Sdk, Form::LegacySdk]
        .map(|form| LazyCell::new(move || Payload::of(card, form)));
    let (mut held, mut failed) = (Vec::new(), false);
    for (jws, node) in entries.iter().zip(nodes) {
        match attempt(
            jws,
            &keys_for(jws, &entries, jwks),
            payloads.iter().map(|payload| &**payload),
        ) {
            Attempt::Holds(payload) => held.push((jws, node, payload)),
            Attempt::NoKey => {
                findings.report(&SIGNATURE_UNCHECKED, node, "there is no key for this signature");
            }
            Attempt::NoAlgorithm => {
                let message = format!("the algorithm {} is not supported", quoted(jws.algorithm()));
                findings
                    .report(&SIGNATURE_UNCHECKED, node, message)
                    .help("check it with another tool");
            }
            Attempt::Fails => {
                let message = "the signature holds over no canonical form of the card";
                findings.report(&SIGNATURE_INVALID, node, message);
                failed = true;
            }
        }
    }
    match held.iter().min_by_key(|(.., payload)| payload.is_an_sdks) {
        Some((_, node, payload)) => match payload.unsigned_endpoint(card) {
            Some(url) => {
                findings.report(&SIGNATURE_INVALID, url, "no signature covers this endpoint");
                failed = true;
            }
            None => report_form(node, payload, findings),
        },
        // Otherwise a forger would only have to name an unknown algorithm.
        None if jwks.is_some() && !failed => {
            let message = "a key was given to check against, and no signature holds under it";
            findings.report(&SIGNATURE_INVALID, "/signatures", message);
        }
        None => {}
    }
    let state = match (failed, held.is_empty()) {
        (true, _) => SignatureState::Failed,
        (false, true) => SignatureState::NotChecked,
        (false, false) => SignatureState::Verified,
    };
    (state, held.iter().filter_map(|(jws, ..)| jws.kid().map(str::to_owned)).collect())
}

/// How one signature comes out.
enum Attempt<'p> {
    Holds(&'p Payload),
    NoKey,
    NoAlgorithm,
    Fails,
}

fn attempt<'p>(
    jws: &Jws,
    keys: &[Jwk],
    payloads: impl Iterator<Item = &'p Payload>,
) -> Attempt<'p> {
    if keys.is_empty() {
        return Attempt::NoKey;
    }
    for payload in payloads {
        for key in keys {
            match jws.verify(payload.canonical.as_bytes(), key) {
                Ok(()) => return Attempt::Holds(payload),
                Err(JwsVerifyError::UnsupportedAlgorithm) => return Attempt::NoAlgorithm,
                Err(_) => {}
            }
        }
    }
    Attempt::Fails
}

/// Given keys are matched by `kid`. If that matches no signature at all, each is tried on each.
fn keys_for(jws: &Jws, all: &[Jws], jwks: Option<&Jwks>) -> Vec<Jwk> {
    let Some(Jwks(keys)) = jwks else {
        let named = jws.kid().and_then(|kid| kid.parse::<PublicKey>().ok());
        return named.map(Jwk::from).into_iter().collect();
    };
    let is_named = |kid| keys.iter().any(|key| key.kid() == Some(kid));
    let any_matches = all.iter().filter_map(Jws::kid).any(is_named);
    keys.iter().filter(|key| !any_matches || key.kid() == jws.kid()).cloned().collect()
}

fn report_form(entry: &Node<'_>, payload: &Payload, findings: &mut Findings<'_>) {
    if payload.uncovered.is_empty() {
        let whose = if payload.is_an_sdks { "SDKs'" } else { "specification's" };
        let message = format!(
            "the signature holds over the {whose} canonical form, which covers the whole card"
        );
        findings.report(&SIGNATURE_FORM, entry, message).help("nothing needs doing");
        return;
    }
    let uncovered = listed(
        payload.uncovered.iter().map(|span| findings.document().place(*span).pointer.to_string()),
    );
    let message = format!(
        "the signature holds only over the SDKs' canonical form, which leaves uncovered: {uncovered}"
    );
    findings.report_as(Severity::Warning, &SIGNATURE_FORM, entry, message);
}
