//! A key stays out of Git, and its pin stays in the project file.

use std::{fs, process::Command};

use crate::sandbox::{Run, Sandbox};

const PROJECT: &str = "new/agent-descriptor.toml";

fn git(sandbox: &Sandbox, line: &str) -> String {
    let mut git = Command::new("git");
    git.args(line.split(' ')).current_dir(sandbox.path("")).env_clear();
    let output = git.env("PATH", env!("PATH")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// What `git add .` takes, in a repository that may be made only now.
fn added(sandbox: &Sandbox) -> Vec<String> {
    git(sandbox, "init -q");
    git(sandbox, "add .");
    git(sandbox, "ls-files -z").split('\0').map(str::to_owned).collect()
}

fn keygen(sandbox: &Sandbox, name: &str) -> Run {
    Run::of(sandbox.command("keygen -o").arg(name).env("PATH", env!("PATH")), b"")
}

#[test]
fn git_takes_no_key_whatever_it_is_called() {
    let sandbox = Sandbox::new();
    sandbox.ok("init --out new");
    sandbox.write(".gitignore", "*.key\n!wanted.key");
    sandbox.write("new/deep/secret", "no key");
    let names = ["new/agent.key", "new/secret", "wanted.key", "#a", "!b", "[c] {d,e} ", "é"];
    for name in names {
        keygen(&sandbox, name).exits(0);
    }
    sandbox.write("new/copy.key", sandbox.read("new/agent.key"));

    let added = added(&sandbox);
    for name in names.into_iter().chain(["new/copy.key"]) {
        assert!(!added.contains(&name.into()), "{name}");
    }
    for name in ["new/agent.json", "new/.gitignore", "new/deep/secret"] {
        assert!(added.contains(&name.into()), "{name}");
    }
    assert_eq!(sandbox.read("new/.gitignore"), "*.key\n/secret\n");
    assert!(sandbox.read(".gitignore").starts_with("*.key\n!wanted.key\n"));
}

#[test]
fn no_key_is_written_where_git_would_take_it() {
    let sandbox = Sandbox::new();
    sandbox.write("old.key", "committed by mistake");
    added(&sandbox);
    fs::remove_file(sandbox.path("old.key")).unwrap();
    keygen(&sandbox, "old.key").exits(2).says("git rm --cached");
    keygen(&sandbox, "deployment.json").exits(2).says("already exists");
    assert!(!sandbox.path("old.key").exists() && !sandbox.path(".gitignore").exists());
}

#[test]
fn starting_again_keeps_what_the_project_file_pins() {
    let sandbox = Sandbox::new();
    sandbox.ok("init --out new");
    let [key, _] = ["agent", "other"].map(|name| sandbox.ok(&format!("keygen -o {name}.key")));
    let pins = format!("subject = '{}' # Ours.\nhandle = 'reviewer'\n", key.trim());
    let text = format!(
        "[rules]\ndoes-long = 'allow'\n\n{}{pins}\n[[agent]]\ndescriptor = 'second.json'\n",
        sandbox.read(PROJECT)
    );
    sandbox.write(PROJECT, &text);
    sandbox.ok("init --out new --force");
    assert_eq!(sandbox.read(PROJECT), text);
    sandbox.ok("init --out new --force --edition 0.42");
    assert_eq!(sandbox.read(PROJECT), format!("edition = \"0.42\"\n{text}"));
    let sign = format!("sign new/agent.json --project {PROJECT} --key other.key");
    sandbox.run(&sign).exits(1).says("subject-mismatch");

    let another = format!("[[agent]]\ndescriptor = 'second.json'\n{pins}");
    sandbox.write(PROJECT, &another);
    sandbox.ok("init --out new --force");
    let both = sandbox.read(PROJECT);
    assert!(both.starts_with(&another) && both.contains("\"agent.json\""), "{both}");

    sandbox.write("new/agent.json", "mine");
    sandbox.write(PROJECT, format!("{text}tpyo = 1\n"));
    sandbox.run("init --out new --force").exits(2).says("may pin a key").says("tpyo");
    assert_eq!(sandbox.read("new/agent.json"), "mine");
}
