//! Checks a listing on its own.

use agent_descriptor_checker::{__private::read_foreign_format, Severity, SignatureState};
use agent_descriptor_diagnostics::{Findings, declare_rules};

use super::{
    reach::addresses_of,
    wire::{ListingTag, Members},
};
use crate::{
    address::{UrlUse, check_url},
    statement::check_signature,
};

declare_rules! {
    /// A listing lacks a member, has one that cannot be read, or is larger than 64 KiB.
    ///
    /// Nothing is taken from such a listing, because a part that was skipped could be its sign-in or its
    /// last day. A member that is merely unknown is skipped.
    ///
    /// Example: `"status": "paused"`
    ///
    /// Use instead: the listing that `agent-descriptor build` writes.
    LISTING_INVALID("listing-invalid", "agent-descriptor", Error, Decides::Always)
        => "build the listing again";
}

/// The size of the largest listing, in bytes.
pub(super) const MAX_BYTES: usize = 64 << 10;

/// `private` is how much a private address matters.
pub(super) fn check(
    private: Severity,
    findings: &mut Findings<'_>,
) -> (Option<Members>, SignatureState) {
    if findings.document().bytes().len() > MAX_BYTES {
        let message = format!("the listing is larger than {MAX_BYTES} bytes");
        findings.report(&LISTING_INVALID, "", message);
        return (None, SignatureState::NotChecked);
    }
    let members = read_foreign_format::<Members>(&LISTING_INVALID, findings);
    if let Some(members) = &members {
        for (index, endpoint) in members.endpoints.indexed() {
            let at = format!("/endpoints/{index}/url");
            check_url(&endpoint.url, endpoint.url_use(), private, &at, findings);
        }
        for (index, scheme) in members.sign_in.indexed() {
            for url in addresses_of(scheme) {
                check_url(url, UrlUse::Endpoint, private, &format!("/sign_in/{index}"), findings);
            }
        }
        if let Some(url) = members.operator.get().and_then(|operator| operator.url.text()) {
            check_url(url, UrlUse::Link, private, "/operator/url", findings);
        }
        if let Some(site) = members.site.text() {
            check_url(site, UrlUse::Link, private, "/site", findings);
        }
    }
    (members, check_signature(ListingTag::V1.as_str(), findings))
}
