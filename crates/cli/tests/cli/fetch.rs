//! The client against servers that are not to be trusted.

use std::{
    io::Write,
    sync::atomic::{AtomicUsize, Ordering},
};

use agent_descriptor_checker::{Options, bind, json::Digest, sign, signing::SecretKey};
use serde_json::json;

use crate::{
    mock::{Mock, Reply},
    sandbox::{DRAFT, Sandbox},
};

fn key(byte: u8) -> SecretKey {
    SecretKey::from_bytes(&[byte; 32])
}

fn signed(byte: u8, does: &str) -> Vec<u8> {
    sign(DRAFT.replace("Sorts", does).as_bytes(), &key(byte), None, &Options::new())
        .unwrap()
        .bytes()
        .into()
}

fn serving(bytes: Vec<u8>) -> Mock {
    Mock::start(move |_, _| Reply::text(200, bytes.clone()))
}

#[test]
fn only_what_was_asked_for_is_written() {
    let sandbox = Sandbox::new();
    let unsigned = bind(DRAFT.as_bytes(), &key(1).public_key(), None, &Options::new()).unwrap();
    let tampered =
        String::from_utf8(signed(1, "Sorts")).unwrap().replace("Sorts", "Reads").into_bytes();
    let subject = format!("--subject {}", key(1).public_key());
    for (bytes, flags, refusal) in [
        (signed(1, "Sorts"), subject.clone(), None),
        (signed(2, "Sorts"), subject.clone(), Some("subject-mismatch")),
        (tampered, format!("{subject} --allow-unsigned"), Some("signature-invalid")),
        (unsigned.bytes().into(), subject.clone(), Some("signature-required")),
        (unsigned.bytes().into(), format!("{subject} --allow-unsigned"), None),
        (unsigned.bytes().into(), format!("--digest {}", unsigned.digest()), None),
        (signed(1, "Sorts"), format!("--digest {}", unsigned.digest()), Some("digest-mismatch")),
    ] {
        sandbox.write("out.json", "before");
        let run = sandbox.run(&format!(
            "fetch --registry {} {flags} -o out.json",
            serving(bytes.clone()).origin
        ));
        run.exits(refusal.is_some().into()).says(refusal.unwrap_or_default());
        assert_eq!(
            sandbox.read("out.json").into_bytes(),
            if refusal.is_some() { "before".into() } else { bytes }
        );
    }
}

#[test]
fn copies_that_disagree_are_reported_and_neither_is_written() {
    let (sandbox, operator) = (Sandbox::new(), serving(signed(1, "Sorts")));
    let both = |registry: Mock| {
        sandbox.run(&format!(
            "fetch {} --registry {} --allow-private",
            operator.origin, registry.origin
        ))
    };
    assert_eq!(both(serving(signed(1, "Reads"))).exits(1).says("copies-disagree").stdout, "");
    assert_eq!(both(serving(signed(1, "Sorts"))).exits(0).stdout.into_bytes(), signed(1, "Sorts"));
    assert_eq!(operator.seen()[0].target(), "/.well-known/agent-descriptor.json");
}

#[test]
fn a_registration_manifest_leads_to_its_own_version_only() {
    let (sandbox, operator) = (Sandbox::new(), serving(signed(1, "Sorts")));
    for (does, code) in [("Sorts", 0), ("Reads", 1)] {
        let pointer = json!({"digest": Digest::of(&signed(1, does)).to_hex(), "url": format!("{}/d.json", operator.origin)});
        sandbox.write(
            "registration.json",
            json!({"id": key(1).public_key().to_string(), "descriptor": pointer}).to_string(),
        );
        let served = serving(sandbox.read("registration.json").into());
        for manifest in ["registration.json", &served.origin] {
            sandbox.run(&format!("fetch {manifest} --allow-private")).exits(code);
            let registry = serving(signed(1, does));
            let fetched = sandbox
                .ok(&format!("fetch {manifest} --allow-private --registry {}", registry.origin));
            assert_eq!(fetched.into_bytes(), signed(1, does));
        }
    }
}

#[test]
fn private_addresses_are_not_dialled_without_the_flag() {
    let (sandbox, target) = (Sandbox::new(), serving(signed(1, "Sorts")));
    let secure = target.origin.replace("http://127.0.0.1", "https://localhost");
    for command in ["fetch", "check", "init --from-card", "drift clause-reviewer.json", "audit"] {
        sandbox
            .run(&format!("{command} {}/a.json", target.origin))
            .exits(2)
            .says("--allow-private");
        sandbox.run(&format!("{command} {secure}/a.json")).exits(2).says("loopback or private");
    }
    // A typed registry may be on loopback, but where it redirects is its own choice.
    let location = target.origin.clone();
    let registry = Mock::start(move |_, _| Reply::header(302, "location", &location));
    sandbox
        .run(&format!("fetch --registry {} --subject {}", registry.origin, key(1).public_key()))
        .exits(2)
        .says("--allow-private");
    assert_eq!(target.seen().len(), 0);
    sandbox
        .run(&format!("check {}/a.json --allow-private", target.origin))
        .exits(0)
        .says("signature verified");
}

#[test]
fn headers_never_follow_a_redirect_to_another_origin() {
    let (sandbox, target) = (Sandbox::new(), serving(signed(1, "Sorts")));
    let location = format!("{}/d.json", target.origin);
    let first = Mock::start(move |request, _| {
        Reply::header(307, "location", if request.target() == "/a" { "/b" } else { &location })
    });
    sandbox
        .run(&format!("fetch {}/a --allow-private --header X-Key:open-sesame", first.origin))
        .exits(0)
        .never_says("sesame");
    let has_key = |mock: &Mock| {
        mock.seen().iter().map(|request| request.headers.contains_key("x-key")).collect::<Vec<_>>()
    };
    assert_eq!((has_key(&first), has_key(&target)), (vec![true, true], vec![false]));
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
    let fetch = |path| Sandbox::new().run(&format!("fetch {}/{path} --allow-private", mock.origin));
    fetch("bomb").exits(1).says("json-limit");
    fetch("endless").exits(1).says("json-limit");
    fetch("loop").exits(2).says("redirects");
    fetch("silent --timeout 1").exits(2).says("no answer");
    Sandbox::new()
        .run(&format!("watch --registry {} --timeout 1", mock.origin))
        .exits(2)
        .says("no answer within 1s");
}

#[test]
fn watch_polls_where_there_are_no_events() {
    let asked = AtomicUsize::new(0);
    let registry = Mock::start(move |request, _| match request.target() {
        path if path.starts_with("/v1/events") => Reply::text(404, ""),
        _ => Reply::text(
            200,
            signed(1, if asked.fetch_add(1, Ordering::SeqCst) == 0 { "Sorts" } else { "Reads" }),
        ),
    });
    let line = format!(
        "watch --registry {} --subject {} --interval 1 --count 1",
        registry.origin,
        key(1).public_key()
    );
    assert_eq!(
        Sandbox::new().ok(&line),
        format!("{} {} verified\n", key(1).public_key(), Digest::of(&signed(1, "Reads")))
    );
}
