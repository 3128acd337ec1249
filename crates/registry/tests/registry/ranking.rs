//! The order of the results, and paging through them.

use serde_json::{Value, json};
use testkit::{
    database::Database,
    documents::{key, listed, listing, offering},
    endpoint::Endpoint,
    replica::Replica,
};
use url::form_urlencoded::byte_serialize;

use crate::search::brief;

fn publish_all(registry: &Endpoint, agents: impl IntoIterator<Item = Value>) {
    for (number, members) in (1..).zip(agents) {
        let handle = format!("agent{number}@example.org");
        registry.publish(&key(number), &listed(&key(number), Some(&handle), &members));
    }
}

fn asking(words: &str) -> String {
    format!("q={}", byte_serialize(words.as_bytes()).collect::<String>())
}

/// The numbers of the results' keys, in order.
fn numbers(results: &[Value]) -> Vec<u8> {
    brief(results)
        .split_whitespace()
        .map(|one| one.split(':').next().unwrap().parse().unwrap())
        .collect()
}

fn found(registry: &Endpoint, words: &str) -> Vec<u8> {
    numbers(&registry.search(&asking(words), None))
}

fn agents() -> [Value; 10] {
    let mut errands = offering("errands", "Runs errands.", "text");
    errands["scope"] = "open-ended".into();
    let mut tidy = offering("formatSourceCode", "Lays it out.", "text");
    tidy["examples"] = json!(["Fix the indentation"]);
    [
        json!({"name": "Tenant Helper", "does": "Answers questions about a rental contract, rent and repairs."}),
        json!({"name": "Clause Reviewer", "does": "Reviews contracts, and reports each risky clause."}),
        json!({"name": "Tidy", "does": "Keeps a repository neat.", "offerings": [tidy]}),
        json!({"name": "Digest", "does": "Summarizes long documents."}),
        json!({"name": "Shipper", "does": "Releases iOS apps."}),
        json!({"does": "契約書を確認して、リスクを報告します。"}),
        json!({"does": "把会议录音整理成文字。"}),
        json!({"does": "แปลเอกสารจากภาษาไทยเป็นภาษาอังกฤษ"}),
        json!({"does": "يُرَاجِعُ العُقُودَ"}),
        json!({"name": "Jack of All Trades", "does": "Does anything.", "offerings": [errands]}),
    ]
}

#[test]
fn a_need_in_the_buyers_own_words_gives_the_right_agent_first() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_all(&registry, agents());
    let rambling: Vec<_> = (0..60).map(|number| format!("thing{number}")).collect();
    for (words, first) in [
        ("review my contract for risks", 2),
        ("can you format my code", 3),
        ("my indentation is wrong", 3),
        ("summarise a document", 4),
        (&format!("Hello! {} and then summarise it all", rambling.join(", ")), 4),
        (&format!("summarise {}", "this ".repeat(3000)), 4),
        ("ios", 5),
        ("この契約書にリスクがないかどうかを確認してもらえますか、よろしくお願いいたします", 6),
        ("请帮我把昨天下午的会议录音整理一下，我需要在明天早上之前发给所有的同事们看", 7),
        ("ช่วยแปลเอกสารฉบับนี้ให้ฉันหน่อยได้ไหมครับ ฉันต้องการใช้พรุ่งนี้", 8),
        ("عقود", 9),
        ("agent4@example.org", 4),
        (" clause  REVIEWER", 2),
        ("Jack of All Trades", 10),
        ("Agent10@example.org", 10),
        (&key(10).public_key().to_string(), 10),
    ] {
        assert_eq!(found(&registry, words).first(), Some(&first), "{words}");
    }
    for words in ["io", "trades", "zeppelin"] {
        assert_eq!(found(&registry, words), [0; 0], "{words}");
    }

    let page = registry.get("/v1/search?q=Review+my+contracts+quickly").json();
    let [best, next] = [0, 1].map(|index| &page["results"][index]);
    assert_eq!(
        (&best["matched"], &next["matched"]),
        (&json!(["Review", "contracts"]), &json!(["contracts"]))
    );
    assert!(best["score"].as_f64() > next["score"].as_f64() && next["score"].as_f64() > Some(0.0));
    assert_eq!(page["total"], 2);
}

