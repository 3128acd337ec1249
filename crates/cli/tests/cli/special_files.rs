//! Pipes, links and streams, where a file or a folder is expected.

use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink},
    process::Command,
};

use crate::sandbox::{BINARY, DRAFT, Sandbox};

/// `$0` is the binary.
fn shell(sandbox: &Sandbox, script: &str) {
    let mut shell = Command::new("/bin/sh");
    let output =
        shell.args(["-ec", script, BINARY]).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{script}: {output:?}");
}

#[test]
fn a_pipe_in_a_folder_is_named_and_never_opened() {
    let sandbox = Sandbox::new();
    sandbox.write("in/z.json", DRAFT);
    shell(&sandbox, "mkfifo in/pipe.json in/other; ln -s other in/link.json");
    sandbox
        .run("check in")
        .exits(2)
        .says("in/pipe.json: it is a pipe")
        .says("in/link.json: it is a pipe")
        .says("in/z.json: ok")
        .never_says("other");
}

#[test]
fn a_linked_folder_is_read_once_or_named() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.json", DRAFT);
    sandbox.write("elsewhere/bad.json", "{");
    for (target, link) in [
        ("../elsewhere", "in/linked"),
        ("../elsewhere", "in/twice"),
        ("../in", "elsewhere/back"),
        ("..", "in/up"),
        ("nowhere", "in/dangling"),
    ] {
        symlink(target, sandbox.path(link)).unwrap();
    }
    let run = sandbox.run("check in --format json").exits(1);
    let paths: Vec<_> = run.reports().iter().map(|report| report["path"].clone()).collect();
    assert_eq!(paths, ["in/a.json", "in/linked/bad.json"]);
    run.says("in/twice is not followed").says("in/linked/back is not").says("in/up is not");
}

#[test]
fn output_to_a_stream_keeps_what_is_around_it() {
    let sandbox = Sandbox::new();
    let expected = format!("before\n{}after\n", sandbox.ok("schema layers"));
    symlink("/dev/stdout", sandbox.path("linked")).unwrap();
    for script in [
        "echo before > log; $0 schema layers -o /dev/stdout >> log; echo after >> log",
        "echo before > log; $0 schema layers -o /dev/stderr 2>> log; echo after >> log",
        "echo before > log; $0 schema layers -o /dev/fd/3 3>> log; echo after >> log",
        "{ echo before; $0 schema layers -o linked; echo after; } > log",
    ] {
        shell(&sandbox, script);
        assert_eq!(sandbox.read("log"), expected, "{script}");
    }
}

#[test]
fn a_replaced_file_keeps_its_owner_and_mode() {
    let sandbox = Sandbox::new();
    sandbox.write("out.json", "old");
    let path = sandbox.path("out.json");
    // Only root can give a file away. For anyone else, the owner to keep is their own.
    if fs::metadata(&path).unwrap().uid() == 0 {
        chown(&path, Some(1234), Some(5678)).unwrap();
    }
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let identity =
        || fs::metadata(&path).map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = identity();
    sandbox.ok("schema layers -o out.json");
    assert_eq!((identity(), sandbox.read("out.json")), (before, sandbox.ok("schema layers")));
}
