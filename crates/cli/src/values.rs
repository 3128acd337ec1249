//! Parsers for the values that several options take.

use agent_descriptor_checker::Edition;
use agent_descriptor_client::Url;
use anyhow::ensure;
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
