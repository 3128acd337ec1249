//! A search by words reads the members that the table marks as `searched`, and no others.
#![cfg(test)]

use agent_descriptor_caller::index::Entry;
use agent_descriptor_checker::{Conforming, Options};
use serde_json::{Value, json};
use testkit::members::{EVERY_MEMBER, each_varied};

/// Whether a word that stands nowhere else is indexed when it stands at `pointer`.
fn is_indexed(pointer: &str) -> bool {
    let mut document: Value = serde_json::from_str(EVERY_MEMBER).unwrap();
    let value = document.pointer_mut(pointer).unwrap();
    *value = if value.is_array() { json!(["xyzzq"]) } else { json!("xyzzq") };
    let descriptor = Conforming::check(document.to_string(), &Options::new());
    descriptor.is_ok_and(|descriptor| {
        Entry::of(&descriptor, None).parts.iter().any(|part| part.weights.contains_key("xyzzq"))
    })
}

#[test]
fn a_member_brings_words_only_if_it_is_searched() {
    let mut searched = Vec::new();
    for member in each_varied() {
        let is_searched = member.variants[0].path.last().unwrap().decided.searched;
        assert_eq!(is_indexed(&member.variants[0].pointer), is_searched, "{}", member.name);
        searched.extend(is_searched.then_some(member.name));
    }
    // As `docs/directory.md` lists them.
    let of_the_agent = ["does", "name", "summary"].map(|name| format!("Descriptor.{name}"));
    let of_an_offering =
        ["does", "examples", "id", "name", "tags"].map(|name| format!("Offering.{name}"));
    assert_eq!(searched, [&of_the_agent[..], &of_an_offering].concat());
}

#[test]
fn a_typed_filter_loses_only_a_filler_word() {
    for (name, typed, meant) in [
        ("accepts", "PDF files", "application/pdf"),
        ("accepts", "plain text", "text"),
        ("accepts", "PDF or Word", "PDF or Word"),
        ("compliance", "ISO/IEC 27001", "iso27001"),
    ] {
        assert_eq!(agent_descriptor_caller::Search::spellings(name, typed)[0], meant);
    }
}
