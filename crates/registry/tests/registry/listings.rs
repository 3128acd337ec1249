//! Which listings a registry takes, and where it shows them.

use std::{io::BufRead, thread};

use serde_json::{Value, json};
use testkit::{
    database::Database,
    documents::{forgeries, key, listing, revocation, version},
    endpoint::exceeded,
    replica::Replica,
};

/// A registry with version 1 of `key(1)`.
fn started(database: &Database) -> Replica {
    let registry = Replica::start(database);
    registry.publish(&key(1), &version(&key(1), 1));
    registry
}

fn numbered(sequence: u64, members: &Value) -> Vec<u8> {
    listing(&key(1), sequence, &version(&key(1), 1), members)
}

fn page(registry: &Replica) -> String {
    String::from_utf8(registry.of(&key(1), "agentdoc.html").body).unwrap()
}

#[test]
fn only_the_subjects_own_statements_are_taken() {
    let (database, key) = (Database::empty(), key(1));
    let registry = started(&database);
    let statements = [("listing", numbered(1, &json!({}))), ("revocation", revocation(&key))];
    for (what, statement) in &statements {
        let other_kinds = statements.iter().filter(|(other, _)| other != what).cloned();
        let others = other_kinds.chain([("a Descriptor", version(&key, 1)), ("empty", Vec::new())]);
        for (fault, bytes) in forgeries(&key, statement).into_iter().chain(others) {
            assert_eq!(registry.send(what, &key, &bytes).target(), "422", "{what}: {fault}");
        }
        assert_eq!(registry.of(&key, what).target(), "404");
        let large = [statement.clone(), vec![b' '; 70_000]].concat();
        assert_eq!(exceeded(&registry.send(what, &key, &large)), "413 max-statement-bytes");
    }
}

#[test]
fn a_listing_must_be_later_and_name_a_version_of_its_subject() {
    let (database, other, key) = (Database::empty(), key(2), key(1));
    let registry = started(&database);
    registry.publish(&other, &version(&other, 1));
    for lacking in [version(&key, 2), version(&other, 1)] {
        let answer = registry.send("listing", &key, &listing(&key, 1, &lacking, &json!({})));
        assert_eq!(answer.target(), "422");
    }
    let (fifth, send) =
        (numbered(5, &json!({})), |bytes: &[u8]| registry.send("listing", &key, bytes));
    assert_eq!(send(&fifth).json()["changed"], true);
    for again in [fifth.clone(), [&fifth[..], b"\r\n"].concat()] {
        assert_eq!(send(&again).json()["changed"], false);
    }
    for replayed in [numbered(4, &json!({})), numbered(5, &json!({"name": "Other"}))] {
        let answer = send(&replayed);
        assert_eq!((answer.target(), &answer.json()["sequence"]), ("409", &json!(5)));
    }
    assert_eq!(send(&numbered(10, &json!({}))).target(), "200");
    assert_eq!(registry.of(&key, "listing").body, numbered(10, &json!({})));
    assert_eq!(registry.of(&key, "listing?up_to=9").body, fifth);
    assert_eq!(registry.length(&key), 1);
}

#[test]
fn of_rival_listings_with_one_sequence_exactly_one_is_stored() {
    let database = Database::empty();
    let replicas = [started(&database), Replica::start(&database)];
    let stored: Vec<_> = thread::scope(|scope| {
        let send = |number: usize| {
            let (bytes, replica) =
                (numbered(1, &json!({"name": number.to_string()})), &replicas[number % 2]);
            scope.spawn(move || {
                (replica.send("listing", &key(1), &bytes).target() == "200").then_some(bytes)
            })
        };
        let rivals: Vec<_> = (0..8).map(send).collect();
        rivals.into_iter().filter_map(|rival| rival.join().unwrap()).collect()
    });
    assert_eq!(stored, [replicas[0].of(&key(1), "listing").body]);
}

#[test]
fn listings_count_against_the_limits_and_a_revocation_never_does() {
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::configured(&database, |config| {
        (config.limits.max_versions, config.limits.max_subject_bytes) = (2, 2500);
    });
    registry.publish(&key, &version(&key, 1));
    let send = |sequence, name: &str| {
        registry.send("listing", &key, &numbered(sequence, &json!({"name": name})))
    };
    assert_eq!(exceeded(&send(1, &"Sorter ".repeat(400))), "413 max-subject-bytes");
    assert_eq!([send(1, "A").target(), send(2, "B").target()], ["200"; 2]);
    assert_eq!(exceeded(&send(3, "C")), "429 max-versions");
    drop(registry);

    let full = Replica::configured(&database, |config| config.limits.max_store_bytes = 1);
    let stranger = self::key(2);
    assert_eq!(
        exceeded(&full.send("revocation", &stranger, &revocation(&stranger))),
        "413 max-store-bytes"
    );
    assert_eq!(full.send("revocation", &key, &revocation(&key)).target(), "200");
}

