//! Help while typing. In each text, `|` is the cursor.
#![cfg(test)]

use agent_descriptor_assist::{Completions, Sketch};
use agent_descriptor_checker::Edition::{self, V0_26, V0_42};
use agent_descriptor_projections::DocumentKind::{self, Deployment, Descriptor};

const EXAMPLE: &str = include_str!("../../../docs/examples/clause-reviewer.json");

fn offered(marked: &str, kind: DocumentKind, edition: Edition) -> Completions {
    Sketch::of(marked.replace('|', "").as_bytes()).complete(
        marked.find('|').unwrap(),
        kind,
        edition,
    )
}

fn labels(marked: &str, edition: Edition) -> Vec<String> {
    offered(marked, Descriptor, edition).items.into_iter().map(|item| item.label).collect()
}

fn accept(marked: &str, label: &str) -> String {
    let Completions { start, end, items, .. } = offered(marked, Descriptor, V0_42);
    let mut item =
        items.into_iter().find(|item| item.label == label).unwrap_or_else(|| panic!("{marked}"));
    item.text.insert(item.cursor, '|');
    let mut text = marked.replace('|', "");
    text.replace_range(start..end, &item.text);
    text
}

fn hover(marked: &str) -> Option<String> {
    let text = marked.replace('|', "");
    Some(Sketch::of(text.as_bytes()).hover(marked.find('|').unwrap(), Descriptor, V0_26)?.text)
}

