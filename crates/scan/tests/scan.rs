//! The scan on its own. `checker` holds it to long tables of texts.
#![cfg(test)]

use agent_descriptor_scan::{
    Class, Context, credentials, find, json, secret_spans, without_addresses,
};

#[test]
fn each_hit_has_its_class_and_its_bytes() {
    let text = "Mail ops@mail.example, read api.mail.example and use password=hunter22";
    let found: Vec<_> =
        find(text).into_iter().map(|hit| (hit.class, hit.is_email(), &text[hit.range])).collect();
    let expected = [
        (Class::Address, true, "ops@mail.example"),
        (Class::Host, false, "api.mail.example"),
        (Class::Credential, false, "password=hunter22"),
    ];
    assert_eq!(found, expected);
    assert_eq!(without_addresses(text), "Mail [removed], read [removed] and use [removed]");
}

#[test]
fn a_name_counts_only_where_it_means_a_secret() {
    let count =
        |source: &str| credentials(&json::parse(source.as_bytes()).unwrap(), Context::ROOT).len();
    assert_eq!(count(r#"{"access": {"schemes": [{"key": "abc"}]}}"#), 1);
    assert_eq!(count(r#"{"sort": {"key": "abc"}, "inner": {"access": {"key": "abc"}}}"#), 0);
    assert_eq!(
        count(r#"[{"name": "password", "default": "abc"}, {"scopes": {"token": "Reads."}}]"#),
        1
    );
}

#[test]
fn a_version_is_no_address_under_its_name() {
    assert_eq!(Context::under("agent_version").hits("10.0.0.7").len(), 0);
    assert_eq!(Context::under("does").hits("10.0.0.7").len(), 1);
}

#[test]
fn what_must_not_be_shown_is_found_whether_the_source_parses_or_not() {
    let hidden = |source: &'static str| -> Vec<_> {
        secret_spans(source).iter().map(|span| &source[span.range()]).collect()
    };
    assert_eq!(hidden(r#"{"a": "b", "token": "abc", "pwd": 1234}"#), ["abc", "1234"]);
    assert_eq!(hidden(r#"{"a": "b",}"#), ["b"]);
}

#[test]
fn a_signature_is_no_key_whatever_it_happens_to_spell() {
    let of_a_card = format!("{}-sk-{}A", "Zq7x".repeat(8), "aB3dE9fG1".repeat(6).split_at(49).0);
    let of_a_descriptor = format!(
        "{}+AKIA{}/{}A==",
        "Zq7x".repeat(8),
        "Q7ZX3MD5R2WB6TNK",
        "aB3dE9fG1".repeat(4).split_at(31).0
    );
    for signature in [of_a_card, of_a_descriptor] {
        let credentials = |name| {
            let hits = agent_descriptor_scan::Context::under(name).hits(&signature);
            hits.iter().filter(|hit| hit.class == agent_descriptor_scan::Class::Credential).count()
        };
        assert_eq!((credentials("signature"), credentials("note")), (0, 1), "{signature}");
    }
}
