//! What `build` writes, and what it keeps.

use agent_descriptor_checker::json::Digest;
use serde_json::{Value, json};

use super::{edit, entry, read};
use crate::sandbox::Sandbox;

const BUILD: &str =
    "build clause-reviewer.json --deployment deployment.json --key a.key --out site";
const CATALOG: &str = "site/.well-known/ai-catalog.json";
const ARD: &str = "site/.well-known/ard.json";
const SERVER_CARD: &str = "site/.well-known/mcp-server-card.json";
const DESCRIPTOR: &str = "site/.well-known/agent-descriptor.json";

fn built() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("keygen -o a.key");
    sandbox.ok(BUILD);
    sandbox
}

/// Each identifier, after its domain.
fn names(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let name =
        |entry: &Value| entry["identifier"].as_str().unwrap().splitn(4, ':').last().unwrap().into();
    read(sandbox, file)["entries"].as_array().unwrap().iter().map(name).collect()
}

/// The digests of the entries that lead into the site are those of the files there.
fn assert_digests_hold(sandbox: &Sandbox) {
    for entry in read(sandbox, CATALOG)["entries"].as_array().unwrap() {
        let path = entry["url"].as_str().unwrap().replace("https://clauses.example", "site");
        assert_eq!(
            entry["digest"],
            Digest::of(sandbox.read(&path).as_bytes()).to_string(),
            "{path}"
        );
    }
}

fn add_a_guide(catalog: &mut Value) {
    let guide = entry("guide", "text/html", "https://mail.example/guide");
    catalog["entries"].as_array_mut().unwrap().push(guide);
}

#[test]
fn the_catalog_is_at_both_paths_and_has_the_digests_of_the_files() {
    let sandbox = built();
    assert_eq!(
        names(&sandbox, CATALOG),
        ["descriptor", "a2a", "mcp"].map(|kind| format!("clause-reviewer:{kind}"))
    );
    assert_digests_hold(&sandbox);
    let before = sandbox.read(CATALOG);
    sandbox.ok(BUILD);
    assert_eq!([sandbox.read(CATALOG), sandbox.read(ARD)], [before.clone(), before]);
    sandbox.ok(&format!("{BUILD} --a2a-version 0.3"));
    assert_digests_hold(&sandbox);
    sandbox.ok(&format!("check {CATALOG} {ARD} {SERVER_CARD} --deny-warnings"));
    let headers = sandbox.read("site/_headers");
    assert!(
        headers.contains(
            "/.well-known/ai-catalog.json\n  Content-Type: application/ai-catalog+json\n"
        )
    );
    assert!(headers.contains("card.json\n  Content-Type: application/mcp-server-card+json\n"));
}

#[test]
fn drift_compares_each_digest_with_the_file_that_is_given_or_built() {
    let sandbox = built();
    let drift = format!("drift {DESCRIPTOR} {CATALOG} --deployment deployment.json");
    sandbox.run(&drift).exits(0).never_says("not-compared");
    sandbox.write("a.json", sandbox.read(DESCRIPTOR));
    sandbox.write("c.json", sandbox.read(CATALOG));
    sandbox.run("drift a.json c.json").exits(0).says("was not given");
    for file in ["site/.well-known/agent-card.json", SERVER_CARD] {
        let before = sandbox.read(file);
        sandbox.write(file, format!("{before}\n"));
        sandbox.run(&drift).exits(1).says("drift-digest");
        sandbox.run(&format!("drift a.json c.json {file}")).exits(1).says("drift-digest");
        sandbox.write(file, before);
    }
}

