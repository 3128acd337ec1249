//! The one way out to the network.

use std::{
    io::{BufReader, Read},
    sync::{Arc, OnceLock},
    thread,
    time::{Duration, Instant, SystemTime},
};

use agent_descriptor_checker::json::Digest;
use ureq::{
    Agent, Body,
    config::Config,
    http::{self, Method, Uri},
    tls::{Certificate, RootCerts, TlsConfig},
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};
use url::Url;

use crate::{Error, Policy, Proxy, error::public_part, event_stream::EventStream, policy::Reach};

const MAX_REDIRECTS: usize = 3;

/// The pauses before each new try, when a busy server does not say how long to wait.
const PAUSES: [Duration; 4] = [
    Duration::from_millis(250),
    Duration::from_millis(500),
    Duration::from_secs(1),
    Duration::from_secs(2),
];

/// How long an open event stream may be silent. A registry sends a comment every 15 seconds.
const STREAM_SILENCE: Duration = Duration::from_secs(45);

/// Makes requests under one policy.
#[derive(Debug)]
pub struct Client {
    pub(crate) policy: Policy,
}

/// Who chose a request's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Chosen {
    ByTheUser,
    /// The user, as their registry, which may be on loopback.
    AsRegistry,
    /// A document or a redirect. It gets no credential.
    ByAStranger,
}

/// Which redirects a request follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Redirects {
    None,
    /// A 307 or 308, which keep the method and the body, within the origin.
    SameOrigin,
    /// Only a GET for a document does.
    All,
}

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) method: Method,
    pub(crate) url: Url,
    pub(crate) chosen: Chosen,
    pub(crate) headers: Vec<(&'static str, String)>,
    pub(crate) body: Vec<u8>,
    pub(crate) redirects: Redirects,
    /// The JSON-RPC call whose response is awaited, which may come in an event stream.
    pub(crate) call_id: Option<u64>,
    /// The answer is an event stream with no end.
    pub(crate) is_endless: bool,
}

impl Request {
    pub(crate) fn new(method: Method, url: Url, chosen: Chosen) -> Self {
        Self {
            method,
            url,
            chosen,
            headers: Vec::new(),
            body: Vec::new(),
            redirects: Redirects::None,
            call_id: None,
            is_endless: false,
        }
    }

    pub(crate) fn document(url: Url, chosen: Chosen) -> Self {
        Self { redirects: Redirects::All, ..Self::new(Method::GET, url, chosen) }
    }

    /// A request to an A2A or MCP endpoint.
    pub(crate) fn to_endpoint(method: Method, url: Url, chosen: Chosen) -> Self {
        Self { redirects: Redirects::SameOrigin, ..Self::new(method, url, chosen) }
    }

    pub(crate) fn awaiting(self, call_id: u64) -> Self {
        Self { call_id: Some(call_id), ..self }
    }

    pub(crate) fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub(crate) fn body(self, media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self.header("content-type", media_type) }
    }
}

pub(crate) struct Response {
    url: Url,
    inner: http::Response<Body>,
    max_bytes: usize,
}

impl Response {
    pub(crate) fn status(&self) -> u16 {
        self.inner.status().as_u16()
    }

    /// Where the answer came from, after any redirects.
    pub(crate) fn url(&self) -> &Url {
        &self.url
    }

    /// The digest that the server says the body has.
    pub(crate) fn announced_digest(&self) -> Option<Digest> {
        self.header("x-descriptor-digest")?.parse().ok()
    }

    /// The decompressed body, with no limit on its size.
    pub(crate) fn into_reader(self) -> impl Read {
        self.inner.into_body().into_reader()
    }

    /// All of a header's values, joined as one.
    pub(crate) fn header(&self, name: &str) -> Option<String> {
        let values: Vec<_> = self
            .inner
            .headers()
            .get_all(name)
            .iter()
            .filter_map(|value| value.to_str().ok())
            .collect();
        (!values.is_empty()).then(|| values.join(", "))
    }

