use std::{fmt, net::IpAddr, time::Duration};

use agent_descriptor_checker::Options;
use agent_descriptor_projections::__private::is_private_host;
use agent_descriptor_scan::is_private_ip;
use url::Url;

use crate::proxy::Proxy;

/// What every request is held to.
#[derive(Clone)]
#[non_exhaustive]
pub struct Policy {
    /// Whether plain HTTP, and loopback and private addresses, may be reached.
    pub allow_private: bool,
    /// How long one request may take, with its redirects, its retries and its body.
    pub timeout: Duration,
    /// More headers. They go only to an origin that the caller named, never to one that a redirect or a
    /// fetched document names.
    pub headers: Vec<(String, String)>,
    /// How fetched documents are checked. `max_bytes` also limits each body, after decompression.
    pub options: Options,
    /// A proxy for every request. It looks names up itself, so a host is then judged only by its spelling,
    /// and a public name that leads to a private address is not noticed.
    pub proxy: Option<Proxy>,
    /// Whether `publish` and `watch` accept an earlier version in place of a later one.
    pub allow_rollback: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            allow_private: false,
            timeout: Duration::from_secs(10),
            headers: Vec::new(),
            options: Options::new(),
            proxy: None,
            allow_rollback: false,
        }
    }
}

/// A header's value may be a credential.
impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Policy")
            .field("allow_private", &self.allow_private)
            .field("timeout", &self.timeout)
            .field("proxy", &self.proxy)
            .finish_non_exhaustive()
    }
}

/// Which addresses one hop may go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// HTTPS, on the public internet.
    Public,
    /// That, and loopback: for a registry that the user typed.
    Loopback,
    Anywhere,
}

impl Reach {
    /// What forbids the hop. `address` is `None` before the name is looked up.
    pub(crate) fn objection(self, is_https: bool, address: Option<IpAddr>) -> Option<&'static str> {
        let may_be_loopback = address.is_none_or(|address| address.to_canonical().is_loopback());
        match self {
            Self::Anywhere => None,
            Self::Loopback if may_be_loopback => None,
            _ if address.is_some_and(is_private_ip) => Some("it is a loopback or private address"),
            _ if !is_https => Some("it is plain HTTP"),
            _ => None,
        }
    }

    /// What forbids a hop whose name a proxy will look up. Loopback is the proxy's own there, so a
    /// registry has no more reach than any other address.
    pub(crate) fn objection_by_spelling(self, url: &Url) -> Option<&'static str> {
        match self {
            Self::Anywhere => None,
            _ if is_private_host(url) => Some("it is a loopback or private address"),
            _ => Self::Public.objection(url.scheme() == "https", None),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Reach::{Anywhere, Loopback, Public};

    #[test]
    fn a_hop_is_judged_by_its_scheme_and_its_resolved_address() {
        for (reach, is_https, address, is_permitted) in [
            (Public, true, Some("203.0.113.7"), true),
            (Public, true, None, true),
            (Public, false, None, false),
            (Public, true, Some("127.0.0.1"), false),
            (Public, true, Some("169.254.169.254"), false),
            (Public, true, Some("::ffff:10.0.0.1"), false),
            (Loopback, false, Some("127.0.0.1"), true),
            (Loopback, false, Some("::1"), true),
            (Loopback, false, Some("203.0.113.7"), false),
            (Loopback, true, Some("203.0.113.7"), true),
            (Loopback, true, Some("10.0.0.1"), false),
            (Anywhere, false, Some("10.0.0.1"), true),
        ] {
            let objection =
                reach.objection(is_https, address.map(|address| address.parse().unwrap()));
            assert_eq!(objection.is_none(), is_permitted, "{reach:?} {is_https} {address:?}");
        }
    }

    #[test]
    fn behind_a_proxy_a_hop_is_judged_by_its_spelling() {
        for (reach, url, is_permitted) in [
            (Public, "https://mail.example/", true),
            (Public, "http://mail.example/", false),
            (Public, "https://10.0.0.1/", false),
            (Public, "https://0x7f.1/", false),
            (Public, "https://[::1]/", false),
            (Public, "https://LOCALHOST./", false),
            (Public, "https://db.internal/", false),
            (Loopback, "http://127.0.0.1/", false),
            (Loopback, "http://mail.example/", false),
            (Anywhere, "http://10.0.0.1/", true),
        ] {
            let objection = reach.objection_by_spelling(&url.parse().unwrap());
            assert_eq!(objection.is_none(), is_permitted, "{reach:?} {url}");
        }
    }
}
