//! A build in a fresh checkout, with no flag, and the site that its deployment file names.

use std::{fs, net::TcpListener};

use testkit::mock::{Mock, Reply};

use super::{BUILD, CURRENT, DRAFT, edit, files, host, json, set_version, versions};
use crate::sandbox::{Run, Sandbox};

fn with_a_key() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o agent.key");
    sandbox
}

fn name_the_site(sandbox: &Sandbox, origin: &str) {
    edit(sandbox, "deployment.json", |facts| {
        facts["descriptor_url"] = format!("{origin}/{CURRENT}").into();
    });
}

/// `live` has 1.2.0 and 1.3.0 and is served, and the draft is 1.4.0.
fn published() -> (Sandbox, Mock) {
    let sandbox = with_a_key();
    let host = host(sandbox.path("live"));
    name_the_site(&sandbox, &host.origin);
    for next in ["1.3.0", "1.4.0"] {
        sandbox.ok(&format!("{BUILD} --out live --allow-private --handle reviewer"));
        set_version(&sandbox, next);
    }
    (sandbox, host)
}

/// Builds into a `fresh` that was not there before.
fn build(sandbox: &Sandbox, flags: &str) -> Run {
    let _ = fs::remove_dir_all(sandbox.path("fresh"));
    let run = sandbox.run(format!("{BUILD} --out fresh --allow-private {flags}").trim_end());
    assert_eq!(sandbox.path("fresh").exists(), run.code == 0, "{run:?}");
    run
}

/// Serves `live`, but gives `reply` for each path that has `part`, and for each missing file.
fn host_with(sandbox: &Sandbox, part: &'static str, reply: fn() -> Reply) -> Mock {
    let folder = sandbox.path("live");
    let host = Mock::start(move |request, _| match fs::read(folder.join(&request.target()[1..])) {
        Ok(bytes) if !request.target().contains(part) => Reply::text(200, bytes),
        _ => reply(),
    });
    name_the_site(sandbox, &host.origin);
    host
}

fn web_page() -> Reply {
    Reply::text(200, "\u{FEFF}\n<!doctype html><title>Home</title>")
}

#[test]
fn a_fresh_checkout_keeps_the_history_and_is_held_to_it() {
    let (sandbox, host) = published();
    build(&sandbox, "").exits(0).says("Took 2 versions");
    assert_eq!(versions(&sandbox, "fresh"), ["1.2.0", "1.3.0", "1.4.0"]);
    let asked = host.seen().len();
    sandbox.ok(&format!("{BUILD} --out fresh"));
    build(&sandbox, "--no-previous").exits(0);
    assert_eq!((versions(&sandbox, "fresh"), host.seen().len()), (vec!["1.4.0".into()], asked));

    sandbox.ok("keygen -o other.key");
    let other = format!("{BUILD} --out other --allow-private").replace("agent.key", "other.key");
    sandbox.run(&other).exits(1).says("subject-mismatch").says("--no-previous");
    set_version(&sandbox, "1.3.0");
    sandbox.replace(DRAFT, "5000000", "4000000");
    build(&sandbox, "").exits(1).says("version-reused");
}

#[test]
fn a_stale_folder_gains_what_was_published_meanwhile_and_still_builds_offline() {
    let (sandbox, _host) = published();
    set_version(&sandbox, "1.2.0");
    build(&sandbox, "--no-previous --handle reviewer").exits(0);
    let again = format!("{BUILD} --out fresh --allow-private");
    sandbox.run(&again).exits(1).says("rollback");
    set_version(&sandbox, "1.4.0");
    sandbox.ok(&again);
    assert_eq!(versions(&sandbox, "fresh"), ["1.2.0", "1.3.0", "1.4.0"]);

    let _broken = host_with(&sandbox, "/", || Reply::text(500, ""));
    sandbox.run(&again).exits(0).says("could not be read");
}

#[test]
fn an_old_commit_does_not_roll_the_live_site_back() {
    let (sandbox, _host) = published();
    set_version(&sandbox, "1.2.0");
    build(&sandbox, "").exits(1).says("rollback").says("--allow-rollback");
    build(&sandbox, "--allow-rollback").exits(0);
    assert_eq!(versions(&sandbox, "fresh"), ["1.2.0", "1.3.0"]);
}

