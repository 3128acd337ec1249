use std::{collections::HashSet, thread};

use agent_descriptor_checker::json::Digest;
use serde_json::{Value, json};

use super::{Store, key, proof, put, version};
use crate::sandbox::{DRAFT, Run};

fn unsigned(members: &Value) -> Vec<u8> {
    let mut document: Value = serde_json::from_str(DRAFT).unwrap();
    document["subject"] = json!({"id": key(1).public_key().to_string()});
    document.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    document.to_string().into()
}

#[test]
fn only_the_keys_holder_writes_and_can_roll_back() {
    let (store, stranger, key) = (Store::new(), key(2), key(1));
    let registry = store.serve("");
    let (origin, old, new) = (&registry.origin, version(&key, 1), version(&key, 2));
    assert_eq!(
        registry.put(&key, &old, 1).json(),
        json!({"stored": true, "digest": Digest::of(&old).to_hex(), "replaced": false})
    );
    assert_eq!(registry.put(&key, &new, 2).json()["replaced"], true);

    let reformatted = [&new[..], b"\n"].concat();
    for (bytes, sequence, authorization, status) in [
        (&old, 1, proof(&key, origin, &old, 1), "409"),
        (&new, 2, proof(&key, origin, &new, 2), "409"),
        (&old, 3, proof(&key, origin, &old, 1), "401"),
        (&reformatted, 3, proof(&key, origin, &new, 3), "401"),
        (&old, 3, proof(&stranger, origin, &old, 3), "401"),
        (&old, 3, proof(&key, "https://other.example", &old, 3), "401"),
        (&old, 3, "Bearer ".into(), "401"),
    ] {
        assert_eq!(put(origin, &key, bytes, sequence, &authorization).unwrap().target(), status);
    }
    assert_eq!(
        (registry.put(&key, &new, 3).json()["replaced"].clone(), registry.length(&key)),
        (json!(false), 2)
    );

    registry.publish(&key, &old);
    registry.publish(&key, &unsigned(&json!({"agent_version": "3\u{0}"})));
    assert_eq!((registry.length(&key), registry.by_digest(&new).body), (4, new));
}

#[test]
fn a_refused_document_is_never_stored() {
    let (store, key) = (Store::new(), key(1));
    let registry = store.serve("");
    registry.publish(&key, &version(&key, "1.0.0"));
    registry.publish(&key, &version(&key, "2.0.0"));
    let offerings = json!([{"id": "a", "name": "A"}]);
    for (bytes, rule) in [
        (DRAFT.into(), "descriptor-is-draft"),
        (b"{".into(), "json-syntax"),
        (
            String::from_utf8(version(&key, 3)).unwrap().replace("Sorts", "Reads").into(),
            "signature-invalid",
        ),
        (version(&super::key(2), 3), "subject-mismatch"),
        (
            unsigned(&json!({"subject": {"id": key.public_key().to_string(), "handle": "new"}})),
            "subject-changed",
        ),
        (unsigned(&json!({"offerings": offerings})), "version-reused"),
        (unsigned(&json!({"offerings": offerings, "standing": "guest"})), "guest-sells"),
        (unsigned(&json!({"access": {"token": "open-sesame"}})), "credential"),
    ] {
        let answer = registry.put(&key, &bytes, 3);
        assert_eq!((answer.target(), &answer.json()["findings"][0]["rule"]), ("422", &json!(rule)));
        assert!(!answer.json().to_string().contains("sesame"));
        assert_eq!(registry.by_digest(&bytes).target(), "404");
    }
}

#[test]
fn publish_and_fetch_carry_exact_bytes() {
    let (store, key, other) = (Store::new(), key(1), key(2));
    let sandbox = &store.sandbox;
    sandbox.write("tokens", format!("not-a-real-token-1 {}\n", key.public_key()));
    let registry = store.serve("--tokens tokens");
    let at = format!("--registry {}", registry.origin);
    sandbox.write("agent.key", key.to_seed());
    for (name, bytes) in [
        ("1.json", version(&key, 1)),
        ("2.json", version(&key, 2)),
        ("other.json", version(&other, 1)),
    ] {
        sandbox.write(name, bytes);
    }
    sandbox.ok(&format!("publish 1.json {at} --key agent.key"));
    sandbox
        .run(&format!("publish other.json {at} --key agent.key"))
        .exits(1)
        .says("subject-mismatch");
    let hosted = |file, token| {
        Run::of(
            sandbox.command(&format!("publish {file} {at}")).env("AGENT_DESCRIPTOR_TOKEN", token),
            b"",
        )
        .never_says(token)
    };
    hosted("2.json", "not-a-real-token-2").exits(1).says("401");
    hosted("other.json", "not-a-real-token-1").exits(1).says("401");
    hosted("2.json", "not-a-real-token-1").exits(0);

    assert_eq!(
        sandbox.ok(&format!("fetch {at} --subject {}", key.public_key())),
        sandbox.read("2.json")
    );
    assert_eq!(
        sandbox.ok(&format!("fetch {at} --digest {}", Digest::of(&version(&key, 1)))),
        sandbox.read("1.json")
    );
    // The proof names the origin that was typed, whatever the server goes by.
    let renamed = store.serve("--public-url https://registry.example");
    sandbox
        .run(&format!("publish 1.json --registry {} --key agent.key", renamed.origin))
        .exits(1)
        .says("https://registry.example");
}

#[test]
fn concurrent_publishers_leave_one_linear_history() {
    let (store, key) = (Store::new(), key(1));
    let replicas = [store.serve(""), store.serve("")];
    store.sandbox.write("agent.key", key.to_seed());
    thread::scope(|scope| {
        for number in 0..12 {
            store.sandbox.write(&format!("{number}.json"), version(&key, number));
            let (sandbox, origin) = (&store.sandbox, &replicas[number % 2].origin);
            scope.spawn(move || {
                sandbox.ok(&format!("publish {number}.json --registry {origin} --key agent.key"))
            });
        }
    });
    let history = replicas[0].get(&format!("/v1/agents/{}/history", key.public_key())).json();
    let versions = history["versions"].as_array().unwrap();
    assert!(versions.iter().map(|entry| entry["sequence"].as_u64().unwrap()).eq(1..=12));
    assert_eq!(
        versions.iter().map(|entry| entry["digest"].to_string()).collect::<HashSet<_>>().len(),
        12
    );
}
