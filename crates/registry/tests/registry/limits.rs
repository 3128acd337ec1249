//! Each limit refuses, and names itself.

use std::{io::Read, net::TcpStream, time::Duration};

use agent_descriptor_registry::Config;
use testkit::{
    database::Database,
    documents::{key, version},
    endpoint::exceeded,
    http::request,
    replica::Replica,
};

#[test]
fn a_write_past_a_limit_is_not_stored() {
    let (database, stranger, key) = (Database::empty(), key(2).public_key(), key(1));
    let (unlimited, first) = (Replica::start(&database), version(&key, 1));
    unlimited.publish(&key, &first);
    let refusal = |configure: &dyn Fn(&mut Config)| {
        exceeded(&Replica::configured(&database, configure).put(&key, &version(&key, 2), 2))
    };
    let just_short = 2 * first.len() as u64 - 1;
    assert_eq!(refusal(&|config| config.limits.max_bytes = 100), "413 max-bytes");
    assert_eq!(refusal(&|config| config.limits.max_versions = 1), "429 max-versions");
    assert_eq!(
        refusal(&|config| config.limits.max_store_bytes = just_short),
        "413 max-store-bytes"
    );
    assert_eq!(
        refusal(&|config| config.limits.max_subject_bytes = just_short),
        "413 max-subject-bytes"
    );
    assert_eq!(
        refusal(&|config| config.allowed_subjects = Some([stranger].into())),
        "403 allowed-subjects"
    );
    assert_eq!(
        refusal(&|config| (config.limits.rate, config.limits.limit_loopback) = (0, true)),
        "429 rate"
    );
    assert_eq!(unlimited.length(&key), 1);
}

#[test]
fn a_rollback_costs_nothing_and_a_full_subject_stops_no_other() {
    let (database, other, key) = (Database::empty(), key(2), key(1));
    let size = version(&key, 1).len() as u64;
    let registry = Replica::configured(&database, |config| {
        (config.limits.max_subject_bytes, config.limits.max_store_bytes) = (2 * size, 3 * size);
    });
    for number in [1, 2, 1, 2] {
        registry.publish(&key, &version(&key, number));
    }
    assert_eq!(exceeded(&registry.put(&key, &version(&key, 3), 5)), "413 max-subject-bytes");
    assert_eq!(registry.by_digest(&version(&key, 3)).target(), "404");
    registry.publish(&other, &version(&other, 1));
    assert_eq!(registry.metric("store_bytes"), 3 * size);

    let lowered = Replica::configured(&database, |config| config.limits.max_store_bytes = 1);
    lowered.publish(&key, &version(&key, 1));
}

#[test]
fn event_streams_are_counted() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| config.limits.max_subscribers = 1);
    let _held = registry.subscribe(&[]);
    assert_eq!(exceeded(&registry.get("/v1/events")), "429 max-subscribers");
}

#[test]
fn one_client_gets_only_its_share_of_the_event_streams() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| {
        (config.limits.max_subscribers, config.client_header) = (8, Some("x-client".into()));
    });
    let _held =
        [1, 2].map(|host| registry.subscribe(&[("x-client", &format!("2001:db8::{host}"))]));
    let refused = registry.get_with("/v1/events", "x-client", "2001:db8::3");
    assert_eq!(exceeded(&refused), "429 max-subscribers");
    registry.subscribe(&[("x-client", "192.0.2.7")]);
}

#[test]
fn behind_a_proxy_the_rate_goes_by_the_last_address_in_its_header() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| {
        config.limits.rate = 0;
        config.client_header = Some("x-forwarded-for".into());
    });
    assert_eq!(registry.get("/healthz").target(), "200");
    for header in
        ["127.0.0.1, 192.0.2.7", "192.0.2.7:80", "[2001:db8::1]", "for=192.0.2.7", "é", ""]
    {
        assert_eq!(exceeded(&registry.get_with("/healthz", "x-forwarded-for", header)), "429 rate");
    }
    assert_eq!(
        registry.get_with("/healthz", "x-forwarded-for", r#"for="[::1]:80""#).target(),
        "200"
    );
}

#[test]
fn a_client_that_stalls_is_cut_off() {
    let database = Database::empty();
    let registry = Replica::configured(&database, |config| {
        config.limits.header_timeout = Duration::from_secs(1);
        config.limits.request_timeout = Duration::from_secs(1);
    });
    let write = format!("PUT /v1/agents/{}/descriptor", key(1).public_key());
    let never_sent = request(&registry.origin, &write, &[("transfer-encoding", "chunked")], b"");
    assert_eq!(exceeded(&never_sent.unwrap()), "408 request-timeout");
    let mut silent = TcpStream::connect(registry.origin.trim_start_matches("http://")).unwrap();
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}
