//! Derives and signs a listing.

use agent_descriptor_checker::{Bound, Options, Report, Severity, json::Node};
use agent_descriptor_model::Stated;

use super::{
    reach::{Reach, addresses_of},
    signed::Listing,
    wire::{ListingStatus, ListingTag, Members},
};
use crate::{
    address::UrlUse,
    deployment::WebUrl,
    projector::{KEY_WRONG, Projection, Projector, Writing, tree},
    statement::{KeyText, VersionDigest, signed},
};

impl Projector<'_> {
    /// The listing that follows the `published` ones. If the latest of them already says all that this one
    /// would, it is kept byte for byte, and no key is needed.
    pub fn listing(&self, descriptor: &Bound, published: &[Listing]) -> Result<Projection, Report> {
        let reach = Reach::of_deployment(descriptor.descriptor(), self.deployment, self.now);
        let last = published.iter().map(Listing::sequence).max().unwrap_or_default();
        let latest = || published.iter().filter(|listing| listing.sequence() == last);
        let mut kept = None;
        let mut projection = self.run(descriptor, |writing| {
            check_addresses(writing, &reach);
            let listing = tree(&members(writing, reach, last + 1));
            kept = latest().next().filter(|_| latest().all(|old| old.says_the_same_as(&listing)));
            if kept.is_some() { listing } else { sign(writing, listing) }
        })?;
        match kept {
            Some(kept) => projection.text = String::from_utf8_lossy(kept.bytes()).into(),
            // No reader is to be handed what it would refuse.
            None => drop(Listing::open(
                "the listing",
                projection.text.as_bytes(),
                None,
                &Options::new(),
            )?),
        }
        Ok(projection)
    }
}

fn sign(writing: &mut Writing<'_>, listing: Node<'static>) -> Node<'static> {
    if let Some(key) = writing.subject_key() {
        return signed(listing, ListingTag::V1.as_str(), key);
    }
    let message = "a listing is signed by the agent's key, and none is given";
    writing.on_descriptor.report(&KEY_WRONG, "/subject/id", message);
    listing
}

fn check_addresses(writing: &mut Writing<'_>, reach: &Reach) {
    for (index, endpoint) in reach.endpoints.iter().enumerate() {
        let at = if endpoint.is_a2a() {
            format!("/a2a/interfaces/{index}/url")
        } else {
            "/mcp/endpoint".into()
        };
        writing.publish(&endpoint.url, endpoint.url_use(), &at);
    }
    for url in reach.sign_in.iter().flatten().flat_map(addresses_of) {
        writing.publish(&url, UrlUse::Endpoint, "/access/schemes");
    }
    if let Some(url) = reach.operator.as_ref().and_then(|operator| operator.url.get()) {
        writing.publish(url, UrlUse::Link, "/operator/url");
    }
    if let Some(url) = writing.facts.descriptor_url.get().filter(|_| reach.site.is_some()) {
        writing.publish(url, UrlUse::Link, "/descriptor_url");
    }
    if writing.facts.mcp.get().is_some_and(|mcp| mcp.endpoint.is_silent()) {
        writing.lacks(Severity::Note, "mcp.endpoint", "so the listing has no MCP endpoint");
    }
}

/// `None` if the subject is no key, which signing then reports.
fn members(writing: &Writing<'_>, reach: Reach, sequence: u64) -> Option<Members> {
    let (facts, descriptor) = (writing.facts, writing.descriptor);
    Some(Members {
        format: ListingTag::V1,
        subject: KeyText::new(&descriptor.subject.get()?.id)?,
        sequence,
        descriptor: VersionDigest::new(&writing.conforming.digest().to_string())?,
        status: reach.status.unwrap_or(ListingStatus::Active),
        name: facts.name.get().or(descriptor.name.get()).cloned().into(),
        operator: reach.operator.into(),
        site: reach.site.and_then(|site| WebUrl::new(&site)).into(),
        endpoints: reach.endpoints.into_iter().collect(),
        sign_in: reach.sign_in.map_or(Stated::Absent, Stated::from_iter),
        admission: reach.admission.into(),
        retires_on: reach.retires_on.into(),
        replaced_by: reach.replaced_by.into(),
    })
}
