use std::collections::HashSet;

use agent_descriptor_checker::json::Digest;
use serde_json::{Value, json};

use crate::sandbox::{DRAFT, Run, Sandbox};

const FORMATS: [&str; 4] = ["text", "json", "sarif", "github"];

fn with(members: &str) -> String {
    format!("{},{members}}}", DRAFT.trim_end_matches('}'))
}

#[test]
fn the_example_is_clean() {
    assert_eq!(
        Sandbox::new().ok("check clause-reviewer.json --now 2027-01-01T00:00:00Z"),
        "clause-reviewer.json: ok (draft)\n"
    );
}

#[test]
fn text_shows_each_finding_with_its_source() {
    let sandbox = Sandbox::new();
    let long = "word ".repeat(40);
    sandbox.write("a.json", with(&format!("\n\t\"refusals\": \"{long}\", \"interaction\": \"servise\", \"role\": \"{long}\",\n  \"pwd\": \"abc\"")));
    sandbox.write("b.json", with("\n\"does\": \"Twice.\""));
    insta::assert_snapshot!(sandbox.run("check a.json b.json").exits(1).stdout);
}

#[test]
fn every_input_is_tried_and_the_worst_status_wins() {
    let sandbox = Sandbox::new();
    sandbox.write("site/.well-known/A.JSON", DRAFT);
    sandbox.write("site/b.json", "{");
    sandbox.write("site/c.txt", "{");
    sandbox.write("empty/c.txt", "");
    sandbox.write("warns.json", with("\"role\":1"));
    let run = sandbox
        .run("check missing.json site --format json")
        .exits(2)
        .says("cannot read missing.json");
    let verdicts: Vec<_> = run
        .reports()
        .iter()
        .map(|report| json!([report["path"], report["ok"], report["state"]]))
        .collect();
    assert_eq!(
        verdicts,
        [json!(["site/.well-known/A.JSON", true, "draft"]), json!(["site/b.json", false, null])]
    );
    sandbox.run("check site").exits(1);
    sandbox.run("check empty").exits(2).says("no *.json file");
    sandbox.run("check warns.json").exits(0);
    sandbox.run("check warns.json --deny-warnings").exits(1);
    sandbox.run("check warns.json --profile floor").exits(1).says("floor-signature");
    sandbox
        .run("check warns.json --max-bytes 10 --format json")
        .exits(1)
        .says("json-limit")
        .never_says("digest");
}

#[test]
fn a_stream_keeps_its_order_and_outlives_bad_lines() {
    let sandbox = Sandbox::new();
    let mut lines = vec![DRAFT.to_owned(); 2500];
    (lines[1], lines[2], lines[2100]) = (String::new(), "x".repeat(500), "{".into());
    sandbox.write("all.jsonl", lines.join("\r\n"));
    let reports = sandbox.run("check all.jsonl --format json --max-bytes 100").exits(1).reports();
    for (report, number) in reports.iter().zip((1..=2500).filter(|number| *number != 2)) {
        assert_eq!(report["path"], format!("all.jsonl:{number}"));
        assert_eq!(report["ok"], ![3, 2101].contains(&number));
    }
    assert_eq!(reports.len(), 2499);
    assert_eq!(reports[0]["digest"], Digest::of(DRAFT.as_bytes()).to_string());
    sandbox
        .run("check all.jsonl --format github")
        .says("::error file=all.jsonl,line=2101,col=2,title=json-syntax::");

    let two = format!("{DRAFT}\n{DRAFT}\n");
    Run::of(&mut sandbox.command("check -"), two.as_bytes()).exits(1).says("--jsonl");
    Run::of(&mut sandbox.command("check - --jsonl"), two.as_bytes()).exits(0).says("-:2: ok");
    sandbox.run("check - --jsonl").exits(2).says("no document");
}

