//! The npm package and the playground, as their users meet them.
//!
//! The tests are TypeScript, in `xtask/interop/javascript/`. They get the package from its tarball.

use std::{fs, path::Path, process::Command};

use anyhow::{Context, anyhow, ensure};

use super::{
    binary::Binary,
    command, folders, harnesses,
    live_agent::LiveAgent,
    npm::{Package, install_tarball},
    programs::Programs,
    tally::Tally,
};
use crate::dist::js::Built;

/// The packages, and the compiled tests with the tarball installed beside them.
pub(crate) fn prepare() -> anyhow::Result<(Built, Package)> {
    let built = Built::new(&folders::scratch("javascript/dist")?)?;
    let tests = Package::install(&folders::source("javascript"), "javascript/tests")?;
    install_tarball(&built.tarball, tests.dir())?;
    fs::write(tests.dir().join("caller.ts"), documented_caller()?)?;
    Programs::write_typescript(&tests)?;
    tests.run_script("build")?;
    Ok((built, tests))
}

/// The one block of TypeScript in the manual.
fn documented_caller() -> anyhow::Result<String> {
    let page = folders::read(&crate::root().join("docs/javascript.md"))?;
    let block = page.split_once("```ts\n").and_then(|(_, rest)| rest.split_once("```"));
    Ok(block.context("docs/javascript.md has no block of TypeScript")?.0.to_owned())
}

pub(super) fn run() -> anyhow::Result<()> {
    let (binary, (built, tests)) = (Binary::build()?, prepare()?);
    let mut tally = Tally::default();
    tally
        .claim("the source and the tests pass their linters", [built.sources.lint(), tests.lint()]);
    let judges =
        [("publint", &["run", "--strict"][..]), ("attw", &[])].map(|(program, arguments)| {
            let mut judge = Command::new(tests.dir().join("node_modules/.bin").join(program));
            command::run(judge.args(arguments).arg(&built.tarball)).map(drop)
        });
    tally.claim("publint and attw accept the tarball", judges);

    let mut harness = tests.node();
    harness.arg("out/harness.js");
    let cases = harnesses::cases(&binary, &harness, "latest")?;
    let passes = cases.iter().map(|case| case.expect("passed"));
    tally.claim("a harness on the public API passes every vector", passes);

    let outside = tempfile::tempdir()?;
    fs::write(outside.path().join("package.json"), r#"{"type": "module"}"#)?;
    install_tarball(&built.tarball, outside.path())?;
    let test = |name| {
        let mut node = node_test(&tests, name);
        node.env("PROJECT", outside.path()).env("BINARY", binary.command().get_program());
        results(&mut node)
    };
    tally.claim("the API keeps its word, and signs as the binary does", test("api")?);
    tally.claim("no input leaves the module unusable", test("hostile")?);
    tally.claim("outside the checkout, the main job runs in each runtime", test("runtimes")?);
    tally.claim("the guard refuses, counts and leaves the rest alone", test("guard")?);
    tally.claim("`resolve` judges as `pin check` does, under the address policy", test("pins")?);
    Programs::TypeScript(&tests).run(&binary, &mut tally)?;

    let agent = LiveAgent::start(&binary, "javascript/agent")?;
    let mut caller = node_test(&tests, "caller");
    caller.env("PROJECT", outside.path()).env("REGISTRY", agent.registry());
    let calls = results(caller.env("ORIGIN", agent.origin()?))?;
    tally.claim("the manual's caller reaches a real agent, and no impostor", calls);
    tally.claim("the agent got one message", [agent.expect_messages(1)]);

    let screenshots = folders::scratch("javascript/screenshots")?;
    let mut node = node_test(&tests, "playground");
    node.env("PLAYGROUND", &built.playground).env("SCREENSHOTS", &screenshots);
    tally.claim("the playground works in Chromium, and asks for nothing", results(&mut node)?);
    println!("  screenshots are in {}", screenshots.display());
    tally.finish()
}

fn node_test(tests: &Package, name: &str) -> Command {
    let mut node = tests.node();
    node.arg("--test-reporter=./out/reporter.js")
        .arg(Path::new("out").join(format!("{name}.test.js")));
    node.env("EXAMPLES", crate::root().join("docs/examples"));
    node
}

/// The outcome of each test. The reporter prints `null` for one that passed, and else why it did not.
fn results(node: &mut Command) -> anyhow::Result<Vec<anyhow::Result<()>>> {
    let output = command::output(node)?;
    let failures = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .collect::<Result<Vec<Option<String>>, _>>()?;
    ensure!(
        output.status.success() || failures.iter().any(Option::is_some),
        "{node:?} failed ({})\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(failures
        .into_iter()
        .map(|failure| failure.map_or(Ok(()), |why| Err(anyhow!(why))))
        .collect())
}
