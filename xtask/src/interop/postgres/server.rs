//! A throwaway PostgreSQL on loopback.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use anyhow::Context;

use crate::interop::{command, daemon::free_address};

pub(super) const ROLE: &str = "registry";
const CRASH: &str = "stop --mode=immediate";

/// Debian keeps the server's programs off `PATH`, in a folder for each major version.
const DEBIAN_VERSIONS: &str = "/usr/lib/postgresql";

/// Each replica has a pool of connections, and the tests run side by side.
const MAX_CONNECTIONS: u32 = 500;

/// Stopped and removed when it is dropped, or when this process dies.
pub(crate) struct Server {
    cluster: Cluster,
    pub(super) port: u16,
    /// A shell that cleans up once its stdin closes. `pg_ctl` detaches the server, so Ctrl-C misses it.
    janitor: Child,
}

impl Server {
    pub(crate) fn start() -> anyhow::Result<Self> {
        let cluster = Cluster::reserve()?;
        let port = free_address()?.port();
        let (stop, dir) = (cluster.pg_ctl(CRASH), quoted(&cluster.dir));
        let janitor = shell(&format!("trap '' HUP INT TERM; read -r _; {stop}; rm -rf {dir}"))
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start a shell")?;
        let server = Self { cluster, port, janitor };

        let options =
            format!("--username={ROLE} --auth=trust --encoding=UTF8 --no-locale --no-sync");
        command::run(&mut shell(&server.cluster.script("initdb", &options)))?;
        command::run(&mut shell(&server.start_script())).with_context(|| {
            let log = fs::read_to_string(server.cluster.log()).unwrap_or_default();
            format!("PostgreSQL did not start\n{log}")
        })?;
        Ok(server)
    }

    /// A server that never waits for the disk. After a crash, any other syncs every test's database.
    pub(super) fn start_without_fsync() -> anyhow::Result<Self> {
        let server = Self::start()?;
        for sql in ["ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()"] {
            command::run(server.psql(sql).arg(format!("{}/postgres", server.url())))?;
        }
        Ok(server)
    }

    /// The server's URL, without a database.
    pub(crate) fn url(&self) -> String {
        format!("postgres://{ROLE}@127.0.0.1:{}", self.port)
    }

    /// A shell command that returns once the server takes connections.
    pub(super) fn start_script(&self) -> String {
        let settings = format!(
            "-c listen_addresses=127.0.0.1 -c port={} -c unix_socket_directories= \
             -c max_connections={MAX_CONNECTIONS}",
            self.port
        );
        let log = quoted(&self.cluster.log());
        self.cluster.pg_ctl(&format!("start --log={log} --options='{settings}'"))
    }

    /// A shell command that stops the server as a crash would, so that the next start must recover.
    pub(super) fn stop_script(&self) -> String {
        self.cluster.pg_ctl(CRASH)
    }

    /// The folder that holds `data`, and whatever else the server's user needs.
    pub(super) fn folder(&self) -> &Path {
        &self.cluster.dir
    }

    /// Runs a script in that folder, as the server's user.
    pub(super) fn run_as_owner(&self, script: &str) -> anyhow::Result<()> {
        let mut shell = shell(&format!("{} sh -ec \"$0\"", self.cluster.as_owner));
        command::run(shell.arg(script).current_dir(self.folder())).map(drop)
    }

    pub(super) fn restart(&self) -> anyhow::Result<()> {
        let stop = self.cluster.pg_ctl("stop --mode=fast");
        command::run(&mut shell(&format!("{stop} && {}", self.start_script()))).map(drop)
    }

    pub(super) fn psql(&self, sql: &str) -> Command {
        let mut psql = Command::new(self.cluster.programs.join("psql"));
        psql.args([
            "--no-psqlrc",
            "--no-password",
            "--tuples-only",
            "--no-align",
            "--command",
            sql,
        ]);
        without_settings(&mut psql);
        psql
    }

    /// The rows, one on each line.
    pub(super) fn query(&self, sql: &str) -> anyhow::Result<String> {
        command::run(self.psql(sql).arg(format!("{}/postgres", self.url())))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its stdin first.
        if !self.janitor.wait().is_ok_and(|status| status.success()) {
            eprintln!("cannot clean up {}", self.cluster.dir.display());
        }
    }
}

/// A folder for the data, and the means to run PostgreSQL's programs on it.
struct Cluster {
    programs: PathBuf,
    dir: PathBuf,
    /// Goes before a command. PostgreSQL refuses to run as root.
    as_owner: &'static str,
}

impl Cluster {
    /// The folder is a temporary one, because another user may be unable to reach `target/`.
    fn reserve() -> anyhow::Result<Self> {
        let programs = programs().context("PostgreSQL is not installed: found no `initdb`")?;
        let as_owner = if command::is_root()? { "runuser -u nobody --" } else { "" };
        let dir = command::run(&mut shell(&format!("{as_owner} mktemp -d")))?.trim_end().into();
        Ok(Self { programs, dir, as_owner })
    }

    fn log(&self) -> PathBuf {
        self.dir.join("server.log")
    }

    fn pg_ctl(&self, arguments: &str) -> String {
        self.script("pg_ctl", &format!("--silent --wait {arguments}"))
    }

    fn script(&self, program: &str, arguments: &str) -> String {
        let (program, data) =
            (quoted(&self.programs.join(program)), quoted(&self.dir.join("data")));
        format!("cd / && {} {program} --pgdata={data} {arguments}", self.as_owner)
    }
}

/// The folder of Debian's newest server, or else the first on `PATH` that has one.
fn programs() -> Option<PathBuf> {
    let mut versions: Vec<u32> = fs::read_dir(DEBIAN_VERSIONS)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .collect();
    versions.sort_unstable();
    let debian = versions.iter().rev().map(|major| format!("{DEBIAN_VERSIONS}/{major}/bin").into());
    let path = env::var_os("PATH").unwrap_or_default();
    debian.chain(env::split_paths(&path)).find(|dir: &PathBuf| dir.join("initdb").is_file())
}

/// The developer's own `PG*` variables could lead a test to another server.
pub(crate) fn without_settings(command: &mut Command) -> &mut Command {
    for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PG")) {
        command.env_remove(name);
    }
    command
}

fn shell(script: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script]);
    shell
}

fn quoted(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}
