//! A server on loopback that runs until it is dropped.

use std::{
    io::{self, BufRead, BufReader},
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context, bail};
use tempfile::TempDir;

pub(crate) struct Daemon {
    process: Child,
    pub(crate) address: SocketAddr,
    /// Its files, which go once it has stopped.
    folder: Option<TempDir>,
}

pub(crate) fn free_address() -> io::Result<SocketAddr> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()
}

/// Debian keeps servers in a folder that only root has on `PATH`.
pub(crate) fn system_program(name: &str) -> Command {
    let debian = Path::new("/usr/sbin").join(name);
    if debian.is_file() { Command::new(debian) } else { Command::new(name) }
}

impl Daemon {
    /// Starts a program whose settings in `folder` name `address`, and waits until it listens.
    pub(crate) fn start(
        command: &mut Command,
        folder: TempDir,
        address: SocketAddr,
    ) -> anyhow::Result<Self> {
        // A server that is started by root goes on as another user.
        super::command::run(Command::new("chmod").args(["-R", "a+rX"]).arg(folder.path()))?;
        let name = command.get_program().display().to_string();
        let process = command.spawn().with_context(|| format!("cannot start {name}"))?;
        let mut daemon = Self { process, address, folder: Some(folder) };
        for _ in 0..600 {
            thread::sleep(Duration::from_millis(50));
            if daemon.process.try_wait()?.is_some() {
                break;
            }
            if TcpStream::connect(address).is_ok() {
                return Ok(daemon);
            }
        }
        bail!("{name} did not start")
    }

    /// Runs `serve` on a free port.
    pub(crate) fn registry(binary: &mut Command, flags: &[&str]) -> anyhow::Result<Self> {
        binary.args(["serve", "--listen=127.0.0.1:0"]).args(flags);
        let mut process = binary.stderr(Stdio::piped()).spawn()?;
        let mut log = BufReader::new(process.stderr.take().context("there is no stderr")?);
        let mut line = String::new();
        log.read_line(&mut line)?;
        // A full pipe would stop the registry.
        thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        let address = line.trim().trim_start_matches("listening on http://").parse();
        let address = address.with_context(|| format!("the registry did not start: {line}"))?;
        Ok(Self { process, address, folder: None })
    }

    pub(crate) fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    pub(crate) fn id(&self) -> u32 {
        self.process.id()
    }
}

/// By SIGTERM, so that nginx stops its workers too.
impl Drop for Daemon {
    fn drop(&mut self) {
        if matches!(self.process.try_wait(), Ok(None)) {
            let _ = (Command::new("kill").arg(self.id().to_string()).status(), self.process.wait());
        }
        self.folder.take();
    }
}
