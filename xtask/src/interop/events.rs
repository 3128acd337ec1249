//! npm's `eventsource` follows the registry through restarts and a restore, with no help from its user.

use std::{
    fs,
    io::{BufRead, BufReader},
    net::SocketAddr,
    ops::RangeInclusive,
    path::PathBuf,
    process::Stdio,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use agent_descriptor_checker::json::Digest;
use anyhow::{Context, ensure};
use testkit::{
    documents::{key, version},
    endpoint::Endpoint,
};

use super::{
    binary::Binary,
    command,
    daemon::{Daemon, free_address},
    folders,
    npm::Package,
    tally::Tally,
};

struct Host {
    binary: Binary,
    folder: PathBuf,
    /// Where the subscriber looks for the registry.
    address: SocketAddr,
}

impl Host {
    fn serve(&self) -> anyhow::Result<Daemon> {
        let mut serve = self.binary.command();
        serve.current_dir(&self.folder).args(["serve", "--listen", &self.address.to_string()]);
        Daemon::start(serve.stderr(Stdio::null()), tempfile::tempdir()?, self.address)
    }

    /// At another address, where the subscriber hears nothing.
    fn publish(&self, numbers: RangeInclusive<u32>) -> anyhow::Result<()> {
        let replica = Daemon::registry(self.binary.command().current_dir(&self.folder), &[])?;
        let endpoint = Endpoint { origin: replica.origin() };
        numbers.for_each(|number| endpoint.publish(&key(1), &version(&key(1), number)));
        Ok(())
    }

    fn run(&self, arguments: &[&str]) -> anyhow::Result<()> {
        command::run(self.binary.command().current_dir(&self.folder).args(arguments)).map(drop)
    }
}

/// The next lines must be these words, and then the digests of these versions.
fn hears(lines: &Receiver<String>, words: &[&str], versions: &[u32]) -> anyhow::Result<()> {
    let digests = versions.iter().map(|number| Digest::of(&version(&key(1), number)).to_hex());
    for expected in words.iter().map(|word| (*word).to_owned()).chain(digests) {
        let heard = lines.recv_timeout(Duration::from_mins(1));
        ensure!(heard.as_ref() == Ok(&expected), "expected {expected}, and heard {heard:?}");
    }
    Ok(())
}

pub(super) fn run() -> anyhow::Result<()> {
    let package = Package::install(&folders::source("events"), "events/js")?;
    let (binary, folder) = (Binary::build()?, folders::scratch("events/run")?);
    let host = Host { binary, folder, address: free_address()? };
    host.publish(1..=2)?;
    host.run(&["export", "-o", "backup.jsonl"])?;

    let registry = host.serve()?;
    let mut node = package.node();
    node.arg("subscribe.js").arg(registry.origin()).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut subscriber = node.spawn().context("cannot start node")?;
    let printed = BufReader::new(subscriber.stdout.take().context("there is no stdout")?);
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        printed.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    hears(&lines, &["open"], &[])?;
    drop(registry);

    let mut tally = Tally::default();
    tally.claim("the script passes its linter and type checker", [package.lint()]);
    host.publish(3..=4)?;
    let registry = host.serve()?;
    tally.claim(
        "one that has heard nothing yet misses nothing",
        [hears(&lines, &["open"], &[3, 4])],
    );
    drop(registry);

    host.publish(5..=5)?;
    let registry = host.serve()?;
    tally.claim("it resumes after its last event", [hears(&lines, &["open"], &[5])]);
    drop(registry);

    fs::remove_file(host.folder.join("registry.db"))?;
    host.run(&["import", "backup.jsonl"])?;
    host.publish(6..=10)?;
    let _registry = host.serve()?;
    tally.claim(
        "after a restore it is told, and hears of every version",
        [hears(&lines, &["open", "history_rewound"], &[1, 2, 6, 7, 8, 9, 10])],
    );
    // Waiting closes its stdin first.
    subscriber.wait()?;
    tally.finish()
}
