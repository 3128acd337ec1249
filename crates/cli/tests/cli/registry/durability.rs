use std::{sync::mpsc, thread};

use testkit::{
    documents::{key, version},
    endpoint::{proof, put},
};

use super::{Replica, Store};
use crate::sandbox::Sandbox;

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
    let registry = Replica::limited(&sandbox, "trap '' XFSZ; ulimit -f 600");
    let status =
        |sequence| registry.put(&key, &version(&key, sequence), sequence).target().to_owned();
    let failed = (1..200).find(|sequence| status(*sequence) != "200").unwrap();
    assert_eq!([&status(failed), registry.get("/healthz").target()], ["503"; 2]);
    drop(registry);
    assert_eq!(
        Replica::start(sandbox.command("serve --listen 127.0.0.1:0")).length(&key),
        failed - 1
    );
}

#[test]
fn sigterm_ends_an_open_stream_and_then_the_process() {
    let store = Store::new();
    let mut registry = store.serve("");
    let _open = registry.subscribe(&[]);
    registry.signal("TERM");
    assert!(registry.process.wait().unwrap().success());
}
