//! `search`, and the index of a `serve` that is killed.

use serde_json::json;
use testkit::{
    documents::{bound, key, listed, offering, signed},
    eventually,
    model::write_model,
};

use super::Store;

#[test]
fn search_lists_what_it_has_verified() {
    let store = Store::new();
    let registry = store.serve("");
    let members = json!({
        "name": "Clauses\u{1b}[2J", "offerings": [offering("review", "Reads contracts.", "application/pdf")],
        "data_use": {"promises": {"no_training": true}},
    });
    registry.publish(&key(1), &listed(&key(1), Some("a@example.org"), &members));
    registry.publish(&key(2), &listed(&key(2), Some("a@example.org"), &json!({})));
    registry.publish(&key(3), &bound(&key(3), &members));
    store
        .sandbox
        .write("wanted.json", r#"{"accepts": ["application/pdf"], "promises": ["no_training"]}"#);
    store.sandbox.write("misspelt.json", r#"{"promisses": []}"#);
    store.sandbox.write("agent-descriptor.toml", "not a project file");
    let search =
        |flags: &str| store.sandbox.run(&format!("search {flags} --registry {}", registry.origin));

    let found = search("contract --requirements wanted.json --format json").exits(0);
    let found = found.says("left out 1 unsigned Descriptor").says("self-declared").reports();
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["subject"], json!(key(1).public_key()));
    assert_eq!(found[0]["offerings"], json!(["review"]));
    assert_eq!(search("--promise no_training --allow-unsigned --format json").reports().len(), 2);
    assert_eq!(search("mail --limit 1 --format json").exits(0).reports().len(), 1);

    eventually(|| {
        search("--handle a@example.org").stdout.matches("another key claims it").count() == 2
    });
    search("clauses").exits(0).says(&key(1).public_key().to_string()).never_says("\u{1b}");
    search("check my contract and invoice").exits(0).says("matched   contract\n");
    search("invoice").exits(1).says("No agent matches");
    search("--accepts pdf").exits(2).says("application/pdf");
    search("--requirements misspelt.json").exits(1).says("promisses");
}

#[test]
fn the_index_catches_up_after_a_kill_and_can_be_built_again() {
    let store = Store::new();
    let killed = store.serve("");
    (1..=30).for_each(|byte| killed.publish(&key(byte), &signed(byte, "Stamps")));
    drop(killed);
    for flags in ["", "--reindex"] {
        let registry = store.serve(flags);
        assert_eq!(registry.search("q=stamps", None).len(), 30);
    }
}

#[test]
fn search_takes_a_result_by_meaning_and_says_so() {
    let (store, model) = (Store::new(), tempfile::tempdir().unwrap());
    let flag = format!("--model {}", model.path().display());
    store.sandbox.run(&format!("serve {flag}")).exits(2).says("tokenizer.json");
    write_model(model.path(), &[&["mail", "post"]]);
    let registry = store.serve(&flag);
    registry.publish(&key(1), &signed(1, "Stamps"));
    let found = store.sandbox.run(&format!("search post --registry {}", registry.origin));
    found.exits(0).says("Stamps mail.").says("none of your words");
}
