//! A card's detached JWS signatures, over either of its two canonical forms.

use agent_descriptor_checker::{
    __declare_rules as declare_rules,
    __private::{Findings, listed},
    Severity, SignatureState,
    json::{self, Node, Object, Span, Value},
    signing::{MAX_ENTRIES, SecretKey},
};
use data_encoding::BASE64URL_NOPAD;

use super::{
    CardVersion, Jwks,
    jwk::{Key, decode},
    layout::{CARD, Presence, Type},
};
use crate::inspector::SIGNATURE_INVALID;

declare_rules! {
    /// A card's signature holds, and the finding says over which canonical form.
    ///
    /// The A2A specification's form covers every value. The official SDKs' form drops empty values and unknown
    /// members, so it survives the removal of a requirement that has no scopes. It is a warning when the only
    /// signatures that hold leave part of this card uncovered.
    ///
    /// Example: a card signed by an SDK, with a bearer scheme that has no scopes.
    ///
    /// Use instead: one signature in each form, as `project a2a --key` writes.
    SIGNATURE_FORM("card-signature-form", Note, "A2A") => "for full cover, sign the specification's form as well";

    /// There is no key to check a card's signature against.
    ///
    /// No key is ever fetched from an address that the card itself names.
    ///
    /// Example: a signature whose `kid` is not an nkey.
    ///
    /// Use instead: `--jwk FILE` with the signer's public key.
    SIGNATURE_UNCHECKED("card-signature-unchecked", Warning, "A2A") => "pass the signer's public key with `--jwk FILE`";
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// The card exactly as written, which is what a 0.3 card's signature covers.
    Written,
    /// Without default values, unless the member is required or tracks presence.
    Specification,
    /// Without any empty value or unknown member.
    Sdk,
}

/// One canonical form of a card.
struct Payload {
    form: Form,
    encoded: String,
    /// The parts of the card that mean something and are left out.
    uncovered: Vec<Span>,
}

impl Payload {
    fn of(card: &Node<'_>, form: Form) -> Self {
        let mut uncovered = Vec::new();
        let reduced = match form {
            Form::Written => Some(card.clone()),
            _ => reduce(card, Type::Message(CARD), form, &mut uncovered),
        };
        let mut canonical = String::new();
        reduced
            .as_ref()
            .and_then(Node::as_object)
            .unwrap_or(&Object::new())
            .write_canonical_without("signatures", &mut canonical);
        Self { form, encoded: BASE64URL_NOPAD.encode(canonical.as_bytes()), uncovered }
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
pub(super) fn sign(card: &mut Node<'static>, version: CardVersion, key: &SecretKey) {
    // The JS SDK refuses a header without `typ`.
    let header = Object::new()
        .with("alg", "EdDSA")
        .with("kid", key.public_key().to_string())
        .with("typ", "JOSE");
    let protected = BASE64URL_NOPAD.encode(Node::from(header).to_canonical().as_bytes());
    let forms = if version == CardVersion::V1 {
        &[Form::Specification, Form::Sdk][..]
    } else {
        &[Form::Written]
    };
    let mut payloads: Vec<_> = forms.iter().map(|form| Payload::of(card, *form).encoded).collect();
    payloads.dedup();
    let entry = |payload| {
        let signature = key.sign(format!("{protected}.{payload}").as_bytes()).to_base64url();
        Node::from(Object::new().with("protected", protected.clone()).with("signature", signature))
    };
    if let Some(card) = card.as_object_mut() {
        card.insert("signatures", payloads.iter().map(entry).collect::<Vec<_>>());
    }
}

/// One entry of `signatures`.
struct Jws<'n> {
    node: &'n Node<'n>,
    algorithm: String,
    kid: Option<String>,
}

impl<'n> Jws<'n> {
    fn read(node: &'n Node<'n>) -> Option<Self> {
        let header = decode(node.text("protected")?)?;
        let header = json::parse(&header).ok().filter(|header| header.get("crit").is_none())?;
        Some(Self {
            node,
            algorithm: header.text("alg")?.to_owned(),
            kid: header.text("kid").map(str::to_owned),
        })
    }

    fn holds(&self, key: &Key, payload: &Payload) -> bool {
        let member = |name| self.node.text(name).unwrap_or_default();
        key.verifies(
            &self.algorithm,
            format!("{}.{}", member("protected"), payload.encoded).as_bytes(),
            member("signature"),
        )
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
        .map(Jws::read)
        .collect::<Option<Vec<_>>>()
        .filter(|_| nodes.len() <= MAX_ENTRIES)
    else {
        let message = format!(
            "`signatures` is not a list of at most {MAX_ENTRIES} JWS signatures with readable headers"
        );
        findings.report(&SIGNATURE_INVALID, "/signatures", message);
        return (SignatureState::Failed, Vec::new());
    };

    let payloads =
        [Form::Specification, Form::Written, Form::Sdk].map(|form| Payload::of(card, form));
    let (mut held, mut failed) = (Vec::new(), false);
    for jws in &entries {
        let keys = keys_for(jws, &entries, jwks);
        match payloads.iter().find(|payload| keys.iter().any(|key| jws.holds(key, payload))) {
            Some(payload) => held.push((jws, payload)),
            None if keys.is_empty() => drop(findings.report(
                &SIGNATURE_UNCHECKED,
                jws.node,
                "there is no key for this signature",
            )),
            None => {
                findings.report(
                    &SIGNATURE_INVALID,
                    jws.node,
                    "the signature holds over neither canonical form of the card",
                );
                failed = true;
            }
        }
    }
    if let Some((jws, payload)) = held.iter().min_by_key(|(_, payload)| payload.form == Form::Sdk) {
        report_form(jws, payload, findings);
    }
    let state = match (failed, held.is_empty()) {
        (true, _) => SignatureState::Failed,
        (false, true) => SignatureState::NotChecked,
        (false, false) => SignatureState::Verified,
    };
    (state, held.iter().filter_map(|(jws, _)| jws.kid.clone()).collect())
}

/// Given keys are matched by `kid`. If that matches no signature at all, each is tried on each.
fn keys_for(jws: &Jws<'_>, all: &[Jws<'_>], jwks: Option<&Jwks>) -> Vec<Key> {
    let Some(Jwks(keys)) = jwks else {
        return jws.kid.iter().filter_map(|kid| kid.parse().ok()).map(Key::Ed25519).collect();
    };
    let any_matches =
        all.iter().any(|jws| jws.kid.is_some() && keys.iter().any(|(kid, _)| *kid == jws.kid));
    keys.iter()
        .filter(|(kid, _)| !any_matches || *kid == jws.kid)
        .map(|(_, key)| key.clone())
        .collect()
}

fn report_form(jws: &Jws<'_>, payload: &Payload, findings: &mut Findings<'_>) {
    if payload.form != Form::Sdk {
        findings
            .report(&SIGNATURE_FORM, jws.node, "the signature holds over the specification's canonical form, which covers the whole card")
            .help("nothing needs doing");
        return;
    }
    let uncovered = listed(
        payload.uncovered.iter().map(|span| findings.document().place(*span).pointer.to_string()),
    );
    let message = format!(
        "the signature holds only over the SDKs' canonical form, which leaves uncovered: {uncovered}"
    );
    findings.report_as(Severity::Warning, &SIGNATURE_FORM, jws.node, message);
}
