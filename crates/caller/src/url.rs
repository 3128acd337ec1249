//! Whether a caller's value is a URL. A full parser would bring two dozen packages for this one test.

use std::net::{Ipv4Addr, Ipv6Addr};

/// The schemes for which browsers mend the slashes, and read a backslash as one.
const WEB_SCHEMES: [&str; 5] = ["http", "https", "ws", "wss", "ftp"];

/// Whether `text` has a scheme and a host, and no white space.
pub(crate) fn is_absolute_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let is_scheme = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    let is_web = WEB_SCHEMES.iter().any(|web| scheme.eq_ignore_ascii_case(web));
    let place =
        if is_web { Some(rest.trim_start_matches(['/', '\\'])) } else { rest.strip_prefix("//") };
    let ends_the_authority = |mark: char| "/?#".contains(mark) || is_web && mark == '\\';
    let authority = place.and_then(|place| place.split(ends_the_authority).next());
    is_scheme
        && !text.contains(char::is_whitespace)
        && authority.is_some_and(|authority| has_host(authority, is_web))
}

fn has_host(authority: &str, is_web: bool) -> bool {
    let place = authority.rsplit_once('@').map_or(authority, |(_, place)| place);
    let (host, port) = match place.rsplit_once(':') {
        Some((host, port)) if !place.ends_with(']') => (host, port),
        _ => (place, ""),
    };
    let is_port = port.is_empty() || !port.starts_with('+') && port.parse::<u16>().is_ok();
    is_port && is_host(host, is_web)
}

fn is_host(host: &str, is_web: bool) -> bool {
    if let Some(address) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return address.parse::<Ipv6Addr>().is_ok();
    }
    let is_forbidden =
        |mark: char| mark.is_control() || ":<>[\\]^|".contains(mark) || is_web && mark == '%';
    let name = host.strip_suffix('.').unwrap_or(host);
    let ends_in_a_number = name.rsplit('.').next().is_some_and(|last| last.parse::<u64>().is_ok());
    if is_web && ends_in_a_number {
        return name.parse::<Ipv4Addr>().is_ok();
    }
    !host.is_empty() && !host.contains(is_forbidden)
}

#[cfg(test)]
mod tests {
    use super::is_absolute_url;

    #[test]
    fn it_agrees_with_a_full_parser() {
        let schemes = ["https:", "HTTP:", "s3:", "git+ssh:", "mailto:", "1a:", ":", ""];
        let slashes = ["//", "/", "", "///"];
        let users = ["", "me@", "me:secret@"];
        let hosts = [
            "a.example",
            "bücher.example",
            "localhost",
            "10.0.0.7",
            "10.0.0.777",
            "[::1]",
            "[::g]",
            "",
            "a|b",
            "a<b",
            "{host}",
            "a.example.",
        ];
        let ports = ["", ":", ":8080", ":99999", ":x", ":+1"];
        let tails = ["", "/a?b#c", "?q=a:b", "\\a", "/a|b"];
        let join = |starts: Vec<String>, ends: &[&str]| {
            starts
                .iter()
                .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")))
                .collect()
        };
        let parts = [&schemes[..], &slashes, &users, &hosts, &ports, &tails];
        for text in parts.into_iter().fold(vec![String::new()], join) {
            let expected = url::Url::parse(&text).is_ok_and(|url| url.has_host());
            assert_eq!(is_absolute_url(&text), expected, "{text}");
        }
        assert!(!is_absolute_url("https://a.example/a b"));
    }
}
