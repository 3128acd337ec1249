//! Whom a request is from, and how often they have asked.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::http::HeaderMap;

use crate::config::Config;

/// Stands for every client whose address cannot be read, so they share one rate and none is exempt.
const UNREADABLE: IpAddr = IpAddr::V6(Ipv6Addr::new(0x100, 0, 0, 0, 0, 0, 0, 0));

/// Whom the limits count a request against: an address, or the /64 that one customer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Client {
    At(IpAddr),
    /// It is on loopback, where a proxy may speak for many.
    Exempt,
}

impl Client {
    pub(super) fn new(address: IpAddr, limit_loopback: bool) -> Self {
        match address {
            _ if address.is_loopback() && !limit_loopback => Self::Exempt,
            IpAddr::V6(address) => {
                Self::At(Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into())
            }
            IpAddr::V4(_) => Self::At(address),
        }
    }
}

/// Each client's requests in the current second. It is emptied every second, which bounds its size.
#[derive(Default)]
pub(super) struct Rates(Mutex<(Option<Instant>, HashMap<Client, u32>)>);

impl Rates {
    pub(super) fn count(&self, client: Client, now: Instant) -> u32 {
        let (since, counts) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if since.is_none_or(|since| now.duration_since(since) >= Duration::from_secs(1)) {
            (*since, *counts) = (Some(now), HashMap::new());
        }
        let count = counts.entry(client).or_default();
        *count = count.saturating_add(1);
        *count
    }
}

/// The client's address. Each proxy appends the address that it saw to the header, so an entry is
/// believed only if a trusted proxy wrote it.
pub(super) fn address(headers: &HeaderMap, config: &Config, peer: IpAddr) -> IpAddr {
    let (mut address, trusted) = (peer.to_canonical(), &config.trusted_proxies);
    let is_named = |address: &IpAddr| trusted.iter().any(|network| network.contains(address));
    let is_from_a_proxy =
        address.is_loopback() || is_named(&address) || trusted.is_empty() && is_private(address);
    let Some(name) = config.client_header.as_deref().filter(|_| is_from_a_proxy) else {
        return address;
    };
    for line in headers.get_all(name).iter().rev() {
        for entry in from_the_right(&String::from_utf8_lossy(line.as_bytes()), ',') {
            let Some(seen) = forwarded(entry.trim()) else { return UNREADABLE };
            address = seen.to_canonical();
            if !is_named(&address) {
                return address;
            }
        }
    }
    address
}

fn is_private(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_private() || address.is_link_local(),
        IpAddr::V6(address) => address.is_unique_local() || address.is_unicast_link_local(),
    }
}

/// The address in one entry of `X-Forwarded-For` or `Forwarded`.
fn forwarded(entry: &str) -> Option<IpAddr> {
    if !entry.contains('=') {
        return node(entry);
    }
    // RFC 7239. An escaped quote or a second `for` could be the client's, by way of `host`.
    let pairs = from_the_right(entry, ';').filter_map(|pair| pair.trim().split_once('='));
    let mut clients = pairs.filter(|(name, _)| name.eq_ignore_ascii_case("for"));
    let (_, client) = clients.next()?;
    node(client).filter(|_| clients.next().is_none() && !entry.contains('\\'))
}

/// Splits at each separator that is outside quotes. A quote that a client left open cannot reach the end.
fn from_the_right(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.rsplit(move |character| {
        is_quoted ^= character == '"';
        character == separator && !is_quoted
    })
}

/// An address, with or without quotes, brackets, a zone and a port.
fn node(text: &str) -> Option<IpAddr> {
    let text = text.trim_matches('"');
    let bare = |text: &str| text.split('%').next()?.parse().ok();
    match text.strip_prefix('[') {
        Some(bracketed) => bare(bracketed.split_once(']')?.0),
        None => bare(text).or_else(|| bare(text.rsplit_once(':')?.0)),
    }
}

#[cfg(test)]
mod tests {
    use std::{net::IpAddr, time::Instant};

