//! The manual's servers under wrk, with the guard's line and without it.

use std::fs;

use anyhow::ensure;
use serde_json::json;

use super::{measure::alternate, registry::wrk};
use crate::{
    dist::python::Maturin,
    interop::{
        binary::Binary,
        command, folders, javascript,
        programs::{PROTOCOLS, Programs, Tickets},
        python::environment,
    },
};

pub(super) fn run() -> anyhow::Result<()> {
    let wheel = Maturin::install()?.wheel("release", &folders::scratch("bench/python")?)?;
    let (binary, venv, (_, package)) =
        (Binary::build()?, environment("bench/python-env", &wheel)?, javascript::prepare()?);
    let languages = [
        ("Python", Programs::in_python(&venv, "bench/programs")?),
        ("Node", Programs::TypeScript(&package)),
    ];
    for (language, programs) in &languages {
        for protocol in PROTOCOLS {
            let [bare, guarded] = requests_a_second(&binary, programs, protocol)?;
            println!(
                "  {protocol} in {language}: {:.2} of the bare server's {bare:.0} requests a second",
                guarded / bare
            );
        }
    }
    Ok(())
}

fn requests_a_second(
    binary: &Binary,
    programs: &Programs<'_>,
    protocol: &'static str,
) -> anyhow::Result<[f64; 2]> {
    let (headers, body) = request(protocol);
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    let mut servers = Vec::new();
    for (role, folder) in ["bare", "guarded"].into_iter().zip(&folders) {
        let agent = Tickets::new(binary, protocol, folder.path())?;
        agent.change("600", "1000000000")?;
        let server = programs.serve(role, &agent)?;
        let url = format!("{}/{}", server.origin(), protocol.to_lowercase());
        // A refusal comes with a 200 too, and would be quick.
        let mut curl = std::process::Command::new("curl");
        let answer = command::run(
            curl.args(["--noproxy", "*", &url, "-d", &body])
                .args(headers.iter().flat_map(|it| ["-H", it])),
        )?;
        ensure!(answer.contains("Closed."), "the {role} server answered {answer}");
        fs::write(
            folder.path().join("post.lua"),
            format!("wrk.method = 'POST'\nwrk.body = '{body}'"),
        )?;
        servers.push((server, url));
    }
    alternate(7, |subject| {
        let mut arguments: Vec<_> = headers.iter().flat_map(|header| ["-H", header]).collect();
        arguments.extend(["--timeout=9s", "--script=post.lua", &servers[subject].1]);
        wrk(folders[subject].path(), &arguments, "Requests/sec:")
    })
}

fn request(protocol: &str) -> (Vec<&'static str>, String) {
    let inputs = json!({"ticket": 7, "reason": "fixed"});
    let mut headers =
        vec!["Content-Type: application/json", "Accept: application/json, text/event-stream"];
    let (method, params) = if protocol == "MCP" {
        headers.extend([
            "MCP-Protocol-Version: 2026-07-28",
            "Mcp-Method: tools/call",
            "Mcp-Name: close_ticket",
        ]);
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        ("tools/call", json!({"name": "close_ticket", "arguments": inputs, "_meta": meta}))
    } else {
        headers.push("A2A-Version: 1.0");
        (
            "SendMessage",
            json!({"message": {"messageId": "1", "role": "ROLE_USER", "parts": [{"data": inputs}]}}),
        )
    };
    (headers, json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string())
}
