//! Listings, revocations and discovery files: findings point into them, and what opens also passes its check.
#![no_main]

mod places;

use agent_descriptor_checker::Options;
use agent_descriptor_projections::{
    __private::Leads,
    DocumentKind::{
        Catalog, Listing as AsListing, Revocation as AsRevocation, ServerCard, ServerJson,
    },
    Inspector, Listing, Revocation,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new().with_now("2026-01-01T00:00:00Z".parse().unwrap());
    let inspector = Inspector::new(&options).allow_private(true);
    let [listing, revocation, ..] =
        [AsListing, AsRevocation, Catalog, ServerCard, ServerJson].map(|kind| {
            let report = inspector.check(kind, bytes);
            places::assert_inside(&report.findings, bytes);
            report
        });
    assert!(Listing::open("", bytes, None, &options).is_err() || listing.ok());
    assert!(Revocation::open("", bytes, None, &options).is_err() || revocation.ok());
    assert!(Leads::of("file.json", bytes, &options).err().is_none_or(|refusal| !refusal.ok()));
});