#[test]
fn an_agent_that_takes_anothers_key_for_its_handle_comes_after_it() {
    let database = Database::empty();
    let (registry, wanted) = (Replica::start(&database), key(2).public_key().to_string());
    registry.publish(&key(1), &listed(&key(1), Some(&wanted), &json!({})));
    registry.publish(&key(2), &listed(&key(2), None, &json!({})));
    assert_eq!(found(&registry, &wanted), [2, 1]);
}

#[test]
fn a_name_finds_a_large_agent_and_one_that_only_its_listing_names() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    let tool = |number| offering(&format!("t{number}"), &format!("Lists w{number}x."), "text");
    publish_all(
        &registry,
        [
            json!({"name": "Zendesk exporter", "does": "Exports Zendesk."}),
            json!({"name": "Zendesk", "does": "Helps.", "offerings": (0..150).map(tool).collect::<Value>()}),
            json!({"name": "agent1@\u{AD}example.org", "does": "Is agent1, by example."}),
        ],
    );
    let unnamed = listed(&key(4), None, &json!({"does": "Reads."}));
    registry.publish(&key(4), &unnamed);
    registry.send("listing", &key(4), &listing(&key(4), 1, &unnamed, &json!({"name": "Lexomat"})));
    assert_eq!(found(&registry, "Zendesk"), [2, 1]);
    assert_eq!(found(&registry, "agent1@example.org")[0], 1);
    assert_eq!(registry.search("q=lexomat", None)[0]["name"], "Lexomat");
}

#[test]
fn a_large_version_that_is_indexed_between_pages_is_on_one_of_them() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    let zebras = |does| json!({"does": does});
    publish_all(
        &registry,
        ["Zebras.", "Feeds zebras.", "Feeds wild zebras.", "Feeds shy wild zebras."].map(zebras),
    );
    assert_eq!(found(&registry, "zebras"), [1, 2, 3, 4]);
    let tool = |number| offering(&format!("t{number}"), &format!("Lists w{number}x."), "text");
    let large = json!({"agent_version": "2", "does": "Zebras.", "offerings": (0..2000).map(tool).collect::<Value>()});
    registry.publish(&key(1), &listed(&key(1), Some("agent1@example.org"), &large));
    let first = registry.get("/v1/search?q=zebras&limit=2").json();
    testkit::eventually(|| registry.get("/v1/search?limit=1").json()["indexing"].is_null());
    let rest = registry
        .get(&format!("/v1/search?q=zebras&after={}", first["next"].as_str().unwrap()))
        .json();
    let mut all = [first, rest].map(|page| numbers(page["results"].as_array().unwrap())).concat();
    all.sort_unstable();
    assert_eq!(all, [1, 2, 3, 4]);
}

#[test]
fn repeating_or_piling_up_words_lowers_a_match() {
    const HONEST: &str = "Translates supplier contracts from German into plain English for buyers.";
    let pile: Vec<_> = (0..1500).map(|number| format!("word{number}")).collect();
    let spread: Vec<_> = (pile.chunks(15).enumerate())
        .map(|(number, words)| json!({"id": format!("o{number}"), "name": words.join(" ")}))
        .collect();
    let tagged = json!({"id": "it", "name": "It", "tags": vec!["translate"; 30]});
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_all(
        &registry,
        [
            json!({"does": format!("{HONEST} {}", "translate ".repeat(4))}),
            json!({"does": format!("{HONEST} {}", "translate contracts ".repeat(3))}),
            json!({"does": "translate contracts ".repeat(100)}),
            json!({"does": format!("{HONEST} {}", pile.join(" "))}),
            json!({"does": HONEST, "offerings": spread}),
            json!({"does": HONEST, "offerings": [tagged]}),
            json!({"does": HONEST}),
        ],
    );
    for words in ["translate", "translate contracts", "german supplier"] {
        let order = found(&registry, words);
        assert_eq!(order[0], 7, "{words}: {order:?}");
    }
}

#[test]
fn a_pile_of_words_changes_no_other_agents_score() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_all(&registry, agents());
    let best =
        || registry.get("/v1/search?q=review+a+rental+contract&limit=2").json()["results"].clone();
    let before = best();
    let pile: Vec<_> = (0..1000).map(|number| format!("word{number}")).collect();
    let spam = json!({"does": format!("review rental contract {}", pile.join(" "))});
    (20..30).for_each(|number| registry.publish(&key(number), &listed(&key(number), None, &spam)));
    assert_eq!(best(), before);
}

