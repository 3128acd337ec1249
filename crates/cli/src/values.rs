//! Parsers for the values that several options take.

use agent_descriptor_client::Url;
use anyhow::ensure;

/// From a second to a day.
pub(crate) fn seconds() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(1..=86_400)
}

pub(crate) fn web_url(text: &str) -> anyhow::Result<Url> {
    let url: Url = text.parse()?;
    ensure!(matches!(url.scheme(), "http" | "https"), "expected an http or https URL");
    Ok(url)
}
