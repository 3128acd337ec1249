//! Where a request may go, what it carries, and what it may cost.

use std::{
    io::Write,
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use agent_descriptor_checker::Pins;
use agent_descriptor_client::{Client, Error, Policy, Wanted, Watched};
use testkit::{
    documents::{key, signed},
    mock::{Mock, Reply},
};

use crate::{client, client_with, refusing_rules, registry_at, url};

#[track_caller]
fn objection(error: &Error) -> &'static str {
    let Error::NotPermitted { reason, .. } = error else {
        panic!("not the policy's refusal: {error}")
    };
    reason
}

#[track_caller]
fn why_unreachable(error: Error) -> String {
    let Error::Unreachable { reason, .. } = error else { panic!("not unreachable: {error}") };
    reason
}

#[test]
fn private_addresses_are_not_dialled_by_default() {
    let (strict, target) = (Client::new(Policy::default()), Mock::serving(signed(1, "Sorts")));
    let secure = target.origin.replace("http://127.0.0.1", "https://localhost");
    assert!(objection(&strict.get(&url(&target.origin, "")).unwrap_err()).contains("plain HTTP"));
    assert!(objection(&strict.get(&url(&secure, "")).unwrap_err()).contains("loopback or private"));

    // A typed registry may be on loopback, but where it redirects is its own choice.
    let location = target.origin.clone();
    let registry = Mock::start(move |_, _| Reply::header(302, "location", &location));
    let mut wanted = Wanted::default();
    wanted.pins = Pins::new(None, Some(key(1).public_key()));
    let redirected = strict.fetch_stored(&registry_at(&registry.origin), &wanted);
    assert!(matches!(redirected, Err(Error::NotPermitted { .. })), "{redirected:?}");
    assert_eq!((registry.seen().len(), target.seen().len()), (1, 0));

    assert_eq!(client().get(&url(&target.origin, "")).unwrap(), signed(1, "Sorts"));
}

#[test]
fn headers_never_follow_a_redirect_to_another_origin() {
    let target = Mock::serving(signed(1, "Sorts"));
    let location = format!("{}/d.json", target.origin);
    let first = Mock::start(move |request, _| {
        Reply::header(307, "location", if request.target() == "/a" { "/b" } else { &location })
    });
    let client = client_with(|policy| policy.headers.push(("X-Key".into(), "open-sesame".into())));
    let fetched = client.fetch(&url(&first.origin, "/a"), &Wanted::default()).unwrap();
    assert!(!format!("{client:?} {fetched:?}").contains("sesame"));
    let has_key = |mock: &Mock| {
        mock.seen().iter().map(|request| request.headers.contains_key("x-key")).collect::<Vec<_>>()
    };
    assert_eq!((has_key(&first), has_key(&target)), (vec![true; 3], vec![false; 2]));
}

#[test]
fn a_server_cannot_take_our_time_or_memory() {
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![b' '; 4 << 20]).unwrap();
    let bomb = bomb.finish().unwrap();
    let mock = Mock::start(move |request, _| match request.target() {
        "/bomb" => Reply::With(200, "content-encoding: gzip\r\n".into(), bomb.clone()),
        "/endless" => Reply::Endless("application/json", " "),
        "/loop" => Reply::header(302, "location", "/loop"),
        _ => Reply::Silence,
    });

    let fail = |client: &Client, path| {
        client.fetch(&url(&mock.origin, path), &Wanted::default()).unwrap_err()
    };
    assert_eq!(refusing_rules(fail(&client(), "/bomb")), ["json-limit"]);
    assert_eq!(refusing_rules(fail(&client(), "/endless")), ["json-limit"]);
    assert!(why_unreachable(fail(&client(), "/loop")).contains("redirects"));

    let impatient = client_with(|policy| policy.timeout = Duration::from_secs(1));
    assert!(why_unreachable(fail(&impatient, "/silent")).contains("no answer"));
    let watched = Watched::Registry { registry: registry_at(&mock.origin), after: None };
    let watch = impatient
        .watch(watched, &Wanted::default(), Duration::from_secs(1), |_| ControlFlow::Break(()));
    assert!(why_unreachable(watch.unwrap_err()).contains("no answer within 1s"));
}

#[test]
fn a_busy_server_is_asked_again_while_the_timeout_leaves_room() {
    for (status, retry_after, requests) in [
        (429, Some("1"), 3),
        (503, Some("Sun, 06 Nov 1994 08:49:37 GMT"), 3),
        (503, None, 3),
        (429, Some("soon"), 3),
        (429, Some("3600"), 1),
        (503, Some("Fri, 01 Jan 2100 00:00:00 GMT"), 1),
        (500, Some("1"), 1),
    ] {
        let asked = AtomicUsize::new(0);
        let mock =
            Mock::start(move |_, _| match (asked.fetch_add(1, Ordering::SeqCst), retry_after) {
                (2.., _) => Reply::text(200, signed(1, "Sorts")),
                (_, Some(wait)) => Reply::header(status, "retry-after", wait),
                (_, None) => Reply::text(status, ""),
            });
        let patient = client_with(|policy| policy.timeout = Duration::from_mins(1));
        let fetched = patient.get(&url(&mock.origin, ""));
        assert_eq!(
            (fetched.is_ok(), mock.seen().len()),
            (requests == 3, requests),
            "{retry_after:?}"
        );
    }
}