#[test]
fn a_persons_entries_and_members_outlive_a_new_name_and_a_fresh_checkout() {
    let sandbox = built();
    edit(&sandbox, ARD, add_a_guide);
    edit(&sandbox, CATALOG, |catalog| catalog["entries"][1]["metadata"] = json!({"team": "legal"}));
    edit(&sandbox, "deployment.json", |facts| {
        facts["name"] = "Reader".into();
        facts.as_object_mut().unwrap().remove("mcp");
    });
    sandbox
        .run(BUILD)
        .exits(0)
        .says("mcp-server-card.json is published, and this build leaves it out");
    sandbox.ok(&format!("{BUILD}2 --previous site"));
    for file in [CATALOG, ARD, "site2/.well-known/ai-catalog.json"] {
        assert_eq!(names(&sandbox, file), ["reader:descriptor", "reader:a2a", "guide"]);
    }
    assert_eq!(read(&sandbox, CATALOG)["entries"][1]["metadata"]["team"], "legal");
    assert!(!sandbox.path(SERVER_CARD).exists());

    edit(&sandbox, "deployment.json", |facts| {
        facts.as_object_mut().unwrap().remove("descriptor_url");
    });
    sandbox.ok(BUILD);
    assert_eq!(names(&sandbox, CATALOG), ["guide"]);
}

