use std::{sync::mpsc, thread};

use agent_descriptor_checker::signing::SecretKey;
use serde_json::json;
use testkit::{
    documents::{key, listing, revocation, version},
    endpoint::{proof, put},
    http::request,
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
fn every_acknowledged_listing_revocation_and_takedown_survives_sigkill() {
    let (store, mut acknowledged) = (Store::new(), Vec::new());
    for round in 0..6 {
        let (registry, (sender, receiver)) = (store.serve(""), mpsc::channel());
        let (listed, spam) = (key(round), key(10 + round));
        for key in [&listed, &spam] {
            registry.publish(key, &version(key, 1));
        }
        let listings = (1..).map(move |sequence| {
            let bytes = listing(&listed, sequence, &version(&listed, 1), &json!({}));
            (format!("{}/listing?up_to={sequence}", listed.public_key()), bytes)
        });
        let revocations = (0..).map(move |number: u64| {
            let key = SecretKey::from_bytes(
                &[[round; 8], number.to_le_bytes(), [1; 8], [2; 8]].concat().try_into().unwrap(),
            );
            (format!("{}/revocation", key.public_key()), revocation(&key))
        });
        let writers: [Box<dyn Iterator<Item = _> + Send>; 2] =
            [Box::new(listings), Box::new(revocations)];
        for writes in writers {
            let (origin, sender) = (registry.origin.clone(), sender.clone());
            thread::spawn(move || {
                for (route, bytes) in writes {
                    let line = format!("PUT /v1/agents/{route}");
                    let Ok(answer) = request(&origin, &line, &[], &bytes) else { return };
                    sender.send((answer.target() == "200", route, bytes)).unwrap();
                }
            });
        }
        drop(sender);
        store.run(&format!("takedown --subject {} --reason Spam", spam.public_key())).exits(0);
        acknowledged.extend(receiver.iter().take(4));
        drop(registry);
        acknowledged.extend(receiver);
    }
    let registry = store.serve("");
    for what in ["listing", "revocation"] {
        assert!(acknowledged.iter().any(|(_, route, _)| route.contains(what)), "no {what}");
    }
    for (was_stored, route, bytes) in acknowledged {
        assert!(
            was_stored && registry.get(&format!("/v1/agents/{route}")).body == bytes,
            "{route}"
        );
    }
    for spam in (10..16).map(key) {
        assert_eq!(registry.by_digest(&version(&spam, 1)).target(), "410");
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
