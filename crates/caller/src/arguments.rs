//! A request's values against the `json_schema` of their inputs, and of the whole offering.

use std::{borrow::Cow, collections::HashMap, sync::OnceLock};

use agent_descriptor_checker::Severity;
use agent_descriptor_diagnostics::{Findings, declare_rules, quoted};
use agent_descriptor_json_schema::{Fault, Matcher, Schema};
use agent_descriptor_model::{Descriptor, Input, Offering, ValueSchema};
use serde_json::{Map, Value};

use crate::{decision::FIT_UNKNOWN, request::Payload};

declare_rules! {
    /// A value does not fit its input's `json_schema`, or the inputs together do not fit the offering's.
    ///
    /// The finding says what is allowed, and never repeats the value. As in JSON Schema 2020-12, `format` is
    /// not enforced.
    ///
    /// Example: `--input reason=banana`, where the schema's `enum` has `fixed` and `duplicate`.
    ///
    /// Use instead: `--input reason=fixed`.
    pub INPUT_SCHEMA("input-schema", "agent-descriptor", Error, Decides::Always)
        => "send a value that the schema allows";
}

fn parsed(schema: &ValueSchema) -> Result<Schema<'_>, Fault> {
    Schema::new(schema.as_node())
}

/// A Descriptor's schemas, by the pointers of their owners. Each is compiled when it is first needed. The default
/// keeps none, which suits a single request.
#[derive(Debug, Default)]
pub(crate) struct Matchers(HashMap<String, OnceLock<Option<Matcher>>>);

impl Matchers {
    pub(crate) fn of(descriptor: &Descriptor) -> Self {
        let owners = descriptor.offerings.indexed().flat_map(|(index, offering)| {
            let inputs = offering
                .inputs
                .indexed()
                .map(move |(input, _)| format!("/offerings/{index}/inputs/{input}"));
            inputs.chain([format!("/offerings/{index}")])
        });
        Self(owners.map(|at| (at, OnceLock::new())).collect())
    }

    fn is_known_to_fit(&self, at: &str, schema: &ValueSchema, value: &Value) -> bool {
        let compile = || parsed(schema).and_then(|schema| schema.matcher()).ok();
        let matcher = self.0.get(at).and_then(|slot| slot.get_or_init(compile).as_ref());
        matcher.is_some_and(|matcher| matcher.fits(value))
    }
}

/// What a payload means for this input. The result is never `Untyped`, nor a string as `Json`.
pub(crate) fn meaning<'p>(input: &Input, payload: &'p Payload) -> Cow<'p, Payload> {
    let schema = input.json_schema.get();
    Cow::Owned(match payload {
        Payload::Untyped(text) => match schema.map(parsed) {
            Some(Ok(schema)) => schema.read_text(text).into(),
            _ => Payload::Value(text.clone()),
        },
        Payload::Json(Value::String(text)) => Payload::Value(text.clone()),
        Payload::Json(value) => match Payload::described_by(value) {
            Some(grant @ Payload::Grant(_)) if input.is_grant() => grant,
            Some(described) if schema.is_none() => described,
            _ => return Cow::Borrowed(payload),
        },
        _ => return Cow::Borrowed(payload),
    })
}

/// `None` for a file or a grant. Text that no schema gives a type is JSON if it can be.
fn value_of(payload: &Payload) -> Option<Cow<'_, Value>> {
    Some(match payload {
        Payload::Json(value) => Cow::Borrowed(value),
        Payload::Value(text) => Cow::Owned(text.as_str().into()),
        Payload::Untyped(text) => Cow::Owned(Schema::new(&true.into()).ok()?.read_text(text)),
        Payload::File { .. } | Payload::Grant(_) => return None,
    })
}

/// Whether the offering's schema expressly allows inputs that are not declared.
pub(crate) fn takes_undeclared(offering: &Offering) -> bool {
    let schema = offering.json_schema.get().and_then(|schema| parsed(schema).ok());
    schema.is_some_and(|schema| schema.invites_other_members())
}

pub(crate) fn check_one(
    input: &Input,
    at: &str,
    payload: &Payload,
    matchers: &Matchers,
    findings: &mut Findings<'_>,
) {
    let Some(schema) = input.json_schema.get() else { return };
    let subject = format!("the input {}", quoted(&input.name));
    if let Some(value) = value_of(payload) {
        check(schema, at, &value, &subject, matchers, findings);
    } else if matches!(payload, Payload::File { .. }) {
        let message = format!("{subject} has a schema, and a file's content is not read");
        findings
            .report(&FIT_UNKNOWN, &format!("{at}/json_schema"), message)
            .help("give the value itself");
    }
}

/// A file or a grant counts as present, and stands there as `{}`.
pub(crate) fn check_together(
    offering: &Offering,
    at: &str,
    inputs: &[(&str, Cow<'_, Payload>)],
    matchers: &Matchers,
    findings: &mut Findings<'_>,
) {
    let Some(schema) = offering.json_schema.get() else { return };
    let member = |(name, payload): &(&str, Cow<'_, Payload>)| {
        ((*name).to_owned(), value_of(payload).map_or_else(|| Map::new().into(), Cow::into_owned))
    };
    check(
        schema,
        at,
        &Value::Object(inputs.iter().map(member).collect()),
        "the request",
        matchers,
        findings,
    );
}

/// `at` is the input or offering that has the schema.
fn check(
    schema: &ValueSchema,
    at: &str,
    value: &Value,
    subject: &str,
    matchers: &Matchers,
    findings: &mut Findings<'_>,
) {
    if matchers.is_known_to_fit(at, schema, value) {
        return;
    }
    let at = format!("{at}/json_schema");
    match parsed(schema).and_then(|schema| schema.misfits(value)) {
        Ok(misfits) if misfits.is_empty() && schema.partial_digest().is_some() => {
            let message = format!(
                "{subject} may still be refused: its schema lacks a constraint of the tool's"
            );
            findings
                .report_as(Severity::Warning, &FIT_UNKNOWN, &at, message)
                .help("check the value against the tool's own schema");
        }
        Ok(misfits) => {
            for misfit in misfits {
                let inside = match misfit.place.as_str() {
                    "" => String::new(),
                    place => format!(" at {}", quoted(place)),
                };
                let message = format!("{subject}{inside} {}", misfit.demand);
                findings.report(&INPUT_SCHEMA, &format!("{at}{}", misfit.schema), message);
            }
        }
        Err(fault) => {
            let message = format!("{subject} cannot be checked: {fault}");
            findings.report(&FIT_UNKNOWN, &at, message);
        }
    }
}
