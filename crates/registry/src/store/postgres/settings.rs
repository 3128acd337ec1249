//! A connection's settings, from where `psql` takes them: the URL, then a service, then `PG*` variables.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use tokio_postgres::Config;

use super::{url, user_files};
use crate::store::error::StoreError;

/// Who acts on a setting.
#[derive(Clone, Copy)]
enum Use {
    Driver,
    Ours,
    /// It would change nothing that the registry does.
    Ignored,
    /// It may demand a protection that is not built in, so only these values are taken.
    Only(&'static [&'static str]),
}

/// Each keyword, with its variable if it has one.
const KEYWORDS: &[(&str, &str, Use)] = &[
    ("application_name", "PGAPPNAME", Use::Driver),
    ("channel_binding", "PGCHANNELBINDING", Use::Driver),
    ("client_encoding", "", Use::Ignored),
    ("connect_timeout", "PGCONNECT_TIMEOUT", Use::Driver),
    ("dbname", "PGDATABASE", Use::Driver),
    ("fallback_application_name", "", Use::Ignored),
    ("gssencmode", "PGGSSENCMODE", Use::Only(&["disable", "prefer"])),
    ("gsslib", "", Use::Ignored),
    ("host", "PGHOST", Use::Driver),
    ("hostaddr", "PGHOSTADDR", Use::Driver),
    ("keepalives", "", Use::Driver),
    ("keepalives_count", "", Use::Ours),
    ("keepalives_idle", "", Use::Driver),
    ("keepalives_interval", "", Use::Driver),
    ("keepalives_retries", "", Use::Driver),
    ("krbsrvname", "", Use::Ignored),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS", Use::Driver),
    ("options", "PGOPTIONS", Use::Driver),
    ("passfile", "PGPASSFILE", Use::Ours),
    ("password", "PGPASSWORD", Use::Driver),
    ("port", "PGPORT", Use::Driver),
    ("require_auth", "PGREQUIREAUTH", Use::Only(&[])),
    ("requirepeer", "PGREQUIREPEER", Use::Only(&[])),
    ("requiressl", "PGREQUIRESSL", Use::Ours),
    ("service", "PGSERVICE", Use::Ours),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", Use::Only(&["TLSv1.3"])),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", Use::Ours),
    ("sslcert", "PGSSLCERT", Use::Ours),
    ("sslcertmode", "PGSSLCERTMODE", Use::Only(&["allow"])),
    ("sslcompression", "", Use::Ignored),
    ("sslcrl", "PGSSLCRL", Use::Only(&[])),
    ("sslcrldir", "PGSSLCRLDIR", Use::Only(&[])),
    ("sslkey", "PGSSLKEY", Use::Ours),
    ("sslmode", "PGSSLMODE", Use::Ours),
    ("sslnegotiation", "PGSSLNEGOTIATION", Use::Driver),
    ("sslpassword", "", Use::Only(&[])),
    ("sslrootcert", "PGSSLROOTCERT", Use::Ours),
    ("sslsni", "", Use::Ignored),
    ("target_session_attrs", "PGTARGETSESSIONATTRS", Use::Driver),
    ("tcp_user_timeout", "", Use::Driver),
    ("user", "PGUSER", Use::Driver),
];

/// Where a local server's socket is: on Debian and Red Hat, and as PostgreSQL itself is built.
const SOCKET_FOLDERS: [&str; 2] = ["/var/run/postgresql", "/tmp"];

/// It has no `Debug`, since it holds the password.
pub(super) struct Settings {
    values: BTreeMap<String, String>,
    home: Option<PathBuf>,
    system_user: Option<String>,
    pub(super) url_has_sslmode: bool,
}

pub(super) fn invalid(reason: impl Into<String>) -> StoreError {
    StoreError::Database(reason.into())
}

