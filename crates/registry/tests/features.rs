//! Which stores a build opens. CI runs this under each combination of features.
#![cfg(test)]

use agent_descriptor_registry::{Store, StoreError};

#[tokio::test]
async fn a_file_opens_only_with_the_sqlite_feature() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.db");
    let opened = Store::open(path.to_str().unwrap()).await;
    if cfg!(feature = "sqlite") {
        opened.unwrap();
    } else {
        assert!(matches!(opened, Err(StoreError::FeatureOff { feature: "sqlite" })), "{opened:?}");
    }
    assert_eq!(path.exists(), cfg!(feature = "sqlite"));
}

#[tokio::test]
async fn a_url_is_read_only_with_the_postgres_feature() {
    // The driver refuses this option before it connects to anything.
    let error = Store::open("postgres://user:open-sesame@/db?sslmode=nonsense").await.unwrap_err();
    let cause = if cfg!(feature = "postgres") { "`sslmode`" } else { "the `postgres` feature" };
    assert!(error.to_string().contains(cause), "{error}");
    assert!(!format!("{error} {error:?}").contains("sesame"));
}