#[test]
fn a_folder_with_part_of_a_history_is_completed() {
    let (sandbox, _host) = published();
    let first = files(&sandbox, "live").into_keys().find(|name| name.contains("descriptors/"));
    for (folder, name) in [("committed", CURRENT), ("killed", &first.unwrap())] {
        sandbox.write(&format!("{folder}/{name}"), sandbox.read(&format!("live/{name}")));
        sandbox.ok(&format!("{BUILD} --out {folder} --allow-private"));
        assert_eq!(versions(&sandbox, folder), ["1.2.0", "1.3.0", "1.4.0"]);
    }
}

#[test]
fn only_a_404_or_a_web_page_is_a_first_release() {
    let sandbox = with_a_key();
    for reply in [|| Reply::text(404, ""), web_page] {
        let _host = host_with(&sandbox, "/", reply);
        build(&sandbox, "").exits(0).says("first release");
    }
    let _host = host_with(&sandbox, "/", || Reply::text(403, "<Error/>"));
    build(&sandbox, "").exits(2).says("--allow-first-release").says("--no-previous");
    build(&sandbox, "--allow-first-release").exits(0);
    sandbox
        .run(&format!("{BUILD} --out new"))
        .exits(2)
        .says("--allow-private")
        .says("--no-previous");

    let others: [(fn() -> Reply, _); 4] = [
        (|| Reply::text(500, "<html>"), 2),
        (|| Reply::text(401, ""), 2),
        (|| Reply::text(200, ""), 1),
        (|| Reply::text(200, r#"{"error": "no"}"#), 1),
    ];
    for (reply, status) in others {
        let _host = host_with(&sandbox, "/", reply);
        build(&sandbox, "--allow-first-release").exits(status).says("--no-previous");
    }
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    name_the_site(&sandbox, &format!("http://{}", silent.local_addr().unwrap()));
    build(&sandbox, "--timeout 1").exits(2).says("--no-previous");
}

#[test]
fn a_site_that_hides_part_of_its_history_stops_the_build() {
    let (sandbox, _host) = published();
    for part in ["versions.json", "descriptors/"] {
        for reply in [|| Reply::text(404, ""), || Reply::text(403, ""), web_page] {
            let _host = host_with(&sandbox, part, reply);
            build(&sandbox, "--allow-first-release").exits(2).says("--no-previous");
        }
    }
    // Such a host says the same of any file that is simply not there.
    let _host = host_with(&sandbox, "jwks", || Reply::text(403, ""));
    build(&sandbox, "").exits(0).says("Took 2 versions");
}

#[test]
fn a_descriptor_that_was_published_alone_is_followed() {
    let (sandbox, _host) = published();
    let host = host_with(&sandbox, "v1/", web_page);
    build(&sandbox, "").exits(0);
    assert_eq!(versions(&sandbox, "fresh"), ["1.3.0", "1.4.0"]);

    sandbox.write("live/reviewer.json", sandbox.read(&format!("live/{CURRENT}")));
    sandbox.replace("deployment.json", CURRENT, "reviewer.json");
    sandbox.replace("deployment.json", ".well-known/agent-card.json", "card.json");
    build(&sandbox, "").exits(0).says(&format!("{}/reviewer.json", host.origin));
    assert_eq!(json(&sandbox, &format!("fresh/{CURRENT}"))["subject"]["handle"], "reviewer");
}

#[test]
fn only_an_example_domain_is_never_asked() {
    let (sandbox, proxy) = (with_a_key(), Mock::start(|_, _| Reply::text(502, "")));
    for (name, status) in [
        ("a.example", 0),
        ("EXAMPLE.com.", 0),
        ("a.b.example.org:8443", 0),
        ("notexample.com.test", 2),
        ("example.test", 2),
    ] {
        name_the_site(&sandbox, &format!("https://{name}"));
        let before = proxy.seen().len();
        build(&sandbox, &format!("--proxy {}", proxy.origin)).exits(status);
        assert_eq!(proxy.seen().len() == before, status == 0, "{name}");
    }
}
