//! Parsers for the values that several options take.

use agent_descriptor_checker::{
    Edition, Rule,
    diagnostics::rules,
    model::{ActsFor, nearest},
};
use agent_descriptor_client::Url;
use anyhow::{anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

/// From a second to a day.
pub(crate) fn seconds() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(1..=86_400)
}

pub(crate) fn web_url(text: &str) -> anyhow::Result<Url> {
    let url: Url = text.parse()?;
    ensure!(matches!(url.scheme(), "http" | "https"), "expected an http or https URL");
    Ok(url)
}

/// An edition's number, or `latest`.
pub(crate) fn edition() -> impl TypedValueParser<Value = Edition> {
    let words = Edition::WORDS.iter().copied().chain(["latest"]);
    PossibleValuesParser::new(words)
        .map(|word| Edition::from_word(&word).unwrap_or(Edition::LATEST))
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
