//! A Descriptor is handed over only if it is the one that was asked for.

use std::{ops::ControlFlow, time::Duration};

use agent_descriptor_checker::{Binding, Options, Pins, SignatureState, json::Digest};
use agent_descriptor_client::{Client, Error, Policy, Wanted, Watched};
use serde_json::json;
use testkit::{
    documents::{DRAFT, key, signed},
    mock::Mock,
};

use crate::{client, refusing_rules, registry_at, url};

fn outcome(
    fetched: Result<agent_descriptor_client::Fetched, Error>,
) -> Result<Vec<u8>, Vec<&'static str>> {
    fetched.map(|descriptor| descriptor.bytes().to_vec()).map_err(refusing_rules)
}

#[test]
fn only_what_was_asked_for_is_returned() {
    let unsigned =
        Binding::new(None).bind(DRAFT.as_bytes(), &key(1).public_key(), &Options::new()).unwrap();
    let tampered =
        String::from_utf8(signed(1, "Sorts")).unwrap().replace("Sorts", "Reads").into_bytes();
    let subject = Pins::new(None, Some(key(1).public_key()));
    let digest = Pins::new(Some(unsigned.digest()), None);
    for (bytes, pins, allow_unsigned, refusal) in [
        (signed(1, "Sorts"), subject, false, None),
        (signed(2, "Sorts"), subject, false, Some("subject-mismatch")),
        (tampered, subject, true, Some("signature-invalid")),
        (unsigned.bytes().into(), subject, false, Some("signature-required")),
        (unsigned.bytes().into(), subject, true, None),
        (unsigned.bytes().into(), digest, false, None),
        (signed(1, "Sorts"), digest, false, Some("digest-mismatch")),
    ] {
        let mut wanted = Wanted::default();
        (wanted.pins, wanted.allow_unsigned) = (pins, allow_unsigned);
        let registry = registry_at(&Mock::serving(bytes.clone()).origin);
        let fetched = Client::new(Policy::default()).fetch_stored(&registry, &wanted);
        assert_eq!(outcome(fetched), refusal.map_or(Ok(bytes), |rule| Err(vec![rule])));
    }
}

#[test]
fn the_operators_copy_and_the_registrys_must_agree() {
    let operator = Mock::serving(signed(1, "Sorts"));
    let beside = |does| {
        let registry = registry_at(&Mock::serving(signed(1, does)).origin);
        outcome(client().fetch_confirmed(&url(&operator.origin, ""), &registry, &Wanted::default()))
    };
    assert_eq!(beside("Reads"), Err(vec!["copies-disagree"]));
    assert_eq!(beside("Sorts"), Ok(signed(1, "Sorts")));
    assert_eq!(operator.seen()[0].target(), "/.well-known/agent-descriptor.json");
}

#[test]
fn a_registration_manifest_leads_to_its_own_version_only() {
    let (client, wanted, operator) =
        (client(), Wanted::default(), Mock::serving(signed(1, "Sorts")));
    for (does, from_operator) in
        [("Sorts", Ok(signed(1, "Sorts"))), ("Reads", Err(vec!["digest-mismatch"]))]
    {
        let named = signed(1, does);
        let pointer = json!({"digest": Digest::of(&named).to_hex(), "url": url(&operator.origin, "/d.json").as_str()});
        let manifest =
            json!({"id": key(1).public_key(), "descriptor": pointer}).to_string().into_bytes();
        let served = url(&Mock::serving(manifest.clone()).origin, "");
        assert_eq!(outcome(client.fetch_registered(&manifest, None, &wanted)), from_operator);
        assert_eq!(outcome(client.fetch(&served, &wanted)), from_operator);

        let registry = registry_at(&Mock::serving(named.clone()).origin);
        assert_eq!(
            outcome(client.fetch_registered(&manifest, Some(&registry), &wanted)),
            Ok(named.clone())
        );
        assert_eq!(outcome(client.fetch_confirmed(&served, &registry, &wanted)), Ok(named));
    }
}

#[test]
fn watch_polls_where_there_are_no_events() {
    let registry = Mock::replacing(signed(1, "Sorts"), signed(1, "Reads"));
    let subject = Some(key(1).public_key());
    let watched = Watched::Registry { registry: registry_at(&registry.origin), after: None };
    let mut changes = Vec::new();
    let first_only = |change| {
        changes.push(change);
        ControlFlow::Break(())
    };
    Client::new(Policy::default())
        .watch(watched, &Wanted::of(subject), Duration::from_millis(10), first_only)
        .unwrap();
    let Ok(agent_descriptor_client::Change::Version(change)) = changes.remove(0) else { panic!() };
    assert_eq!((change.subject, change.digest), (subject, Digest::of(&signed(1, "Reads"))));
    assert_eq!(change.descriptor.unwrap().report().signature, Some(SignatureState::Verified));
}
