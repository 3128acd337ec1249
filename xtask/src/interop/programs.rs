//! The whole callers of docs/pins.md and the whole servers of docs/guard.md, run against each other.

use std::{
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::{
    binary::Binary,
    command,
    daemon::{Daemon, free_address},
    folders,
    npm::Package,
    tally::Tally,
    venv::Venv,
};
use crate::root;

pub(crate) const PROTOCOLS: [&str; 2] = ["A2A", "MCP"];

/// Stands in a caller for the registry's URL, which comes from the environment here.
const REGISTRY: &str = "\"https://registry.example\"";

/// The programs of one language, ready to run.
pub(crate) enum Programs<'a> {
    Python(&'a Venv, PathBuf),
    TypeScript(&'a Package),
}

fn documented(page: &str, protocol: &str, language: &str) -> anyhow::Result<String> {
    let text = folders::read(&root().join("docs").join(page))?;
    let section =
        text.split_once(&format!("### {protocol} in {language}\n\n```")).map(|(_, rest)| rest);
    let block = section.and_then(|rest| rest.split_once('\n')?.1.split_once("```"));
    Ok(block
        .with_context(|| format!("docs/{page} has no {protocol} program in {language}"))?
        .0
        .into())
}

/// Writes each program into `folder`. A caller is let reach loopback, and a bare server lacks the guard's line.
fn write(
    folder: &Path,
    language: &str,
    ending: &str,
    changes: [(&str, &str); 2],
) -> anyhow::Result<()> {
    for protocol in PROTOCOLS {
        let (caller, server) = (
            documented("pins.md", protocol, language)?,
            documented("guard.md", protocol, language)?,
        );
        let lines = caller.lines().filter(|line| !line.is_empty()).count();
        ensure!(lines <= 12, "the {protocol} caller in {language} has {lines} lines");
        let caller = changes.iter().fold(caller, |caller, (from, to)| caller.replace(from, to));
        let bare: Vec<_> = server.lines().filter(|line| !line.contains("guard(")).collect();
        ensure!(
            bare.len() + 1 == server.lines().count(),
            "one line must guard the {protocol} server"
        );
        for (role, text) in [("caller", caller), ("bare", bare.join("\n")), ("guarded", server)] {
            fs::write(folder.join(format!("{role}_{protocol}.{ending}")), text)?;
        }
    }
    Ok(())
}

impl<'a> Programs<'a> {
    pub(crate) fn in_python(venv: &'a Venv, name: &str) -> anyhow::Result<Self> {
        let folder = folders::scratch(name)?;
        let changes = [
            (REGISTRY, "input()"),
            ("ad.pin(\"tickets\",", "ad.pin(\"tickets\", allow_private=True,"),
        ];
        write(&folder, "Python", "py", changes)?;
        let mut mypy = venv.python();
        mypy.args(["-m", "mypy", "--strict", "--cache-dir"])
            .arg(folders::target("python/mypy-cache"));
        command::run(mypy.arg(&folder))?;
        Ok(Self::Python(venv, folder))
    }

    /// Writes them for the package's `build` script to check and compile.
    pub(crate) fn write_typescript(package: &Package) -> anyhow::Result<()> {
        let changes = [
            (REGISTRY, "String(process.env.REGISTRY)"),
            ("{ registry, subject", "{ allowPrivate: true, registry, subject"),
        ];
        let folder = package.dir().join("programs");
        folders::empty(&folder)?;
        write(&folder, "TypeScript", "ts", changes)
    }

    /// Starts the `bare` or the `guarded` server of an agent.
    pub(crate) fn serve(&self, role: &str, agent: &Tickets<'_>) -> anyhow::Result<Daemon> {
        let (name, port) = (format!("{role}_{}", agent.protocol), agent.address.port().to_string());
        let mut server;
        match self {
            Self::Python(venv, folder) => {
                server = venv.python();
                server
                    .args([
                        "-m",
                        "uvicorn",
                        &format!("{name}:app"),
                        "--port",
                        &port,
                        "--log-level=warning",
                        "--app-dir",
                    ])
                    .arg(folder);
            }
            Self::TypeScript(package) => {
                server = package.node();
                server.arg(package.dir().join("out/listen.js")).args([name, port]);
            }
        }
        server
            .current_dir(&agent.dir)
            .stderr(fs::File::create(agent.dir.join(format!("{role}.log")))?);
        Daemon::start(server.stdout(Stdio::null()), tempfile::tempdir()?, agent.address)
    }

    fn call(&self, agent: &Tickets<'_>, registry: &str) -> anyhow::Result<String> {
        let name = format!("caller_{}", agent.protocol);
        let mut caller: Command;
        match self {
            Self::Python(venv, folder) => {
                caller = venv.python();
                fs::write(agent.dir.join("registry"), registry)?;
                caller
                    .arg(folder.join(name + ".py"))
                    .stdin(fs::File::open(agent.dir.join("registry"))?);
            }
            Self::TypeScript(package) => {
                caller = package.node();
                caller
                    .arg(package.dir().join(format!("out/programs/{name}.js")))
                    .env("REGISTRY", registry);
            }
        }
        command::run(caller.current_dir(&agent.dir).env("no_proxy", "*"))
    }

    pub(super) fn run(&self, binary: &Binary, tally: &mut Tally) -> anyhow::Result<()> {
        for protocol in PROTOCOLS {
            let folder = tempfile::tempdir()?;
            let agent = Tickets::new(binary, protocol, folder.path())?;
            let registry = Daemon::registry(binary.command().current_dir(&agent.dir), &[])?;
            let publish = format!(
                "publish site/.well-known/agent-descriptor.json --key agent.key --registry {}",
                registry.origin()
            );
            agent.run(&publish)?;
            let _server = self.serve("guarded", &agent)?;

            let is_answered = || {
                let printed = self.call(&agent, &registry.origin())?;
                ensure!(printed.contains("Closed."), "it printed: {printed}");
                ensure!(
                    agent.run("pin check")?.contains("tickets: unchanged"),
                    "the pin is not as it was made"
                );
                Ok(())
            };
            tally.claim(
                &format!("the manual's {protocol} caller pins and calls its guarded server"),
                [is_answered()],
            );
            let probes = agent.probes()?;
            let is_refused = |probe: &Value| {
                ensure!(probe["outcome"] == "passed", "{probe}");
                Ok(())
            };
            tally.claim(
                &format!("the guarded {protocol} server refuses each probe"),
                probes.iter().map(is_refused),
            );

            let holds_back = || {
                agent.change("\"fixed\", \"stale\"", "\"fixed\"")?;
                agent.run(&publish)?;
                let refusal =
                    self.call(&agent, &registry.origin()).err().context("it made the call")?;
                ensure!(format!("{refusal:#}").contains("ReviewNeededError"), "{refusal:#}");
                Ok(())
            };
            tally.claim("the caller stops once the agent takes less", [holds_back()]);
        }
        Ok(())
    }
}

/// The agent of `docs/examples/tickets.json`, built for a free address.
pub(crate) struct Tickets<'a> {
    binary: &'a Binary,
    protocol: &'static str,
    dir: PathBuf,
    pub(crate) address: SocketAddr,
}

impl<'a> Tickets<'a> {
    pub(crate) fn new(
        binary: &'a Binary,
        protocol: &'static str,
        dir: &Path,
    ) -> anyhow::Result<Self> {
        let agent = Self { binary, protocol, dir: dir.into(), address: free_address()? };
        let url = |path: &str| format!("http://{}/{path}", agent.address);
        let mut deployment = json!({"access": {"schemes": []}});
        if protocol == "MCP" {
            deployment["mcp"] = json!({"endpoint": url("mcp"), "version": "2026-07-28"});
        } else {
            deployment["a2a"] = json!({"interfaces": [{"url": url("a2a"), "binding": "JSONRPC", "version": "1.0"}]});
        }
        fs::write(dir.join("deployment.json"), deployment.to_string())?;
        fs::copy(root().join("docs/examples/tickets.json"), dir.join("agent.json"))?;
        agent.run("keygen -o agent.key")?;
        agent.build()?;
        Ok(agent)
    }

    /// Builds the next version, with one change in its text.
    pub(crate) fn change(&self, from: &str, to: &str) -> anyhow::Result<()> {
        let draft = self.dir.join("agent.json");
        fs::write(&draft, folders::read(&draft)?.replace(from, to).replace("1.0.0", "1.1.0"))?;
        self.build()
    }

    fn build(&self) -> anyhow::Result<()> {
        self.run("build agent.json --deployment deployment.json --key agent.key --out site")
            .map(drop)
    }

    fn command(&self, line: &str) -> Command {
        let mut ours = self.binary.command();
        ours.args(line.split(' ')).args(["--allow-private", "--no-project"]).current_dir(&self.dir);
        ours
    }

    fn run(&self, line: &str) -> anyhow::Result<String> {
        command::run(&mut self.command(line))
    }

    fn probes(&self) -> anyhow::Result<Vec<Value>> {
        let line =
            format!("audit http://{} --probe --offering close_ticket --format json", self.address);
        let output = command::output(&mut self.command(&line))?;
        let report: Value = serde_json::from_slice(&output.stdout)
            .with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
        let checks =
            report["checks"].as_array().with_context(|| format!("no checks: {report}"))?.iter();
        Ok(checks
            .filter(|check| check["check"].as_str().is_some_and(|name| name.starts_with("probe")))
            .cloned()
            .collect())
    }
}
