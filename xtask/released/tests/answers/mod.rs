//! Every released vector keeps its answer.

pub(crate) mod compare;
mod corrections;
mod vector;

use std::collections::BTreeSet;

use agent_descriptor_conformance::{Case, answer, cases};
use serde_json::Value;

use self::{corrections::Corrections, vector::Vector};
use crate::RELEASES;

#[test]
fn released_vectors_keep_their_answers() {
    let mut corrections = Corrections::parse(include_str!("../../corrections.tsv")).unwrap();
    let mut faults = Vec::new();
    for (release, _) in RELEASES {
        for vector in Vector::all_of(release) {
            let today: Value = serde_json::from_str(&answer(vector.request().as_bytes())).unwrap();
            let Some(result) = today.get("result") else {
                faults.push(format!("{release} {} has no result: {today}", vector.id));
                continue;
            };
            for (pointer, difference) in vector.differences(result) {
                if !corrections.excuse(release, &vector.id, &pointer) {
                    faults.push(format!("{release} {} {pointer}: {difference}", vector.id));
                }
            }
        }
    }
    faults
        .extend(corrections.unused().map(|line| format!("corrections.tsv:{line} excuses nothing")));
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn released_ids_are_still_in_the_suite() {
    let today: BTreeSet<_> = cases().iter().map(Case::id).collect();
    for (release, count) in RELEASES {
        let ids: BTreeSet<_> = Vector::all_of(release).into_iter().map(|one| one.id).collect();
        assert_eq!(ids.len(), count, "the vectors of {release}");
        let gone: Vec<_> = ids.difference(&today).collect();
        assert!(gone.is_empty(), "the suite has lost these ids of {release}: {gone:?}");
    }
}
