//! PgBouncer in transaction mode, in front of the throwaway server.

use std::fs;

use super::server::{ROLE, Server};
use crate::interop::{
    command,
    daemon::{Daemon, free_address, system_program},
};

/// The pool is small and takes turns, so that a client's transactions go to different connections.
pub(super) fn start(server: &Server) -> anyhow::Result<Daemon> {
    let (folder, address) = (tempfile::tempdir()?, free_address()?);
    let config = format!(
        "[databases]\n* = host=127.0.0.1 port={}\n\
         [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {}\nunix_socket_dir =\n\
         auth_type = trust\nauth_file = users\nmax_client_conn = 500\n\
         pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n",
        server.port,
        address.port()
    );
    fs::write(folder.path().join("pgbouncer.ini"), config)?;
    fs::write(folder.path().join("users"), format!("\"{ROLE}\" \"\"\n"))?;
    let mut pgbouncer = system_program("pgbouncer");
    pgbouncer.current_dir(folder.path()).args(["--quiet", "pgbouncer.ini"]);
    // It refuses to run as root.
    if command::is_root()? {
        pgbouncer.arg("--user=nobody");
    }
    Daemon::start(&mut pgbouncer, folder, address)
}

/// Its URL, without a database.
pub(super) fn url(pooler: &Daemon) -> String {
    format!("postgres://{ROLE}@{}", pooler.address)
}
