//! The URLs that a public document may hold.

use std::num::NonZeroU16;

use agent_descriptor_checker::Severity;
use agent_descriptor_diagnostics::{Findings, Locate, declare_rules, quoted};
use agent_descriptor_scan::is_private_ip;
use url::{Host, Url};

use crate::protocol::core_binding;

declare_rules! {
    /// An address is not of the form that its use needs, or is a placeholder that was never filled in.
    ///
    /// That form is an absolute `http` or `https` URL. An interface with the `GRPC` binding may also have
    /// `host:port`, and one with a custom binding any scheme. An icon may be a `data:` URL.
    ///
    /// Example: `__ORIGIN__/a2a`.
    ///
    /// Use instead: `https://mail.example/a2a`.
    URL_INVALID("url-invalid", "A2A", Error, Decides::Always)
        => "write the whole public URL";

    /// A public document names a loopback, private or internal address.
    ///
    /// Strangers cannot reach it, and it maps the operator's network for them. It is a warning when
    /// projecting, and a note under `--allow-private`, so that an agent can be tried before it is deployed.
    ///
    /// Example: `http://localhost:9999`.
    ///
    /// Use instead: the address at which callers reach the agent.
    pub URL_PRIVATE("url-private", "capability manifest", Error, Decides::ByCase)
        => "use the public address";

    /// A public endpoint uses plain HTTP.
    ///
    /// Requests and credentials would travel in the clear.
    ///
    /// Example: `http://mail.example/a2a`.
    ///
    /// Use instead: `https://mail.example/a2a`.
    URL_INSECURE("url-insecure", "A2A", Warning, Decides::Never)
        => "serve it over HTTPS";
}

/// Why a text is not an `http` or `https` URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WebUrlError {
    /// It is no URL at all.
    #[error("expected an http or https URL: {0}")]
    Syntax(url::ParseError),
    /// It has another scheme.
    #[error("expected an http or https URL")]
    Scheme,
}

/// Reads an `http` or `https` URL as a browser does.
pub fn web_url(text: &str) -> Result<Url, WebUrlError> {
    let url = Url::parse(text).map_err(WebUrlError::Syntax)?;
    matches!(url.scheme(), "http" | "https").then_some(url).ok_or(WebUrlError::Scheme)
}

/// As [`web_url`], for a document that is published: the text may have nothing that a parser would mend.
pub(crate) fn exact_web_url(text: &str) -> Option<Url> {
    let url = web_url(text).ok()?;
    let has_a_host = text.get(url.scheme().len()..).is_some_and(|rest| rest.starts_with("://"));
    (has_a_host && is_plain(text)).then_some(url)
}

fn is_plain(text: &str) -> bool {
    !text.contains(|character: char| {
        character.is_whitespace() || character.is_control() || "{}<>\\".contains(character)
    })
}

/// `host:port`, as the URL of the same place.
fn host_and_port(text: &str) -> Option<Url> {
    let (_, port) = text.rsplit_once(':').filter(|_| !text.contains(['/', '?', '#', '@']))?;
    port.parse::<NonZeroU16>().ok().and_then(|_| exact_web_url(&format!("https://{text}")))
}

/// What an address is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UrlUse {
    /// Requests are sent to it over HTTP.
    Endpoint,
    /// Requests are sent to it over gRPC.
    Grpc,
    /// Requests are sent to it in a way that A2A does not define.
    Custom,
    /// It is read.
    Link,
    /// It is shown, and may hold the picture itself.
    Icon,
    /// It names something, under any scheme.
    Uri,
}

impl UrlUse {
    /// The use of an interface's address. An interface that names no binding speaks JSON-RPC.
    pub(crate) fn of_binding(binding: Option<&str>) -> Self {
        match binding.filter(|binding| !binding.is_empty()).map(core_binding) {
            Some(Some("GRPC")) => Self::Grpc,
            Some(None) => Self::Custom,
            _ => Self::Endpoint,
        }
    }

