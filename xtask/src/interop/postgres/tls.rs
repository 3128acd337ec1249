//! Connection settings, each tried with the binary and with `psql`.

use std::process::Command;

use anyhow::ensure;

use super::server::{ROLE, Server, without_settings};
use crate::interop::{binary::Binary, command, daemon::Daemon, tally::Tally};

/// An authority, what it issues, and a certificate that is its own root. Each server is `localhost`, but
/// for `remote`. `first` is of X.509 version 1.
const CERTIFICATES: &str = "
    new() {
        name=$1 subject=$2; shift 2
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
            -keyout $name.key -out $name.crt -subj /CN=$subject \"$@\"
    }
    issued='-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE'
    new ca authority
    new other stranger
    new issued server $issued -addext subjectAltName=DNS:localhost
    new remote server $issued -addext subjectAltName=DNS:db.example
    new client registry $issued
    new own localhost
    openssl req -new -key own.key -subj /CN=localhost | openssl x509 -req -key own.key -out first.crt
    cp own.key first.key
    chmod 600 *.key
    echo '127.0.0.1:*:secret:*:open-sesame' > passwords; chmod 600 passwords
    cat > data/pg_hba.conf <<END
hostssl   secure    all 127.0.0.1/32 trust
hostnossl plain     all 127.0.0.1/32 trust
hostssl   certified all 127.0.0.1/32 cert
hostssl   secret    all 127.0.0.1/32 scram-sha-256
host      either    all 127.0.0.1/32 trust
host      postgres  all 127.0.0.1/32 trust
END";

/// Each lets in only the kind of connection that its name says.
const DATABASES: [&str; 5] = ["secure", "plain", "certified", "secret", "either"];

