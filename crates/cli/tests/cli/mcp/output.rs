//! A large server's findings stay readable.

use serde_json::{Value, json};

use super::server::Served;
use crate::sandbox::Run;

fn lines(run: &Run) -> usize {
    run.stdout.lines().count() + run.stderr.lines().count()
}

#[test]
fn repeated_findings_are_grouped_unless_all_are_asked_for() {
    let tool = |index| json!({"name": format!("t{index}"), "icons": [], "inputSchema": {"properties": {"a": {"type": "object"}}}});
    let served = Served::new(&json!({"tools": (0..100).map(tool).collect::<Value>()}).to_string());
    let init = served.init("--edition 0.42").exits(0).says("and 99 more");
    let build =
        served.build("--acts-for anyone").exits(0).says("more of this rule").says("--all-findings");
    let check =
        served.run("check").exits(0).says("offering-sentence-missing").says("example-advised");
    served.change(|list| {
        for tool in list["tools"].as_array_mut().unwrap() {
            tool["description"] = "Tries.".into();
        }
    });
    let sync = served.run("sync --check").exits(1).says(r#""t99""#);
    let audit = served.run("audit").exits(1);
    for run in [init, build, check, sync, audit] {
        assert!(lines(&run) <= 40, "{run:?}");
    }

    assert_eq!(
        served.run("check --all-findings").stdout.matches("[offering-sentence-missing]").count(),
        100
    );
    assert_eq!(
        served.run("check --format json").stdout.matches("offering-sentence-missing").count(),
        100
    );
    let sarif: Value = serde_json::from_str(&served.run("check --format sarif").stdout).unwrap();
    assert!(sarif["runs"][0]["results"].as_array().unwrap().len() >= 100);
}
