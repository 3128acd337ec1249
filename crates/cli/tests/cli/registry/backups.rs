//! `export` only reads, and never passes off part of a store as the whole.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::{fs::MetadataExt, process::CommandExt},
    process::{Command, Stdio},
};

use testkit::documents::{key, version};

use super::{Replica, Store};
use crate::sandbox::{BINARY, Run, Sandbox};

const NOBODY: u32 = 65534;

/// The folder `copy`, with a store of two versions. A registry that is killed leaves its log there too.
fn stored(signal: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("copy")).unwrap();
    let mut registry =
        Replica::start(sandbox.command("serve --listen 127.0.0.1:0 --store copy/r.db"));
    (1..=2).for_each(|number| registry.publish(&key(1), &version(&key(1), number)));
    registry.signal(signal);
    registry.process.wait().unwrap();
    sandbox
}

fn files(sandbox: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    let paths = fs::read_dir(sandbox.path("copy")).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| !path.ends_with("r.db-index"));
    paths.map(|path| (path.display().to_string(), fs::read(&path).unwrap())).collect()
}

fn shell(sandbox: &Sandbox, script: &str) {
    let status =
        Command::new("/bin/sh").args(["-c", script, BINARY]).current_dir(sandbox.path("")).status();
    assert!(status.unwrap().success());
}

#[test]
fn export_leaves_a_store_as_it_was() {
    let sandbox = stored("TERM");
    let before = files(&sandbox);
    assert_eq!(sandbox.ok("export --store copy/r.db").lines().count(), 3);
    assert!(files(&sandbox) == before);
}

#[test]
fn export_reads_a_read_only_copy() {
    for (signal, left_out) in [("TERM", ""), ("KILL", ""), ("KILL", "copy/r.db-shm")] {
        let sandbox = stored(signal);
        // Permissions do not bind root, and another user may be unable to reach the binary.
        shell(
            &sandbox,
            &format!("rm -f {left_out}; ln $0 it || cp $0 it; chmod 755 .; chmod -R a=rX copy"),
        );
        let mut export = Command::new(sandbox.path("it"));
        export.args(["export", "--store", "copy/r.db"]).current_dir(sandbox.path(""));
        if fs::metadata(sandbox.path("")).unwrap().uid() == 0 {
            export.uid(NOBODY).gid(NOBODY);
        }
        export.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let run = Run::of(&mut export, b"");
        shell(&sandbox, "chmod u+w copy");
        run.exits(0).says("Exported 2 records");
    }
}

#[test]
fn export_of_an_empty_or_wrong_database_fails_and_makes_no_store() {
    let store = Store::new();
    for statement in ["", "CREATE TABLE invoices (number BIGINT)"] {
        store.database.execute(statement);
        store.run("export -o all.jsonl").exits(2).says("cannot open the store");
        assert!(!store.sandbox.path("all.jsonl").exists());
    }
    store.database.execute("CREATE TABLE registry_migrations (version BIGINT)");
}

#[test]
fn a_damaged_store_is_exported_but_never_over_a_whole_export() {
    let store = Store::new();
    let (registry, sandbox) = (store.serve(""), &store.sandbox);
    (1..=3).for_each(|number| registry.publish(&key(1), &version(&key(1), number)));
    store.run("export -o all.jsonl").exits(0);
    let whole = sandbox.read("all.jsonl");

    store.database.execute("UPDATE registry_history SET stored_at = '' WHERE event = 2");
    let rest = store.run("export").exits(1).says("event 2 in registry_history").stdout;
    assert_eq!(rest.lines().last(), whole.lines().last());
    store.run("export -o new.jsonl").exits(1);
    store.run("export -o all.jsonl").exits(1).says("all.jsonl.partial");
    let written = ["all.jsonl", "all.jsonl.partial", "new.jsonl"].map(|name| sandbox.read(name));
    assert_eq!(written, [whole, rest.clone(), rest]);
    sandbox.run("import new.jsonl").exits(1).says("line 3");
}

/// A store with these versions of one agent, which nothing serves.
fn store_of(numbers: &[u32]) -> Store {
    let store = Store::new();
    let registry = store.serve("");
    for number in numbers {
        registry.publish(&key(1), &version(&key(1), number));
    }
    store
}

#[test]
fn export_replaces_only_a_file_that_it_continues() {
    let store = store_of(&[1, 2, 3]);
    let whole = store.run("export").exits(0).stdout;
    let start = whole.lines().take(3).collect::<Vec<_>>();
    let path = store.sandbox.path("all.jsonl");
    for earlier in [
        String::new(),
        whole.clone(),
        start.join("\n"),
        format!("\u{feff}{}\r\n\r\n", start.join("\r\n")),
        whole.replace("\":", "\": "),
        whole[..whole.len() - 100].to_owned(),
        format!("{}\n{{\"damaged\":\"event 1 in registry_history\"}}\n", start[0]),
    ] {
        fs::write(&path, &earlier).unwrap();
        store.run("export -o all.jsonl").exits(0);
        assert_eq!(store.sandbox.read("all.jsonl"), whole, "{earlier}");
    }

    for (other, earlier, why) in [
        (store_of(&[]), &*whole, "lacks the versions on its line 2 and after"),
        (store_of(&[1, 2, 3, 4]), &whole, "does not have the version on its line 2"),
        (store_of(&[1]), "My notes.\n", "not an export"),
        (store, &whole.repeat(2), "line 5"),
    ] {
        fs::write(other.sandbox.path("all.jsonl"), earlier).unwrap();
        other.run("export -o all.jsonl").exits(1).says(why).says("--force");
        assert_eq!(other.sandbox.read("all.jsonl"), earlier);
        other.run("export -o all.jsonl --force").exits(0);
        assert_eq!(other.sandbox.read("all.jsonl"), other.run("export").stdout);
    }
}

#[test]
fn a_partial_export_is_not_replaced_by_one_that_has_lost_more() {
    let store = store_of(&[1, 2]);
    store.run("export -o all.jsonl").exits(0);
    let registry = store.serve("");
    (3..=4).for_each(|number| registry.publish(&key(1), &version(&key(1), number)));
    store.database.execute("UPDATE registry_history SET stored_at = '' WHERE event = 1");
    for _again in 0..2 {
        store.run("export -o all.jsonl").exits(1).says("see all.jsonl.partial");
    }
    let only_copy = store.sandbox.read("all.jsonl.partial");
    store.database.execute("UPDATE registry_history SET stored_at = '' WHERE event = 3");
    store.run("export -o all.jsonl").exits(1).says("all.jsonl.partial").says("line 4");
    assert_eq!(store.sandbox.read("all.jsonl.partial"), only_copy);
}