#[test]
fn one_offering_of_many_is_found_as_well_as_it_fits() {
    let mut tools: Vec<_> = (0..40)
        .map(|number| {
            offering(
                &format!("tool{number}"),
                &format!("Lists the things{number} of a project."),
                "text",
            )
        })
        .collect();
    tools[17] = offering("close_ticket", "Closes a support ticket.", "text");
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_all(&registry, [json!({"does": "Sells tickets."}), json!({"offerings": tools})]);
    assert_eq!(brief(&registry.search("q=close+a+ticket", None)), "2:close_ticket 1:");
}

#[test]
fn paging_repeats_and_skips_nothing_while_scores_change() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    let version = |number: u8, version: u8, length: u8| {
        let filler: Vec<_> = (0..length * 4).map(|word| format!("w{word}")).collect();
        let does = format!("{} {}", ["mail", "parcels"][usize::from(number % 2)], filler.join(" "));
        let members = json!({"agent_version": version.to_string(), "does": does});
        registry.publish(&key(number), &listed(&key(number), None, &members));
    };
    (1..=9).for_each(|number| version(number, 1, number));
    let mut expected = found(&registry, "mail parcels");

    let (mut seen, mut after, mut pages) = (Vec::new(), String::new(), Vec::new());
    for round in 2.. {
        // A replica that has seen none of the earlier versions.
        let page = Replica::start(&database)
            .get(&format!("/v1/search?q=mail+parcels&limit=3{after}"))
            .json();
        seen.extend(numbers(page["results"].as_array().unwrap()));
        pages.push(page.clone());
        let Some(next) = page["next"].as_str() else { break };
        after = format!("&after={next}");
        if round < 4 {
            // The order is turned round, and one of the words grows commoner.
            (1..=9).for_each(|number| version(number, round, (10 - number) * (round - 1)));
            version(10 * round, 1, 0);
            expected.push(10 * round);
        }
    }
    assert_eq!(seen, expected);
    assert!(pages[0]["previous"].is_null() && pages.len() == 4);
    for pair in pages.windows(2) {
        let before = pair[1]["previous"].as_str().unwrap();
        let back =
            registry.get(&format!("/v1/search?q=mail+parcels&limit=3&before={before}")).json();
        let [again, first] =
            [&back, &pair[0]].map(|page| numbers(page["results"].as_array().unwrap()));
        assert_eq!(again, first);
        assert_eq!(
            (back["previous"].is_null(), &back["next"]),
            (pair[0]["previous"].is_null(), &pair[0]["next"])
        );
    }
}

#[cfg(feature = "model")]
mod by_meaning {
    use agent_descriptor_registry::Model;
    use testkit::model::write_model;

    use super::{Database, Replica, found, json, publish_all};

    #[test]
    fn a_model_finds_other_words_for_the_same_thing_and_the_filters_still_hold() {
        let (database, folder) = (Database::empty(), tempfile::tempdir().unwrap());
        let start = |meanings: &[&[&str]]| {
            write_model(folder.path(), meanings);
            Replica::configured(&database, |config| {
                config.index = Some(folder.path().into());
                config.model = Some(Model::load(folder.path()).unwrap());
            })
        };
        let registry = start(&[&["lease", "tenancy"], &["mail", "post"]]);
        let promising = json!({"promises": {"no_training": true}});
        publish_all(
            &registry,
            [
                json!({"does": "Sorts mail."}),
                json!({"does": "Reads a tenancy.", "data_use": promising}),
                json!({"does": "Reads a lease."}),
            ],
        );
        assert_eq!(found(&registry, "check my lease"), [3, 2]);
        for requirements in [None, Some(&json!({"signed": true}))] {
            let results = registry.search("q=lease&promise=no_training", requirements);
            assert_eq!((results.len(), &results[0]["by_meaning"]), (1, &json!(true)));
        }
        registry.stop();
        let with_another = start(&[&["tenancy"], &["lease", "mail"]]);
        assert_eq!(found(&with_another, "check my lease"), [3, 1]);
    }

    #[test]
    fn a_folder_that_holds_no_model_is_refused_by_name() {
        let folder = tempfile::tempdir().unwrap();
        let error = || Model::load(folder.path()).unwrap_err().to_string();
        assert!(error().contains("tokenizer.json"), "{}", error());
        write_model(folder.path(), &[&["mail"]]);
        std::fs::write(folder.path().join("model.safetensors"), "version https://git-lfs").unwrap();
        assert!(error().contains("not a Model2Vec model"), "{}", error());
    }
}