    /// How long the server asks to be left alone, in seconds or until a date.
    pub(crate) fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?;
        value.parse().map(Duration::from_secs).ok().or_else(|| {
            let until = httpdate::parse_http_date(&value).ok()?;
            Some(until.duration_since(SystemTime::now()).unwrap_or_default())
        })
    }

    pub(crate) fn is_event_stream(&self) -> bool {
        self.inner
            .body()
            .mime_type()
            .is_some_and(|media_type| media_type.eq_ignore_ascii_case("text/event-stream"))
    }

    /// The decompressed body, cut one byte past the limit, which is enough for the parser to refuse it.
    pub(crate) fn bytes(self) -> Result<Vec<u8>, Error> {
        let (mut bytes, reader) = (Vec::new(), self.inner.into_body().into_reader());
        reader
            .take((self.max_bytes as u64).saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(|error| Error::unreachable(&self.url, error))?;
        Ok(bytes)
    }

    /// For an answer that quotes from several documents.
    pub(crate) fn with_max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    pub(crate) fn events(self) -> EventStream<impl std::io::BufRead> {
        EventStream::new(BufReader::new(self.inner.into_body().into_reader()), self.max_bytes)
    }

    /// The response if it is a 200, and otherwise the error that its status is.
    pub(crate) fn ok(self) -> Result<Self, Error> {
        if self.status() == 200 { Ok(self) } else { Err(self.into_error()) }
    }

    pub(crate) fn into_error(self) -> Error {
        let (url, status, retry_after) = (self.url.clone(), self.status(), self.retry_after());
        Error::status(&url, status, retry_after, &self.bytes().unwrap_or_default())
    }
}

impl Client {
    /// A client that holds every request to `policy`. It never takes a proxy from the environment.
    pub fn new(policy: Policy) -> Self {
        Self { policy }
    }

    /// What its requests are held to.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// The same client, which accepts a rollback or refuses one.
    #[must_use]
    pub fn allow_rollback(&self, allow_rollback: bool) -> Self {
        Self::new(Policy { allow_rollback, ..self.policy.clone() })
    }

    /// The body at a URL, unchecked. One over the size limit is cut a byte past it.
    pub fn get(&self, url: &Url) -> Result<Vec<u8>, Error> {
        self.send(Request::document(url.clone(), Chosen::ByTheUser))?.ok()?.bytes()
    }