#[test]
fn json_matches_its_schema_and_sarif_is_one_log() {
    let sandbox = Sandbox::new();
    sandbox.write("a#1.json", with("\"role\":1,\"hosted_in\":1"));
    sandbox.write("b.json", with("\"does\":1"));
    let schema: Value = serde_json::from_str(&sandbox.ok("schema report")).unwrap();
    for report in sandbox.run("check a#1.json b.json --format json").reports() {
        jsonschema::validate(&schema, &report).unwrap();
    }
    let run = sandbox.run("check a#1.json clause-reviewer.json missing b.json --format sarif --now 2027-01-01T00:00:00Z").exits(2);
    let log: Value = serde_json::from_str(&run.stdout).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(
        results.iter().map(|result| &result["level"]).collect::<Vec<_>>(),
        ["warning", "warning", "error"]
    );
    assert_eq!(
        results[0]["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": {"uri": "a%231.json"},
            "region": {"startLine": 1, "startColumn": 85, "endLine": 1, "endColumn": 86},
        })
    );
    assert_eq!(log["runs"][0]["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn no_format_repeats_a_secret_or_lets_text_steer_the_terminal() {
    let sandbox = Sandbox::new();
    let secret = "Fake0".repeat(8);
    sandbox.write(
        "in/a.json",
        with(&format!("\"role\":1,\"password\":\"{secret}\",\"interaction\":\"ghp_{secret}\"")),
    );
    sandbox.write("in/b.json", with(&format!("\"password\":\"{secret}\",")));
    sandbox.write("in/c.json", with(&format!("\"ghp_{secret}\":1,\"ghp_{secret}\":2")));
    sandbox.write(
        "in/d\u{1b}.json",
        with("\"interaction\":\"\\u001b[2J\u{9b}\u{202e}\\n::error::\",\"\u{9b}\":1"),
    );
    for format in FORMATS {
        let run = sandbox.run(&format!("check in --format {format}")).exits(1).never_says("Fake0");
        run.never_says("\u{1b}")
            .never_says("\u{9b}")
            .never_says("\u{202e}")
            .never_says("\n::error::");
    }
}

#[test]
fn sarif_has_what_github_requires() {
    let sandbox = Sandbox::new();
    let run_of = |file: &str, text: String| {
        sandbox.write(file, text);
        let stdout = sandbox.run(&format!("check {file} --format sarif")).stdout;
        serde_json::from_str::<Value>(&stdout).unwrap()["runs"][0].take()
    };
    let fingerprints = |run: &Value| -> Vec<String> {
        let results = run["results"].as_array().unwrap().iter();
        results
            .map(|result| {
                result["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap()
            })
            .map(str::to_owned)
            .collect()
    };
    let faulty = with(r#""interaction":"{0} \\[a](1)","x":"::1 or ops@mail.example""#);
    let run = run_of("a.json", faulty.clone());
    let message = run["results"][0]["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"{{0}} \\\\\[a\](1)"), "{message}");
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        for member in
            ["shortDescription/text", "fullDescription/text", "help/text", "help/markdown"]
        {
            let text = rule.pointer(&format!("/{member}")).unwrap().as_str().unwrap();
            assert!(
                !text.is_empty() && (member == "help/markdown" || text.len() <= 1024),
                "{text}"
            );
            assert!(!text.replace("{{", "").replace("}}", "").contains(['{', '}']), "{text}");
        }
    }

    assert_eq!(fingerprints(&run_of("a.json", format!("\n\n  {faulty}"))), fingerprints(&run));
    let stream = run_of("a.jsonl", format!("{faulty}\n{}", faulty.replace("ops@", "dev@")));
    let distinct: HashSet<_> =
        [fingerprints(&run), fingerprints(&stream)].concat().into_iter().collect();
    assert_eq!(distinct.len(), 9);
    assert_eq!(stream["results"][3]["locations"][0]["physicalLocation"]["region"]["endLine"], 2);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly_and_never_in_success() {
    let sandbox = Sandbox::new();
    sandbox.write("all.jsonl", format!("{DRAFT}\n").repeat(5000) + "{");
    for format in ["text", "json"] {
        let mut child =
            sandbox.command(&format!("check all.jsonl --format {format}")).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(2), vec![]));
    }
}

#[test]
fn the_tool_explains_itself() {
    let sandbox = Sandbox::new();
    sandbox.run("explain").exits(0).says("kind-invalid");
    sandbox.run("explain kind-invalid").exits(0).says("section 6.3").says("Use instead");
    sandbox.run("explain kind-invalud").exits(2).says("did you mean `kind-invalid`");
    sandbox.run("schema").exits(0).says("draft/2020-12");
    sandbox.run("completions bash").exits(0).says("--deny-warnings");
}

#[test]
fn each_command_opens_its_help_with_its_own_summary() {
    let sandbox = Sandbox::new();
    let list = sandbox.ok("-h");
    let lines = list.split("\nOptions").next().unwrap().lines();
    let commands: Vec<_> =
        lines.filter_map(|line| line.strip_prefix("  ")?.split_once(' ')).collect();
    assert!(commands.len() > 20, "{list}");
    for (name, summary) in commands {
        assert_eq!(sandbox.ok(&format!("{name} -h")).lines().next(), Some(summary.trim()));
    }
}
