//! A connection's settings: the URL's, then a service's, then those of the `PG*` variables.
//!
//! The driver reads the URL's address, and judges every setting but the few in [`OURS`]. So it refuses by
//! name one that it does not know, such as a demand for a protection that is not built in.

use std::{collections::BTreeMap, fs, path::PathBuf};

use percent_encoding::percent_decode_str;
use tokio_postgres::{Config, config::Host};

use super::user_files;
use crate::store::error::StoreError;

/// The settings that the driver lacks, and those that differ from one server to the next.
const OURS: [&str; 9] = [
    "host",
    "hostaddr",
    "passfile",
    "port",
    "service",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
];

/// Settings that ask for what holds anyway.
const MET: [(&str, &str); 4] = [
    ("requiressl", "0"),
    ("gssencmode", "disable"),
    ("gssencmode", "prefer"),
    ("ssl_min_protocol_version", "TLSv1.2"),
];

const VARIABLES: [(&str, &str); 26] = [
    ("PGAPPNAME", "application_name"),
    ("PGCHANNELBINDING", "channel_binding"),
    ("PGCONNECT_TIMEOUT", "connect_timeout"),
    ("PGDATABASE", "dbname"),
    ("PGGSSENCMODE", "gssencmode"),
    ("PGHOST", "host"),
    ("PGHOSTADDR", "hostaddr"),
    ("PGLOADBALANCEHOSTS", "load_balance_hosts"),
    ("PGOPTIONS", "options"),
    ("PGPASSFILE", "passfile"),
    ("PGPASSWORD", "password"),
    ("PGPORT", "port"),
    ("PGREQUIREAUTH", "require_auth"),
    ("PGREQUIREPEER", "requirepeer"),
    ("PGREQUIRESSL", "requiressl"),
    ("PGSERVICE", "service"),
    ("PGSSLCERT", "sslcert"),
    ("PGSSLCRL", "sslcrl"),
    ("PGSSLCRLDIR", "sslcrldir"),
    ("PGSSLKEY", "sslkey"),
    ("PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version"),
    ("PGSSLMODE", "sslmode"),
    ("PGSSLNEGOTIATION", "sslnegotiation"),
    ("PGSSLROOTCERT", "sslrootcert"),
    ("PGTARGETSESSIONATTRS", "target_session_attrs"),
    ("PGUSER", "user"),
];

/// It has no `Debug`, since it holds the password.
pub(super) struct Settings {
    values: BTreeMap<String, String>,
    home: Option<PathBuf>,
    pub(super) url_has_sslmode: bool,
}

pub(super) fn invalid(reason: impl Into<String>) -> StoreError {
    StoreError::Database(reason.into())
}