#[derive(Clone, Copy)]
enum Expected {
    Connects,
    /// Both refuse, and our error has these words.
    Refused(&'static str),
    /// Only `psql` connects.
    Stricter(&'static str),
}
use Expected::{Connects, Refused, Stricter};

/// What follows `postgres://`, the variables, and the outcome.
type Case = (&'static str, &'static str, Expected);

const WITH_AN_ISSUED_CERTIFICATE: &[Case] = &[
    ("127.0.0.1/secure", "", Connects),
    ("127.0.0.1/plain", "", Connects),
    ("127.0.0.1/secure?sslmode=allow", "", Connects),
    ("127.0.0.1/secure?sslmode=disable", "PGSSLMODE=require", Refused("no encryption")),
    ("127.0.0.1/secure", "PGSSLMODE=require", Connects),
    ("127.0.0.1/plain", "PGSSLMODE=require", Refused("pg_hba.conf")),
    ("127.0.0.1/plain", "PGREQUIRESSL=1", Refused("`requiressl`")),
    ("127.0.0.1/plain?sslmode=prefer", "", Connects),
    ("127.0.0.1/either?sslmode=prefer&sslrootcert=other.crt", "", Stricter("UnknownIssuer")),
    ("db.example/either?hostaddr=127.0.0.1&sslrootcert=ca.crt", "", Stricter("not valid for name")),
    ("127.0.0.1/secure", "PGSSLMODE=require PGSSLROOTCERT=other.crt", Refused("UnknownIssuer")),
    ("localhost/secure?sslmode=require", "", Stricter("UnknownIssuer")),
    ("localhost/secure?sslmode=require", "SSL_CERT_FILE=ca.crt", Connects),
    ("127.0.0.1/secure?sslmode=require&sslrootcert=ca.crt", "", Connects),
    ("127.0.0.1/secure?sslmode=verify-ca&sslrootcert=ca.crt", "", Connects),
    ("127.0.0.1/secure?sslmode=verify-ca&sslrootcert=other.crt", "", Refused("UnknownIssuer")),
    ("localhost/secure?sslmode=verify-full&sslrootcert=ca.crt", "", Connects),
    ("127.0.0.1/secure?sslmode=verify-full&sslrootcert=ca.crt", "", Refused("not valid for name")),
    ("localhost/secure?sslmode=verify-full", "", Refused("UnknownIssuer")),
    ("localhost/secure?sslmode=verify-full&sslrootcert=gone.crt", "", Refused("gone.crt")),
    ("", "PGHOST=localhost PGDATABASE=secure PGSSLMODE=verify-full PGSSLROOTCERT=ca.crt", Connects),
    (
        "127.0.0.1/certified",
        "PGSSLROOTCERT=ca.crt PGSSLCERT=client.crt PGSSLKEY=client.key",
        Connects,
    ),
    ("127.0.0.1/certified", "PGSSLMODE=require", Refused("client certificate")),
    ("127.0.0.1/secret", "PGPASSWORD=open-sesame PGCHANNELBINDING=require", Connects),
    ("127.0.0.1/secret", "PGPASSFILE=passwords", Connects),
    ("127.0.0.1/secret", "PGPASSWORD=shut-sesame", Refused("password authentication failed")),
];

const WITH_A_SELF_SIGNED_CERTIFICATE: &[Case] = &[
    ("127.0.0.1/secure", "PGSSLMODE=require", Connects),
    ("localhost/secure?sslmode=verify-full&sslrootcert=own.crt", "", Connects),
    ("127.0.0.1/secure?sslmode=verify-full&sslrootcert=own.crt", "", Refused("not valid for name")),
    ("localhost/secure?sslmode=verify-ca&sslrootcert=ca.crt", "", Refused("certificate")),
];

/// `hostaddr` keeps every connection on loopback.
const WITH_ANOTHER_HOST_NAME: &[Case] = &[
    (
        "db.example/secret?hostaddr=127.0.0.1",
        "PGPASSWORD=open-sesame",
        Stricter("set `sslrootcert`"),
    ),
    ("db.example/secret?hostaddr=127.0.0.1&sslrootcert=ca.crt", "PGPASSWORD=open-sesame", Connects),
    ("db.example/secure?hostaddr=127.0.0.1", "SSL_CERT_FILE=ca.crt", Connects),
];

/// Over TLS 1.2, where such a certificate cannot be read even to be ignored.
const WITH_A_VERSION_1_CERTIFICATE: &[Case] =
    &[("db.example/either?hostaddr=127.0.0.1&sslmode=prefer", "", Stricter("version 3"))];

const WITHOUT_TLS: &[Case] = &[
    ("127.0.0.1/plain", "PGSSLMODE=prefer", Connects),
    ("127.0.0.1/plain", "PGSSLMODE=require", Refused("does not support TLS")),
    ("db.example/plain?hostaddr=127.0.0.1", "", Stricter("set `sslmode=disable`")),
    ("db.example/plain?hostaddr=127.0.0.1&sslmode=disable", "", Connects),
];

pub(in crate::interop) fn run() -> anyhow::Result<()> {
    let (binary, server) = (Binary::build()?, Server::start()?);
    server.query(&format!("ALTER ROLE {ROLE} PASSWORD 'open-sesame'"))?;
    for database in DATABASES {
        server.query(&format!("CREATE DATABASE {database}"))?;
        let store = format!("--store={}/{database}", server.url());
        Daemon::registry(without_settings(&mut binary.command()), &[&store])?;
    }
    server.run_as_owner(CERTIFICATES)?;

    let mut tally = Tally::default();
    for (claim, ssl, name, cases) in [
        ("with a certificate from an authority", "on", "issued", WITH_AN_ISSUED_CERTIFICATE),
        ("with a self-signed certificate", "on", "own", WITH_A_SELF_SIGNED_CERTIFICATE),
        ("with another host name", "on", "remote", WITH_ANOTHER_HOST_NAME),
        (
            "with a version 1 certificate",
            "on\nssl_max_protocol_version = 'TLSv1.2'",
            "first",
            WITH_A_VERSION_1_CERTIFICATE,
        ),
        ("with a server that has no TLS", "off", "own", WITHOUT_TLS),
    ] {
        server.run_as_owner(&format!(
            "cat > data/postgresql.auto.conf <<END\nssl = {ssl}\nssl_ca_file = '../ca.crt'\n\
             ssl_cert_file = '../{name}.crt'\nssl_key_file = '../{name}.key'\nEND"
        ))?;
        server.restart()?;
        let outcomes = cases.iter().map(|case| try_both(&binary, &server, case));
        tally.claim(&format!("each setting is at least as strict as in psql, {claim}"), outcomes);
    }
    tally.finish()
}

fn try_both(binary: &Binary, server: &Server, case: &Case) -> anyhow::Result<()> {
    let (address, variables, expected) = *case;
    let connect = |mut program: Command| {
        program.arg(format!("postgres://{address}")).current_dir(server.folder()).env_clear();
        program
            .env("HOME", server.folder())
            .env("PGUSER", ROLE)
            .env("PGPORT", server.port.to_string());
        command::output(program.envs(variables.split(' ').filter_map(|pair| pair.split_once('='))))
    };
    let mut export = binary.command();
    export.args(["export", "--store"]);
    let (ours, psql) = (connect(export)?, connect(server.psql("SELECT 1"))?);
    let said = String::from_utf8_lossy(&ours.stderr);
    let (we_should, psql_should, words) = match expected {
        Connects => (true, true, "Exported"),
        Refused(words) => (false, false, words),
        Stricter(words) => (false, true, words),
    };
    ensure!(
        psql.status.success() == psql_should,
        "{address} {variables}: psql differs: {}",
        String::from_utf8_lossy(&psql.stderr)
    );
    let is_right = ours.status.success() == we_should && said.contains(words);
    ensure!(is_right && !said.contains("sesame"), "{address} {variables}: {said}");
    Ok(())
}
