//! Against a real registry. `cargo xtask interop postgres` runs this on PostgreSQL too.

use std::{
    collections::HashSet,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

use agent_descriptor_checker::{Bound, Conforming, Options};
use agent_descriptor_client::{Client, Credential, Policy};
use serde_json::json;
use testkit::{
    database::Database,
    documents::{key, version},
    mock::{Mock, Reply},
    replica::Replica,
};

use crate::{client, client_with, registry_at};

#[test]
fn concurrent_publishers_leave_one_linear_history() {
    let (database, key) = (Database::empty(), key(1));
    let replicas = [Replica::start(&database), Replica::start(&database)];
    thread::scope(|scope| {
        for number in 0..12 {
            let descriptor = Conforming::check(version(&key, number), &Options::new()).unwrap();
            let descriptor = Bound::try_from(descriptor).unwrap();
            let (registry, credential) =
                (registry_at(&replicas[number % 2].origin), Credential::Key(&key));
            scope.spawn(move || {
                let client = Client::new(Policy::default()).allow_rollback(true);
                client.publish(&registry, &descriptor, credential).unwrap()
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

#[test]
fn a_write_is_sent_again_to_a_busy_registry() {
    let descriptor = Bound::check(version(&key(1), 1), &Options::new()).unwrap();
    let (was_busy, stored) = (AtomicBool::new(false), json!({"digest": descriptor.digest()}));
    let mock = Mock::start(move |request, _| match &*request.body {
        [] => Reply::text(404, ""),
        _ if was_busy.swap(true, Ordering::SeqCst) => Reply::json(201, &stored),
        _ => Reply::header(429, "retry-after", "1"),
    });
    client().publish(&registry_at(&mock.origin), &descriptor, Credential::Key(&key(1))).unwrap();
    assert_eq!(mock.seen().iter().filter(|request| request.body == descriptor.bytes()).count(), 2);
}

#[test]
fn a_write_that_gets_no_answer_is_said_to_be_uncertain() {
    let mock =
        Mock::start(
            |request, _| {
                if request.body.is_empty() { Reply::text(404, "") } else { Reply::Silence }
            },
        );
    let descriptor = Bound::check(version(&key(1), 1), &Options::new()).unwrap();
    let client = client_with(|policy| policy.timeout = Duration::from_secs(4));
    let error = client.publish(&registry_at(&mock.origin), &descriptor, Credential::Key(&key(1)));
    assert!(error.unwrap_err().to_string().contains("may or may not be stored"));
}
