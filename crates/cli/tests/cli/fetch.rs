//! The flags, files and exit statuses of the commands that fetch. The rest is tested in `client`.

use agent_descriptor_checker::{Binding, Options, json::Digest};
use serde_json::json;
use testkit::{
    agent::card,
    documents::{DRAFT, key, signed},
    mock::{Mock, Reply},
    proxy::Tunnel,
};

use crate::sandbox::Sandbox;

#[test]
fn only_what_was_asked_for_is_written() {
    let sandbox = Sandbox::new();
    let unsigned =
        Binding::new(None).bind(DRAFT.as_bytes(), &key(1).public_key(), &Options::new()).unwrap();
    let subject = format!("--subject {}", key(1).public_key());
    for (bytes, flags, refusal) in [
        (signed(2, "Sorts"), subject.clone(), Some("subject-mismatch")),
        (unsigned.bytes().into(), subject.clone(), Some("signature-required")),
        (unsigned.bytes().into(), format!("{subject} --allow-unsigned"), None),
        (unsigned.bytes().into(), format!("--digest {}", unsigned.digest()), None),
        (signed(1, "Sorts"), format!("--digest {}", unsigned.digest()), Some("digest-mismatch")),
    ] {
        sandbox.write("out.json", "before");
        let run = sandbox.run(&format!(
            "fetch --registry {} {flags} -o out.json",
            Mock::serving(bytes.clone()).origin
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
    let (sandbox, operator) = (Sandbox::new(), Mock::serving(signed(1, "Sorts")));
    let both = |registry: Mock| {
        sandbox.run(&format!(
            "fetch {} --registry {} --allow-private",
            operator.origin, registry.origin
        ))
    };
    assert_eq!(both(Mock::serving(signed(1, "Reads"))).exits(1).says("copies-disagree").stdout, "");
    assert_eq!(
        both(Mock::serving(signed(1, "Sorts"))).exits(0).stdout.into_bytes(),
        signed(1, "Sorts")
    );
}

#[test]
fn a_file_is_read_as_a_registration_manifest() {
    let (sandbox, operator) = (Sandbox::new(), Mock::serving(signed(1, "Reads")));
    let named = signed(1, "Sorts");
    let pointer = json!({"digest": Digest::of(&named).to_hex(), "url": operator.origin});
    sandbox.write(
        "registration.json",
        json!({"id": key(1).public_key(), "descriptor": pointer}).to_string(),
    );
    let fetch = "fetch registration.json --allow-private";
    sandbox.run(fetch).exits(1).says("digest-mismatch");
    let registry = Mock::serving(named.clone());
    assert_eq!(sandbox.ok(&format!("{fetch} --registry {}", registry.origin)).into_bytes(), named);
}

#[test]
fn private_addresses_are_not_dialled_without_the_flag() {
    let (sandbox, target) = (Sandbox::new(), Mock::serving(signed(1, "Sorts")));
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
fn a_header_is_sent_and_never_printed() {
    let target = Mock::serving(signed(1, "Sorts"));
    Sandbox::new()
        .run(&format!("fetch {} --allow-private --header X-Key:open-sesame", target.origin))
        .exits(0)
        .never_says("sesame");
    assert_eq!(target.seen()[0].headers["x-key"], "open-sesame");
}

#[test]
fn every_command_finds_a_card_under_a_base_url_and_warns_of_the_old_path() {
    let host = Mock::start(|request, _| match request.target() {
        "/new/.well-known/agent-card.json" | "/old/.well-known/agent.json" => {
            let mut card = card("https://mail.example", "GRPC", "1.0");
            card["description"] = json!("Sorts the post.");
            Reply::json(200, &card)
        }
        _ => Reply::text(404, ""),
    });
    let sandbox = Sandbox::new();
    for (command, result) in
        [("check --as card", ": ok"), ("init --from-card", "Sorts the post."), ("audit", ": ok")]
    {
        let run = |rest| sandbox.run(&format!("{command} {}{rest} --allow-private", host.origin));
        run("/new").exits(0).says(result).never_says("card-old-path");
        run("/old/").exits(0).says(result).says("card-old-path");
        run("/old --deny-warnings").exits(1).says("card-old-path");
        run("/none").exits(2).says("/none/.well-known/agent-card.json");
    }
}

#[test]
fn a_proxy_is_used_and_its_password_is_never_printed() {
    let (sandbox, target) = (Sandbox::new(), Mock::serving(signed(1, "Sorts")));
    let (tunnel, refusing) = (Tunnel::to(&target), Mock::start(|_, _| Reply::text(407, "")));
    let fetch = |proxy: &str| {
        let line = format!("fetch {} --allow-private --proxy {proxy}", target.origin);
        sandbox.run(&line).never_says("sesame").never_says("04711")
    };
    let with_password =
        |origin: &str, password: &str| origin.replace("//", &format!("//ali:{password}@"));
    fetch(&with_password(&tunnel.origin, "sesame")).exits(0).says("Sorts mail.");
    assert_eq!(tunnel.seen().len(), 3, "the Descriptor, the revocation and the listing");
    fetch(&with_password(&refusing.origin, "sesame")).exits(2).says("407");
    for malformed in [
        with_password(&tunnel.origin, "04711/sesame"),
        with_password(&tunnel.origin, "04711#sesame"),
        with_password(&tunnel.origin, "sesame").replace("http:", "socks5:"),
        with_password(&tunnel.origin, "sesame").replace("http://", ""),
    ] {
        fetch(&malformed).exits(2).says("cannot use `--proxy`");
    }
    assert_eq!(target.seen().len(), 3);
}

#[test]
fn too_much_is_a_refusal_and_no_answer_is_a_failure_to_run() {
    let endless = Mock::start(|_, _| Reply::Endless("application/json", " "));
    let (sandbox, silent) = (Sandbox::new(), Mock::start(|_, _| Reply::Silence));
    sandbox.run(&format!("fetch {} --allow-private", endless.origin)).exits(1).says("json-limit");
    for command in ["fetch --allow-private", "watch --registry"] {
        sandbox
            .run(&format!("{command} {} --timeout 1", silent.origin))
            .exits(2)
            .says("no answer within 1s");
    }
}

#[test]
fn watch_prints_a_line_for_each_replacement() {
    let (registry, subject) =
        (Mock::replacing(signed(1, "Sorts"), signed(1, "Reads")), key(1).public_key());
    let line =
        format!("watch --registry {} --subject {subject} --interval 1 --count 1", registry.origin);
    assert_eq!(
        Sandbox::new().ok(&line),
        format!("{subject} {} verified\n", Digest::of(&signed(1, "Reads")))
    );
}
