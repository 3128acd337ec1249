//! Parsers for the values that several options take.

use agent_descriptor_checker::{
    Edition, Rule,
    diagnostics::rules,
    model::{ActsFor, nearest},
};
use agent_descriptor_projections::DocumentKind;
use anyhow::anyhow;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// From a second to a day.
pub(crate) fn seconds() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(1..=86_400)
}

/// An edition's number, or `latest`.
pub(crate) fn edition() -> impl TypedValueParser<Value = Edition> {
    let words = Edition::WORDS.iter().copied().chain(["latest"]);
    PossibleValuesParser::new(words)
        .map(|word| Edition::from_word(&word).unwrap_or(Edition::LATEST))
}

/// A kind of document, among those that `is_offered` accepts.
pub(crate) fn kind(
    is_offered: fn(DocumentKind) -> bool,
) -> impl TypedValueParser<Value = DocumentKind> {
    let offered = DocumentKind::ALL.iter().filter(|kind| is_offered(**kind));
    let values = offered
        .map(|kind| PossibleValue::new(kind.as_str()).help(kind.summary().trim_end_matches('.')));
    PossibleValuesParser::new(values)
        .try_map(|word| DocumentKind::from_word(&word).ok_or("unknown"))
}

/// `NAME=VALUE`, split at the first `=`.
pub(crate) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

/// A word of `acts_for`.
pub(crate) fn acts_for() -> impl TypedValueParser<Value = ActsFor> {
    PossibleValuesParser::new(ActsFor::WORDS)
        .try_map(|word| ActsFor::from_word(&word).ok_or("unknown"))
}

/// A rule, by its name.
pub(crate) fn rule(name: &str) -> anyhow::Result<&'static Rule> {
    Rule::named(name).ok_or_else(|| match nearest(name, rules().map(|rule| rule.name)) {
        Some(meant) => anyhow!("there is no rule `{name}`; did you mean `{meant}`?"),
        None => anyhow!("there is no rule `{name}`; `agent-descriptor explain` lists them"),
    })
}
