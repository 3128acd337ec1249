//! Servers that are started as commands.

use std::process::Command;

use serde_json::Value;
use testkit::eventually;

use super::server::{NEW_TICKETS, TICKETS, files};
use crate::sandbox::{Run, Sandbox};

/// It logs to stdout and asks a question of its own, as real servers do.
const SERVER: &str = r#"
echo started >> runs; echo "Listening on stdio"
while read -r line; do
  id=${line#*\"id\":}; id=${id%%,*}
  case $line in
    *'"initialize"'*) echo '{"id":'$id',"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}}';;
    *'"tools/list"'*) echo '{"id":"p","method":"ping"}'; read -r pong; echo '{"id":'$id',"result":'"$(cat tools.json)"'}';;
  esac
done
"#;

/// The start of a server that leaves a child behind, and that neither closing stdin nor `SIGTERM` ends.
const STUBBORN: &str = "trap '' TERM; sleep 600 & echo $! $$ > pids.new; mv pids.new pids\n";

const SYNC: &str = "sync --project p/agent-descriptor.toml";

fn list(sandbox: &Sandbox, tools: &str) {
    sandbox.write("tools.json", serde_json::from_str::<Value>(tools).unwrap().to_string());
}

fn adopted() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("server.sh", SERVER);
    list(&sandbox, TICKETS);
    sandbox.run("init --out p --stdio -- sh server.sh $(a);b").exits(0);
    sandbox
}

fn assert_no_process_is_left(sandbox: &Sandbox) {
    for pid in sandbox.read("pids").split_whitespace() {
        eventually(|| {
            let state =
                Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            matches!(state.trim_ascii().first(), None | Some(b'Z'))
        });
    }
}

#[test]
fn only_sync_and_audit_run_the_command_again_and_they_say_so() {
    let sandbox = adopted();
    let project = sandbox.read("p/agent-descriptor.toml");
    assert!(
        project.ends_with("source = [\"sh\", \"server.sh\", \"$(a);b\"]\nsource_dir = \"..\"\n"),
        "{project}"
    );
    let in_project = |line| Run::of(sandbox.command(line).current_dir(sandbox.path("p")), b"");
    for line in ["check", "keygen -o agent.key", "build --key agent.key"] {
        in_project(line).exits(0);
    }
    assert_eq!(sandbox.read("runs").lines().count(), 1);
    list(&sandbox, NEW_TICKETS);
    for (line, status) in [("audit", 1), ("sync", 0), ("audit", 0)] {
        assert!(in_project(line).exits(status).stderr.starts_with("Running in ..: sh server.sh"));
    }
}

#[test]
fn a_server_that_hangs_floods_or_dies_leaves_the_files_and_no_process() {
    let sandbox = adopted();
    let before = files(&sandbox);
    for (script, flags, said) in [
        ("wait", " --timeout 1", "`--timeout`"),
        ("yes", " --max-bytes 9999", "and no answer"),
        ("cat /dev/zero", "", "`--max-bytes`"),
        ("yes >&2", " --timeout 1", "  | y"),
        ("echo 'no such database' >&2; exit 3", "", "  | no such database"),
    ] {
        sandbox.write("server.sh", format!("{STUBBORN}{script}"));
        sandbox.run(&format!("{SYNC}{flags}")).exits(2).says(said);
        assert_no_process_is_left(&sandbox);
        assert_eq!(files(&sandbox), before);
    }
    sandbox.write("server.sh", format!("{STUBBORN}{SERVER}\nwait"));
    sandbox.ok(SYNC);
    assert_no_process_is_left(&sandbox);
    sandbox.run("init --out q --stdio -- no-such-program").exits(2).says("cannot be started");
    assert!(!sandbox.path("q").exists());
}

#[test]
fn an_interrupted_wait_stops_the_server() {
    for signal in ["-TERM", "-HUP"] {
        let sandbox = Sandbox::new();
        sandbox.write("server.sh", format!("{STUBBORN}wait"));
        let mut init =
            sandbox.command("init --out p --timeout 600 --stdio -- sh server.sh").spawn().unwrap();
        eventually(|| sandbox.path("pids").exists());
        Command::new("kill").arg(signal).arg(init.id().to_string()).status().unwrap();
        assert!(!init.wait().unwrap().success());
        assert_no_process_is_left(&sandbox);
    }
}

#[test]
fn no_secret_goes_to_the_server_the_project_file_or_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("server.sh", format!("env > env\n{SERVER}"));
    list(&sandbox, TICKETS);
    let mut init = sandbox.command("init --out p --stdio -- sh server.sh --password hunter2");
    init.env("AGENT_DESCRIPTOR_SEED", "ours").env("TICKETS_TOKEN", "theirs");
    Run::of(&mut init, b"").exits(0).says("has no `source`").never_says("hunter2");
    assert!(!sandbox.read("p/agent-descriptor.toml").contains("source"));
    assert!(
        sandbox.read("env").contains("theirs")
            && !sandbox.read("env").contains("AGENT_DESCRIPTOR_SEED")
    );
}
