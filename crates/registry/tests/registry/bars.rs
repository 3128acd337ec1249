//! Revocations and takedowns: what they stop, and what they survive.

use agent_descriptor_checker::json::Digest;
use agent_descriptor_registry::{Store, TakedownError, Target};
use serde_json::json;
use testkit::{
    database::Database,
    documents::{key, listing, revocation, version},
    eventually,
    replica::Replica,
};

use crate::store::{block_on, export, import};

const CURRENT: [&str; 5] = ["descriptor", "listing", "show", "agentdoc.json", "agentdoc.html"];
const HISTORY: [&str; 3] = ["history", "history.html", "changes.html"];

/// Publishes two versions and a listing.
fn publish(registry: &Replica, number: u8) {
    let key = key(number);
    (1..=2).for_each(|number| registry.publish(&key, &version(&key, number)));
    let listing = listing(&key, 1, &version(&key, 2), &json!({}));
    assert_eq!(registry.send("listing", &key, &listing).target(), "200");
}

/// Takes something down for this reason, or with `None` lifts that.
pub(crate) fn order(
    database: &Database,
    target: Target,
    reason: Option<&str>,
) -> Result<(), TakedownError> {
    block_on(async {
        let store = Store::open(&database.location).await?;
        match reason {
            Some(reason) => store.take_down(target, reason).await,
            None => store.lift(target).await,
        }
    })
}

#[track_caller]
fn assert_answers(registry: &Replica, number: u8, routes: &[&str], status: &str) {
    for route in routes {
        assert_eq!(registry.of(&key(number), route).target(), status, "{route}");
    }
}

fn found(registry: &Replica) -> usize {
    registry.search("q=mail&retired=true", None).len()
}

#[test]
fn a_revocation_is_final_and_leaves_the_versions_readable() {
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::start(&database);
    publish(&registry, 1);
    assert_answers(&registry, 1, &CURRENT, "200");
    for changed in [true, false] {
        assert_eq!(registry.send("revocation", &key, &revocation(&key)).json()["changed"], changed);
    }
    assert_answers(&registry, 1, &CURRENT, "410");
    assert_answers(&registry, 1, &HISTORY, "200");
    assert_eq!((found(&registry), registry.of(&key, "revocation").body), (0, revocation(&key)));
    assert_eq!(registry.by_digest(&version(&key, 1)).body, version(&key, 1));
    let later = listing(&key, 2, &version(&key, 2), &json!({}));
    let writes = [registry.put(&key, &version(&key, 3), 3), registry.send("listing", &key, &later)];
    assert!(
        writes.iter().all(|answer| answer.target() == "410" && answer.json()["revoked"] == true)
    );
    assert!(matches!(
        order(&database, Target::Subject(key.public_key()), None),
        Err(TakedownError::NotTakenDown)
    ));

    let unknown = self::key(2);
    assert_eq!(registry.send("revocation", &unknown, &revocation(&unknown)).target(), "200");
    assert_eq!(registry.put(&unknown, &version(&unknown, 1), 1).target(), "410");
}

#[test]
fn a_subject_is_taken_down_on_every_replica_until_that_is_lifted() {
    let (database, key) = (Database::empty(), key(1));
    let replicas = [Replica::start(&database), Replica::start(&database)];
    publish(&replicas[0], 1);
    let (first, target) = (version(&key, 1), Target::Subject(key.public_key()));
    for replica in &replicas {
        assert_answers(replica, 1, &CURRENT, "200");
        assert_eq!(replica.by_digest(&first).target(), "200");
    }
    order(&database, target, Some("Spam <b>")).unwrap();
    for replica in &replicas {
        assert_answers(replica, 1, &[&CURRENT[..], &HISTORY].concat(), "410");
        eventually(|| replica.by_digest(&first).target() == "410");
        assert_eq!(replica.by_digest(&first).json()["reason"], "Spam <b>");
        assert_eq!((found(replica), &replica.get("/v1/agents").json()["agents"]), (0, &json!([])));
        assert_eq!(replica.put(&key, &version(&key, 3), 3).json()["reason"], "Spam <b>");
    }
    order(&database, target, None).unwrap();
    for replica in &replicas {
        eventually(|| replica.by_digest(&first).target() == "200");
        assert_answers(replica, 1, &[&CURRENT[..], &HISTORY].concat(), "200");
        assert_eq!(found(replica), 1);
    }
}

