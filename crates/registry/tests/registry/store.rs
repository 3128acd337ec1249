use std::{env, fs, path::Path, process::Command};

use agent_descriptor_registry::{Store, StoreError};
use testkit::{
    database::Database,
    documents::{DRAFT, key, version},
    replica::Replica,
};
use tokio::runtime::Runtime;

pub(crate) fn block_on<T>(work: impl Future<Output = T>) -> T {
    Runtime::new().unwrap().block_on(work)
}

pub(crate) fn export(database: &Database) -> String {
    let mut out = Vec::new();
    block_on(async { Store::open_read_only(&database.location).await?.export(&mut out).await })
        .unwrap();
    String::from_utf8(out).unwrap()
}

/// The number of new versions, or the error's text.
pub(crate) fn import(database: &Database, export: &str) -> Result<u64, String> {
    block_on(async { Store::open(&database.location).await?.import(export.as_bytes()).await })
        .map_err(|error| error.to_string())
}

#[test]
fn a_store_from_a_newer_release_is_refused() {
    let database = Database::empty();
    block_on(Store::open(&database.location)).unwrap();
    database.execute("INSERT INTO registry_migrations VALUES (99)");
    let error = block_on(Store::open(&database.location)).unwrap_err();
    assert!(matches!(error, StoreError::Newer { found: 99, .. }), "{error}");
    assert!(error.to_string().contains("newer release"), "{error}");
}

#[test]
fn what_is_no_store_is_refused() {
    let database = Database::sqlite();
    block_on(Store::open_read_only(&database.location)).unwrap_err();
    assert!(!Path::new(&database.location).exists());

    fs::write(&database.location, DRAFT.repeat(10)).unwrap();
    let error = block_on(Store::open(&database.location)).unwrap_err().to_string();
    assert!(error.contains("not a database"), "{error}");

    let error = block_on(Store::open("password=open-sesame")).unwrap_err().to_string();
    assert!(error.contains("postgres://") && !error.contains("sesame"), "{error}");
}

#[test]
fn a_whole_store_moves_to_sqlite_and_back() {
    let (database, keys) = (Database::empty(), [key(1), key(2)]);
    let registry = Replica::start(&database);
    for number in (1..40).chain([1]) {
        for key in &keys {
            registry.publish(key, &version(key, number));
        }
    }
    let (all, copy, back) = (export(&database), Database::sqlite(), Database::empty());

    let cut = all.lines().take(70).collect::<Vec<_>>().join("\n");
    assert!(import(&copy, &cut).unwrap_err().starts_with("line 71: the export is cut short"));
    assert_eq!(import(&copy, &all), Ok(16));
    let damaged = all.replacen(r#""descriptor":"e"#, r#""descriptor":"f"#, 1);
    assert_eq!(import(&Database::sqlite(), &damaged).unwrap_err(), "line 2: the entry is damaged");

    assert_eq!(import(&back, &export(&copy)), Ok(80));
    assert_eq!(export(&back), all);
    assert_eq!(Replica::start(&back).length(&keys[1]), 40);
}

/// What the first release stored, as SQL and as an export. Every later one must open both.
#[test]
fn what_layout_1_stored_still_opens() {
    let (old, exported) = (Database::sqlite(), include_str!("stored/export-v1.jsonl"));
    old.execute(include_str!("stored/layout-1.sql"));
    assert_eq!(export(&old), exported);
    assert_eq!(import(&Database::empty(), exported), Ok(2));
    assert_eq!(Replica::start(&old).metric("store_bytes"), 902);
    assert_eq!(export(&old), exported);
}

#[test]
fn the_second_layout_counts_each_version_of_the_first_once() {
    let (database, key) = (Database::empty(), key(1));
    let registry = Replica::start(&database);
    for number in [1, 2, 1] {
        registry.publish(&key, &version(&key, number));
    }
    registry.stop();
    database.back_to_layout_1();
    database.execute("UPDATE registry_totals SET bytes = bytes / 2 * 3");
    let (exported, size) = (export(&database), version(&key, 1).len() as u64);

    let registry =
        Replica::configured(&database, |config| config.limits.max_subject_bytes = 3 * size);
    assert_eq!((registry.metric("store_bytes"), export(&database)), (2 * size, exported));
    registry.publish(&key, &version(&key, 3));
    assert_eq!(registry.put(&key, &version(&key, 4), 5).target(), "413");
}

#[test]
fn a_database_that_holds_no_store_is_not_made_one_by_reading() {
    let database = Database::empty();
    database.execute("");
    let opened = block_on(Store::open_read_only(&database.location));
    assert!(matches!(opened, Err(StoreError::Empty)), "{opened:?}");
    database.execute("CREATE TABLE registry_migrations (name TEXT)");
    block_on(Store::open_read_only(&database.location)).unwrap_err();
}

#[test]
fn opening_a_store_that_is_up_to_date_needs_no_lock() {
    let database = Database::empty();
    block_on(Store::open(&database.location)).unwrap();
    let _held = database.lock();
    assert_eq!(Replica::start(&database).get("/v1/agents").target(), "200");
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask interop postgres` runs it"]
fn replicas_outlive_a_database_restart() {
    let (database, key) = (Database::empty(), key(1));
    let replicas = [Replica::start(&database), Replica::start(&database)];
    replicas[0].publish(&key, &version(&key, 1));
    let control = |action| {
        assert!(
            Command::new("/bin/sh")
                .args(["-c", &env::var(action).unwrap()])
                .status()
                .unwrap()
                .success()
        );
    };

    control("AGENT_DESCRIPTOR_TEST_POSTGRES_STOP");
    assert_eq!(
        [
            replicas[0].get("/healthz").target(),
            replicas[1].put(&key, &version(&key, 2), 2).target()
        ],
        ["503"; 2]
    );
    control("AGENT_DESCRIPTOR_TEST_POSTGRES_START");
    replicas[1].publish(&key, &version(&key, 2));
    for (replica, number) in replicas.iter().zip([2, 1]) {
        assert_eq!(replica.by_digest(&version(&key, number)).body, version(&key, number));
    }
}