    /// Sends a request, and sends it again after a 429 or a 503 while the timeout leaves room.
    #[expect(
        clippy::needless_pass_by_value,
        reason = "every caller builds its request in the call"
    )]
    pub(crate) fn send(&self, request: Request) -> Result<Response, Error> {
        let (started, mut pauses) = (Instant::now(), PAUSES.into_iter());
        loop {
            let response = self.send_once(request.clone(), started)?;
            let asked = response.retry_after().map(|asked| asked.max(PAUSES[0]));
            let left = self.policy.timeout.saturating_sub(started.elapsed());
            match asked.or_else(|| pauses.next()) {
                // The last try needs some time for its answer too.
                Some(pause)
                    if matches!(response.status(), 429 | 503)
                        && pause < left.saturating_sub(PAUSES[0]) =>
                {
                    drop(response);
                    thread::sleep(pause);
                }
                _ => return Ok(response),
            }
        }
    }

    /// Sends a request and follows its redirects. The timeout counts from `started`.
    pub(crate) fn send_once(
        &self,
        mut request: Request,
        started: Instant,
    ) -> Result<Response, Error> {
        for _ in 0..=MAX_REDIRECTS {
            let response =
                self.hop(&request, self.policy.timeout.saturating_sub(started.elapsed()))?;
            let is_redirect = matches!(
                (request.redirects, response.status()),
                (Redirects::All, 301..=303) | (Redirects::All | Redirects::SameOrigin, 307 | 308)
            );
            let Some(location) = response.header("location").filter(|_| is_redirect) else {
                return Ok(response);
            };
            let next = request.url.join(&location).map_err(|_| {
                Error::unreachable(&request.url, "it redirects to something that is not a URL")
            })?;
            if next.origin() != request.url.origin() {
                if request.redirects == Redirects::SameOrigin {
                    return Ok(response);
                }
                request.chosen = Chosen::ByAStranger;
            }
            request.url = next;
        }
        Err(Error::unreachable(
            &request.url,
            format_args!("it is more than {MAX_REDIRECTS} redirects away"),
        ))
    }

    fn hop(&self, request: &Request, timeout: Duration) -> Result<Response, Error> {
        let mut url = request.url.clone();
        if !matches!(url.scheme(), "http" | "https") {
            return Err(Error::unreachable(&url, "only http and https are spoken"));
        }
        let reach = match request.chosen {
            _ if self.policy.allow_private => Reach::Anywhere,
            Chosen::AsRegistry => Reach::Loopback,
            _ => Reach::Public,
        };
        let not_permitted = |reason| Error::NotPermitted { url: public_part(&request.url), reason };
        let proxy = self.policy.proxy.as_ref();
        let (objection, dialled) = match proxy {
            // Only the proxy is dialled then, and the user chose it.
            Some(_) => (reach.objection_by_spelling(&url), Reach::Anywhere),
            None => (reach.objection(url.scheme() == "https", None), reach),
        };
        if let Some(reason) = objection {
            return Err(not_permitted(reason));
        }
        url.set_fragment(None);
        let mut headers: Vec<_> =
            request.headers.iter().map(|(name, value)| (*name, value)).collect();
        if request.chosen == Chosen::ByAStranger {
            // Both succeed on any http URL.
            let _ = (url.set_username(""), url.set_password(None));
        } else {
            headers.extend(self.policy.headers.iter().map(|(name, value)| (name.as_str(), value)));
        }

        let agent = Agent::with_parts(
            config(timeout, request.is_endless, proxy),
            DefaultConnector::new(),
            Guard(dialled),
        );
        let builder = http::Request::builder().method(&request.method).uri(url.as_str());
        let builder =
            headers.into_iter().fold(builder, |builder, (name, value)| builder.header(name, value));
        let sent = match &*request.body {
            [] if request.method != Method::PUT => {
                builder.body(()).map(|request| agent.run(request))
            }
            body => builder.body(body).map(|request| agent.run(request)),
        };
        match sent.map_err(|error| Error::unreachable(&url, error))? {
            Ok(inner) => Ok(Response { url, inner, max_bytes: self.policy.options.max_bytes }),
            Err(ureq::Error::Other(error)) => Err(error.downcast_ref().map_or_else(
                || Error::unreachable(&url, &error),
                |Objection(reason)| not_permitted(reason),
            )),
            Err(ureq::Error::Timeout(_)) => Err(Error::unreachable(
                &url,
                format_args!("there was no answer within {:?}", self.policy.timeout),
            )),
            Err(error) => Err(match proxy {
                Some(proxy) => {
                    Error::unreachable(&url, format_args!("{error}, through the proxy {proxy}"))
                }
                None => Error::unreachable(&url, error),
            }),
        }
    }
}

fn config(timeout: Duration, is_endless: bool, proxy: Option<&Proxy>) -> Config {
    let builder = Config::builder()
        .user_agent(concat!("agent-descriptor/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(proxy.map(|proxy| proxy.0.clone()))
        .tls_config(tls().clone());
    if is_endless {
        builder
            .timeout_resolve(Some(timeout))
            .timeout_connect(Some(timeout))
            .timeout_recv_response(Some(timeout))
            .timeout_per_read(Some(STREAM_SILENCE))
            .build()
    } else {
        builder.timeout_global(Some(timeout)).build()
    }
}

/// The system's roots, which `SSL_CERT_FILE` replaces; or Mozilla's, on a system that has none.
#[allow(
    deprecated,
    reason = "it lacks only post-quantum key exchange, and ring is already in the build"
)]
fn tls() -> &'static TlsConfig {
    static TLS: OnceLock<TlsConfig> = OnceLock::new();
    TLS.get_or_init(|| {
        let system: Vec<_> = rustls_native_certs::load_native_certs()
            .certs
            .iter()
            .map(|der| Certificate::from_der(der).to_owned())
            .collect();
        let roots =
            if system.is_empty() { RootCerts::WebPki } else { RootCerts::new_with_certs(&system) };
        TlsConfig::builder()
            .root_certs(roots)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .build()
    })
}

/// Judges the very addresses that are then dialled, so a name cannot resolve one way for the check and
/// another for the connection.
#[derive(Debug)]
struct Guard(Reach);

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Objection(&'static str);

impl Resolver for Guard {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        let is_https = uri.scheme_str() == Some("https");
        match addresses.iter().find_map(|address| self.0.objection(is_https, Some(address.ip()))) {
            Some(reason) => Err(ureq::Error::Other(Box::new(Objection(reason)))),
            None => Ok(addresses),
        }
    }
}
