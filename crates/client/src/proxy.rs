use std::{fmt, str::FromStr};

use url::Url;

/// An HTTP proxy, parsed from `http://[USER:PASSWORD@]HOST[:PORT]` or the same with `https`. It is shown
/// without its user and password.
#[derive(Clone, PartialEq, Eq)]
pub struct Proxy(pub(crate) ureq::Proxy);

/// A text is not a proxy's URL. The error never repeats it, since it may hold a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a proxy is `http://[USER:PASSWORD@]HOST[:PORT]` or the same with `https`, with any special \
    character in the password percent-encoded"
)]
#[non_exhaustive]
pub struct InvalidProxy;

impl FromStr for Proxy {
    type Err = InvalidProxy;

    fn from_str(text: &str) -> Result<Self, InvalidProxy> {
        let url: Url = text.parse().map_err(|_| InvalidProxy)?;
        // A bare `/`, `?` or `#` in a password would make the start of it pass for the port.
        let ends_at_the_port =
            url.path() == "/" && url.query().is_none() && url.fragment().is_none();
        if !matches!(url.scheme(), "http" | "https") || !ends_at_the_port {
            return Err(InvalidProxy);
        }
        ureq::Proxy::new(url.as_str()).map(Self).map_err(|_| InvalidProxy)
    }
}

impl fmt::Display for Proxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.0.host(), self.0.port())
    }
}

impl fmt::Debug for Proxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Proxy({self})")
    }
}
