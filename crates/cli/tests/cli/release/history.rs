use std::fs;

use agent_descriptor_checker::json::Digest;
use testkit::mock::{Mock, Reply};

use super::{BUILD, CURRENT, DRAFT, edit, files, host, json, released, set_version, versions};
use crate::sandbox::{Sandbox, workspace};

/// `site` has 1.2.0 and 1.3.0, and the draft is 1.4.0. Also returns the file of the first.
fn with_history() -> (Sandbox, String) {
    let sandbox = released();
    let first = Digest::of(sandbox.read(&format!("site/{CURRENT}")).as_bytes()).to_hex();
    set_version(&sandbox, "1.3.0");
    sandbox.ok(&format!("{BUILD} --out site"));
    set_version(&sandbox, "1.4.0");
    (sandbox, format!("site/v1/descriptors/{first}"))
}

#[test]
fn a_fresh_checkout_gets_the_same_site_from_a_folder_or_a_host() {
    let (sandbox, _) = with_history();
    let host = host(sandbox.path(""));
    let base = format!("{}/site", host.origin);
    let places = ["site".into(), base.clone(), format!("{base}/"), format!("{base}/{CURRENT}")];
    for (index, place) in places.iter().enumerate() {
        sandbox
            .run(&format!("{BUILD} --out fresh{index} --previous {place} --allow-private"))
            .exits(0)
            .says("Took 2 versions")
            .never_says("could be found");
    }
    sandbox.ok(&format!("{BUILD} --out site --previous site"));
    assert_eq!(versions(&sandbox, "site"), ["1.2.0", "1.3.0", "1.4.0"]);
    for index in 0..places.len() {
        assert_eq!(files(&sandbox, &format!("fresh{index}")), files(&sandbox, "site"));
    }
}

#[test]
fn a_version_that_was_taken_over_still_guards_its_number() {
    let (sandbox, _) = with_history();
    set_version(&sandbox, "1.2.0");
    sandbox.replace(DRAFT, "5000000", "4000000");
    sandbox.run(&format!("{BUILD} --out fresh --previous site")).exits(1).says("version-reused");
    assert!(!sandbox.path("fresh").exists());
}

#[test]
fn a_history_that_does_not_verify_is_refused() {
    let (sandbox, first) = with_history();
    let (build, intact) = (format!("{BUILD} --out fresh --previous site"), sandbox.read(&first));
    sandbox.ok("keygen -o other.key");
    sandbox.run(&build.replace("agent.key", "other.key")).exits(1).says("subject-mismatch");

    sandbox.write(&first, format!("{intact} "));
    sandbox.run(&build).exits(1).says("digest-mismatch");
    fs::remove_file(sandbox.path(&first)).unwrap();
    sandbox.run(&build).exits(2).says("is missing");
    sandbox.write(&first, &intact);

    let plant = |text: &str| {
        let name = format!("site/v1/descriptors/{}", Digest::of(text.as_bytes()).to_hex());
        sandbox.write(&name, text);
        sandbox.path(&name)
    };
    let forged = plant(&intact.replace("1.2.0", "1.1.0"));
    sandbox.run(&build).exits(1).says("signature-invalid");
    fs::remove_file(forged).unwrap();

    let mut unsigned = json(&sandbox, &first);
    unsigned.as_object_mut().unwrap().remove("signatures");
    plant(&unsigned.to_string());
    sandbox.run(&build).exits(1).says("signature-required").says("--allow-unsigned");
    assert!(!sandbox.path("fresh").exists());
    sandbox.ok(&format!("{build} --allow-unsigned"));
}

#[test]
fn only_an_answer_of_nothing_there_can_be_a_first_release() {
    let sandbox = released();
    let empty = host(sandbox.path("nowhere"));
    let broken = Mock::start(|_, _| Reply::text(503, ""));
    let build = |place: &str| format!("{BUILD} --out fresh --allow-private --previous {place}");
    sandbox.run(&format!("{} --allow-first-release", build(&broken.origin))).exits(2).says("503");
    sandbox.run(&build(DRAFT)).exits(2).says("not a built folder");
    for place in ["nowhere", &empty.origin] {
        sandbox
            .run(&build(place))
            .exits(2)
            .says("nothing is published")
            .says("--allow-first-release");
        sandbox
            .run(&format!("{} --allow-first-release", build(place)))
            .exits(0)
            .says("first release");
    }
}

#[test]
fn a_site_without_a_list_gives_what_can_be_found_and_says_so() {
    let sandbox = Sandbox::new();
    let stored = workspace("crates/cli/tests/stored/8104a85");
    for (name, bytes) in files(&sandbox, stored.to_str().unwrap()) {
        sandbox.write(&format!("old/{name}"), bytes);
    }
    let build =
        "build old/next-draft.json --deployment old/deployment.json --key old/throwaway.seed";
    sandbox
        .run(&format!("{build} --out a --previous old/site"))
        .exits(0)
        .says("Took 3 versions")
        .says("all that could be found");
    assert_eq!(versions(&sandbox, "a"), ["1.0.0", "1.1.0", "1.2.0", "1.3.0"]);

    let host = host(sandbox.path("old/site"));
    sandbox
        .run(&format!("{build} --out b --allow-private --previous {}", host.origin))
        .exits(0)
        .says("it may serve older ones");
    assert_eq!(versions(&sandbox, "b"), ["1.2.0", "1.3.0"]);
}

#[test]
fn a_lost_version_stops_the_build_until_it_is_restored() {
    let (sandbox, first) = with_history();
    sandbox.ok(&format!("{BUILD} --out copy --previous site"));
    let intact = sandbox.read(&first);
    sandbox.write(&first, intact.replace('\n', "\r\n"));
    sandbox.run(&format!("{BUILD} --out site")).exits(2).says("does not have that digest");
    sandbox.ok(&format!("{BUILD} --out site --previous copy"));
    assert_eq!(sandbox.read(&first), intact);
}

#[test]
fn an_unreadable_list_is_never_taken_for_an_empty_one() {
    let sandbox = released();
    let build = format!("{BUILD} --out fresh --previous site");
    edit(&sandbox, "site/v1/versions.json", |list| list["versions"][0]["digest"] = "../x".into());
    sandbox.run(&build).exits(2).says("/versions/0 has no valid `digest`");
    for text in ["", "<html>", "[]", r#"{"format": "agent-descriptor-versions-v1"}"#] {
        sandbox.write("site/v1/versions.json", text);
        sandbox.run(&build).exits(2).says("is not a list of versions");
    }
}

#[test]
fn only_a_file_named_by_its_own_digest_is_history() {
    let sandbox = released();
    set_version(&sandbox, "1.3.0");
    let never_published = sandbox.ok(&format!("sign {DRAFT} --key agent.key --handle reviewer"));
    for name in [".tmpAb12Cd", "copy.json", &"0".repeat(64)] {
        sandbox.write(&format!("site/v1/descriptors/{name}"), &never_published);
    }
    sandbox.replace(DRAFT, "5000000", "6000000");
    sandbox.run(&format!("{BUILD} --out site")).exits(0).says("is not part of the history");
    assert_eq!(versions(&sandbox, "site"), ["1.2.0", "1.3.0"]);
}