impl Settings {
    pub(super) fn read(
        url: &str,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Self, StoreError> {
        let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
        let values: BTreeMap<_, _> = url::settings(url).map_err(invalid)?.into_iter().collect();
        let mut settings = Self {
            url_has_sslmode: values.contains_key("sslmode"),
            values,
            home: variable("HOME").map(PathBuf::from),
            system_user: variable("USER"),
        };
        if let Some(name) = settings.values.get("service").cloned().or(variable("PGSERVICE")) {
            let files = [
                variable("PGSERVICEFILE")
                    .map(PathBuf::from)
                    .or(settings.in_home(".pg_service.conf")),
                variable("PGSYSCONFDIR").map(|folder| Path::new(&folder).join("pg_service.conf")),
            ];
            let mut texts = files.iter().flatten().filter_map(|file| fs::read_to_string(file).ok());
            let service = texts.find_map(|text| user_files::service(&text, &name));
            settings.fill(service.ok_or_else(|| invalid("no service file defines its `service`"))?);
        }
        let named = KEYWORDS.iter().filter(|(_, name, _)| !name.is_empty());
        settings.fill(
            named.filter_map(|(keyword, name, _)| Some(((*keyword).into(), variable(name)?))),
        );

        let socket = SOCKET_FOLDERS.into_iter().find(|folder| Path::new(folder).is_dir());
        let host = settings.get("hostaddr").or(socket).unwrap_or("localhost").to_owned();
        settings.fill([("host".into(), host)]);
        let password = settings.password_from_file();
        settings.fill(password.map(|password| ("password".into(), password)));
        Ok(settings)
    }

    /// Adds what is not set yet.
    fn fill(&mut self, settings: impl IntoIterator<Item = (String, String)>) {
        for (keyword, value) in settings {
            self.values.entry(keyword).or_insert(value);
        }
    }

    pub(super) fn get(&self, keyword: &str) -> Option<&str> {
        self.values.get(keyword).map(String::as_str)
    }

    /// The file that a keyword names, or else the one in the home folder if it is there.
    pub(super) fn file(&self, keyword: &str, default: &str) -> Option<PathBuf> {
        self.get(keyword).map(PathBuf::from).or_else(|| self.in_home(default))
    }

    fn in_home(&self, name: &str) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(name)).filter(|file| file.exists())
    }

    /// The driver sends one password to every host, so the file must give the same for each.
    fn password_from_file(&self) -> Option<String> {
        let file = self.file("passfile", ".pgpass").filter(|file| is_private(file))?;
        let text = fs::read_to_string(file).ok()?;
        let user = self.get("user").or(self.system_user.as_deref())?;
        let database = self.get("dbname").unwrap_or(user);
        let ports = self.get("port").unwrap_or_default().split(',').cycle();
        let mut passwords = self.get("host")?.split(',').zip(ports).map(|(host, port)| {
            let host = if SOCKET_FOLDERS.contains(&host) { "localhost" } else { host };
            let port = if port.is_empty() { "5432" } else { port };
            user_files::password(&text, [host, port, database, user])
        });
        let first = passwords.next()??;
        passwords.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }

    /// All but TLS, for the driver.
    pub(super) fn config(&self) -> Result<Config, StoreError> {
        let pair = |keyword: &str, value: &str| {
            format!("{keyword}='{}'", value.replace('\\', r"\\").replace('\'', r"\'"))
        };
        let mut pairs = Vec::new();
        for (keyword, value) in &self.values {
            // The driver knows servers only by whether they can be written.
            let value = match (keyword.as_str(), value.as_str()) {
                ("target_session_attrs", "primary") => "read-write",
                ("target_session_attrs", "standby") => "read-only",
                ("target_session_attrs", "prefer-standby") => "any",
                (_, value) => value,
            };
            match KEYWORDS.iter().find(|(known, ..)| known == keyword) {
                Some((.., Use::Driver)) => pairs.push(pair(keyword, value)),
                Some((.., Use::Only(taken))) if !taken.contains(&value) => {
                    return Err(invalid(format!("what its `{keyword}` asks for is not supported")));
                }
                Some(_) => {}
                // The rest of a password with a bare `?` would be taken for a keyword.
                None if !keyword.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') => {
                    return Err(invalid("it has a setting that PostgreSQL does not know"));
                }
                None => return Err(invalid(format!("it has the unknown setting `{keyword}`"))),
            }
        }
        pairs.extend(self.get("keepalives_count").map(|count| pair("keepalives_retries", count)));
        Ok(pairs.join(" ").parse()?)
    }
}

