//! A search by words reads the members that the table marks as `searched`, and no others.
#![cfg(test)]

use std::collections::BTreeSet;

use agent_descriptor_caller::index::terms;
use agent_descriptor_checker::Conforming;
use testkit::members::{each_varied, original};

fn words(descriptor: &Conforming) -> BTreeSet<String> {
    terms(descriptor).into_iter().filter(|term| !term.contains('=')).collect()
}

#[test]
fn a_member_brings_words_only_if_it_is_searched() {
    let (before, mut searched) = (words(&original()), Vec::new());
    for member in each_varied() {
        let is_searched = member.variants[0].path.last().unwrap().decided.searched;
        let mut changed = member.variants.iter().map(|variant| words(&variant.descriptor));
        if is_searched {
            assert!(changed.any(|after| after != before), "{} has no text to search", member.name);
            searched.push(member.name);
        } else {
            assert!(changed.all(|after| after.is_subset(&before)), "{}", member.name);
        }
    }
    // As `docs/directory.md` lists them.
    let of_the_agent = ["does", "name", "summary"].map(|name| format!("Descriptor.{name}"));
    let of_an_offering = ["does", "id", "name", "tags"].map(|name| format!("Offering.{name}"));
    assert_eq!(searched, [&of_the_agent[..], &of_an_offering].concat());
}
