//! Work on a stored Descriptor.

use agent_descriptor_checker::{Conforming, Options, json};

use crate::{
    http::statements,
    index::{Documents, Model, Origin},
    store::{Found, Present},
};

/// `None` if an earlier release stored it, and `meets` would refuse it today.
pub(super) fn conforming(bytes: &[u8]) -> Option<Conforming> {
    // The first edition admits all that a later one does.
    Conforming::check(bytes, &Options::new().with_max_bytes(usize::MAX)).ok()
}

pub(super) enum Prepared {
    Ready(Documents),
    /// Its listing is damaged, and counts as none until it is mended.
    WithoutListing(Documents),
    /// It has not been read yet. The number is its place.
    Large(u64),
    Damaged,
}

/// What the index is to hold of a subject.
pub(super) fn prepare(present: Option<Present>, model: Option<&Model>) -> Prepared {
    let Some(Present { subject, place, since, bytes, listing }) = present else {
        return Prepared::Ready(Documents::default());
    };
    let bytes = match bytes {
        Found::Nothing => return Prepared::Damaged,
        Found::TooLarge => return Prepared::Large(place),
        Found::Bytes(bytes) => bytes,
    };
    let origin = Origin { subject, place, since };
    let Some(descriptor) = conforming(&bytes) else {
        return Prepared::Ready(Documents::unlisted(origin, handle(&bytes).as_deref()));
    };
    let is_damaged = listing.as_ref().is_some_and(|stored| stored.bytes.is_none());
    let listing = listing.and_then(|stored| statements::open(&stored.bytes?, subject).ok());
    let documents = Documents::of(origin, &descriptor, listing.as_ref(), model);
    if is_damaged { Prepared::WithoutListing(documents) } else { Prepared::Ready(documents) }
}

fn handle(bytes: &[u8]) -> Option<String> {
    Some(json::parse_with_limit(bytes, usize::MAX).ok()?.get("subject")?.text("handle")?.into())
}
