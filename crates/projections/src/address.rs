//! The URLs that a public document may hold.

use agent_descriptor_checker::Severity;
use agent_descriptor_diagnostics::{Findings, Locate, declare_rules, quoted};
use agent_descriptor_scan::is_private_ip;
use url::{Host, Url};

declare_rules! {
    /// A URL is not an absolute `http` or `https` URL.
    ///
    /// A stranger has nothing to resolve it against. It is often a placeholder that was never filled in.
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
    URL_PRIVATE("url-private", "capability manifest", Error, Decides::ByCase)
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

/// The URL, if the text is one that a link may point at, with nothing that a parser would mend.
pub(crate) fn web_url(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let is_plain = text.get(url.scheme().len()..).is_some_and(|rest| rest.starts_with("://"))
        && !text.contains(|character: char| {
            character.is_whitespace() || character.is_control() || "{}<>\\".contains(character)
        });
    is_plain.then_some(url)
}

/// What a URL is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UrlUse {
    /// Requests are sent to it.
    Endpoint,
    /// It is read.
    Link,
}

/// `private` is how much a private address matters here.
pub(crate) fn check_url(
    text: &str,
    usage: UrlUse,
    private: Severity,
    at: impl Locate,
    findings: &mut Findings<'_>,
) {
    match web_url(text) {
        None => findings.report(
            &URL_INVALID,
            at,
            format_args!("{} is not an absolute http or https URL", quoted(text)),
        ),
        Some(url) if is_private_host(&url) => findings.report_as(
            private,
            &URL_PRIVATE,
            at,
            format_args!("{} is a loopback, private or internal address", quoted(text)),
        ),
        Some(url) if usage == UrlUse::Endpoint && url.scheme() == "http" => {
            findings.report(&URL_INSECURE, at, format_args!("{} is not encrypted", quoted(text)))
        }
        Some(_) => return,
    };
}

/// Whether a URL's host is private by its spelling alone. No name is looked up.
pub fn is_private_host(url: &Url) -> bool {
    const SUFFIXES: [&str; 6] = [".localhost", ".internal", ".local", ".lan", ".home.arpa", ".svc"];
    match url.host() {
        Some(Host::Ipv4(address)) => is_private_ip(address.into()),
        Some(Host::Ipv6(address)) => is_private_ip(address.into()),
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            !name.contains('.') || SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        }
        None => true,
    }
}
