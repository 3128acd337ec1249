//! One of the servers that the settings name, and how to connect to it.

use std::{net::IpAddr, path::Path, time::Duration};

use tokio::net::lookup_host;
use tokio_postgres::{Client, Config, Error, config::SslMode};

use super::{
    settings::{Settings, invalid, name_of},
    tls::{Route, Tls},
    user_files,
};
use crate::store::error::{StoreError, Wait};

const DEFAULT_PORT: u16 = 5432;

/// For each address, unless `connect_timeout` is set.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Where a local server's socket is: on Debian and Red Hat, and as PostgreSQL itself is built.
const SOCKET_FOLDERS: [&str; 2] = ["/var/run/postgresql", "/tmp"];

pub(super) struct Server {
    /// With this one host.
    config: Config,
    /// The name whose addresses are tried, unless `hostaddr` gives one or the host is a socket.
    to_look_up: Option<(String, u16)>,
    tls: Tls,
}

/// A name other than `localhost` is on the network whatever `hostaddr` says, since that may be a tunnel.
fn route(host: &str, address: Option<IpAddr>) -> Route {
    let is_loopback = |address: IpAddr| address.to_canonical().is_loopback();
    let is_socket = cfg!(unix) && host.starts_with('/');
    let is_here =
        is_socket || host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(is_loopback);
    match address {
        None if is_socket => Route::Socket,
        address if is_here && address.is_none_or(is_loopback) => Route::Loopback,
        _ => Route::Network,
    }
}

impl Server {
    /// In the order in which they are named. There is at least one.
    pub(super) fn all(settings: &Settings) -> Result<Vec<Self>, StoreError> {
        let named = settings.addresses()?;
        let (hosts, addresses, ports) =
            (named.get_hosts(), named.get_hostaddrs(), named.get_ports());
        let count = hosts.len().max(addresses.len()).max(1);
        let lengths =
            [hosts.len(), addresses.len(), if ports.len() == 1 { 0 } else { ports.len() }];
        if lengths.iter().any(|length| ![0, count].contains(length)) {
            return Err(invalid(
                "its `host`, `hostaddr` and `port` are lists of different lengths",
            ));
        }
        let socket = SOCKET_FOLDERS.into_iter().find(|folder| Path::new(folder).is_dir());
        let server = |index: usize| {
            let address = addresses.get(index).copied();
            let host = hosts.get(index).map(name_of).filter(|host| !host.is_empty());
            let host = host.or(address.map(|address| address.to_string()));
            let port = ports.get(index).or(ports.first()).copied().unwrap_or(DEFAULT_PORT);
            Self::new(settings, host.as_deref().or(socket).unwrap_or("localhost"), address, port)
        };
        (0..count).map(server).collect()
    }

    fn new(
        settings: &Settings,
        host: &str,
        address: Option<IpAddr>,
        port: u16,
    ) -> Result<Self, StoreError> {
        let (mut config, route) = (settings.common()?, route(host, address));
        config.host(host).port(port);
        if let Some(address) = address {
            config.hostaddr(address);
        }
        if let Some(password) = password_from_file(settings, host, port) {
            config.password(password);
        }
        let to_look_up = (route != Route::Socket && address.is_none()).then(|| (host.into(), port));
        Ok(Self { config, to_look_up, tls: Tls::new(settings, route)? })
    }

