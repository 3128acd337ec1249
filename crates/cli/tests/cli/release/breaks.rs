use super::{BUILD, CURRENT, DRAFT, MANIFEST, edit, files, json, released, set_version};

#[test]
fn a_build_says_what_diff_says_and_can_be_stopped() {
    let sandbox = released();
    let (build, before) = (format!("{BUILD} --out site"), files(&sandbox, "site"));
    set_version(&sandbox, "1.3.0");
    sandbox.replace(DRAFT, "5000000", "4000000");
    let diff =
        sandbox.run(&format!("diff site/{CURRENT} {DRAFT} --format json")).exits(0).reports();
    let findings = diff[0]["findings"].as_array().unwrap();
    let breaking = findings.iter().find(|finding| finding["rule"] != "successor-is-draft").unwrap();
    let message = breaking["message"].as_str().unwrap();

    for flags in ["--deny-breaking", "--deny-breaking --allow-major", "--deny-warnings"] {
        sandbox.run(&format!("{build} {flags}")).exits(1).says(message);
    }
    sandbox.run(&format!("{BUILD} --out fresh --previous site --deny-breaking")).exits(1);
    assert_eq!(files(&sandbox, "site"), before);
    sandbox
        .run(&format!("{BUILD} --out fresh --previous site"))
        .exits(0)
        .says(message)
        .says("5000000 -> 4000000");

    set_version(&sandbox, "2.0.0");
    sandbox.run(&format!("{build} --deny-breaking")).exits(1);
    sandbox.run(&format!("{build} --deny-breaking --allow-major")).exits(0).says(message);
    sandbox.run(&format!("{build} --deny-breaking")).exits(0).never_says(message);
}

#[test]
fn the_manifests_version_follows_its_content() {
    let sandbox = released();
    let build = format!("{BUILD} --out site");
    let version = || json(&sandbox, &format!("site/{MANIFEST}"))["manifestVersion"].clone();
    let cache = |seconds: u64| {
        edit(&sandbox, "deployment.json", |facts| facts["cache_seconds"] = seconds.into());
    };
    sandbox.ok(&build);
    assert_eq!(version(), "1.0.0");
    cache(10);
    sandbox.ok(&build);
    let changed = sandbox.read(&format!("site/{MANIFEST}"));
    sandbox.ok(&build.replace("2027", "2028"));
    assert_eq!((version(), sandbox.read(&format!("site/{MANIFEST}"))), ("1.0.1".into(), changed));

    edit(&sandbox, "deployment.json", |facts| facts["manifest"]["version"] = "3.0.0".into());
    cache(20);
    sandbox.run(&build).exits(0).never_says("manifest-version-stale");
    cache(30);
    sandbox.run(&build).exits(0).says("manifest-version-stale");
    assert_eq!(version(), "3.0.0");
}

#[test]
fn a_previous_site_that_is_behind_the_folder_hides_no_break() {
    let sandbox = released();
    sandbox.ok(&format!("{BUILD} --out older --handle reviewer"));
    set_version(&sandbox, "1.3.0");
    sandbox.replace(DRAFT, "5000000", "6000000");
    sandbox.ok(&format!("{BUILD} --out site"));
    set_version(&sandbox, "1.4.0");
    sandbox.replace(DRAFT, "6000000", "5000000");
    sandbox
        .run(&format!("{BUILD} --out site --previous older --deny-breaking"))
        .exits(1)
        .says("breaking-change");
}

#[test]
fn a_published_card_or_its_signature_is_never_lost_in_silence() {
    let sandbox = released();
    sandbox.ok(&format!("{BUILD} --out site"));
    let before = files(&sandbox, "site");
    let keyless = format!("build site/{CURRENT} --deployment deployment.json --out site");
    sandbox.run(&keyless).exits(1).says("signature-dropped").says("published card");
    let mut unsigned = json(&sandbox, &format!("site/{CURRENT}"));
    unsigned.as_object_mut().unwrap().remove("signatures");
    sandbox.write("unsigned.json", unsigned.to_string());
    let unsigned = "build unsigned.json --deployment deployment.json --out new --previous site";
    sandbox.run(unsigned).exits(1).says("published Descriptor").says("--allow-unsigned");
    sandbox.ok(&format!("{unsigned} --allow-unsigned"));
    edit(&sandbox, "deployment.json", |facts| drop(facts.as_object_mut().unwrap().remove("a2a")));
    sandbox
        .run(&format!("{BUILD} --out site --deny-warnings"))
        .exits(1)
        .says("published-file-lost");
    assert_eq!(files(&sandbox, "site"), before);
}
