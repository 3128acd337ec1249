use crate::sandbox::{BINARY, Run, Sandbox};

/// Runs the `kind` cases against a shell script.
fn against(sandbox: &Sandbox, flags: &str, script: &str) -> Run {
    let mut command =
        sandbox.command(&format!("conformance run --operation kind {flags}-- /bin/sh -c"));
    Run::of(command.arg(script).env("PATH", "/usr/bin:/bin").env("OURS", BINARY), b"")
}

fn always(answer: &str) -> String {
    format!(r"sed 's/,.*/,{answer}}}/'")
}

#[test]
fn our_harness_passes_everything_from_any_folder() {
    Run::of(
        Sandbox::new().command("conformance run --timeout 120 --").args([
            BINARY,
            "conformance",
            "harness",
        ]),
        b"",
    )
    .exits(0)
    .says(" 0 failed, 0 failed as expected, 0 unsupported");
}

#[test]
fn a_harness_that_does_not_do_the_work_is_caught_by_name() {
    let sandbox = Sandbox::new();
    for (script, expected) in [
        (
            always(r#""result":{"valid":true,"mode":"text\/plain"}"#),
            "FAIL kind/wildcard: /valid is true",
        ),
        (always(r#""result":{"valid":false}"#), "FAIL kind/text: /valid is false"),
        (always(r#""unsupported":true"#), "nothing passed"),
        (
            "head -n 1 | $OURS conformance harness".into(),
            "FAIL kind/identifier: no answer: the harness ended\n",
        ),
        (
            "$OURS conformance harness | sed 3d".into(),
            "FAIL kind/url: no answer: the harness ended\n14 passed",
        ),
        ("echo starting; $OURS conformance harness".into(), "14 passed, 1 failed"),
        ("yes".into(), "FAIL kind/text: the harness wrote a line that answers no open request"),
    ] {
        against(&sandbox, "", &script).exits(1).says(expected);
    }
    against(&sandbox, "--timeout 1 ", "exec sleep 600")
        .exits(1)
        .says("FAIL kind/text: no answer: the harness hung");
    sandbox.run("conformance run -- ./missing").exits(2).says("cannot start");
}

#[test]
fn a_request_gives_away_neither_the_answer_nor_the_cases_name() {
    let sandbox = Sandbox::new();
    against(&sandbox, "", "cat > requests");
    assert!(sandbox.read("requests").starts_with(
        "{\"id\":0,\"operation\":\"kind\",\"documents\":{},\"arguments\":{\"text\":\"text\"}}\n"
    ));
}

#[test]
fn expected_failures_are_strict() {
    let sandbox = Sandbox::new();
    let drops_one = "$OURS conformance harness | sed 1d";
    for (entries, code, expected) in [
        ("kind/text # not yet\r\ncheck/comment\n", 0, "1 failed as expected"),
        (
            "kind/text\nkind/url\n",
            1,
            "FAIL kind/url: it is listed as an expected failure and did not fail",
        ),
        ("kind/text\nkind/gone\n", 1, "no such case"),
    ] {
        sandbox.write("xfail", entries);
        against(&sandbox, "--xfail xfail ", drops_one).exits(code).says(expected);
    }
    let report =
        &against(&sandbox, "--format json --skip-tag interpretation ", drops_one).reports()[0];
    assert_eq!((&report["failed"], &report["passed"]), (&1.into(), &8.into()));
    against(&sandbox, "--format junit --tag interpretation ", "echo '<&'")
        .says(r#"tests="6" failures="6""#)
        .says("&lt;&amp;");
}