impl Settings {
    pub(super) fn read(
        url: &str,
        home: Option<PathBuf>,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Self, StoreError> {
        let mut settings = Self { values: BTreeMap::new(), home, url_has_sslmode: false };
        settings.fill(of_url(url)?);
        settings.url_has_sslmode = settings.get("sslmode").is_some();
        if let Some(name) = settings.get("service").map(str::to_owned).or(variable("PGSERVICE")) {
            let own = variable("PGSERVICEFILE").map(PathBuf::from);
            let shared =
                variable("PGSYSCONFDIR").map(|it| PathBuf::from(it).join("pg_service.conf"));
            let files = [own.or(settings.in_home(".pg_service.conf")), shared];
            let mut texts = files.iter().flatten().filter_map(|file| fs::read_to_string(file).ok());
            let service = texts.find_map(|text| user_files::service(&text, &name));
            settings.fill(service.ok_or_else(|| invalid("no service file defines its `service`"))?);
        }
        let set = |(name, keyword): (&str, &str)| Some((keyword.into(), variable(name)?));
        settings.fill(VARIABLES.into_iter().filter_map(set));
        // As the driver would, but the password file needs the name first.
        settings.fill(whoami::username().map(|name| ("user".into(), name)));
        Ok(settings)
    }

    /// Adds what is not set yet.
    fn fill(&mut self, settings: impl IntoIterator<Item = (String, String)>) {
        for (keyword, value) in settings.into_iter().filter(|(_, value)| !value.is_empty()) {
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

    /// The hosts, their addresses and their ports.
    pub(super) fn addresses(&self) -> Result<Config, StoreError> {
        self.parse(|keyword, _| ["host", "hostaddr", "port"].contains(&keyword))
    }

    /// What holds for every server.
    pub(super) fn common(&self) -> Result<Config, StoreError> {
        self.parse(|keyword, value| !OURS.contains(&keyword) && !MET.contains(&(keyword, value)))
    }

    fn parse(&self, is_chosen: impl Fn(&str, &str) -> bool) -> Result<Config, StoreError> {
        let chosen = self.values.iter().filter(|(keyword, value)| is_chosen(keyword, value));
        let pairs = chosen.map(|(keyword, value)| {
            // The driver knows a primary only as a server that can be written.
            let is_primary = keyword == "target_session_attrs" && value == "primary";
            let value = if is_primary { "read-write" } else { value };
            format!("{keyword}='{}'", value.replace('\\', r"\\").replace('\'', r"\'"))
        });
        Ok(pairs.collect::<Vec<_>>().join(" ").parse()?)
    }
}

/// A host as a URL or a password file spells it.
pub(super) fn name_of(host: &Host) -> String {
    match host {
        Host::Tcp(name) => name.clone(),
        #[cfg(unix)]
        Host::Unix(folder) => folder.display().to_string(),
    }
}

/// The settings of a URL, those that take precedence first. No error quotes it.
fn of_url(url: &str) -> Result<Vec<(String, String)>, StoreError> {
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let is_a_keyword = |text: &str| text.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
    let parameter = |text: &str| {
        let (keyword, value) = text.split_once('=').filter(|(keyword, _)| is_a_keyword(keyword))?;
        Some((keyword.to_owned(), decode(value)))
    };
    // A password may hold a bare `?`.
    let start = url.match_indices('?').find(|(at, _)| parameter(&url[at + 1..]).is_some());
    let (address, query) = start.map_or((url, ""), |(at, _)| (&url[..at], &url[at + 1..]));
    let parameters = query.rsplit('&').filter(|text| !text.is_empty()).map(parameter);
    let mut settings = (parameters.collect::<Option<Vec<_>>>())
        .ok_or_else(|| invalid("a parameter of its URL is not `keyword=value`"))?;

    let named: Config = address.parse()?;
    let hosts = named.get_hosts().iter().map(name_of).collect::<Vec<_>>().join(",");
    if hosts.contains('@') {
        return Err(invalid("an `@` in its user or password must be written as `%40`"));
    }
    let ports = named.get_ports().iter().map(u16::to_string).collect::<Vec<_>>().join(",");
    // The driver supplies a port that the URL leaves out, and `PGPORT` is to do that.
    let after_the_login = address.rsplit('@').next().unwrap_or_default();
    let has_a_port =
        named.get_ports().iter().any(|port| after_the_login.contains(&format!(":{port}")));
    let parts = [
        ("user", named.get_user().map(str::to_owned)),
        ("password", named.get_password().map(|it| String::from_utf8_lossy(it).into_owned())),
        ("dbname", named.get_dbname().map(str::to_owned)),
        ("host", Some(hosts)),
        ("port", has_a_port.then_some(ports)),
    ];
    settings
        .extend(parts.into_iter().filter_map(|(keyword, value)| Some((keyword.into(), value?))));
    Ok(settings)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::{Settings, StoreError};

    fn read(url: &str, variables: &[(&str, &str)]) -> Result<Settings, StoreError> {
        let variable = |name: &str| {
            variables.iter().find(|(known, _)| *known == name).map(|(_, value)| (*value).into())
        };
        Settings::read(url, None, &variable)
    }

    #[test]
    fn a_service_and_then_the_variables_fill_in_what_the_url_leaves_out() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let services = "[other]\nuser=x\n[ours]\r\n# user=y\nhost=c\nuser=u\n[last]\nport=1\n";
        fs::write(&file, services).unwrap();
        let variables = [
            ("PGSERVICEFILE", file.path().to_str().unwrap()),
            ("PGHOST", "b"),
            ("PGPORT", "6432"),
            ("PGUSER", "v"),
            ("PGPASSWORD", r"it's \ x"),
        ];
        let settings = read("postgres://a/d%20b?service=ours", &variables).unwrap();
        assert_eq!((settings.get("host"), settings.get("port")), (Some("a"), Some("6432")));
        let config = settings.common().unwrap();
        assert_eq!((config.get_user(), config.get_dbname()), (Some("u"), Some("d b")));
        assert_eq!(config.get_password(), Some(&br"it's \ x"[..]));
        assert_eq!(read("postgres://", &variables).unwrap().get("host"), Some("b"));
    }

    #[test]
    fn each_form_of_url_is_split() {
        for (url, keyword, value) in [
            ("postgres://[::1]:7,b/d", "host", "::1,b"),
            ("postgres://[::1]:7,b/d", "port", "7,5432"),
            ("postgres://a:5432/d", "port", "5432"),
            ("postgres://u:5432@a/d", "port", "6432"),
            ("postgres://%2Frun%2Fpg/d", "host", "/run/pg"),
            ("postgres://a/d?host=/run/pg", "host", "/run/pg"),
            ("postgres://u:p/q?r@a/d?sslmode=disable", "password", "p/q?r"),
            ("postgres://a:7/d?user=me@example", "user", "me@example"),
        ] {
            let settings = read(url, &[("PGPORT", "6432")]).unwrap();
            assert_eq!(settings.get(keyword), Some(value), "{url}");
            settings.common().and(settings.addresses()).unwrap();
        }
    }

    #[test]
    fn what_cannot_be_honoured_is_refused_by_name() {
        let common = |url, variables| read(url, variables).and_then(|settings| settings.common());
        for (url, variables, cause) in [
            ("postgres://a/d", &[("PGSSLCRL", "x")][..], "`sslcrl`"),
            ("postgres://a/d?gssencmode=require", &[], "`gssencmode`"),
            ("postgres://a/d?ssl_mode=require", &[], "`ssl_mode`"),
            ("postgres://u:open@sesame@a/d", &[], "`%40`"),
            ("postgres://u:open?sesame=@a/d", &[], "`port`"),
        ] {
            let error = common(url, variables).unwrap_err().to_string();
            assert!(error.contains(cause) && !error.contains("sesame"), "{error}");
        }
        common("postgres://a/d?gssencmode=disable", &[]).unwrap();
    }
}