/// `psql` ignores a password file that others can read.
#[cfg(unix)]
fn is_private(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    const GROUP_AND_OTHERS: u32 = 0o077;
    fs::metadata(file).is_ok_and(|file| file.permissions().mode() & GROUP_AND_OTHERS == 0)
}

#[cfg(not(unix))]
fn is_private(_: &Path) -> bool {
    true
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::{fs, os::unix::fs::PermissionsExt};

    use tokio_postgres::config::Host;

    use super::Settings;

    fn read(url: &str, variables: &[(&str, &str)]) -> Settings {
        let variable = |name: &str| {
            variables.iter().find(|(known, _)| *known == name).map(|(_, value)| (*value).into())
        };
        Settings::read(url, &variable).unwrap()
    }

    #[test]
    fn variables_fill_in_what_the_url_leaves_out() {
        let variables =
            [("PGHOST", "b"), ("PGPORT", "6432"), ("PGUSER", "v"), ("PGPASSWORD", r"it's \ x")];
        let config = read("postgres://u@a/d%20b", &variables).config().unwrap();
        assert_eq!(config.get_hosts(), [Host::Tcp("a".into())]);
        assert_eq!(config.get_ports(), [6432]);
        assert_eq!((config.get_user(), config.get_dbname()), (Some("u"), Some("d b")));
        assert_eq!(config.get_password(), Some(&br"it's \ x"[..]));
        assert_eq!(read("postgres://", &variables).get("host"), Some("b"));
    }

    #[test]
    fn each_form_of_url_is_split() {
        for (url, keyword, value) in [
            ("postgres://[::1]:7,b/d", "host", "::1,b"),
            ("postgres://[::1]:7,b/d", "port", "7,"),
            ("postgres://%2Frun%2Fpg/d", "host", "/run/pg"),
            ("postgres://a/d?host=/run/pg", "host", "/run/pg"),
            ("postgres://u:p/q?r@a/d", "password", "p/q?r"),
            ("postgres://a:7/d?user=me@example", "user", "me@example"),
            ("postgres:///d?hostaddr=127.0.0.1", "host", "127.0.0.1"),
        ] {
            let settings = read(url, &[]);
            assert_eq!(settings.get(keyword), Some(value), "{url}");
            settings.config().unwrap();
        }
    }

    #[test]
    fn a_protection_that_is_not_built_in_is_refused_by_name() {
        let refusal = |url, variables| read(url, variables).config().unwrap_err().to_string();
        assert!(refusal("postgres://a/d", &[("PGSSLCRL", "x")]).contains("`sslcrl`"));
        assert!(refusal("postgres://a/d?gssencmode=require", &[]).contains("`gssencmode`"));
        assert!(refusal("postgres://a/d?ssl_mode=require", &[]).contains("`ssl_mode`"));
        read("postgres://a/d?gssencmode=disable&keepalives_count=3", &[]).config().unwrap();
    }

    #[test]
    fn the_service_file_and_a_private_password_file_are_read() {
        let home = tempfile::tempdir().unwrap();
        let services = "[other]\nuser=x\n[ours]\r\n# user=y\nhost=a\nuser=u\n[last]\nport=1\n";
        fs::write(home.path().join(".pg_service.conf"), services).unwrap();
        let passwords = home.path().join(".pgpass");
        fs::write(&passwords, "b:*:*:*:other\na:5432:*:u:se\\:same\r\n").unwrap();
        let variables =
            [("HOME", home.path().to_str().unwrap()), ("PGSERVICE", "ours"), ("PGUSER", "v")];
        for (mode, url, password) in [
            (0o600, "postgres:///d", Some("se:same")),
            (0o600, "postgres://a,b/d", None),
            (0o644, "postgres:///d", None),
        ] {
            fs::set_permissions(&passwords, fs::Permissions::from_mode(mode)).unwrap();
            assert_eq!(read(url, &variables).get("password"), password, "{url}");
        }
    }
}
