use std::{env, process::Command, sync::mpsc, thread};

use super::{Replica, Store, key, proof, put, version};
use crate::sandbox::{BINARY, Sandbox};

#[test]
fn every_acknowledged_version_survives_sigkill() {
    let (store, mut acknowledged) = (Store::new(), Vec::new());
    for round in 0..12 {
        let (registry, (sender, receiver)) = (store.serve(""), mpsc::channel());
        for writer in 0..3 {
            let (key, origin, sender) =
                (key(round * 3 + writer), registry.origin.clone(), sender.clone());
            thread::spawn(move || {
                for sequence in 1..u64::MAX {
                    let bytes = version(&key, sequence);
                    let Ok(answer) = put(
                        &origin,
                        &key,
                        &bytes,
                        sequence,
                        &proof(&key, &origin, &bytes, sequence),
                    ) else {
                        return;
                    };
                    sender.send((answer.target() == "200", bytes)).unwrap();
                }
            });
        }
        drop(sender);
        acknowledged.extend(receiver.iter().take(2 + usize::from(round)));
        // The writers are in the middle of their next requests.
        drop(registry);
        acknowledged.extend(receiver);
    }
    let registry = store.serve("");
    assert!(acknowledged.len() >= 90);
    for (was_stored, bytes) in acknowledged {
        assert!(was_stored && registry.by_digest(&bytes).body == bytes);
    }
}

#[test]
fn a_failed_disk_write_is_an_error_and_not_an_acknowledgement() {
    let (sandbox, key) = (Sandbox::new(), key(1));
    let mut capped = Command::new("/bin/sh");
    capped.args(["-c", "trap '' XFSZ; ulimit -f 600; exec $0 serve --listen 127.0.0.1:0", BINARY]);
    capped.current_dir(sandbox.path("")).stderr(std::process::Stdio::piped());
    let registry = Replica::start(capped);
    let status =
        |sequence| registry.put(&key, &version(&key, sequence), sequence).target().to_owned();
    let failed = (1..200).find(|sequence| status(*sequence) != "200").unwrap();
    assert_eq!(status(failed), "503");
    drop(registry);
    assert_eq!(
        Replica::start(sandbox.command("serve --listen 127.0.0.1:0")).length(&key),
        failed - 1
    );
}

#[test]
fn a_write_that_fails_halfway_leaves_nothing() {
    let (store, key) = (Store::new(), key(1));
    let registry = store.serve("");
    store.execute("ALTER TABLE registry_history RENAME TO away");
    assert_eq!(registry.put(&key, &version(&key, 1), 1).target(), "503");
    store.execute("ALTER TABLE away RENAME TO registry_history");
    assert_eq!(registry.by_digest(&version(&key, 1)).target(), "404");
    assert_eq!(registry.put(&key, &version(&key, 1), 1).target(), "200");
}

#[test]
fn a_store_from_a_newer_release_is_refused() {
    let store = Store::new();
    drop(store.serve(""));
    store.execute("INSERT INTO registry_migrations VALUES (99)");
    store
        .sandbox
        .run(&format!("serve --listen 127.0.0.1:0 --store {}", store.location))
        .exits(2)
        .says("newer release");
    store
        .sandbox
        .run("serve --listen 127.0.0.1:0 --store deployment.json")
        .exits(2)
        .says("not a database");
    store.sandbox.run("export --store missing.db").exits(2);
    store
        .sandbox
        .run("serve --store password=open-sesame")
        .exits(2)
        .says("postgres://")
        .never_says("sesame");
}

#[test]
fn a_whole_store_moves_to_sqlite_and_back() {
    let (store, back, keys) = (Store::new(), Store::new(), [key(1), key(2)]);
    let registry = store.serve("");
    for number in (1..40).chain([1]) {
        for key in &keys {
            registry.publish(key, &version(key, number));
        }
    }
    let sandbox = &store.sandbox;
    sandbox.ok(&format!("export --store {} -o all.jsonl", store.location));
    let export = sandbox.read("all.jsonl");
    sandbox.write("cut.jsonl", export.lines().take(70).collect::<Vec<_>>().join("\n"));
    sandbox
        .run("import cut.jsonl --store copy.db")
        .exits(1)
        .says("line 71: the export is cut short");
    sandbox.run("import all.jsonl --store copy.db").exits(0).says("16 new versions");
    sandbox.write("damaged.jsonl", export.replacen("\"descriptor\":\"e", "\"descriptor\":\"f", 1));
    sandbox
        .run("import damaged.jsonl --store other.db")
        .exits(1)
        .says("line 2: the entry is damaged");

    back.sandbox.write("all.jsonl", sandbox.ok("export --store copy.db"));
    back.sandbox.ok(&format!("import all.jsonl --store {}", back.location));
    assert_eq!(back.sandbox.ok(&format!("export --store {}", back.location)), export);
    assert_eq!(back.serve("").length(&keys[1]), 40);
}

/// What the first release stored, as SQL and as an export. Every later one must open both.
#[test]
fn what_layout_1_stored_still_opens() {
    let (sandbox, export) = (Sandbox::new(), include_str!("stored/export-v1.jsonl"));
    rusqlite::Connection::open(sandbox.path("old.db"))
        .unwrap()
        .execute_batch(include_str!("stored/layout-1.sql"))
        .unwrap();
    assert_eq!(sandbox.ok("export --store old.db"), export);
    sandbox.write("old.jsonl", export);
    sandbox.run("import old.jsonl").exits(0).says("2 new versions");
}

#[test]
#[ignore = "needs PostgreSQL; `cargo xtask interop postgres` runs it"]
fn replicas_outlive_a_database_restart() {
    let (store, key) = (Store::new(), key(1));
    let replicas = [store.serve(""), store.serve("")];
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
