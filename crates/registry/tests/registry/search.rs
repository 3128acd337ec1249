//! What `/v1/search` finds.

use std::time::Duration;

use agent_descriptor_checker::json::Digest;
use jiff::Timestamp;
use serde_json::{Value, json};
use testkit::{
    database::Database,
    documents::{key, listed, offering},
    endpoint::{Endpoint, exceeded},
    eventually,
    replica::Replica,
};

fn open_ended(id: &str, does: &str) -> Value {
    let mut offering = offering(id, does, "text");
    offering["scope"] = "open-ended".into();
    offering
}

/// Five agents, whose keys are `key(1)` to `key(5)`.
pub(crate) fn publish_catalog(registry: &Endpoint) {
    let mut translate = offering("translate", "Puts a letter into French.", "text");
    translate["tags"] = json!(["languages"]);
    let review = offering("review", "Finds risky clauses in a contract.", "application/pdf");
    let catalog = [
        json!({
            "name": "Clause Café", "does": "Reviews and translates papers.", "offerings": [review, translate],
            "data_use": {"promises": {"no_training": true}},
            "compliance": [{"standard": "soc2"}, {"standard": "gdpr"}],
        }),
        json!({
            "does": "Reads résumés.", "summary": "Shortlists people.",
            "offerings": [offering("screen", "Ranks policies.", "document")],
            "compliance": [{"standard": "soc2", "attestation": {"expires_at": "2020-01-01"}}],
        }),
        json!({"does": "Answers about any contract.", "offerings": [open_ended("talk", "Talks of contracts.")]}),
        json!({"offerings": [open_ended("errands", "Runs errands."), offering("sort", "Sorts.", "text")]}),
        json!({"does": "Holds no offering."}),
    ];
    let handles = [Some("cafe@example.org"), Some("CAFE@example.org"), Some("talk@example.org")];
    for (number, members) in (1..).zip(catalog) {
        let handle = handles.get(usize::from(number) - 1).copied().flatten();
        registry.publish(&key(number), &listed(&key(number), handle, &members));
    }
}

/// Each result as its key's number and its offerings: `1:review,translate 2:screen`.
pub(crate) fn brief(results: &[Value]) -> String {
    let one = |result: &Value| {
        let number =
            (1..=255).find(|byte| result["subject"] == key(*byte).public_key().to_string());
        let offerings: Vec<String> = serde_json::from_value(result["offerings"].clone()).unwrap();
        format!("{}:{}", number.unwrap(), offerings.join(","))
    };
    results.iter().map(one).collect::<Vec<_>>().join(" ")
}

pub(crate) const EVERYONE: &str = "1:review,translate 2:screen 3:talk 4:errands,sort 5:";

#[test]
fn words_and_filters_find_the_same_whether_the_index_is_kept_or_made_on_demand() {
    for no_index in [false, true] {
        let database = Database::empty();
        let registry = Replica::configured(&database, |config| config.no_index = no_index);
        publish_catalog(&registry);
        for (query, found) in [
            ("", EVERYONE),
            ("q=", EVERYONE),
            ("limit=1", EVERYONE),
            ("q=PAPERS", "1:review,translate"),
            ("q=translate", "1:translate"),
            ("q=language", "1:translate"),
            ("q=a+resume+policy", "2:screen"),
            ("q=shortlist", "2:screen"),
            ("q=french&q=risky", "1:review,translate"),
            ("q=french&accepts=application/pdf", ""),
            ("q=french+resume&accepts=application/pdf", "2:screen"),
            ("q=holds", "5:"),
            ("q=holds&produces=text", ""),
            ("accepts=application/pdf", "1:review 2:screen"),
            ("accepts=application/pdf&accepts=text", ""),
            ("accepts=application/pdf&promise=no_training", "1:review"),
            ("compliance=soc2", "1:review,translate"),
            ("compliance=soc2&compliance=hipaa", ""),
            ("handle=Cafe@example.org", "1:review,translate 2:screen"),
            ("handle=cafe@example.org&handle=talk@example.org", ""),
            // Work that is wanted is never open-ended, unless that is asked for.
            ("q=contract", "1:review"),
            ("q=errands", ""),
            ("q=mail", "4:sort"),
            ("accepts=text", "1:translate 4:sort"),
            ("q=contract&scope=open-ended", "3:talk"),
            ("scope=open-ended", "3:talk 4:errands"),
            ("scope=open-ended&scope=task-specific", "4:errands,sort"),
            ("handle=talk@example.org", "3:talk"),
            // Nothing is syntax.
            ("q=*", ""),
            ("q=%25", ""),
            ("q=%00%ff", ""),
            ("q=contr*", ""),
            ("q=zeppelin+AND+resume", "2:screen"),
            ("q=%22risky%22+-contract:", "1:review"),
            ("q=';DROP+TABLE+registry_index;--", ""),
            ("q=unreadable", ""),
        ] {
            assert_eq!(brief(&registry.search(query, None)), found, "{query}");
        }
        for (query, requirements, found) in [
            ("", json!({}), EVERYONE),
            ("", json!({"accepts": ["text"]}), "1:translate 3: 4:sort"),
            (
                "",
                json!({"accepts": ["text"], "max_scope": "open-ended"}),
                "1:translate 3:talk 4:errands,sort",
            ),
            ("q=letter", json!({"accepts": ["text"]}), "1:translate"),
            ("accepts=text", json!({"offering": "review"}), ""),
        ] {
            assert_eq!(
                brief(&registry.search(query, Some(&requirements))),
                found,
                "{requirements}"
            );
        }
    }
}