    /// The address as a URL, if it has a form that suits this use.
    pub(crate) fn read(self, text: &str) -> Option<Url> {
        let other_scheme = || Url::parse(text).ok().filter(|_| web_url(text).is_err());
        exact_web_url(text).or_else(|| match self {
            Self::Endpoint | Self::Link => None,
            Self::Grpc => host_and_port(text),
            Self::Custom => host_and_port(text).or_else(other_scheme).filter(|_| is_plain(text)),
            Self::Uri => other_scheme(),
            Self::Icon => other_scheme()
                .filter(|url| url.scheme() == "data" && url.path().starts_with("image/")),
        })
    }

    /// The forms that suit it, for a message.
    pub(crate) fn expected(self) -> &'static str {
        match self {
            Self::Endpoint | Self::Link | Self::Icon => "an absolute http or https URL",
            Self::Uri => "an absolute URI",
            Self::Grpc => "`host:port`, as a gRPC address is",
            Self::Custom => "an absolute URL or `host:port`",
        }
    }
}

/// `private` is how much a private address matters here.
pub(crate) fn check_url(
    text: &str,
    usage: UrlUse,
    private: Severity,
    at: impl Locate,
    findings: &mut Findings<'_>,
) {
    let url = usage.read(text);
    let is_called = !matches!(usage, UrlUse::Link | UrlUse::Icon | UrlUse::Uri);
    let (severity, rule, fault) = match url {
        Some(url) if url.scheme() == "data" && !is_called => return,
        _ if has_a_placeholder_host(text) => {
            (Severity::Error, &URL_INVALID, "has a host that looks like a placeholder".into())
        }
        None => (Severity::Error, &URL_INVALID, format!("is not {}", usage.expected())),
        Some(url) if is_private_host(&url) => {
            (private, &URL_PRIVATE, "is a loopback, private or internal address".into())
        }
        Some(url) if is_called && matches!(url.scheme(), "http" | "ws") => {
            (Severity::Warning, &URL_INSECURE, "is not encrypted".into())
        }
        Some(_) => return,
    };
    findings.report_as(severity, rule, at, format_args!("{} {fault}", quoted(text)));
}

/// `{host}`, `AGENT_HOST`, `your-domain.com`. The text is looked at, since a parser lowers its case.
fn has_a_placeholder_host(text: &str) -> bool {
    const ORDERS: [&str; 4] = ["changeme", "placeholder", "replaceme", "todo"];
    const THINGS: [&str; 9] =
        ["agent", "app", "company", "domain", "host", "hostname", "server", "service", "url"];
    let rest = text.split_once("://").map_or(text, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let host =
        authority.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default();
    let is_a_variable = |label: &str| label.contains('_') && !label.contains(char::is_lowercase);
    let is_yours = |label: &str| {
        let joined = label.replace(['-', '_'], "").to_ascii_lowercase();
        let thing = joined.strip_prefix("your").map(|thing| thing.trim_end_matches("here"));
        thing.is_some_and(|thing| THINGS.contains(&thing.trim_end_matches("name")))
    };
    let only_label = host.replace(['-', '_'], "").to_ascii_lowercase();
    host.contains(['{', '<', '$'])
        || host.split('.').any(|label| is_a_variable(label) || is_yours(label))
        || ORDERS.contains(&&*only_label)
        || matches!(host, "HOST" | "HOSTNAME" | "DOMAIN")
        || !host.contains('.') && only_label.contains("your")
}

/// Whether a URL's host is private by its spelling alone. No name is looked up.
pub fn is_private_host(url: &Url) -> bool {
    const SUFFIXES: [&str; 6] = [".localhost", ".internal", ".local", ".lan", ".home.arpa", ".svc"];
    // Only under the web's own schemes does the parser read a host as an address, or lower its case.
    match url.host_str().map(Host::parse) {
        Some(Ok(Host::Ipv4(address))) => is_private_ip(address.into()),
        Some(Ok(Host::Ipv6(address))) => is_private_ip(address.into()),
        Some(Ok(Host::Domain(name))) => {
            let name = name.trim_end_matches('.');
            // Under other schemes, a single label may be a broker's topic or a public name.
            let needs_a_dot = url.port_or_known_default().is_some() || name == "localhost";
            needs_a_dot && !name.contains('.')
                || SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        }
        _ => matches!(url.scheme(), "file" | "unix"),
    }
}