#[test]
fn a_persons_own_file_is_never_replaced_or_removed() {
    for (file, text, says) in [
        (CATALOG, r#"{"services": []}"#, "this is not a catalog"),
        (ARD, r#"{"entries": [,]}"#, "json-syntax"),
        (SERVER_CARD, r#"{"name": "example.mail/mine"}"#, "would be lost"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok("keygen -o a.key");
        sandbox.write(file, text);
        sandbox.run(BUILD).exits(1).says(says).says(file);
        edit(&sandbox, "deployment.json", |facts| {
            facts.as_object_mut().unwrap().remove("descriptor_url");
        });
        sandbox.ok(BUILD);
        assert_eq!(sandbox.read(file), text);
    }
}

/// A project whose agents have these names, and are served at these paths.
fn project(agents: &[(&str, &str)]) -> Sandbox {
    let (sandbox, mut project) = (Sandbox::new(), Vec::new());
    std::fs::create_dir(sandbox.path("keys")).unwrap();
    for (index, (name, path)) in agents.iter().enumerate() {
        let key = sandbox.ok(&format!("keygen -o keys/{index}.key"));
        let facts = sandbox.read("deployment.json").replace("Clause Reviewer", name);
        sandbox.write(
            &format!("d{index}.json"),
            facts.replace("/.well-known", &format!("{path}/.well-known")),
        );
        project.push(format!(
            "[[agent]]\ndescriptor = 'clause-reviewer.json'\ndeployment = 'd{index}.json'\nout = 'site{path}'\nsubject = '{}'\n",
            key.trim()
        ));
    }
    sandbox.write("agent-descriptor.toml", project.concat());
    sandbox
}

#[test]
fn agents_on_one_site_share_one_catalog() {
    for first in ["", "/agents/a"] {
        let sandbox = project(&[("A", first), ("B", "/agents/b")]);
        sandbox.run("build --keys keys").exits(0).says("Listed 2 agents");
        assert_digests_hold(&sandbox);
        edit(&sandbox, CATALOG, add_a_guide);
        sandbox.replace("d1.json", "\"B\"", "\"C\"");
        sandbox.ok("build --keys keys");
        assert_eq!(
            names(&sandbox, CATALOG),
            ["a:descriptor", "a:a2a", "a:mcp", "c:descriptor", "c:a2a", "c:mcp", "guide"]
        );
        assert_eq!(sandbox.read(CATALOG), sandbox.read(ARD));
        let own = "site/agents/b/.well-known/agent-descriptor.json";
        sandbox
            .run(&format!("drift {own} {CATALOG} --deployment d1.json"))
            .exits(0)
            .never_says("not-compared");
    }
}

#[test]
fn an_agent_with_anothers_name_is_left_out_and_said_to_be() {
    let sandbox = project(&[("A", "/b"), ("a", "")]);
    sandbox.run("build --keys keys").exits(0).says("site/b is not in the site's catalog");
    assert_eq!(read(&sandbox, CATALOG)["entries"][0]["displayName"], "a");
    assert_digests_hold(&sandbox);
}

fn revoke(sandbox: &Sandbox, key: &str, out: &str) {
    sandbox.ok(&format!("revoke --key {key} -o revocation.json"));
    sandbox.ok(&format!("revoke revocation.json --out {out}"));
}

fn retire(facts: &mut Value) {
    facts["retires_on"] = "2020-01-01".into();
}

#[test]
fn a_retired_agent_leaves_the_catalog_until_it_is_brought_back() {
    let sandbox = built();
    let facts = sandbox.read("deployment.json");
    edit(&sandbox, CATALOG, add_a_guide);
    edit(&sandbox, "deployment.json", retire);
    sandbox.run(BUILD).exits(0).says("the catalog does not list it");
    assert_eq!([names(&sandbox, CATALOG), names(&sandbox, ARD)], [["guide"], ["guide"]]);
    sandbox.ok(&format!("drift {DESCRIPTOR} {CATALOG} --deployment deployment.json"));
    sandbox.write("deployment.json", facts);
    sandbox.ok(BUILD);
    assert_eq!(names(&sandbox, CATALOG).len(), 4);
}

#[test]
fn a_revoked_agent_leaves_the_catalog_and_a_broken_file_does_not_stop_that() {
    let sandbox = built();
    edit(&sandbox, CATALOG, add_a_guide);
    sandbox.write(ARD, "{");
    revoke(&sandbox, "a.key", "site");
    assert_eq!(names(&sandbox, CATALOG), ["guide"]);
    assert_eq!(sandbox.read(ARD), "{");
}

#[test]
fn a_shared_catalog_stays_true_when_an_agent_leaves() {
    for (first, how) in [("", "revoked"), ("/a", "revoked"), ("/a", "retired"), ("/a", "removed")] {
        let sandbox = project(&[("A", first), ("B", "/b")]);
        sandbox.ok("build --keys keys");
        match how {
            "revoked" => revoke(&sandbox, "keys/1.key", "site/b"),
            "retired" => edit(&sandbox, "d1.json", retire),
            _ => {
                let project = sandbox.read("agent-descriptor.toml");
                sandbox.write("agent-descriptor.toml", project.rsplit_once("[[agent]]").unwrap().0);
            }
        }
        sandbox.replace("d0.json", "\"A\"", "\"C\"");
        sandbox.run("build --keys keys").exits(i32::from(how == "revoked"));
        assert_digests_hold(&sandbox);
        let names = names(&sandbox, CATALOG);
        assert_eq!(names[..3], ["c:descriptor", "c:a2a", "c:mcp"], "{how}");
        assert_eq!(names.len(), if how == "removed" { 6 } else { 3 }, "{how}");
    }
}

#[test]
fn a_further_version_of_a_persons_entry_reaches_both_files() {
    let sandbox = built();
    for version in ["1", "2"] {
        edit(&sandbox, CATALOG, |catalog| {
            add_a_guide(catalog);
            let entries = catalog["entries"].as_array_mut().unwrap();
            entries.last_mut().unwrap()["version"] = version.into();
        });
        sandbox.ok(BUILD);
    }
    assert_eq!(read(&sandbox, CATALOG), read(&sandbox, ARD));
    edit(&sandbox, CATALOG, |catalog| catalog["entries"][4]["version"] = "3".into());
    sandbox.ok(BUILD);
    assert_eq!(names(&sandbox, CATALOG).len(), 5);
}

#[test]
fn an_error_in_a_persons_entry_is_not_published_in_silence() {
    let sandbox = built();
    edit(&sandbox, CATALOG, |catalog| {
        add_a_guide(catalog);
        catalog["entries"][3]["metadata"] = json!({"api_key": "q8Zr1xLm29vTTa0pWc7"});
    });
    sandbox.run(&format!("{BUILD} --deny-warnings")).exits(1).says("credential");
    assert_eq!(names(&sandbox, ARD).len(), 3);
    sandbox.run(BUILD).exits(0).says("the part that was kept").never_says("q8Zr1x");
}