#[test]
fn a_result_is_marked_as_a_claim_and_says_when_its_handle_is_shared() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    publish_catalog(&registry);
    let current = registry.get(&format!("/v1/agents/{}/descriptor", key(3).public_key())).body;
    assert_eq!(
        registry.get("/v1/search?handle=talk@example.org&limit=1").json(),
        json!({"total": 1, "previous": null, "next": null, "self_declared": true, "results": [{
            "bytes": current.len(), "score": null, "matched": [], "by_meaning": false,
            "subject": key(3).public_key(), "digest": Digest::of(&current).to_hex(), "name": null,
            "handle": "talk@example.org", "handle_shared": false, "does": "Answers about any contract.",
            "agent_version": "1.0.0", "signature": "verified",
            "offerings": ["talk"], "offering_names": {"talk": "talk"}, "scopes": {"talk": "open-ended"},
            "status": null, "endpoints": [], "sign_in": null, "admission": null, "operator": null, "site": null,
            "retires_on": null, "replaced_by": null, "listing_sequence": null, "listing_out_of_date": false,
        }]})
    );
    let shared =
        registry.search("", None).into_iter().map(|result| result["handle_shared"].clone());
    assert_eq!(shared.collect::<Value>(), json!([true, true, false, false, false]));
}

#[test]
fn an_attestation_expires_without_any_write() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    let expires_at = Timestamp::now() + Duration::from_secs(3);
    let claim = json!({"standard": "soc2", "attestation": {"expires_at": expires_at.to_string()}});
    registry.publish(&key(1), &listed(&key(1), None, &json!({"compliance": [claim]})));
    eventually(|| registry.search("compliance=soc2", None).is_empty());
    assert!(Timestamp::now() >= expires_at);
}

#[test]
fn paging_repeats_and_skips_nothing_while_agents_publish() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    let publish = |number, version: &str| {
        let members = json!({"agent_version": version});
        registry.publish(&key(number), &listed(&key(number), None, &members));
    };
    (1..=4).for_each(|number| publish(number, "1"));
    let first = registry.get("/v1/search?q=mail&limit=2").json();
    for number in [1, 3, 5] {
        publish(number, "2");
    }
    let after = first["next"].as_str().unwrap();
    let second = registry.get(&format!("/v1/search?q=mail&limit=3&after={after}")).json();
    assert_eq!(brief(first["results"].as_array().unwrap()), "1: 2:");
    assert_eq!(brief(second["results"].as_array().unwrap()), "3: 4: 5:");
    assert_eq!(second["next"], Value::Null);
}

#[test]
fn bad_input_is_a_400_that_names_it() {
    let database = Database::empty();
    let registry = Replica::start(&database);
    for (query, named) in [
        ("promises=no_training", "\"promises\" is no filter"),
        ("promise=no_trainig", "`promise` is \"no_trainig\""),
        ("accepts=pdf", "application/pdf"),
        ("produces=", "`produces`"),
        ("compliance=SOC+2", "`compliance`"),
        ("scope=any", "`scope`"),
        ("handle=", "`handle`"),
        ("limit=ten", "`limit`"),
        ("after=1&after=2", "`after`"),
        ("before=1.2.3", "`before`"),
        ("q=mail&after=1.2.3.____", "`after`"),
        ("q=mail&after=1", "other words"),
        ("q=mail&after=1.2.3.", "other words"),
        ("retired=yes", "`retired`"),
        ("utm_source=mail", "is no filter"),
        (&format!("handle={}", "a".repeat(513)), "`handle` is too long"),
        (&"accepts=text&".repeat(33), "32 filters"),
    ] {
        let answer = registry.get(&format!("/v1/search?{query}"));
        assert_eq!(answer.target(), "400", "{query}");
        assert!(answer.json()["error"].as_str().unwrap().contains(named), "{}", answer.json());
    }
    for (body, named) in
        [(r#"{"promisses": []}"#, "promisses"), (r#"{"role": 1}"#, "role"), ("", "json-")]
    {
        let answer = registry.post("/v1/search", body.as_bytes());
        assert_eq!(answer.target(), "400", "{body}");
        assert!(answer.json()["findings"][0].to_string().contains(named), "{}", answer.json());
    }
    assert_eq!(
        exceeded(&registry.post("/v1/search", &vec![b' '; 70_000])),
        "400 max-requirements-bytes"
    );
}
