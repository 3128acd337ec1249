//! Where SARIF and GitHub's annotations say that a finding is.

use serde_json::Value;
use testkit::mock::Mock;

use crate::sandbox::{DRAFT, Run, Sandbox};

fn faulty() -> String {
    format!("{},\"interaction\":\"servise\"}}", DRAFT.trim_end_matches('}'))
}

/// The first SARIF result and the annotations of `check` in `folder`.
fn check(sandbox: &Sandbox, folder: &str, what: &str) -> (Value, String) {
    let [sarif, github] = ["sarif", "github"].map(|format| {
        let mut command = sandbox.command(&format!("check {what} --format {format}"));
        let stdin = if what == "-" { faulty() } else { String::new() };
        Run::of(command.current_dir(sandbox.path(folder)), stdin.as_bytes()).stdout
    });
    (serde_json::from_str::<Value>(&sarif).unwrap()["runs"][0]["results"][0].take(), github)
}

#[test]
fn a_path_starts_at_the_repositorys_root_wherever_check_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("repo/.git", "gitdir: elsewhere");
    sandbox.write("repo/agents/a/agent.json", faulty());
    sandbox.write("repo/docs/README", "");
    sandbox.write("repo/agents/agent-descriptor.toml", "[[agent]]\ndescriptor = 'a/agent.json'");
    let expected = check(&sandbox, "repo", "agents/a/agent.json");
    let location = &expected.0["locations"][0]["physicalLocation"]["artifactLocation"];
    assert_eq!(location["uri"], "agents/a/agent.json");
    assert!(expected.1.contains(" file=agents/a/agent.json,"));

    let absolute = sandbox.path("repo/agents/a/agent.json");
    for (folder, what) in [
        ("repo/agents/a", "./agent.json"),
        ("repo/agents/a", "--deny-warnings"),
        ("repo/docs", "../agents/a"),
        ("repo", absolute.to_str().unwrap()),
        ("", "repo/agents/a/agent.json"),
    ] {
        assert_eq!(check(&sandbox, folder, what), expected, "{what} in {folder}");
    }
}

#[test]
fn a_url_or_stdin_is_no_file() {
    let (sandbox, host) = (Sandbox::new(), Mock::serving(faulty().into()));
    let url = format!("{}/agent.json", host.origin);
    for (what, name) in [(&*format!("{url} --allow-private"), &*url), ("-", "-")] {
        let (result, annotations) = check(&sandbox, "", what);
        assert!(!result.to_string().contains("artifactLocation"), "{result}");
        assert!(result["message"]["text"].as_str().unwrap().starts_with(&format!("{name}:1:")));
        assert!(annotations.contains(&format!("::{name}:1:")) && !annotations.contains("file="));
    }
}