    use axum::http::HeaderMap;

    use super::{Client, Config, Rates, UNREADABLE, address};

    fn client(peer: &str, trusted: &[&str], lines: &[&str]) -> IpAddr {
        let trusted_proxies = trusted.iter().map(|network| network.parse().unwrap()).collect();
        let config =
            Config { client_header: Some("x-client".into()), trusted_proxies, ..Config::default() };
        let mut headers = HeaderMap::new();
        for line in lines {
            headers.append("x-client", line.parse().unwrap());
        }
        address(&headers, &config, peer.parse().unwrap())
    }

    #[test]
    fn only_what_a_trusted_proxy_wrote_is_believed() {
        let both = ["10.0.0.0/8", "198.51.100.0/24"];
        for (peer, trusted, lines, expected) in [
            ("10.0.0.1", &both[..], &["127.0.0.1, 192.0.2.7, 198.51.100.9"][..], "192.0.2.7"),
            ("10.0.0.1", &both, &["127.0.0.1", "192.0.2.7", "198.51.100.9:80"], "192.0.2.7"),
            ("::ffff:10.0.0.1", &both, &["for=192.0.2.7, for=198.51.100.9"], "192.0.2.7"),
            ("127.0.0.1", &both, &["junk, 192.0.2.7, ::ffff:10.0.0.2"], "192.0.2.7"),
            ("10.0.0.1", &both, &["10.0.0.3, 10.0.0.2"], "10.0.0.3"),
            ("10.0.0.1", &both, &["127.0.0.1, junk, 10.0.0.2"], "100::"),
            ("10.0.0.1", &both, &[], "10.0.0.1"),
            ("192.168.0.1", &both, &["127.0.0.1"], "192.168.0.1"),
            ("192.168.0.1", &[], &["192.0.2.7, 10.0.0.2"], "10.0.0.2"),
            ("192.0.2.7", &[], &["127.0.0.1"], "192.0.2.7"),
        ] {
            assert_eq!(client(peer, trusted, lines).to_string(), expected, "{peer} {lines:?}");
        }
    }

    #[test]
    fn each_form_of_an_address_is_read_from_the_last_entry() {
        for (header, expected) in [
            ("127.0.0.1, 192.0.2.7", Some("192.0.2.7")),
            ("192.0.2.7:4711", Some("192.0.2.7")),
            ("2001:db8::1", Some("2001:db8::1")),
            ("[2001:db8::1]", Some("2001:db8::1")),
            ("[fe80::1%eth0]:4711", Some("fe80::1")),
            ("for=127.0.0.1, proto=https; For=192.0.2.7;by=127.0.0.1", Some("192.0.2.7")),
            (r#"for="[2001:db8::1]:_hidden""#, Some("2001:db8::1")),
            (r#"for="127.0.0.1, for=192.0.2.7"#, Some("192.0.2.7")),
            (r#"for=192.0.2.7;host="a,for=127.0.0.1;b=""#, Some("192.0.2.7")),
            (r#"for=192.0.2.7;host="a\",for=127.0.0.1;b=\"""#, None),
            ("for=192.0.2.7;host=a;for=127.0.0.1", None),
            ("127.0.0.1, for=unknown", None),
            ("by=127.0.0.1", None),
            ("127.0.0.1,", None),
        ] {
            let expected = expected.map_or(UNREADABLE, |address| address.parse().unwrap());
            assert_eq!(client("127.0.0.1", &[], &[header]), expected, "{header}");
        }
    }

    #[test]
    fn the_unreadable_are_counted_together_and_apart_from_others() {
        let (rates, now) = (Rates::default(), Instant::now());
        let counts = ["unknown", "192.0.2.7:1", "_hidden", "192.0.2.8", "192.0.2.7:2"]
            .map(|value| rates.count(Client::new(client("127.0.0.1", &[], &[value]), false), now));
        assert_eq!(counts, [1, 1, 2, 1, 2]);
    }
}
