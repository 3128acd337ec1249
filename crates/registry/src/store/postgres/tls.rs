//! What `sslmode` and its files ask of a connection.

use std::{io, path::Path, sync::Arc};

use rustls::{
    ClientConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio_postgres::{Error, config::SslMode, error::SqlState};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::{
    settings::{Settings, invalid},
    verifier::{Trust, Verifier},
};
use crate::store::error::StoreError;

/// How a server is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Route {
    /// A server offers no TLS there.
    Socket,
    Loopback,
    Network,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

impl Mode {
    /// By default, a server on another machine must prove its name before it is sent a password.
    fn of(settings: &Settings, route: Route) -> Result<Self, StoreError> {
        let mode = match settings.get("sslmode") {
            Some("disable") => Self::Disable,
            Some("allow") => Self::Allow,
            Some("prefer") => Self::Prefer,
            Some("require") => Self::Require,
            Some("verify-ca") => Self::VerifyCa,
            Some("verify-full") => Self::VerifyFull,
            Some(_) => {
                return Err(invalid(
                    "its `sslmode` is none of disable, allow, prefer, require, verify-ca and verify-full",
                ));
            }
            None if route == Route::Network || wants_system_roots(settings) => Self::VerifyFull,
            None => Self::Allow,
        };
        Ok(if route == Route::Socket { Self::Disable } else { mode })
    }

    pub(super) fn first(self) -> SslMode {
        match self {
            Self::Disable | Self::Allow => SslMode::Disable,
            Self::Prefer => SslMode::Prefer,
            Self::Require | Self::VerifyCa | Self::VerifyFull => SslMode::Require,
        }
    }

    /// What to try once that has failed. `prefer` gives up TLS only if the server's rules refuse it, and
    /// never because the handshake or the password failed.
    pub(super) fn after(self, error: &Error) -> Option<SslMode> {
        let is_refused = error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION);
        match self {
            Self::Allow => Some(SslMode::Prefer),
            Self::Prefer if is_refused => Some(SslMode::Disable),
            _ => None,
        }
    }
}

fn wants_system_roots(settings: &Settings) -> bool {
    settings.get("sslrootcert") == Some("system")
}

/// What the server's certificate is held to, if anything.
fn trust(settings: &Settings, mode: Mode) -> Result<Option<Trust>, StoreError> {
    let insists_on_roots = wants_system_roots(settings)
        || matches!(mode, Mode::VerifyCa | Mode::VerifyFull)
        || mode == Mode::Require && settings.url_has_sslmode;
    Ok(match settings.file("sslrootcert", ".postgresql/root.crt") {
        Some(file) if !wants_system_roots(settings) => Some(Trust {
            roots: certificates(&file, "sslrootcert")?,
            checks_name: mode == Mode::VerifyFull,
        }),
        // Anyone can get a certificate from a public authority, so its name must be checked too.
        _ => insists_on_roots.then(|| Trust {
            roots: rustls_native_certs::load_native_certs().certs,
            checks_name: true,
        }),
    })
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

/// The TLS of one server's connections.
pub(super) struct Tls {
    pub(super) mode: Mode,
    pub(super) connector: MakeRustlsConnect,
    verifier: Arc<Verifier>,
}

impl Tls {
    #[allow(
        deprecated,
        reason = "it lacks only post-quantum key exchange, and ring is already in the build"
    )]
    pub(super) fn new(settings: &Settings, route: Route) -> Result<Self, StoreError> {
        let mode = Mode::of(settings, route)?;
        let (trust, identity) = match mode {
            Mode::Disable => (None, None),
            mode => (trust(settings, mode)?, identity(settings)?),
        };
        let provider = rustls::crypto::ring::default_provider();
        let verifier = Arc::new(Verifier::new(trust, provider.signature_verification_algorithms));
        let builder = ClientConfig::builder_with_provider(Arc::new(provider))
            .with_safe_default_protocol_versions()
            .map_err(StoreError::database)?
            .dangerous()
            .with_custom_certificate_verifier(verifier.clone());
        let mut config = match identity {
            Some((chain, key)) => {
                builder.with_client_auth_cert(chain, key).map_err(StoreError::database)?
            }
            None => builder.with_no_client_auth(),
        };
        // A server insists on it when TLS is negotiated directly.
        config.alpn_protocols = vec![b"postgresql".into()];
        Ok(Self { mode, connector: MakeRustlsConnect::new(config), verifier })
    }

    /// What to set after this error, if TLS is its cause.
    pub(super) fn advice(&self, error: &Error) -> Option<&'static str> {
        const NO_TLS: &str =
            "if the server has no TLS and you trust the network, set `sslmode=disable`";
        const UNTRUSTED: &str = "if a private CA issued the server's certificate, set `sslrootcert` to \
            the CA's file. The certificate must name the host, and be of X.509 version 3";
        let cause = std::error::Error::source(error)?;
        if let Some(cause) = cause.downcast_ref::<io::Error>() {
            let refusal = cause.get_ref()?.downcast_ref();
            return matches!(refusal, Some(rustls::Error::InvalidCertificate(_)))
                .then_some(UNTRUSTED);
        }
        (self.mode.first() == SslMode::Require && !self.verifier.has_seen_a_certificate())
            .then_some(NO_TLS)
    }
}