    /// Tries each of its addresses. The driver's own time limit ends once a socket is open, and so would
    /// wait for ever on a server that accepts and then hangs.
    pub(super) async fn connect(&self) -> Result<Client, StoreError> {
        let limit = self.config.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT);
        let Some(name) = self.to_look_up.clone() else {
            return Wait::CONNECT.at_most(limit, self.log_in(self.config.clone())).await?;
        };
        let mut failures = Vec::new();
        for address in Wait::CONNECT.at_most(limit, lookup_host(name)).await?? {
            let mut config = self.config.clone();
            config.hostaddr(address.ip());
            match Wait::CONNECT.at_most(limit, self.log_in(config)).await.flatten() {
                Ok(client) => return Ok(client),
                Err(error) => failures.push(error),
            }
        }
        Err(all_of(failures))
    }

    async fn log_in(&self, mut config: Config) -> Result<Client, StoreError> {
        let mut attempt = self.attempt(&mut config, self.tls.mode.first()).await;
        if let Some(next) = attempt.as_ref().err().and_then(|error| self.tls.mode.after(error)) {
            attempt = match (self.attempt(&mut config, next).await, attempt) {
                // When both fail, the error of the one with TLS says more.
                (Err(_), with_tls) if next == SslMode::Disable => with_tls,
                (second, _) => second,
            };
        }
        attempt.map_err(|error| match (self.tls.advice(&error), StoreError::from(error)) {
            (Some(advice), error) => invalid(format!("{error}; {advice}")),
            (None, error) => error,
        })
    }

    async fn attempt(&self, config: &mut Config, mode: SslMode) -> Result<Client, Error> {
        let (client, connection) =
            config.ssl_mode(mode).connect(self.tls.connector.clone()).await?;
        // Whoever uses the client next hears of a failure.
        tokio::spawn(connection);
        Ok(client)
    }
}

/// One error for several attempts, which gives each cause once.
pub(super) fn all_of(mut failures: Vec<StoreError>) -> StoreError {
    failures.dedup_by_key(|failure| failure.to_string());
    match <[_; 1]>::try_from(failures) {
        Ok([only]) => only,
        Err(all) => {
            invalid(all.iter().map(ToString::to_string).collect::<Vec<_>>().join("; then "))
        }
    }
}

fn password_from_file(settings: &Settings, host: &str, port: u16) -> Option<String> {
    let file =
        settings.file("passfile", ".pgpass").filter(|_| settings.get("password").is_none())?;
    let user = settings.get("user")?;
    let host = if SOCKET_FOLDERS.contains(&host) { "localhost" } else { host };
    let wanted = [host, &port.to_string(), settings.get("dbname").unwrap_or(user), user];
    user_files::password(&user_files::read_private(&file)?, wanted)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

    use super::{super::tls::Mode, Server, Settings};

    /// No variable is set, not even `USER`.
    fn servers(url: &str, home: Option<PathBuf>) -> Vec<Server> {
        Server::all(&Settings::read(url, home, &|_| None).unwrap()).unwrap()
    }

    #[test]
    fn by_default_only_a_server_on_this_machine_goes_unchecked() {
        use Mode::{Allow, Disable, Prefer, VerifyFull};
        for (address, modes) in [
            ("db.example/d", &[VerifyFull][..]),
            (
                "LocalHost,127.0.0.9,[::1],10.0.0.1,localhost.example/d",
                &[Allow, Allow, Allow, VerifyFull, VerifyFull],
            ),
            ("/d?host=/run/pg,db.example", &[Disable, VerifyFull]),
            ("/d?hostaddr=127.0.0.1,192.0.2.7", &[Allow, VerifyFull]),
            ("db.example/d?hostaddr=127.0.0.1", &[VerifyFull]),
            ("localhost/d?hostaddr=192.0.2.7", &[VerifyFull]),
            ("/d?host=/run/pg&hostaddr=192.0.2.7", &[VerifyFull]),
            ("localhost,db.example/d?sslmode=prefer", &[Prefer, Prefer]),
        ] {
            let servers = servers(&format!("postgres://{address}"), None);
            assert_eq!(
                servers.iter().map(|server| server.tls.mode).collect::<Vec<_>>(),
                modes,
                "{address}"
            );
        }
    }

    #[test]
    fn a_private_password_file_gives_each_server_its_own_password() {
        let (home, user) = (tempfile::tempdir().unwrap(), whoami::username().unwrap());
        let file = home.path().join(".pgpass");
        fs::write(&file, format!("b:*:*:*:other\na:5432:*:{user}:se\\:same\r\n")).unwrap();
        for (mode, expected) in [(0o600, ["se:same", "other", ""]), (0o644, [""; 3])] {
            fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
            let servers = servers("postgres://a,b,c/d?sslmode=disable", Some(home.path().into()));
            let passwords = servers.iter().map(|it| it.config.get_password().unwrap_or_default());
            assert!(passwords.eq(expected.map(str::as_bytes)), "{mode:o}");
        }
    }
}