#[test]
fn a_version_that_is_taken_down_cannot_be_published_again_and_another_can() {
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::start(&database);
    publish(&registry, 1);
    let second = version(&key, 2);
    order(&database, Target::Version(Digest::of(&second)), Some("Libel")).unwrap();
    assert_answers(&registry, 1, &CURRENT, "410");
    assert_eq!((found(&registry), registry.by_digest(&version(&key, 1)).target()), (0, "200"));
    registry.publish(&key, &version(&key, 3));
    assert_answers(&registry, 1, &CURRENT, "200");
    assert_eq!((found(&registry), registry.put(&key, &second, 4).target()), (1, "410"));
    eventually(|| registry.by_digest(&second).target() == "410");
    assert_answers(&registry, 1, &["changes.html"], "410");

    let unknown = [Target::Version(Digest::of(b"")), Target::Subject(self::key(2).public_key())];
    for target in unknown {
        assert!(matches!(order(&database, target, Some("Spam")), Err(TakedownError::Unknown)));
    }
}

/// Agent 1 is listed, 2 revoked, 3 taken down, and 4 taken down and back.
fn filled() -> Database {
    let database = Database::empty();
    let registry = Replica::start(&database);
    (1..=4).for_each(|number| publish(&registry, number));
    registry.send("revocation", &key(2), &revocation(&key(2)));
    for (number, reason) in [(3, Some("Spam")), (4, Some("Spam")), (4, None)] {
        order(&database, Target::Subject(key(number).public_key()), reason).unwrap();
    }
    database
}

#[track_caller]
fn assert_as_filled(database: &Database) {
    let registry = Replica::start(database);
    assert_eq!(registry.by_digest(&version(&key(3), 1)).target(), "410");
    for (number, status) in (1..).zip(["200", "410", "410", "200"]) {
        assert_answers(&registry, number, &CURRENT, status);
    }
    let results = registry.search("q=mail", None);
    assert_eq!(results.iter().map(|it| &it["listing_sequence"]).collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn all_survives_a_restart_a_rebuilt_index_and_an_export() {
    let (database, copy) = (filled(), Database::empty());
    assert_as_filled(&database);
    let rebuilt = Replica::configured(&database, |config| config.reindex = true);
    assert_eq!(rebuilt.search("q=mail", None).len(), 2);
    rebuilt.stop();
    assert_as_filled(&database);
    let exported = export(&database);
    assert!(exported.starts_with(r#"{"format":"agent-descriptor-export-v2","entries":16}"#));
    assert_eq!([import(&copy, &exported), import(&copy, &exported)], [Ok(16), Ok(0)]);
    assert_as_filled(&copy);
    assert_eq!(export(&copy), exported);
    let bytes = "SELECT bytes FROM registry_totals";
    assert_eq!(copy.count(bytes), database.count(bytes));
}

#[test]
fn a_damaged_bar_goes_on_barring_and_is_mended_from_an_export() {
    let database = filled();
    let exported = export(&database);
    database.execute("UPDATE registry_notices SET bytes = substr(bytes, 2) WHERE kind <> 'lift'");
    let (mut damaged, copy) = (Vec::new(), Database::empty());
    block_on(async { Store::open(&database.location).await?.export(&mut damaged).await })
        .unwrap_err();
    block_on(async { Store::open(&copy.location).await?.import_without_gaps(&*damaged).await })
        .unwrap_err();
    for database in [&database, &copy] {
        let registry = Replica::start(database);
        (2..=3).for_each(|number| assert_answers(&registry, number, &["descriptor"], "410"));
    }
    assert_eq!(import(&database, &exported), Ok(0));
    assert_as_filled(&database);
}
