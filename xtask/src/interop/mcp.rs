//! Adopts and syncs servers from the official Python and TypeScript SDKs of MCP, over stdio and HTTP.

use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::ensure;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{
    binary::Binary,
    command,
    daemon::{Daemon, free_address},
    folders,
    npm::Package,
    tally::Tally,
    venv::Venv,
};

/// `python` is an environment with the MCP SDK.
pub(super) fn run(binary: &Binary, python: &Venv, tally: &mut Tally) -> anyhow::Result<()> {
    let node = Package::install(&folders::source("mcp"), "mcp/js")?;
    tally.claim("the TypeScript SDK's server passes its linters", [node.lint()]);
    let sdks = [
        ("Python", [python.program("python"), folders::source("audit/current/tickets.py")]),
        ("TypeScript", ["node".into(), node.dir().join("server.js")]),
    ];
    for (sdk, server) in &sdks {
        for (transport, address) in [("stdio", None), ("HTTP", Some(free_address()?))] {
            let dir = folders::scratch(&format!("mcp/{sdk}-{transport}"))?;
            let case = Case { binary, server, address, dir: &dir };
            tally.claim(
                &format!("the {sdk} SDK over {transport}: adopted, built and synced"),
                [case.run()],
            );
        }
    }
    Ok(())
}

struct Case<'a> {
    binary: &'a Binary,
    /// A program and its script.
    server: &'a [PathBuf; 2],
    /// Where it listens, unless it speaks over stdio.
    address: Option<SocketAddr>,
    dir: &'a Path,
}

impl Case<'_> {
    fn run(&self) -> anyhow::Result<()> {
        let first = self.release("1")?;
        let mut init = self.command("init --out .");
        match self.address {
            Some(address) => init.arg(format!("--from=http://{address}/mcp")),
            None => init.args(["--stdio", "--"]).args(self.server).arg("release"),
        };
        command::run(&mut init)?;
        let stale = json!({"ticket": 7, "reason": "stale", "link": {"id": 1, "next": {"id": 2}}});
        self.preflight(&stale, 0)?;
        self.preflight(&json!({"ticket": 0, "reason": "fixed"}), 1)?;
        self.preflight(
            &json!({"ticket": 7, "reason": "fixed", "link": {"id": 1, "next": {"id": "two"}}}),
            1,
        )?;
        self.expect(&[
            ("keygen -o agent.key", 0),
            ("build --key agent.key", 0),
            ("sync --check", 0),
            ("audit", 0),
        ])?;

        drop(first);
        let _second = self.release("2")?;
        self.expect(&[
            ("sync --check", 1),
            ("audit", 1),
            ("sync --bump", 0),
            ("sync --check", 0),
            ("audit", 0),
            ("build --key agent.key", 0),
        ])?;
        let draft: Value = serde_json::from_str(&folders::read(&self.dir.join("agent.json"))?)?;
        ensure!(
            draft["agent_version"] == "2.0.0",
            "a narrower enum gave version {}",
            draft["agent_version"]
        );
        ensure!(draft["offerings"][0]["effects"]["destructive"] == true, "the hint was lost");
        self.preflight(&stale, 1)
    }

    /// Sets the release that the server is, and starts it if it listens.
    fn release(&self, release: &str) -> anyhow::Result<Option<Daemon>> {
        fs::write(self.dir.join("release"), release)?;
        let [program, script] = self.server;
        let start = |address: SocketAddr| {
            let mut server = Command::new(program);
            server.current_dir(self.dir).arg(script).arg("release").arg(address.port().to_string());
            Daemon::start(&mut server, TempDir::new()?, address)
        };
        self.address.map(start).transpose()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.binary.command();
        command
            .current_dir(self.dir)
            .args(["--allow-private", "--timeout=60"])
            .args(line.split(' '));
        command
    }

    fn preflight(&self, inputs: &Value, status: i32) -> anyhow::Result<()> {
        let request = json!({"offering": "close_ticket", "inputs": inputs});
        fs::write(self.dir.join("request.json"), request.to_string())?;
        self.expect(&[("preflight agent.json --request request.json", status)])
    }

    fn expect(&self, steps: &[(&str, i32)]) -> anyhow::Result<()> {
        for (line, status) in steps {
            let output = command::output(&mut self.command(line))?;
            let said =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            ensure!(
                output.status.code() == Some(*status),
                "`{line}` ended with {}\n{said}",
                output.status
            );
        }
        Ok(())
    }
}
