use agent_descriptor_checker::json::Digest;
use serde_json::{Value, json};
use testkit::{
    database::Database,
    documents::{self, DRAFT, key, version},
    endpoint::{proof, put},
    replica::Replica,
};

fn unsigned(members: &Value) -> Vec<u8> {
    documents::bound(&key(1), members)
}

#[test]
fn only_the_keys_holder_writes_and_can_roll_back() {
    let (database, stranger, key) = (Database::empty(), key(2), key(1));
    let registry = Replica::start(&database);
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
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::start(&database);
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
        (version(&documents::key(2), 3), "subject-mismatch"),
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
fn a_write_that_fails_halfway_leaves_nothing() {
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::start(&database);
    database.execute("ALTER TABLE registry_history RENAME TO away");
    assert_eq!(registry.put(&key, &version(&key, 1), 1).target(), "503");
    database.execute("ALTER TABLE away RENAME TO registry_history");
    assert_eq!(registry.by_digest(&version(&key, 1)).target(), "404");
    assert_eq!(registry.put(&key, &version(&key, 1), 1).target(), "200");
}
