//! Checks as much of a server's certificate as `sslmode` asks for.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustls::{
    CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{
        WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature_with_raw_key,
    },
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};
use x509_cert::{
    Certificate, TbsCertificate,
    der::{Decode, Encode, oid::db::rfc4519::COMMON_NAME},
    ext::pkix::SubjectAltName,
};

/// What a certificate is held to.
#[derive(Debug)]
pub(super) struct Trust {
    pub(super) roots: Vec<CertificateDer<'static>>,
    pub(super) checks_name: bool,
}

#[derive(Debug)]
pub(super) struct Verifier {
    /// Without it any certificate will do, and TLS only keeps out those who listen.
    trust: Option<Trust>,
    anchors: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
    has_seen_a_certificate: AtomicBool,
}

impl Verifier {
    pub(super) fn new(trust: Option<Trust>, algorithms: WebPkiSupportedAlgorithms) -> Self {
        let mut anchors = RootCertStore::empty();
        anchors.add_parsable_certificates(trust.iter().flat_map(|trust| trust.roots.clone()));
        Self { trust, anchors, algorithms, has_seen_a_certificate: false.into() }
    }

    pub(super) fn has_seen_a_certificate(&self) -> bool {
        self.has_seen_a_certificate.load(Relaxed)
    }
}

fn contents(certificate: &CertificateDer<'_>) -> Result<TbsCertificate, CertificateError> {
    let parsed = Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding)?;
    Ok(parsed.tbs_certificate)
}

fn verify_dates(certificate: &TbsCertificate, now: UnixTime) -> Result<(), CertificateError> {
    let validity = certificate.validity;
    match now.as_secs() {
        now if now < validity.not_before.to_unix_duration().as_secs() => {
            Err(CertificateError::NotValidYet)
        }
        now if now > validity.not_after.to_unix_duration().as_secs() => {
            Err(CertificateError::Expired)
        }
        _ => Ok(()),
    }
}

/// PostgreSQL's manual makes certificates that have a common name, and list no other names.
fn has_only_the_common_name(certificate: &TbsCertificate, name: &ServerName<'_>) -> bool {
    let mut attributes = certificate.subject.0.iter().flat_map(|part| part.0.iter());
    let common_name = attributes.find(|attribute| attribute.oid == COMMON_NAME);
    matches!(certificate.get::<SubjectAltName>(), Ok(None))
        && common_name.is_some_and(|common_name| {
            common_name.value.value().eq_ignore_ascii_case(name.to_str().as_bytes())
        })
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        self.has_seen_a_certificate.store(true, Relaxed);
        let Some(trust) = &self.trust else { return Ok(ServerCertVerified::assertion()) };
        let parsed = ParsedCertificate::try_from(certificate)?;
        // A self-signed certificate is often its own root, which the web's rules do not allow.
        let is_a_root = trust.roots.iter().any(|root| root == certificate);
        if is_a_root {
            verify_dates(&contents(certificate)?, now)?;
        } else {
            let (anchors, algorithms) = (&self.anchors, self.algorithms.all);
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                anchors,
                intermediates,
                now,
                algorithms,
            )?;
        }
        // An intermediate's limits on names do not reach a common name, so there it counts for nothing.
        let is_from_a_root = intermediates.iter().all(|issuer| trust.roots.contains(issuer));
        let is_named = is_from_a_root
            && contents(certificate)
                .is_ok_and(|contents| has_only_the_common_name(&contents, name));
        if trust.checks_name && !is_named {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    /// It goes by the bare key, so that a certificate that is not checked may be of any version.
    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = contents(certificate)?.subject_public_key_info.to_der();
        let key = key.map_err(|_| CertificateError::BadEncoding)?;
        verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
