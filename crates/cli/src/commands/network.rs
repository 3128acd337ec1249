//! `fetch`, and the arguments that name a site or a registry.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agent_descriptor_checker::{Pins, json::Digest, signing::PublicKey};
use agent_descriptor_client::{Fetched, Listing, Registry, Url, Wanted, web_url};
use anyhow::{Context as _, anyhow, ensure};

use crate::{
    context::{Context, OutputArgs},
    input::is_stdin,
    outcome::Outcome,
    output, render,
};

pub(super) fn registry(text: &str) -> anyhow::Result<Registry> {
    Ok(Registry::new(web_url(text)?))
}

/// A URL as it is, or a domain as its HTTPS origin.
pub(super) fn url_or_domain(text: &str) -> anyhow::Result<Url> {
    if text.contains("://") {
        return Ok(web_url(text)?);
    }
    let is_a_path = text.contains(['/', '\\']) || text.to_ascii_lowercase().ends_with(".json");
    ensure!(!is_a_path, "{text} is not a file that exists, a URL or a domain");
    Ok(web_url(&format!("https://{text}/"))?)
}

#[derive(Debug, clap::Args)]
pub(crate) struct Fetch {
    /// The operator's copy: a URL, a domain, or a file that holds a registration manifest
    #[arg(value_name = "URL|DOMAIN|FILE", required_unless_present = "registry")]
    source: Option<PathBuf>,
    /// A registry to fetch from. Beside an operator's copy, the two must be the same bytes
    #[arg(long, value_name = "URL", value_parser = registry)]
    registry: Option<Registry>,
    /// The agent's key
    #[arg(long, value_name = "KEY")]
    subject: Option<PublicKey>,
    /// The digest that the bytes must have. Such a copy needs no signature
    #[arg(long)]
    digest: Option<Digest>,
    /// Take a copy without a signature, which proves nothing about its subject
    #[arg(long)]
    allow_unsigned: bool,
    /// Write the agent's listing to this file too, once it is verified
    #[arg(long, value_name = "FILE", conflicts_with = "digest")]
    save_listing: Option<PathBuf>,
    /// Write it even if the file holds a later version or listing of the same agent
    #[arg(long)]
    allow_rollback: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl Fetch {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let (client, registry) = (&context.client, self.registry.as_ref());
        let wanted =
            Wanted::of(self.subject).with_digest(self.digest).allow_unsigned(self.allow_unsigned);
        let descriptor = match (&self.source, registry) {
            (Some(file), _) if file.is_file() || is_stdin(file) => {
                client.fetch_registered(&context.read(file)?.bytes, registry, &wanted)?
            }
            (Some(place), None) => {
                client.fetch(&url_or_domain(&place.to_string_lossy())?, &wanted)?
            }
            (Some(place), Some(registry)) => client.fetch_confirmed(
                &url_or_domain(&place.to_string_lossy())?,
                registry,
                &wanted,
            )?,
            (None, Some(registry)) if wanted.pins != Pins::default() => {
                client.fetch_stored(registry, &wanted)?
            }
            (None, _) => {
                return Err(anyhow!(
                    "say what to fetch from the registry: `--subject KEY` or `--digest DIGEST`"
                )
                .into());
            }
        };
        context.remember(descriptor.report().path.clone().unwrap_or_default(), descriptor.bytes());
        if let Some(held) = self.output.present_content().filter(|_| !self.allow_rollback) {
            descriptor.refuse_to_roll_back(&held)?;
        }
        let listing =
            self.save_listing.as_deref().map(|path| self.listing_for(path, &descriptor, context));
        let listing = listing.transpose()?;
        let mut report = descriptor.report().clone();
        report.findings.extend_from_slice(&descriptor.standing.findings);
        context.admit(&report)?;
        if let Some((path, listing)) = self.save_listing.as_deref().zip(listing) {
            output::replace_file(path, listing.bytes())?;
        }
        for (label, value) in render::reach::rows(&descriptor.standing.reach) {
            output::remark(&format!("{label:10}{value}"));
        }
        self.output.write(descriptor.bytes())
    }

    /// The listing to write to `path`, unless that would be a rollback.
    fn listing_for<'f>(
        &self,
        path: &Path,
        fetched: &'f Fetched,
        context: &Context,
    ) -> Outcome<&'f Listing> {
        let listing =
            fetched.standing.listing.as_ref().context("the agent has no listing there")?;
        let held = (path.is_file() && !self.allow_rollback).then(|| fs::read(path).ok()).flatten();
        let open = |bytes: Vec<u8>| {
            Listing::open("", &bytes, Some(listing.subject()), &context.options).ok()
        };
        held.and_then(open).map_or(Ok(()), |held| listing.may_follow(&held))?;
        Ok(listing)
    }
}
