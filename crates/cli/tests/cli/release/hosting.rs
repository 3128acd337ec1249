//! What a static host gets with the folder, and what it must never get.

use std::fs;

use super::{BUILD, edit, files, released};

#[test]
fn a_seed_anywhere_in_the_folder_stops_the_build() {
    let sandbox = released();
    let (seed, before) = (sandbox.read("agent.key"), files(&sandbox, "site"));
    sandbox.ok("keygen -o other.key");
    let other = sandbox.read("other.key");
    sandbox.run(&format!("{BUILD} --out .")).exits(1).says("key-in-site").says("agent.key");
    for (name, content) in [
        ("site/agent.key", seed.clone().into_bytes()),
        ("site/.hidden/.env", format!("SEED={other}").into_bytes()),
        (
            "site/app.json",
            format!(r#"{{"pad": "{}{}"}}"#, "x".repeat(2 << 20), other.trim()).into(),
        ),
        ("site/wide.txt", seed.encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ] {
        sandbox.write(name, content);
        let run = sandbox.run(&format!("{BUILD} --out site")).exits(1).says(name);
        run.never_says(&seed[2..20]).never_says(&other[2..20]);
        fs::remove_file(sandbox.path(name)).unwrap();
    }
    assert_eq!(files(&sandbox, "site"), before);
}

#[cfg(unix)]
#[test]
fn links_are_followed_as_a_host_would() {
    let sandbox = released();
    let link = |target, name| std::os::unix::fs::symlink(target, sandbox.path(name)).unwrap();
    link(".", "site/again");
    link("nowhere", "site/dangling");
    sandbox.ok(&format!("{BUILD} --out site"));
    link("../agent.key", "site/logo.png");
    sandbox.run(&format!("{BUILD} --out site")).exits(1).says("site/logo.png");
}

#[test]
fn every_json_file_has_its_type_and_is_open_to_any_origin() {
    let sandbox = released();
    assert_eq!(sandbox.read("site/.nojekyll"), "");
    let check = || {
        let headers = sandbox.read("site/_headers");
        let mut paths: Vec<_> = headers.lines().filter_map(|line| line.strip_prefix('/')).collect();
        paths.sort_unstable();
        let mut expected: Vec<_> = files(&sandbox, "site").into_keys().collect();
        expected.retain(|name| name.contains(".json"));
        expected.push("v1/descriptors/*".into());
        expected.sort();
        assert_eq!(paths, expected);
        for line in ["  Content-Type: application/", "  Access-Control-Allow-Origin: *\n"] {
            assert_eq!(headers.matches(line).count(), paths.len());
        }
    };
    check();
    sandbox.replace("site/_headers", "\n", "\r\n");
    edit(&sandbox, "deployment.json", |facts| drop(facts.as_object_mut().unwrap().remove("a2a")));
    sandbox.ok(&format!("{BUILD} --out site"));
    check();
}

#[test]
fn a_persons_own_files_are_kept() {
    let sandbox = released();
    let edited = sandbox.read("site/_headers") + "/*\n  X-Frame-Options: DENY\n";
    for own in [&*edited, "/*\n  X-Frame-Options: DENY\n", ""] {
        sandbox.write("site/_headers", own);
        sandbox.write("site/.nojekyll", own);
        let run = sandbox.run(&format!("{BUILD} --out site")).exits(0);
        assert_eq!(run.stderr.contains("Kept your own _headers"), own != edited);
        assert_eq!([sandbox.read("site/_headers"), sandbox.read("site/.nojekyll")], [own, own]);
    }
    sandbox.write("blog/_config.yml", "title: Blog\n");
    sandbox.run(&format!("{BUILD} --out blog")).exits(0).says("include: [.well-known]");
    assert!(!sandbox.path("blog/.nojekyll").exists());
}

#[test]
fn a_first_build_without_a_handle_says_that_it_is_the_last_chance() {
    let sandbox = released();
    sandbox.run(&format!("{BUILD} --out new")).exits(0).says("--handle");
    sandbox.run(&format!("{BUILD} --out new")).exits(0).never_says("--handle");
    sandbox.run(&format!("{BUILD} --out named --handle a")).exits(0).never_says("--handle");
}
