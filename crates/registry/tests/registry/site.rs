//! The pages for people. `cargo xtask interop directory` opens them in a browser.

use serde_json::json;
use testkit::{
    database::Database,
    documents::{key, listed, offering, padded},
    endpoint::Endpoint,
    eventually,
    replica::Replica,
};

use crate::search::publish_catalog;

#[track_caller]
fn page(registry: &Endpoint, path: &str) -> String {
    let answer = registry.get(path);
    assert_eq!(answer.target(), "200", "{path}");
    assert!(answer.headers["content-security-policy"].starts_with("default-src 'none'"));
    String::from_utf8(answer.body).unwrap()
}

fn of_agent(number: u8, name: &str) -> String {
    format!("/v1/agents/{}/{name}", key(number).public_key())
}

#[test]
fn an_empty_registry_says_how_to_publish() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    let command = format!("publish signed.json --key agent.key --registry {}", registry.origin);
    assert!(page(&registry, "/").contains(&command));
}

#[test]
fn no_results_names_the_filter_to_drop() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_catalog(&registry);
    let found = page(&registry, "/?q=resume&accepts=application/pdf&produces=&promise=no_training");
    assert!(
        found.contains("No agent matches") && found.contains("Drop <strong>Promise"),
        "{found}"
    );
    assert!(found.contains(r#"href="./?q=resume&amp;accepts=application%2Fpdf""#), "{found}");
    assert!(!found.contains("Drop <strong>Takes") && !found.contains("Show those"), "{found}");
    assert!(
        page(&registry, "/?q=resume+zzz")
            .contains(r#"href="./?q=resume">Drop <strong>Word: <bdi>zzz"#)
    );
    assert!(page(&registry, "/?q=errands").contains("./?q=errands&amp;scope=open-ended"));
    assert!(page(&registry, "/?q=nothing&compliance=hipaa").contains("more than one filter"));
}

#[test]
fn results_are_paged_and_a_shared_handle_is_flagged() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_catalog(&registry);
    let flagged =
        |path: &str| page(&registry, path).matches("Another key claims this handle").count();
    eventually(|| flagged("/") == 2 && flagged(&of_agent(1, "agentdoc.html")) == 1);
    assert_eq!(flagged(&of_agent(3, "agentdoc.html")), 0);
    assert!(page(&registry, "/?limit=2").contains("./?limit=2&amp;after=2"));
    assert!(!page(&registry, "/?limit=2&after=3").contains("Next page"));
}

#[test]
fn a_refusal_is_a_page_for_a_browser_and_json_for_others() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_catalog(&registry);
    for (path, status) in [
        ("/?accepts=pdf".to_owned(), "400"),
        (of_agent(9, "history.html"), "404"),
        (of_agent(1, "history.html?sequence=x"), "400"),
        (of_agent(1, "changes.html"), "404"),
    ] {
        let (plain, browser) =
            (registry.get(&path), registry.get_with(&path, "accept", "text/html"));
        assert_eq!([plain.target(), browser.target()], [status; 2], "{path}");
        assert!(plain.json()["error"].is_string());
        assert!(browser.headers["content-type"].starts_with("text/html"));
        assert!(String::from_utf8(browser.body).unwrap().contains(r#"role="alert""#));
    }
}

#[test]
fn the_history_leads_to_what_each_version_changed() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    let promising = json!({"agent_version": "1", "data_use": {"promises": {"no_training": true}}});
    registry.publish(&key(1), &listed(&key(1), None, &promising));
    for number in 2..=21 {
        registry.publish(&key(1), &padded(&key(1), number, if number == 21 { 600_000 } else { 0 }));
    }
    let latest = page(&registry, &of_agent(1, "history.html"));
    assert!(latest.contains("Entry 21 (current)") && latest.contains("history.html?sequence=1"));
    assert_eq!(latest.matches("What changed").count(), 20);
    assert!(!page(&registry, &of_agent(1, "history.html?sequence=1")).contains("What changed"));

    let changes = page(&registry, &of_agent(1, "changes.html?sequence=2"));
    assert!(changes.contains("It weakens a declaration.") && changes.contains("no_training"));
    assert!(!page(&registry, &of_agent(1, "changes.html?sequence=3")).contains("weakens"));
    assert!(page(&registry, &of_agent(1, "changes.html")).contains("too large to be compared"));
}

#[test]
fn text_stays_text_on_every_page() {
    const MARKUP: &str = "\"><script>x</script>\u{202e}";
    let database = Database::empty();
    let registry = Replica::start(&database);
    for text in [format!("1{MARKUP}"), format!("2{MARKUP}")] {
        let members = json!({
            "agent_version": text, "name": text, "does": text, text.clone(): text,
            "offerings": [offering(&text, &text, "text")],
        });
        registry.publish(&key(1), &listed(&key(1), Some(MARKUP), &members));
    }
    let typed = "%22%3E%3Cscript%3Enone%E2%80%AE";
    let own = ["agentdoc.html", "history.html", "changes.html"].map(|name| of_agent(1, name));
    let asked = ["q", "handle", "accepts"].map(|name| format!("/?{name}={typed}"));
    for path in own.into_iter().chain(asked).chain(["/".into(), format!("/?{typed}=1")]) {
        let page = String::from_utf8(registry.get_with(&path, "accept", "text/html").body).unwrap();
        assert!(page.contains("&lt;script&gt;"), "{path}");
        assert!(!page.contains("<script") && !page.contains('\u{202e}'), "{path}");
    }
}
