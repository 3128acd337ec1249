//! The conformance vectors, against the Python and Node harnesses in `conformance/harnesses/`.
//!
//! Neither shares code with the Rust, so they are the proof of the generated digests and signatures.

use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use serde::Deserialize;

use super::{binary::Binary, command, npm::Package, tally::Tally, venv::Venv};

/// What each harness must support in full.
const OPERATIONS: [&str; 7] = ["canonical", "digest", "key", "kind", "schema", "sign", "verify"];

#[derive(Deserialize)]
struct Report {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
pub(super) struct Case {
    id: String,
    result: String,
    reason: Option<String>,
}

impl Case {
    fn is_of(&self, operation: &str) -> bool {
        self.id.split('/').next() == Some(operation)
    }

    pub(super) fn expect(&self, wanted: &str) -> anyhow::Result<()> {
        let Self { id, result, reason } = self;
        ensure!(result == wanted, "{id}: {result} {}", reason.as_deref().unwrap_or_default());
        Ok(())
    }
}

pub(super) fn run() -> anyhow::Result<()> {
    let binary = Binary::build()?;
    let source = crate::root().join("conformance/harnesses");
    let venv = Venv::install(&source.join("python"), "harnesses/python")?;
    let package = Package::install(&source.join("node"), "harnesses/node")?;
    let mut tally = Tally::default();
    tally.claim("the harnesses pass their linters", [venv.lint(), package.lint()]);

    let (mut python, mut node) = (venv.python(), package.node());
    python.arg("harness.py");
    // Node runs a copy, from which the default path does not lead to the schema.
    node.arg("harness.js").arg(crate::root().join("schemas/agent-descriptor-v1.schema.json"));
    for (language, harness) in [("Python", python), ("Node", node)] {
        let cases = cases(&binary, &harness, "0.26")?;
        for operation in OPERATIONS {
            let own = cases.iter().filter(|case| case.is_of(operation));
            let claim = format!("{language} passes `{operation}`");
            tally.claim(&claim, own.map(|case| case.expect("passed")));
        }
        let rest = cases.iter().filter(|case| !OPERATIONS.iter().any(|name| case.is_of(name)));
        let claim = format!("{language} declares the rest unsupported");
        tally.claim(&claim, rest.map(|case| case.expect("unsupported")));
    }
    tally.finish()
}

/// Runs an edition's whole suite on a harness. What the harness logs goes to our stderr.
pub(super) fn cases(
    binary: &Binary,
    harness: &Command,
    edition: &str,
) -> anyhow::Result<Vec<Case>> {
    let mut runner = binary.command();
    // An interpreter can be slow to start on a busy machine.
    runner.args(["conformance", "run", "--timeout", "60", "--format", "json"]);
    runner.args(["--edition", edition, "--"]);
    runner.arg(harness.get_program()).args(harness.get_args());
    if let Some(dir) = harness.get_current_dir() {
        runner.current_dir(dir);
    }
    let output = command::output(runner.stderr(Stdio::inherit()))?;
    let Report { cases } = serde_json::from_slice(&output.stdout)
        .with_context(|| format!("{runner:?} printed no report ({})", output.status))?;
    ensure!(
        output.status.success() || cases.iter().any(|case| case.result == "failed"),
        "{runner:?} failed ({}), though no case did",
        output.status
    );
    Ok(cases)
}
