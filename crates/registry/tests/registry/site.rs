//! The pages for people. `cargo xtask interop directory` opens them in a browser.

use serde_json::{Value, json};
use testkit::{
    database::Database,
    documents::{bound, key, listed, offering, padded},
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
    assert!(page(&registry, "/?q=errands").contains("./?q=errands&amp;scope=open-ended"));
    assert!(page(&registry, "/?q=contract").contains("Open-ended offerings of 1 agent are hidden"));
    assert!(!page(&registry, "/?q=resume").contains("hidden, because"));
}

#[test]
fn every_search_that_an_empty_page_offers_has_results() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_catalog(&registry);
    for (query, offers) in [
        ("q=read+my+resume+for+me&promise=no_training", 2),
        ("q=the+zeppelin&q=of+mine&accepts=text", 1),
        ("q=resume&compliance=hipaa&compliance=pci&retired=true", 1),
        ("q=errands&compliance=hipaa", 1),
        ("q=zeppelin", 1),
    ] {
        let empty = page(&registry, &format!("/?{query}"));
        let (_, advice) = empty.split_once("No agent matches").unwrap();
        let links = advice.split("href=\"./").skip(1).map(|link| link.split('"').next().unwrap());
        let links: Vec<_> = links.map(|link| link.replace("&amp;", "&")).collect();
        assert_eq!(links.len(), offers, "{query}: {links:?}");
        for link in links {
            assert!(page(&registry, &format!("/{link}")).contains("<article>"), "{query}: {link}");
        }
    }
}

#[test]
fn the_form_takes_what_people_type() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_catalog(&registry);
    let mut review = offering("review-1", "Reads one.", "text/markdown");
    review["name"] = "Review a paper".into();
    let members = json!({"offerings": [review], "compliance": [{"standard": "pci-dss"}]});
    registry.publish(&key(6), &listed(&key(6), None, &members));
    for (query, shown) in [
        ("accepts=PDF&compliance=SOC+2&utm_source=mail", "Clause Café"),
        ("accepts=.pdf&promise=No+training&compliance=SOC-2&fbclid=1", "Clause Café"),
        ("accepts=PDF+files&produces=Text&compliance=GDPR", "Clause Café"),
        ("accepts=Markdown&compliance=PCI+DSS", "<bdi>Review a paper</bdi>"),
        ("q=Reading+it&compliance=PCI-DSS", "<mark><bdi>Reading</bdi></mark>"),
    ] {
        let found = page(&registry, &format!("/?{query}"));
        assert!(found.contains("<h2>1 agent</h2>") && found.contains(shown), "{query}: {found}");
    }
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
    let other = format!(r#"href="../{}/agentdoc.html""#, key(2).public_key());
    assert!(page(&registry, &of_agent(1, "agentdoc.html")).contains(&other));

    let [first, second, last] =
        ["", "&after=2", "&after=4"].map(|after| page(&registry, &format!("/?limit=2{after}")));
    assert!(first.contains("./?limit=2&amp;after=2") && !first.contains("Previous page"));
    assert!(second.contains("<h2>5 agents</h2>") && second.contains("3 to 4"), "{second}");
    assert!(last.contains("./?limit=2&amp;before=4") && !last.contains("Next page"));
    assert_eq!(page(&registry, "/?limit=2&before=4"), second);
}

#[test]
fn a_refusal_is_a_page_for_a_browser_and_json_for_others() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_catalog(&registry);
    for (path, status) in [
        ("/?accepts=zeppelin".to_owned(), "400"),
        (of_agent(9, "agentdoc.html"), "404"),
        (of_agent(1, ""), "404"),
        ("/v1/agents/Ushort/agentdoc.html".into(), "404"),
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

/// The page of changes between two versions, each of which is signed or not.
fn changes_between(versions: [(Value, bool); 2]) -> String {
    let database = Database::empty();
    let registry = Replica::start(&database);
    for (number, (mut members, is_signed)) in (1..).zip(versions) {
        members["agent_version"] = format!("{number}").into();
        let bytes =
            if is_signed { listed(&key(1), None, &members) } else { bound(&key(1), &members) };
        registry.publish(&key(1), &bytes);
    }
    page(&registry, &of_agent(1, "changes.html"))
}

#[test]
fn what_differs_is_shown_wherever_it_stands_in_a_long_value() {
    let filler = "It reads the mail with care. ".repeat(200);
    let version = |word: &str, last: &str| {
        let text = format!("{filler}It {word} your data. {filler}");
        (json!({"does": text, "x-notes": [{"text": format!("{filler}{last}")}]}), true)
    };
    let page = changes_between([version("keeps", "Yes"), version("sells", "No")]);
    for word in ["keeps", "sells"] {
        assert_eq!(page.matches(&format!("It <mark>{word}</mark> ")).count(), 2, "{word}: {page}");
    }
    assert!(page.contains("care. Yes") && page.contains("care. No"), "{page}");
    assert_eq!(page.matches(&filler).count(), 2, "only an entry that is new or gone is whole");
}

#[test]
fn changes_are_said_in_the_words_and_units_of_the_page() {
    let version = |max_bytes: u64, mut members: Value| {
        let mut review = offering("review", "Reads one.", "application/pdf");
        review["inputs"][0]["max_bytes"] = max_bytes.into();
        members["offerings"] = json!([offering("sort", "Sorts.", "text"), review]);
        (members, true)
    };
    let page = changes_between([
        version(10_000_000, json!({"refusals": "No legal advice."})),
        version(5_000_000, json!({})),
    ]);
    for words in [
        "Offering review</bdi>: <strong>You send",
        "at most <mark>10</mark> MB",
        "at most <mark>5</mark> MB",
        "Will not do</strong></dt><dd><span>Was</span><bdi>No legal advice.</bdi></dd><dd><span>Now</span><em>not stated",
    ] {
        assert!(page.contains(words), "no {words} in {page}");
    }
    assert!(!page.contains("Offering sort") && !page.contains("unsigned"), "{page}");
}

#[test]
fn a_lost_signature_is_marked() {
    let lost = |signed: [bool; 2]| {
        changes_between(signed.map(|is_signed| (json!({}), is_signed)))
            .contains("The signature is lost")
    };
    assert_eq!([[true, false], [false, true], [false, false]].map(lost), [true, false, false]);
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
    for path in own.into_iter().chain(asked).chain(["/".into(), format!("/?q=script+{typed}")]) {
        let page = String::from_utf8(registry.get_with(&path, "accept", "text/html").body).unwrap();
        assert!(page.contains("&lt;script&gt;"), "{path}");
        assert!(!page.contains("<script") && !page.contains('\u{202e}'), "{path}");
    }
}
