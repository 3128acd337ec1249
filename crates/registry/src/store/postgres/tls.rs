//! What `sslmode` and its files ask of a connection.

use std::{net::IpAddr, path::Path, sync::Arc};

use rustls::{
    ClientConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{
    settings::{Settings, invalid},
    verifier::{Trust, Verifier},
};
use crate::store::error::StoreError;

/// The mode to connect in, and the one to try if that fails.
type Modes = (SslMode, Option<SslMode>);

pub(super) fn plan(
    settings: &Settings,
    hosts: &[Host],
) -> Result<(Modes, MakeRustlsConnect), StoreError> {
    let wants_system_roots = settings.get("sslrootcert") == Some("system");
    let mode = match settings.get("sslmode") {
        Some(mode) => mode,
        None if wants_system_roots => "verify-full",
        None if settings.get("requiressl") == Some("1") => "require",
        None => "prefer",
    };
    let modes = match mode {
        "disable" => (SslMode::Disable, None),
        "allow" => (SslMode::Disable, Some(SslMode::Prefer)),
        "prefer" if hosts.iter().all(is_local) => (SslMode::Disable, Some(SslMode::Prefer)),
        "prefer" => (SslMode::Prefer, Some(SslMode::Disable)),
        "require" | "verify-ca" | "verify-full" => (SslMode::Require, None),
        _ => {
            return Err(invalid(
                "its `sslmode` is none of disable, allow, prefer, require, verify-ca and verify-full",
            ));
        }
    };
    // A server offers no TLS on its socket.
    let is_socket = |host: &Host| !matches!(host, Host::Tcp(_));
    if mode == "disable" || hosts.iter().all(is_socket) {
        return Ok(((SslMode::Disable, None), connector(settings, None, None)?));
    }

    // `require` in a URL has always checked the certificate here, which is more than `psql` does.
    let insists_on_roots = wants_system_roots
        || matches!(mode, "verify-ca" | "verify-full")
        || mode == "require" && settings.url_has_sslmode;
    let trust = match settings.file("sslrootcert", ".postgresql/root.crt") {
        Some(file) if !wants_system_roots => Some(Trust {
            roots: certificates(&file, "sslrootcert")?,
            checks_name: mode == "verify-full",
        }),
        // Anyone can get a certificate from a public authority, so its name must be checked too.
        _ => insists_on_roots.then(|| Trust {
            roots: rustls_native_certs::load_native_certs().certs,
            checks_name: true,
        }),
    };
    Ok((modes, connector(settings, trust, identity(settings)?)?))
}

fn is_local(host: &Host) -> bool {
    let Host::Tcp(name) = host else { return true };
    name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn certificates(file: &Path, keyword: &str) -> Result<Vec<CertificateDer<'static>>, StoreError> {
    let unreadable = |why: &dyn std::fmt::Display| {
        invalid(format!("cannot read its `{keyword}`, {}: {why}", file.display()))
    };
    let read = CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    match read {
        Ok(all) if all.is_empty() => Err(unreadable(&"it holds no certificate in PEM")),
        read => read.map_err(|error| unreadable(&error)),
    }
}

type Identity = (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>);

/// The client's own certificate and key, if it has any.
fn identity(settings: &Settings) -> Result<Option<Identity>, StoreError> {
    let Some(chain) = settings.file("sslcert", ".postgresql/postgresql.crt") else {
        return Ok(None);
    };
    let file = settings.file("sslkey", ".postgresql/postgresql.key");
    // The parser's error could quote the key.
    let key = file.and_then(|file| PrivateKeyDer::from_pem_file(file).ok());
    let key =
        key.ok_or_else(|| invalid("its `sslkey` is not a file with an unencrypted key in PEM"))?;
    Ok(Some((certificates(&chain, "sslcert")?, key)))
}

#[allow(
    deprecated,
    reason = "it lacks only post-quantum key exchange, and ring is already in the build"
)]
fn connector(
    settings: &Settings,
    trust: Option<Trust>,
    identity: Option<Identity>,
) -> Result<MakeRustlsConnect, StoreError> {
    let versions = match settings.get("ssl_min_protocol_version") {
        Some("TLSv1.3") => &[&rustls::version::TLS13],
        None | Some("TLSv1" | "TLSv1.1" | "TLSv1.2") => rustls::DEFAULT_VERSIONS,
        Some(_) => return Err(invalid("its `ssl_min_protocol_version` is no version of TLS")),
    };
    let provider = rustls::crypto::ring::default_provider();
    let verifier = Verifier::new(trust, provider.signature_verification_algorithms);
    let builder = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_protocol_versions(versions)
        .map_err(StoreError::database)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let mut config = match identity {
        Some((chain, key)) => {
            builder.with_client_auth_cert(chain, key).map_err(StoreError::database)?
        }
        None => builder.with_no_client_auth(),
    };
    // A server insists on it when TLS is negotiated directly.
    config.alpn_protocols = vec![b"postgresql".into()];
    Ok(MakeRustlsConnect::new(config))
}