#[test]
fn a_completion_takes_the_place_of_what_was_begun_and_of_nothing_else() {
    for (before, label, after) in [
        ("{|}", "does", r#"{"does": "|"}"#),
        ("{|", "format", r#"{"format": "agent-descriptor-v1"|"#),
        (r#"{"do|"}"#, "does", r#"{"does": "|"}"#),
        (r#"{"do|}"#, "does", r#"{"does": "|"}"#),
        (r#"{"|"name": "x"}"#, "does", r#"{"does": "|","name": "x"}"#),
        (r#"{"interaction": "ser|vice desk"}"#, "service", r#"{"interaction": "service"|}"#),
        ("{do|}", "does", r#"{"does": "|"}"#),
        (r#"{"d|ose": "x"}"#, "does", r#"{"does"|: "x"}"#),
        (r#"{"do|, "name": "x"}"#, "does", r#"{"does": "|", "name": "x"}"#),
        ("{\"fl|\r\n\"name\": \"é\"}", "fleet", "{\"fleet\": |,\r\n\"name\": \"é\"}"),
        (r#"{"fleet": |}"#, "true", r#"{"fleet": true|}"#),
        (
            "{\"acts_for\": |\n\"name\": \"x\"}",
            "anyone",
            "{\"acts_for\": \"anyone\"|\n\"name\": \"x\"}",
        ),
        (
            r#"{"offerings": [{"inputs": [{"kind": "application/|"#,
            "application/pdf",
            r#"{"offerings": [{"inputs": [{"kind": "application/pdf"|"#,
        ),
        (
            r#"{"offerings": [{|}]}"#,
            "example",
            r#"{"offerings": [{"example": {"inputs": {|}, "good_result": ""}}]}"#,
        ),
        (
            "\u{FEFF}{ // it's \"mine\n\"offerings\": [{\"id\": \"a\"], \"acts_for\": \"|\"}",
            "person",
            "\u{FEFF}{ // it's \"mine\n\"offerings\": [{\"id\": \"a\"], \"acts_for\": \"person\"|}",
        ),
    ] {
        assert_eq!(accept(before, label), after);
    }
}

#[test]
fn members_are_those_of_the_edition_that_are_not_there_yet() {
    let has =
        |marked, edition, name: &str| labels(marked, edition).iter().any(|label| label == name);
    assert_eq!(labels("{|}", V0_26)[..3], ["format", "agent_version", "does"]);
    assert!(has("{|}", V0_26, "shape") && !has("{|}", V0_42, "shape"));
    assert!(!has("{|}", V0_26, "acts_for") && has("{|}", V0_42, "acts_for"));
    assert!(!has(r#"{"name": "x", |, "does": "y"}"#, V0_26, "does"));
    assert!(!has(r#"{"offerings": [{"description": "x", |}]}"#, V0_26, "does"));
    assert!(has(r#"{"offerings": [{"example": {|}}]}"#, V0_26, "good_result"));
    assert_eq!(labels(r#"{"offerings": [{"started_by": [|]}]}"#, V0_42), ["person", "agent"]);
    for nothing in [r#"{"does": "It |"}"#, r#"{"mine": {|}}"#, "{}|", r#"{"does": "x" |}"#] {
        assert_eq!(labels(nothing, V0_42), [""; 0], "{nothing}");
    }
    assert!(
        offered(r#"{"mcp": {|}}"#, Deployment, V0_26)
            .items
            .iter()
            .any(|item| item.label == "endpoint")
    );
}

#[test]
fn hover_explains_a_known_member_from_its_name_or_its_value() {
    let text = hover(r#"{|"acts_for": "anyone"}"#).unwrap();
    assert!(
        text.starts_with("Text, optional, from edition 0.42.\n\nWhom the agent works for."),
        "{text}"
    );
    assert!(text.contains("- `anyone`: Whoever hires it."));
    assert_eq!(hover(r#"{"acts_for": "anyone|"}"#).unwrap(), text);
    assert!(hover(r#"{"offerings": [{"i|d": "a""#).unwrap().starts_with("Text, required."));
    assert_eq!(hover(r#"{"mi|ne": 1}"#), None);
}

#[test]
fn the_outline_has_each_offering_of_a_broken_file() {
    let text = br#"{"offerings": [{"id": "a", "name": "Sort", "inputs": [{"name": "mail", "kind": "text"}]} {"id": "b", "#;
    let outline = Sketch::of(text).outline();
    let names: Vec<_> = outline.iter().map(|symbol| (&*symbol.name, &*symbol.detail)).collect();
    assert_eq!(names, [("Sort", "a"), ("b", "b")]);
    assert_eq!(&text[outline[0].children[0].span.clone()], br#"{"name": "mail", "kind": "text"}"#);
}

#[test]
fn only_our_documents_have_a_kind() {
    for (path, text, kind) in [
        ("x.json", r#"{"format": "agent-descriptor-v1", "do"#, Some("descriptor")),
        ("x.json", r#"{"agent_version": 1, "does": "#, Some("descriptor")),
        ("a/agent.json", "", Some("descriptor")),
        ("a/agent.json", r#"{"name": "x", "fo"#, Some("descriptor")),
        ("a/agent.json", r#"{"model": "m", "servers": []}"#, None),
        ("x.json", r#"{"name": "x", "skills": [], "capabilities": {"#, Some("card")),
        ("x.json", r#"{"manifestVersion": "1", "agentId": "a"}"#, Some("manifest")),
        ("x.json", r#"{"descriptor_url": "https://a.example"}"#, Some("deployment")),
        ("site/.well-known/ai-catalog.json", "{}", Some("catalog")),
        ("x.json", "“format”: “agent-descriptor-v1”}", Some("descriptor")),
        ("versions.json", r#"{"format": "agent-descriptor-versions-v1"}"#, None),
        ("x.json", r#"{"sample": {"format": "agent-descriptor-v1"}}"#, None),
        ("x.json", "", None),
        ("x.json", "[1, 2]", None),
        ("x.json", r#"{"format": "csv"}"#, None),
        ("x.json", r#"{"manifestVersion": 1, "id": "a"}"#, None),
        ("x.json", r#"{"entries": []}"#, None),
        ("server.json", r#"{"port": 80}"#, None),
        ("settings.json", r#"{"mcp": {"servers": {}}}"#, None),
        ("package.json", r#"{"name": "x", "version": "1.0.0", "url": "u", "node": "20"}"#, None),
    ] {
        assert_eq!(
            Sketch::of(text.as_bytes()).kind(path).map(DocumentKind::as_str),
            kind,
            "{path}: {text}"
        );
    }
}

#[test]
fn every_cut_of_a_document_gives_ranges_that_hold_the_cursor() {
    let odd = "]}:,\"\\\n/* é {[{[\"a\":: */ 🍮 {\"a\" {".repeat(3);
    for text in [&EXAMPLE[..EXAMPLE.floor_char_boundary(1200)], &odd] {
        for (cut, _) in text.char_indices().step_by(11) {
            for part in [&text[..cut], &text[cut..]] {
                let (sketch, offset) = (Sketch::of(part.as_bytes()), part.floor_char_boundary(cut));
                let Completions { start, end, .. } = sketch.complete(offset, Descriptor, V0_26);
                assert!(
                    part.get(start..end).is_some() && (start..=end).contains(&offset),
                    "{part}"
                );
                assert!(
                    sketch.outline().iter().all(|symbol| part.get(symbol.span.clone()).is_some())
                );
            }
        }
    }
    let deep = "[{\"a\":".repeat(100_000);
    assert_eq!(Sketch::of(deep.as_bytes()).kind("x.json"), None);
    assert!(Sketch::of(deep.as_bytes()).complete(deep.len(), Descriptor, V0_26).items.is_empty());
}
