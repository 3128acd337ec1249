//! Builds that meet, and builds that are killed. What is asserted holds wherever the timing falls.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    os::unix::process::ExitStatusExt,
    process::Command,
};

use super::{BUILD, CURRENT, DRAFT, MANIFEST, files, released, set_version, versions};
use crate::sandbox::{BINARY, Sandbox};

fn assert_no_drift(sandbox: &Sandbox, site: &str) {
    let known = format!("{site}/.well-known");
    sandbox.ok(&format!(
        "drift {site}/{CURRENT} {site}/{MANIFEST} {known}/agent-card.json {known}/agentdoc.json"
    ));
}

#[test]
fn a_build_waits_for_the_one_before_it_and_not_for_ever() {
    let sandbox = released();
    let before = files(&sandbox, "site");
    set_version(&sandbox, "1.3.0");
    let other_build = File::open(sandbox.path("site")).unwrap();
    other_build.lock().unwrap();
    sandbox.run(&format!("{BUILD} --out site --timeout 1")).exits(2).says("another build");

    let mut waiting =
        sandbox.command(&format!("{BUILD} --out site --timeout 600")).spawn().unwrap();
    let mut lines = BufReader::new(waiting.stderr.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().starts_with("Waiting"));
    assert_eq!(files(&sandbox, "site"), before);
    other_build.unlock().unwrap();
    assert!(waiting.wait().unwrap().success());
    assert_eq!(versions(&sandbox, "site"), ["1.2.0", "1.3.0"]);
}

#[test]
fn builds_at_once_all_count_and_leave_a_site_that_agrees() {
    let sandbox = released();
    let numbers = ["2.0.0", "3.0.0", "4.0.0", "5.0.0"];
    for number in numbers {
        set_version(&sandbox, number);
        sandbox.write(number, sandbox.read(DRAFT));
    }
    for site in ["a", "b", "c", "d", "e"] {
        let build = |number| format!("{} --out {site} --timeout 600", BUILD.replace(DRAFT, number));
        for child in numbers.map(|number| sandbox.command(&build(number)).spawn().unwrap()) {
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success(), "{output:?}");
        }
        assert_no_drift(&sandbox, site);
        let mut listed = versions(&sandbox, site);
        listed.sort();
        assert_eq!(listed, numbers);
    }
}

/// Calls `interrupt` on a copy of `site` for each point, then builds that copy again. Each must end as the
/// site of a build that nothing interrupted, which is in `whole`.
fn assert_repaired<T>(points: impl IntoIterator<Item = T>, interrupt: impl Fn(&Sandbox, T)) {
    let sandbox = released();
    set_version(&sandbox, "1.3.0");
    sandbox.ok(&format!("{BUILD} --out whole --previous site"));
    assert_no_drift(&sandbox, "whole");
    for point in points {
        for (name, bytes) in files(&sandbox, "site") {
            sandbox.write(&format!("killed/{name}"), bytes);
        }
        interrupt(&sandbox, point);
        sandbox.ok(&format!("verify killed/{CURRENT}"));
        sandbox.ok(&format!("{BUILD} --out killed"));
        assert_eq!(files(&sandbox, "killed"), files(&sandbox, "whole"));
        fs::remove_dir_all(sandbox.path("killed")).unwrap();
    }
}

#[test]
fn a_build_killed_in_the_middle_of_a_file_is_repaired() {
    // The system kills a process that writes past this many blocks, and every Descriptor here is longer.
    assert_repaired(0..4, |sandbox, blocks| {
        let script = format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" {BUILD} --out killed");
        let mut shell = Command::new("/bin/sh");
        let output = shell.args(["-c", &script, BINARY]).current_dir(sandbox.path("")).output();
        assert!(output.unwrap().status.signal().is_some());
        assert!(files(sandbox, "killed").keys().any(|name| name.contains("-tmp-")));
    });
}

#[test]
fn a_build_killed_after_any_number_of_changes_is_repaired() {
    assert_repaired(0..16, |sandbox, changes| {
        let mut child = sandbox.command(&format!("{BUILD} --out killed")).spawn().unwrap();
        let (mut seen, mut last) = (0, files(sandbox, "site"));
        while seen < changes && child.try_wait().unwrap().is_none() {
            let now = files(sandbox, "killed");
            seen += usize::from(now != last);
            last = now;
        }
        child.kill().unwrap();
        child.wait().unwrap();
    });
}

#[test]
fn a_build_killed_between_any_two_moves_is_repaired() {
    let order = [
        "v1/descriptors/",
        "v1/versions.json",
        ".well-known/agent-card.json",
        MANIFEST,
        ".well-known/agentdoc.json",
        "agentdoc.html",
        CURRENT,
    ];
    assert_repaired(0..=order.len(), |sandbox, moves| {
        for (index, (name, bytes)) in files(sandbox, "whole").into_iter().enumerate() {
            let mut path = sandbox.path(&format!("killed/{name}"));
            if !order[..moves].iter().any(|moved| name.starts_with(moved)) {
                path.set_file_name(format!(".agent-descriptor-tmp-{index}"));
            }
            fs::write(path, bytes).unwrap();
        }
    });
}
