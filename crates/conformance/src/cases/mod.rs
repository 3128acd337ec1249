//! The cases. Each has one fault or makes one point, and is named for it.

mod agentdoc;
mod bytes;
mod cards;
mod config;
mod declarations;
mod discovery;
mod drift;
mod edition;
mod edition_decisions;
mod fixtures;
mod keys;
mod leaks;
mod listings;
mod meets;
mod members;
mod projections;
mod read;
mod requests;
mod signatures;
mod tools;
mod trust;
mod versions;

use crate::Case;

/// Every case of the suite, in a fixed order.
pub fn cases() -> Vec<Case> {
    let groups = [
        bytes::cases,
        keys::cases,
        signatures::cases,
        members::cases,
        declarations::cases,
        leaks::cases,
        read::cases,
        projections::cases,
        cards::cases,
        drift::cases,
        listings::cases,
        discovery::cases,
        trust::cases,
        versions::cases,
        requests::cases,
        meets::cases,
        config::cases,
        edition::cases,
        edition_decisions::cases,
        agentdoc::cases,
        tools::cases,
    ];
    let mut cases: Vec<_> = groups.into_iter().flat_map(|group| group()).collect();
    cases.sort_by_key(Case::operation);
    cases
}