#[test]
fn a_result_and_the_page_say_where_to_call_and_when_that_is_out_of_date() {
    let (database, key) = (Database::empty(), key(1));
    let registry = started(&database);
    let result = || registry.search("q=mail", None).remove(0);
    assert_eq!((&result()["status"], &result()["endpoints"]), (&Value::Null, &json!([])));
    assert!(!page(&registry).contains("How to call it"));

    let operator = json!({"name": "Post", "contact": "ops@mail.example"});
    let bearer = json!([{"id": "token", "transport": "http", "type": "http", "scheme": "bearer"}]);
    registry.send("listing", &key, &numbered(1, &json!({"operator": operator, "sign_in": bearer})));
    let found = result();
    assert_eq!(
        [&found["status"], &found["operator"], &found["sign_in"]],
        [&json!("active"), &operator, &bearer]
    );
    assert_eq!(found["endpoints"], json!([{"protocol": "mcp", "url": "https://mail.example/mcp"}]));
    for words in
        ["How to call it", "mcpServers", "Bearer &lt;token&gt;", "href=\"mailto:ops@mail.example\""]
    {
        assert!(page(&registry).contains(words), "{words}");
    }
    assert!(found["listing_out_of_date"] == false && !page(&registry).contains("out of date"));

    registry.publish(&key, &version(&key, 2));
    assert!(result()["listing_out_of_date"] == true && page(&registry).contains("out of date"));
}

#[test]
fn a_page_links_nowhere_else_than_to_the_web_and_to_mail() {
    let (database, key) = (Database::empty(), key(1));
    let registry = started(&database);
    let endpoints = json!([
        {"protocol": "a2a", "url": "javascript:alert(1)", "binding": "x<script>", "version": "1.0"},
        {"protocol": "a2a", "url": "https://mail.example/';id;'", "binding": "JSONRPC", "version": "1.0"},
        {"protocol": "mcp", "url": "http://10.0.0.7/mcp"},
    ]);
    let sign_in = json!([{"id": "k", "transport": "http", "type": "apiKey", "in": "header", "name": "@/etc/passwd"}]);
    for (sequence, contact) in
        (1..).zip(["javascript:alert(1)", "mailto:a@b.example?bcc=c@d.example", "data:,a@b"])
    {
        let members = json!({"operator": {"contact": contact}, "endpoints": endpoints, "sign_in": sign_in, "replaced_by": contact});
        assert_eq!(registry.send("listing", &key, &numbered(sequence, &members)).target(), "200");
        let page = page(&registry);
        for harm in
            ["href=\"javascript", "href=\"mailto", "href=\"data", "<script", "10.0.0.7", "-H '@"]
        {
            assert!(!page.contains(harm), "{harm}");
        }
        assert!(page.contains(r"curl -g 'https://mail.example/'\'';id;'\'''"), "{page}");
    }
}

#[test]
fn a_retired_agent_is_found_only_when_asked_for_and_its_page_says_so_first() {
    let (database, key) = (Database::empty(), key(1));
    let registry = started(&database);
    let states = [
        (json!({"retires_on": "2999-01-01"}), false),
        (json!({"retires_on": "2001-01-01", "replaced_by": "Sorter 2"}), true),
        (json!({}), false),
        (json!({"status": "retired", "replaced_by": "Sorter 2"}), true),
    ];
    for (sequence, (members, is_retired)) in (1..).zip(states) {
        registry.send("listing", &key, &numbered(sequence, &members));
        assert_eq!(registry.search("q=mail", None).is_empty(), is_retired, "{members}");
        assert_eq!(
            registry.search("q=mail&retired=true", None)[0]["status"] == "retired",
            is_retired
        );
        let page = page(&registry);
        let first = page.split_once("<body>").unwrap().1.split_once("</").unwrap().0;
        assert_eq!(
            first.contains("was retired") && first.contains("Sorter 2"),
            is_retired,
            "{first}"
        );
    }
}

#[test]
fn listings_and_revocations_are_events() {
    let (database, key) = (Database::empty(), key(1));
    let registry = started(&database);
    registry.send("listing", &key, &numbered(1, &json!({})));
    registry.publish(&key, &version(&key, 2));
    registry.send("revocation", &key, &revocation(&key));
    let lines = registry.subscribe(&[("last-event-id", "0")]).lines().map(Result::unwrap);
    let names = lines.filter_map(|line| Some(line.strip_prefix("event: ")?.to_owned()));
    assert_eq!(
        names.take(3).collect::<Vec<_>>(),
        ["listing_updated", "descriptor_updated", "key_revoked"]
    );
}
