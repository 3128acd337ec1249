//! Neither a stalled client nor a stalled replica stops a registry from answering.

use std::io::Write;

use testkit::{
    database::Database,
    documents::{key, padded, version},
    eventually,
    http::{Message, connect},
};

use super::{Replica, Store};
use crate::sandbox::Sandbox;

#[test]
fn clients_that_never_read_cannot_use_up_the_file_descriptors() {
    let (sandbox, key) = (Sandbox::new(), key(1));
    let registry = Replica::limited(&sandbox, "ulimit -n 64");
    registry.publish(&key, &padded(&key, 1, 300_000));
    let line = format!("GET /v1/agents/{}/descriptor", key.public_key());
    let never_reading = |_| {
        let mut connection = connect(&registry.origin, &line, &[], b"").unwrap();
        connection
            .get_mut()
            .write_all(format!("{line} HTTP/1.1\r\n\r\n").repeat(40).as_bytes())
            .unwrap();
        connection
    };
    let _held: Vec<_> = (0..70).map(never_reading).collect();
    registry.publish(&key, &version(&key, 2));
    assert!(registry.metric(r#"shed_total{limit="max-connections"}"#) > 0);
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask interop postgres` runs it"]
fn a_replica_that_is_stopped_in_mid_write_holds_up_no_other() {
    let store = Store { sandbox: Sandbox::new(), database: Database::postgres() };
    let (stopped, other) = (store.serve("--store-timeout 10"), store.serve("--store-timeout 25"));
    let sessions = |condition: &str| {
        let all = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()";
        store.database.count(&format!("{all} AND {condition}"))
    };
    other.publish(&key(1), &version(&key(1), 1));

    // It is stopped while it waits for the writers' lock, which it is then given.
    let held = store.database.lock();
    let mut begun = stopped.begin_put(&key(2), &version(&key(2), 1), 1);
    eventually(|| sessions("wait_event_type = 'Lock'") == 1);
    stopped.suspend();
    drop(held);
    eventually(|| sessions("wait_event_type = 'Lock'") == 0);

    let write = |byte| other.begin_put(&key(byte), &version(&key(byte), 1), 1);
    let waiting: Vec<_> = (3..15).map(write).collect();
    assert_eq!((other.length(&key(1)), other.metric("store_up")), (1, 1));
    for mut connection in waiting {
        assert_eq!(Message::read(&mut connection).unwrap().target(), "200");
    }
    eventually(|| other.get("/healthz").target() == "200");

    stopped.signal("CONT");
    assert_eq!(Message::read(&mut begun).unwrap().target(), "503");
    assert_eq!(other.length(&key(2)), 0);
    stopped.publish(&key(2), &version(&key(2), 1));
}
