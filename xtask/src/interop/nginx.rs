//! The registry behind nginx, with nginx's defaults.

use std::{fs, net::SocketAddr, path::Path};

use anyhow::ensure;
use serde_json::Value;
use tempfile::TempDir;
use testkit::{
    documents::{key, version},
    http::request,
};

use super::{
    binary::Binary,
    command,
    daemon::{Daemon, free_address, system_program},
    folders,
    tally::Tally,
};

/// Each way in which a proxy may give a client's address. These addresses are only ever text in a header.
const CLIENT_FORMS: [&str; 4] = [
    "192.0.2.7:$remote_port",
    "[2001:db8::7]:$remote_port",
    "for=192.0.2.7;proto=$scheme",
    "unknown",
];

/// Starts nginx in `folder`, with these directives for its one server.
pub(crate) fn start(folder: TempDir, address: SocketAddr, server: &str) -> anyhow::Result<Daemon> {
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    let config = format!(
        "daemon off; worker_processes auto; pid nginx.pid; events {{}}
         http {{ access_log off; {temporary} server {{ listen {address}; {server} }} }}"
    );
    fs::write(folder.path().join("nginx.conf"), config)?;
    let mut nginx = system_program("nginx");
    nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path());
    Daemon::start(&mut nginx, folder, address)
}

pub(super) fn run() -> anyhow::Result<()> {
    let (binary, folder, address) = (Binary::build()?, folders::scratch("nginx")?, free_address()?);
    // With no rate at all, only a client on loopback is answered.
    let flags = [&format!("--public-url=http://{address}"), "--client-header=X-Client", "--rate=0"];
    let registry = Daemon::registry(binary.command().current_dir(&folder), &flags)?;
    let location = |path: &str, client: &str, more: &str| {
        let upstream = registry.origin();
        format!(
            "location {path} {{ proxy_pass {upstream}/; proxy_set_header X-Client '{client}'; {more} }}"
        )
    };
    let mut server = location("/", "$remote_addr:$remote_port", "");
    server += &location("/buffered/", "$remote_addr", "proxy_ignore_headers X-Accel-Buffering;");
    server.extend(
        (0..).zip(CLIENT_FORMS).map(|(form, client)| location(&format!("/{form}/"), client, "")),
    );
    let proxy = start(tempfile::tempdir()?, address, &server)?;
    let origin = proxy.origin();

    let mut tally = Tally::default();
    tally.claim(
        "`publish` writes",
        (1..=2).map(|number| publish(&binary, &folder, &origin, number)),
    );
    let watch = |path: &str, timeout: &str| {
        let mut watch = binary.command();
        watch.args(["watch", "--after=0", "--count=1", "--format=json", timeout, "--registry"]);
        command::run(watch.arg(format!("{origin}{path}")))
    };
    tally.claim(
        "`watch` hears of it",
        [watch("", "--timeout=30").and_then(|line| is_event_2(&line))],
    );
    tally.claim(
        "it would not if the header were ignored",
        [hangs(watch("/buffered", "--timeout=2"))],
    );
    let limited = |form| refuses(&origin, &format!("/{form}/healthz"), "429");
    tally.claim("each form of a client's address is limited", (0..CLIENT_FORMS.len()).map(limited));
    tally.claim("an error is JSON", [refuses(&origin, "/v1/agents/%ff/history", "404")]);
    tally.finish()
}

fn publish(binary: &Binary, folder: &Path, origin: &str, number: u32) -> anyhow::Result<()> {
    fs::write(folder.join("signed.json"), version(&key(1), number))?;
    fs::write(folder.join("agent.key"), key(1).to_seed())?;
    let arguments = ["publish", "signed.json", "--key=agent.key", "--registry", origin];
    command::run(binary.command().current_dir(folder).args(arguments)).map(drop)
}

fn is_event_2(line: &str) -> anyhow::Result<()> {
    let printed: Value = serde_json::from_str(line)?;
    ensure!(printed["event_id"].as_str().is_some_and(|id| id.starts_with("2-")), "{line}");
    Ok(())
}

fn hangs(watched: anyhow::Result<String>) -> anyhow::Result<()> {
    let outcome = watched.unwrap_or_else(|error| error.to_string());
    ensure!(outcome.contains("no answer within"), "it ended with {outcome}");
    Ok(())
}

fn refuses(origin: &str, path: &str, status: &str) -> anyhow::Result<()> {
    let answer = request(origin, &format!("GET {path}"), &[("host", "localhost")], b"")?;
    ensure!(answer.target() == status && answer.json()["error"].is_string(), "{path}: {answer:?}");
    Ok(())
}
