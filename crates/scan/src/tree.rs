//! The credentials in a whole JSON value, its member names included.

use agent_descriptor_json::{Node, Span, Value, parse_with_limit};

use crate::{
    Class, Context, Hit, Name, is_plain_name, texture::looks_generated,
    unparsed::unparsed_secret_spans,
};

/// Each credential in `value`, with the span of the string or the member name that holds it.
pub fn credentials(value: &Node<'_>, context: Context) -> Vec<(Span, Hit)> {
    let mut found = suspects(value, context);
    found.retain(|(_, hit)| hit.class == Class::Credential);
    found
}

/// As [`credentials`], with the random runs that may be credentials too.
pub fn suspects(value: &Node<'_>, context: Context) -> Vec<(Span, Hit)> {
    let mut found = Vec::new();
    walk(value, context, &mut |text, span, context| {
        found.extend(suspects_in(text, context).map(|hit| (span, hit)));
    });
    found
}

/// Whether a message should keep quiet about a value that was given under `name`. Silence costs
/// little there, so a suspicion is enough.
pub fn may_be_secret(name: &str, value: &Node<'_>) -> bool {
    let last_word = name.rsplit(['_', '-', '.']).next().unwrap_or_default().to_ascii_lowercase();
    let is_scalar = matches!(value.value(), Value::String(_) | Value::Number(_));
    let is_named_so = match Name::of(name) {
        Name::Secret | Name::PerhapsSecret => true,
        Name::Public => false,
        _ if last_word.ends_with("key") => value.as_str().is_some_and(looks_generated),
        _ => matches!(&*last_word, "pass" | "passphrase" | "passwd" | "pin" | "pw" | "pwd"),
    };
    is_scalar && is_named_so || !suspects(value, Context::under(name)).is_empty()
}

/// The parts of a JSON source that must not be shown, in order and without overlap. Of a source that
/// does not parse, that is everything but its structure and its plain member names.
pub fn secret_spans(source: &str) -> Vec<Span> {
    let Ok(root) = parse_with_limit(source.as_bytes(), usize::MAX) else {
        return unparsed_secret_spans(source);
    };
    let mut spans = Vec::new();
    walk(&root, Context::ROOT, &mut |text, span, context| match text {
        Some(_) if suspects_in(text, context).next().is_some() => {
            spans.push(Span::new(span.start() + 1, span.end() - 1));
        }
        None if context.name() == Name::Secret => spans.push(span),
        _ => {}
    });
    spans
}

fn suspects_in(text: Option<&str>, context: Context) -> impl Iterator<Item = Hit> {
    let hits = text.map(|text| context.hits(text)).unwrap_or_default();
    hits.into_iter().filter(|hit| matches!(hit.class, Class::Credential | Class::Random))
}

/// Visits each string and member name with its text, and each number with none.
fn walk(node: &Node<'_>, context: Context, visit: &mut impl FnMut(Option<&str>, Span, Context)) {
    match node.value() {
        Value::String(text) => visit(Some(text), node.span(), context),
        Value::Number(_) => visit(None, node.span(), context),
        Value::Array(entries) => {
            for entry in entries {
                walk(entry, context.entry(), visit);
            }
        }
        Value::Object(object) => {
            for member in object.members() {
                if !is_plain_name(member.name()) {
                    visit(Some(member.name()), member.name_span(), Context::NONE);
                }
                walk(member.value(), context.member(node, member), visit);
            }
        }
        Value::Null | Value::Bool(_) => {}
    }
}
