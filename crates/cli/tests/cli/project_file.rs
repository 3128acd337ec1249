//! The project file, levels, waivers, and `check` with no path.

use std::fs;

use crate::sandbox::{DRAFT, Run, Sandbox, workspace};

const FILE: &str = "agent-descriptor.toml";
const WAIVER: &str = "[[waiver]]\nrule = 'host-name'\nfile = 'a/agent.json'\nreason = 'Public.'\n";

fn draft_with(members: &str) -> String {
    DRAFT.replace('}', &format!(",{members}}}"))
}

/// A project whose `a/agent.json` has one warning, of `host-name` at `/refusals`.
fn project(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a/agent.json", draft_with(r#""refusals":"Reads nothing but api.example.com.""#));
    sandbox.write(FILE, text);
    sandbox
}

fn run_in(sandbox: &Sandbox, folder: &str, line: &str) -> Run {
    Run::of(sandbox.command(line).current_dir(sandbox.path(folder)), b"")
}

fn paths(run: &Run) -> Vec<String> {
    run.reports().iter().map(|report| report["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_broken_project_file_is_named_with_its_line() {
    for (text, said) in [
        ("\nedition = ", ":2:11: this is not TOML"),
        ("edition = 0.42", ":1:11: `edition` must be text"),
        ("edition = '0.43'", "use one of `0.26`, `0.42`, `latest`"),
        ("[[agents]]", "did you mean `agent`?"),
        ("[agent]", "start each agent with `[[agent]]`"),
        ("\n[[agent]]\nout = 'x'", ":2:1: `[[agent]]` needs `descriptor`"),
        (
            "[[agent]]\ndescripter = 'x'",
            ":2:1: `[[agent]]` has no key \"descripter\"; did you mean `descriptor`?",
        ),
        ("[[agent]]\ndescriptor = 'x'\nsubject = 'U1'", ":3:11: `subject` is not a public key"),
        (
            "agent = [{descriptor = 'a', out = 's'}, {descriptor = 'b', out = './s/'}]",
            "the same `out`",
        ),
        (
            "[rules]\nhost-nmae = 'allow'",
            ":2:1: there is no rule `host-nmae`; did you mean `host-name`?",
        ),
        ("[rules]\nhost-name = 'alow'", "did you mean `allow`?"),
        ("[rules]\ncredential = 'warn'", ":2:1: `credential` decides conformance"),
        ("[[waiver]]\nrule = 'host-name'", "needs `reason`"),
        ("[[waiver]]\nrule = 'host-name'\nreason = ' '", ":3:10: `reason` is blank"),
    ] {
        project(text).run("check a/agent.json").exits(2).says(FILE).says(said);
    }
}

#[test]
fn a_seed_in_the_project_file_is_not_repeated() {
    let seed = testkit::documents::key(1).to_seed();
    for key in ["subject", "acts_for", seed.as_str()] {
        let text = format!("[[agent]]\ndescriptor = 'x'\n{key} = '{}'", seed.as_str());
        project(&text).run("check").exits(2).never_says(seed.as_str());
    }
}

#[test]
fn a_consumers_command_never_reads_the_project_file() {
    let sandbox = project("broken");
    sandbox.write("signed.json", testkit::documents::signed(1, "Sorts"));
    sandbox.ok("verify signed.json");
    for line in ["config clause-reviewer.json", "verify signed.json", "explain", "init"] {
        sandbox
            .run(&format!("{line} --project agent-descriptor.toml"))
            .exits(2)
            .says("reads no project file");
    }
    sandbox.ok("schema project");
    sandbox.ok("check signed.json --no-project");
    sandbox.run("check signed.json --project missing.toml").exits(2).says("missing.toml");
}

#[test]
fn levels_set_the_exit_status_and_a_flag_wins() {
    let sandbox = project("[rules]\nhost-name = 'deny'");
    sandbox.run("check a/agent.json").exits(1).says("error[host-name]");
    run_in(&sandbox, "a", "check agent.json").exits(1);
    sandbox.run("check a/agent.json --warn host-name").exits(0).says("warning[host-name]");
    sandbox.run("check a/agent.json --warn host-name --deny-warnings").exits(1);
    sandbox
        .run("check a/agent.json --allow host-name --deny-warnings")
        .exits(0)
        .never_says("host-name");
    sandbox
        .run("check a/agent.json --allow host-name --deny host-name")
        .exits(2)
        .says("two levels");
    sandbox.run("check a/agent.json --allow host-nmae").exits(2).says("did you mean `host-name`?");

    sandbox.write("b.json", draft_with(r#""x_colour":"red""#));
    sandbox.run("check b.json").exits(0).never_says("member-unknown");
    sandbox.run("check b.json --deny member-unknown").exits(1).says("error[member-unknown]");
}

#[test]
fn nothing_lowers_what_decides_under_the_edition_in_force() {
    let sandbox = project("edition = '0.42'");
    sandbox.run("check a/agent.json --allow address").exits(2).says("decides conformance");
    sandbox.run("check a/agent.json --allow member-invalid").exits(2).says("from edition 0.42");
    sandbox.ok("check a/agent.json --allow member-invalid --edition 0.26");

    sandbox
        .write("a/agent.json", draft_with(r#""refusals":"Calls https://mail.example/a2a first.""#));
    sandbox.write(FILE, WAIVER.replace("host-name", "address"));
    sandbox
        .run("check a/agent.json")
        .exits(1)
        .says("the waiver on line 2")
        .never_says("waiver-unused");
}

#[test]
fn a_waiver_holds_in_its_place_and_is_reported_when_it_could_match_and_does_not() {
    let sandbox = project(&format!("{WAIVER}pointer = '/refusals'"));
    sandbox.write("b.json", sandbox.read("a/agent.json"));
    sandbox.ok("check ./a/../a/agent.json --deny-warnings");
    run_in(&sandbox, "a", "check agent.json --deny-warnings").exits(0);
    sandbox.run("check b.json").says("host-name").never_says("waiver-unused");

    sandbox.replace(FILE, "/refusals", "/refusal");
    sandbox
        .run("check a/agent.json")
        .exits(0)
        .says("[host-name]")
        .says("toml:2:8: warning[waiver-unused]");
    let sarif = sandbox.ok("check a/agent.json --format sarif");
    let sarif: serde_json::Value = serde_json::from_str(&sarif).unwrap();
    assert_eq!(sarif["runs"][0]["results"][1]["ruleId"], "waiver-unused");

    sandbox.replace(FILE, "host-name", "breaking-change");
    sandbox.run("check a/agent.json").never_says("waiver-unused");
    sandbox.run("diff a/agent.json a/agent.json --deny-warnings").exits(1).says("waiver-unused");

    fs::remove_file(sandbox.path("a/agent.json")).unwrap();
    sandbox.run("check clause-reviewer.json --deny-warnings").exits(1).says("no such file");
}

#[test]
fn a_fix_leaves_what_is_allowed() {
    let sandbox = Sandbox::new();
    let text = draft_with(r#""hosted_in":"de""#);
    sandbox.write("a.json", &text);
    let rule =
        sandbox.run("check a.json --format json").reports()[0]["findings"][0]["rule"].clone();
    sandbox.ok(&format!("check a.json --fix --unsafe-fixes --allow {}", rule.as_str().unwrap()));
    assert_eq!(sandbox.read("a.json"), text);
}

#[test]
fn sign_and_build_go_by_the_projects_levels_and_waivers() {
    let sandbox = project("[rules]\nhost-name = 'deny'\n");
    sandbox.replace(
        "clause-reviewer.json",
        "\"refusals\": \"",
        "\"refusals\": \"Reads api.example.com alone. ",
    );
    sandbox.ok("keygen -o key");
    let lines = [
        "sign clause-reviewer.json --key key -o signed.json",
        "build clause-reviewer.json --key key --deployment deployment.json --out site",
    ];
    for line in lines {
        sandbox.run(line).exits(1).says("error[host-name]");
    }
    assert!(!sandbox.path("signed.json").exists());
    sandbox
        .write(FILE, sandbox.read(FILE) + &WAIVER.replace("a/agent.json", "clause-reviewer.json"));
    for line in lines {
        sandbox.run(line).exits(0).never_says("host-name");
    }
}

#[test]
fn with_no_path_the_projects_files_are_checked_once_each() {
    let agent =
        |file| format!("[[agent]]\ndescriptor = '{file}'\ndeployment = 'deployment.json'\n");
    let sandbox = project(&(agent("a/agent.json") + &agent("clause-reviewer.json")));
    let run = run_in(&sandbox, "a", "check --format json").exits(0);
    assert_eq!(paths(&run), ["../a/agent.json", "../deployment.json", "../clause-reviewer.json"]);

    sandbox.replace("deployment.json", "descriptor_url", "descriptorUrl");
    sandbox
        .run("check")
        .exits(1)
        .says("file-invalid")
        .says("Checked 3 documents: 1 error, 1 warning");
    sandbox.run("check --as deployment").exits(1).says("Checked 1 document");
    sandbox.run("check --as deployment deployment.json").exits(1).says("descriptor_url");
    sandbox.run("check --as card").exits(2);
    fs::remove_file(sandbox.path("a/agent.json")).unwrap();
    sandbox.run("check").exits(2).says("1 more could not be checked");
}

#[test]
fn with_no_project_descriptors_are_found_by_name_or_format() {
    let sandbox = Sandbox::new();
    sandbox.write("r/package.json", r#"{"name": "agent-descriptor-v1"}"#);
    sandbox.write("r/tsconfig.json", "// comment\n{}");
    sandbox.write("r/other-tool/agent.json", r#"{"model": "large"}"#);
    run_in(&sandbox, "r", "check").exits(2).says("found no Descriptor");

    sandbox.write("r/.gitignore", "ignored/\n");
    for name in ["ignored/agent", "node_modules/x/agent", "site/v1/descriptors/ab", "by-format"] {
        sandbox.write(&format!("r/{name}.json"), DRAFT);
    }
    sandbox.write("r/site/.well-known/agent-descriptor.json", DRAFT);
    sandbox.write("r/agent.json", "{");
    sandbox.write("r/comma.json", DRAFT.replace('}', ",}"));
    sandbox
        .write("r/wide.json", DRAFT.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(
        paths(&run_in(&sandbox, "r", "check --format json").exits(1)),
        [
            "agent.json",
            "by-format.json",
            "comma.json",
            "site/.well-known/agent-descriptor.json",
            "wide.json"
        ]
    );
}

#[test]
fn the_manuals_project_files_are_read() {
    for page in ["docs/operators.md", "docs/project-file.md"] {
        let page = fs::read_to_string(workspace(page)).unwrap();
        let example = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
        project(example).ok("check a/agent.json");
    }
}
