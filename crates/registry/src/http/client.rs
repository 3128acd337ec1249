//! Whom a request is from, and how often they have asked.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use axum::http::HeaderMap;

/// Stands for every client whose address cannot be read, so they share one rate and none is exempt.
const UNREADABLE: IpAddr = IpAddr::V6(Ipv6Addr::new(0x100, 0, 0, 0, 0, 0, 0, 0));

/// Each client's requests in the current second. It is emptied every second, which bounds its size.
#[derive(Default)]
pub(super) struct Rates(Mutex<(Option<Instant>, HashMap<IpAddr, u32>)>);

impl Rates {
    pub(super) fn count(&self, client: IpAddr, now: Instant) -> u32 {
        let (since, counts) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if since.is_none_or(|since| now.duration_since(since) >= Duration::from_secs(1)) {
            (*since, *counts) = (Some(now), HashMap::new());
        }
        // One customer holds a whole /64.
        let client = if let IpAddr::V6(address) = client {
            Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()
        } else {
            client
        };
        let count = counts.entry(client).or_default();
        *count = count.saturating_add(1);
        *count
    }
}

/// The address in the proxy's header, or the peer's for a request that did not pass the proxy.
pub(super) fn address(headers: &HeaderMap, proxy_header: Option<&str>, peer: IpAddr) -> IpAddr {
    let value = proxy_header.and_then(|name| headers.get_all(name).iter().next_back());
    let address = value.map_or(peer, |value| {
        forwarded(&String::from_utf8_lossy(value.as_bytes())).unwrap_or(UNREADABLE)
    });
    address.to_canonical()
}

/// A proxy appends the address that it saw, so only the last entry is not the client's own word.
fn forwarded(list: &str) -> Option<IpAddr> {
    let entry = from_the_right(list, ',').next()?.trim();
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
    use std::time::Instant;

    use axum::http::HeaderMap;

    use super::{Rates, address, forwarded};

    #[test]
    fn each_form_of_an_address_is_read_from_the_last_entry() {
        for (header, client) in [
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
            assert_eq!(forwarded(header), client.map(|client| client.parse().unwrap()), "{header}");
        }
    }

    #[test]
    fn the_unreadable_are_counted_together_and_apart_from_others() {
        let (rates, now) = (Rates::default(), Instant::now());
        let counts =
            ["unknown", "192.0.2.7:1", "_hidden", "192.0.2.8", "192.0.2.7:2"].map(|value| {
                let mut headers = HeaderMap::new();
                headers.insert("x-client", value.parse().unwrap());
                rates.count(address(&headers, Some("x-client"), [127, 0, 0, 1].into()), now)
            });
        assert_eq!(counts, [1, 1, 2, 1, 2]);
    }
}
