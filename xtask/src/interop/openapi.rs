//! Holds the registry's answers to its OpenAPI document, with requests that schemathesis makes up.

use std::{fs, path::Path};

use agent_descriptor_checker::json::Digest;
use anyhow::ensure;
use testkit::{
    documents::{key, version},
    endpoint::Endpoint,
};

use super::{binary::Binary, command, daemon::Daemon, folders, tally::Tally, venv::Venv};

const CHECKS: &str = "not_a_server_error,status_code_conformance,content_type_conformance,\
    response_headers_conformance,response_schema_conformance,unsupported_method";

const TOKEN: &str = "not-a-real-token-1";

pub(super) fn run() -> anyhow::Result<()> {
    let venv = Venv::install(&folders::source("openapi"), "openapi/python")?;
    let (binary, folder, key) = (Binary::build()?, folders::scratch("openapi/run")?, key(1));
    let subject = key.public_key();
    fs::write(folder.join("tokens"), format!("{TOKEN} {subject}"))?;
    // An event stream has no end to wait for, so only its refusals are tried here.
    let flags = ["--tokens=tokens", "--max-subscribers=0", &format!("--host=127.0.0.1={subject}")];
    let registry = Daemon::registry(binary.command().current_dir(&folder), &flags)?;
    let endpoint = Endpoint { origin: registry.origin() };
    (1..=2).for_each(|number| endpoint.publish(&key, &version(&key, number)));

    let digest = Digest::of(&version(&key, 1)).to_hex();
    let stored = format!(
        "headers = {{ authorization = 'Bearer {TOKEN}' }}\n\
         [parameters]\n'path.key' = '{subject}'\n'path.digest' = '{digest}'\n"
    );
    let mut tally = Tally::default();
    for (claim, settings) in [
        ("answers about made-up keys and digests are as documented", ""),
        ("answers about what is stored are as documented", &stored),
    ] {
        tally.claim(claim, [schemathesis(&venv, &folder, &endpoint.origin, settings)]);
    }
    tally.claim("those reached the stored agent's pages", [has_rendered_both_pages(&endpoint)]);
    tally.finish()
}

fn schemathesis(venv: &Venv, folder: &Path, origin: &str, settings: &str) -> anyhow::Result<()> {
    fs::write(folder.join("schemathesis.toml"), settings)?;
    let mut run = venv.python();
    run.current_dir(folder).env("NO_PROXY", "127.0.0.1").env("no_proxy", "127.0.0.1");
    run.args(["-m", "schemathesis.cli", "--config-file=schemathesis.toml", "run"]);
    run.arg(format!("{origin}/openapi.json")).args(["--checks", CHECKS]);
    run.args(["--phases=coverage,fuzzing", "--max-examples=30", "--seed=1", "--max-redirects=0"]);
    let report = command::run(run.args(["--suppress-health-check=all", "--request-timeout=60"]))?;
    Ok(fs::write(folder.join("report.txt"), report)?)
}

fn has_rendered_both_pages(endpoint: &Endpoint) -> anyhow::Result<()> {
    ensure!(endpoint.metric("pages_rendered_total") >= 2, "the stored key was not used");
    Ok(())
}
